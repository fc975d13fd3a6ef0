"""What `flask.session` is during one request."""

import hashlib
import json
import secrets
import time
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from flask.sessions import SessionMixin

from webapp.storage.store import Entry, Player, Store


class StoredSession(SessionMixin):
    """A player's entries as a mapping, loaded on first use, with the changes not yet committed.

    A value is decoded afresh on each access, so change one by assigning it.
    """

    def __init__(self, store: Store, cookie: str | None, oldest_allowed: int) -> None:
        self.cookie = cookie
        self.is_forgotten = False
        self._store = store
        self._oldest_allowed = oldest_allowed
        self._changes: dict[str, Entry] = {}

    @cached_property
    def player(self) -> Player | None:
        """What is stored for the cookie: nothing, unless we issued it and it is still in use."""
        found = self._store.load(self.player_id) if self.cookie else None
        return found if found and found.last_seen >= self._oldest_allowed else None

    @property
    def was_loaded(self) -> bool:
        """Whether this request has read from the database."""
        return "player" in vars(self)

    @property
    def player_id(self) -> str:
        """The player's id in the database."""
        return hashlib.sha256(str(self.cookie).encode()).hexdigest()

    def version(self, name: str) -> int:
        """Return how often an entry had been written when this request read it."""
        entry = self._stored.get(name)
        return entry.version if entry else 0

    def forget(self) -> None:
        """Delete everything that is stored for this player, at once."""
        self._store.delete(self.player_id)
        self._changes.clear()
        self.is_forgotten = True

    def commit(self) -> bool:
        """Write the changes. Return whether that took a new cookie."""
        if not self._changes:
            return False
        if self.player:
            self._store.save(self.player_id, self._changes)
            return False
        self.cookie = secrets.token_urlsafe(32)  # Never the one that the browser offered.
        self._store.create(self.player_id, int(time.time()), self._changes)
        return True

    @property
    def _stored(self) -> dict[str, Entry]:
        """The entries as this request read them."""
        return self.player.entries if self.player else {}

    def __getitem__(self, name: str) -> Any:
        entry = self._changes.get(name) or self._stored[name]
        try:
            value = json.loads(entry.json)
        except (ValueError, TypeError, RecursionError):
            value = None
        if value is None:  # Deleted or damaged. Either way, its version lives on.
            raise KeyError(name)
        return value

    def __setitem__(self, name: str, value: Any) -> None:
        text = json.dumps(value, separators=(",", ":"))
        self._changes[name] = Entry(self.version(name) + 1, text)

    def __delitem__(self, name: str) -> None:
        self[name] = None

    def __iter__(self) -> Iterator[str]:
        return (name for name in self._stored | self._changes if name in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)
