"""A note that is shown once, on the page that a redirect leads to.

Flask's `flash` would put it in the session, which here means a second, racing write.
"""

from enum import Enum
from urllib.parse import unquote

from flask import redirect, request
from werkzeug import Response

from webapp.web import browser_memory

LIFETIME_SECONDS = 30  # A note whose redirect was never followed must not turn up much later.


class Note(Enum):
    """What a page can open with."""

    STALE = "That page was out of date, so it made no further move. This is your game as it stands."
    ILLEGAL = "That move is not possible now, so nothing changed."
    UNREADABLE = "This saved game could not be read, so it starts afresh. Other games are safe."
    FORGOTTEN = (
        "Your games have been deleted from the server. On a shared computer, close this window "
        "too: a browser without JavaScript may keep pictures of pages for its Back button."
    )


def redirect_with(note: Note, address: str) -> Response:
    """Answer a POST with a redirect, and leave a note for the page at its end."""
    browser_memory.keep("note", f"{note.name}:{address}", LIFETIME_SECONDS)
    return redirect(address, 303)


def take() -> Note | None:
    """Return the note that was left for this page, if any, and see that it is not shown again."""
    name, _, address = browser_memory.recall("note").partition(":")
    if unquote(address) != request.script_root + request.path:
        return None
    browser_memory.drop("note")
    return Note.__members__.get(name)
