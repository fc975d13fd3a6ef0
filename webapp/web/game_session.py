"""How a view loads a game, makes sure that a move belongs to it, saves it and leads back to it."""

from typing import Any, cast

from flask import current_app, g, redirect, request, session, url_for
from werkzeug import Response

from webapp.errors import DamagedGameError
from webapp.sessions import serialization
from webapp.sessions.serialization import State
from webapp.sessions.session import StoredSession
from webapp.sessions.store import ConflictError

# A note travels as a code in the address, because storing it would be a second, racing write.
NOTES = {
    "stale": "That page was out of date, so nothing changed. This is your game as it stands.",
    "illegal": "That move is not possible now, so nothing changed.",
    "forgotten": "Your games have been deleted from the server.",
}
UNREADABLE = "This saved game could not be read, so it starts afresh. Your other games are safe."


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
    """Put something in the session, for `commit` to write."""
    session[key] = serialization.encode(state)


def commit() -> None:
    """Write all that was saved to disk, or raise `ConflictError` or `UnavailableError`."""
    stored_session().commit()


def note_for(key: str | None = None) -> str | None:
    """Return the short note that a page should open with, if any."""
    return UNREADABLE if key in g.get("unreadable", ()) else NOTES.get(request.args.get("note", ""))


def back_to_game(**query: Any) -> Response:
    """Answer a POST by sending the browser to the current game's page."""
    return redirect(url_for(".page", **(request.view_args or {}), **query), 303)
