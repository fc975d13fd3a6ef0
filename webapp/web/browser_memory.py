"""Small things that one page leaves for a later one, in cookies: notes, and settings.

A note is shown once, on the page that a redirect leads to. Flask's `flash` would put it in the
session, which here means a second write to the database that can race with a move.
"""

from enum import Enum
from urllib.parse import unquote

from flask import current_app, g, redirect, request
from werkzeug import Response

from webapp.sessions.session import cookie_options

NOTE_SECONDS = 30  # A note whose redirect was never followed must not turn up much later.


class Note(Enum):
    """What a page can open with."""

    STALE = "That page was out of date, so it made no further move. This is your game as it stands."
    ILLEGAL = "That move is not possible now, so nothing changed."
    UNREADABLE = "This saved game could not be read, so it starts afresh. Other games are safe."
    FORGOTTEN = (
        "Your games have been deleted from the server. On a shared computer, close this window "
        "too: a browser without JavaScript may keep pictures of pages for its Back button."
    )


def recall(what: str) -> str:
    """Return what was last kept, or an empty text. The browser may have changed it."""
    name = _cookie_name(what)
    changed: tuple[str, int | None] | None = g.get("cookies", {}).get(name)
    return changed[0] if changed else request.cookies.get(name, "")


def keep(what: str, text: str, seconds: int | None = None) -> None:
    """Keep a text for some seconds, or else until the browser is closed."""
    g.setdefault("cookies", {})[_cookie_name(what)] = text, seconds


def drop(what: str) -> None:
    """Stop keeping something."""
    g.get("cookies", {}).pop(_cookie_name(what), None)
    if recall(what):
        keep(what, "", seconds=0)


def drop_all() -> None:
    """Stop keeping anything."""
    for name in request.cookies:
        if name.startswith(_cookie_name("")):
            drop(name.removeprefix(_cookie_name("")))


def send(response: Response) -> Response:
    """Put this request's changes in its response."""
    for name, (text, seconds) in g.get("cookies", {}).items():
        response.set_cookie(name, text, max_age=seconds, **cookie_options())
    return response


def _cookie_name(what: str) -> str:
    """Name a cookie after the session's, which tells this site from others on the same host."""
    return f"{current_app.session_interface.get_cookie_name(current_app)}-{what}"


def redirect_with_note(note: Note, address: str) -> Response:
    """Answer a POST with a redirect, and leave a note for the page at its end."""
    keep("note", f"{note.name}:{address.partition('?')[0]}", NOTE_SECONDS)
    return redirect(address, 303)


def take_note() -> Note | None:
    """Return the note that was left for this page, if any, and see that it is not shown again."""
    name, _, address = recall("note").partition(":")
    if unquote(address) != request.script_root + request.path:
        return None
    drop("note")
    return Note.__members__.get(name)
