"""How a view loads a game, makes sure that a move belongs to it, saves it and leads back to it."""

from typing import Any, cast

from flask import current_app, g, redirect, request, session, url_for
from werkzeug import Response

from webapp.errors import DamagedGameError
from webapp.sessions import serialization
from webapp.sessions.errors import ConflictError
from webapp.sessions.serialization import State
from webapp.sessions.session import StoredSession
from webapp.web import notes
from webapp.web.notes import Note

MAX_ATTEMPT_LENGTH = 40


def stored_session() -> StoredSession:
    """Return `flask.session`, with its real type."""
    return cast(StoredSession, session)


def step(key: str) -> int:
    """Return the number that a form carries. It grows with every save, from game to game too."""
    return stored_session().version(key)


def require_current_step(key: str) -> None:
    """Refuse a form that shows an earlier state. The commit catches a race that slips past."""
    if request.form.get("step") != str(step(key)):
        raise ConflictError


def load(key: str, kind: type[State]) -> State | None:
    """Return what is stored under a key, or None if there is nothing that can be read."""
    if not step(key):
        return None
    try:
        return serialization.decode(session.get(key), kind)
    except DamagedGameError as error:
        report_damage(key, error)
        return None


def report_damage(key: str, error: DamagedGameError) -> None:
    """Tell the host and the player that a stored game starts afresh."""
    current_app.logger.warning("A stored %s is unreadable: %s", key, error)
    g.setdefault("unreadable", set()).add(key)


def save(key: str, state: object) -> None:
    """Put something in the session, for `commit` to write.

    The page's script names each attempt at a move. When the name comes back with the game, the
    script knows that its own move was the last, and not another tab's.
    """
    attempt = request.form.get("attempt", "")[:MAX_ATTEMPT_LENGTH]
    session[key] = serialization.encode(state) | {"attempt": attempt}


def commit() -> None:
    """Write all that was saved to disk, or raise `ConflictError` or `UnavailableError`."""
    stored_session().commit()


def page_state(key: str) -> dict[str, Any]:
    """Return what a game's template needs besides the game: its step, note and last attempt."""
    stored, note = session.get(key), notes.take()
    return {
        "step": step(key),
        "note": Note.UNREADABLE if key in g.get("unreadable", ()) else note,
        "attempt": stored.get("attempt", "") if isinstance(stored, dict) else "",
    }


def back_to_game(note: Note | None = None) -> Response:
    """Answer a POST by sending the browser to the current game's page."""
    address = url_for(".page", **(request.view_args or {}))
    return notes.redirect_with(note, address) if note else redirect(address, 303)
