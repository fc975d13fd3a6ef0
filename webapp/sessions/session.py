"""What `flask.session` is during one request."""

import json
import time
from collections.abc import Iterator
from typing import Any

import msgspec
from flask.sessions import SessionMixin

from webapp.sessions import cookies
from webapp.sessions.store import Entry, Store, StoredPlayer

CSRF_NAME = "csrf_token"  # Where Flask-WTF looks for the secret behind its tokens.


class StoredSession(SessionMixin):
    """A player's entries as a mapping, loaded on first use, with the changes not yet committed.

    A value is decoded afresh on each access, so change one by assigning it.
    """

    def __init__(self, store: Store, offered: str | None, key: str, oldest_allowed: int) -> None:
        self.offered_cookie = offered
        self.cookie = offered or ""  # Replaced on first use, unless it is one of ours.
        self.was_loaded = self.is_forgotten = False
        self.needs_cookie = False  # Whether the page has a form, which works only with the cookie.
        self._store, self._key, self._oldest_allowed = store, key, oldest_allowed
        self._player: StoredPlayer | None = None
        self._changes: dict[str, Entry] = {}

    @property
    def player(self) -> StoredPlayer | None:
        """What is stored for the cookie, if it is still in use. Nothing is until the first move."""
        if not self.was_loaded:
            self._load()
        return self._player

    @property
    def player_id(self) -> str:
        """The player's id in the database."""
        return cookies.player_id(self.cookie)

    def version(self, name: str) -> int:
        """Return how often an entry had been written when this request read it."""
        entry = self._stored.get(name)
        return entry.version if entry else 0

    def commit(self) -> None:
        """Write the changes, or raise `ConflictError` or `UnavailableError`."""
        if self.player:
            self._store.save(self.player_id, self._changes)
        else:
            self._store.create(self.player_id, int(time.time()), self._changes)
        self._changes = {}

    def forget(self) -> None:
        """Delete everything that is stored for this player, at once."""
        self._store.delete(self.player_id)
        self.is_forgotten = True

    def _load(self) -> None:
        """Read the player's entries. A cookie that has expired or is not ours gets a successor."""
        found = self._store.load(self.player_id) if self.cookie else None
        if found and found.last_seen >= self._oldest_allowed:
            self._player = found
        elif found or not cookies.was_issued(self.cookie, self._key):
            self.cookie = cookies.issue(self._key)
        self.was_loaded = True

    @property
    def _stored(self) -> dict[str, Entry]:
        """The entries as this request read them."""
        return self.player.entries if self.player else {}

    def __getitem__(self, name: str) -> Any:
        value = _parsed(self._changes.get(name) or self._stored.get(name))
        # The secret comes from the cookie, so a visit stores nothing. Format 1 may hold its own.
        if name == CSRF_NAME and not isinstance(value, str):
            self.needs_cookie = True
            return cookies.csrf_secret(self.cookie)
        if value is None:  # Absent, deleted or damaged. A stored version lives on.
            raise KeyError(name)
        return value

    def __setitem__(self, name: str, value: Any) -> None:
        text = json.dumps(value, separators=(",", ":"))  # As ASCII, for any database encoding.
        self._changes[name] = Entry(self.version(name) + 1, text)

    def __delitem__(self, name: str) -> None:
        self[name] = None

    def __iter__(self) -> Iterator[str]:
        return (name for name in self._stored | self._changes if name in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)


def _parsed(entry: Entry | None) -> Any:
    """Return an entry's value, or None if it has none that can be read."""
    try:
        return msgspec.json.decode(entry.json) if entry else None
    except (msgspec.DecodeError, ValueError, TypeError, RecursionError):
        return None
