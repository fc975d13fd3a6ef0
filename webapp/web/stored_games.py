"""How a view loads a game and saves it.

A game is stored as JSON, like `{"format": 1, "state": {...}}`, and the fields of its dataclass are
the format. A new field needs a default. Any other change needs a new FORMAT, and a step in `decode`
that converts the old one.
"""

from collections.abc import Mapping
from typing import Any, TypeVar, cast

import msgspec
from flask import current_app, g, request, session

from webapp.common.errors import DamagedGameError
from webapp.sessions.session import StoredSession

MAX_ATTEMPT_LENGTH = 40
FORMAT = 1
State = TypeVar("State")


def stored_session() -> StoredSession:
    """Return `flask.session`, with its real type."""
    return cast(StoredSession, session)


def step(key: str) -> int:
    """Return how often a key has been saved. A form carries this, to show what state it saw."""
    return stored_session().version(key)


def load(key: str, kind: type[State]) -> State | None:
    """Return what is stored under a key, or None if there is nothing that can be read."""
    if isinstance(just_committed := g.get("committed", {}).get(key), kind):
        return just_committed
    if not step(key):
        return None
    try:
        return decode(session.get(key), kind)
    except DamagedGameError as error:
        report_damage(key, error)
        return None


def report_damage(key: str, error: DamagedGameError) -> None:
    """Tell the host and the player that a stored game starts afresh."""
    current_app.logger.warning("A stored %s is unreadable: %s", key, error)
    g.setdefault("unreadable", set()).add(key)


def save(states: Mapping[str, object]) -> None:
    """Write states to disk by their keys, or raise `ConflictError` or `UnavailableError`.

    A state of None deletes its key.

    The page's script gives each move a random name, the *attempt*. If a reply is lost and the move
    is sent again, the stored name tells the script that its first try has counted.
    """
    attempt = request.form.get("attempt", "")[:MAX_ATTEMPT_LENGTH]
    for key, state in states.items():
        if state is None:
            del session[key]
        else:
            session[key] = encode(state) | {"attempt": attempt}
    stored_session().commit()
    g.committed = states  # So that the page need not decode them again.


def was_just_saved(key: str) -> bool:
    """Say whether this very request has saved a key, so that its reply shows a fresh move."""
    return key in g.get("committed", {})


def last_attempt(key: str) -> str:
    """Return the name of the move that saved a key last. `save` explains it."""
    stored = session.get(key)
    return str(stored.get("attempt", "")) if isinstance(stored, dict) else ""


def was_unreadable(key: str) -> bool:
    """Say whether this request has found a key's game damaged."""
    return key in g.get("unreadable", ())


def encode(state: object) -> dict[str, Any]:
    """Return a dataclass as plain data for JSON."""
    return {"format": FORMAT, "state": msgspec.to_builtins(state)}


def decode(data: Any, kind: type[State]) -> State:
    """Return what `encode` was given, after checking its types."""
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise DamagedGameError(f"not in format {FORMAT}")
    try:
        return msgspec.convert(data.get("state"), kind)
    except msgspec.ValidationError as error:
        raise DamagedGameError(str(error)) from error
