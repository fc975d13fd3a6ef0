"""What both games do around a move: refuse a stale form, and then lead back to the game."""

import re
from typing import Any

from flask import Blueprint, current_app, g, make_response, redirect, request, url_for
from werkzeug import Response

from webapp.sessions.database import ConflictError
from webapp.web import browser_memory, preferences, stored_games
from webapp.web.browser_memory import Note

_WANTS_THE_GAME = re.compile(r'(?i)(?:^|,)\s*return\s*=\s*"?representation\b')


class GameBlueprint(Blueprint):
    """The routes of a game. Its view `page` shows the game, and can also answer a move."""


def require_current_step(key: str) -> None:
    """Refuse a form from an earlier state. Of two that arrive together, saving refuses one."""
    if request.form.get("step") != str(stored_games.step(key)):
        raise ConflictError


def page_state(key: str) -> dict[str, Any]:
    """Return what a game's template needs besides the game: its step, note and last attempt."""
    note = g.get("note") if request.method == "POST" else browser_memory.take_note()
    return {
        "step": stored_games.step(key),
        "note": Note.UNREADABLE if stored_games.was_unreadable(key) else note,
        "attempt": stored_games.last_attempt(key) if note is Note.STALE else "",
        "is_main_only": request.method == "POST",
        "is_teaching": preferences.is_teaching(),
    }


def page_address() -> str:
    """Return the address of the page that a request belongs to, with any `g.page_query`."""
    return url_for(".page", **(request.view_args or {}), **g.get("page_query", {}))


def back_to_game(note: Note | None = None) -> Response:
    """Answer a POST with a redirect to the game's page, or with the game itself if that is wanted.

    `Prefer: return=representation` (RFC 7240) asks for the game, and so saves a round trip.
    """
    arguments, address = request.view_args or {}, page_address()
    is_game = isinstance(current_app.blueprints.get(request.blueprint or ""), GameBlueprint)
    if not (is_game and _WANTS_THE_GAME.search(request.headers.get("Prefer", ""))):
        return browser_memory.redirect_with_note(note, address) if note else redirect(address, 303)
    g.note = note
    if token := request.form.get("csrf_token"):  # It has been checked, so no new one is signed.
        g.csrf_token = token
    page = current_app.view_functions[f"{request.blueprint}.page"](**arguments)
    headers = {"Preference-Applied": "return=representation", "Content-Location": address}
    return make_response(page, headers)
