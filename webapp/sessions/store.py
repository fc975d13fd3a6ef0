"""Players and their entries in the database. Every write is a compare-and-swap."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from sqlalchemy import Connection, Engine, bindparam, exc, select, text

from webapp.sessions import schema
from webapp.sessions.engines import PATIENCE_SECONDS
from webapp.sessions.schema import entries, players, site

# The statements of every move are built once: building them took longer than running them.
_LOAD = (
    select(players.c.last_seen, entries.c.name, entries.c.version, entries.c.json)
    .select_from(players.outerjoin(entries))
    .where(players.c.id == bindparam("who"))
)
_ADD_PLAYER = text(
    "INSERT INTO blackjack_players (id, last_seen) VALUES (:who, :now) ON CONFLICT DO NOTHING"
)
_SWAP = entries.update().where(
    entries.c.player == bindparam("who"),
    entries.c.name == bindparam("which"),
    entries.c.version == bindparam("seen"),
)


class ConflictError(Exception):
    """Another request changed an entry first. Nothing was written."""


class UnavailableError(Exception):
    """The database cannot do its work just now."""


class Entry(NamedTuple):
    """One stored value. Its first version is 1."""

    version: int
    json: str


class StoredPlayer(NamedTuple):
    """All that is stored about one browser."""

    last_seen: int
    entries: dict[str, Entry]


class Store:
    """The operations that sessions need, the same on SQLite and PostgreSQL."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.site_name = schema.prepare(engine)
        # SQLite takes one writer at a time, and makes the others sleep and try again. Waiting in
        # line here is quicker.
        self._write_lock = threading.Lock() if engine.name == "sqlite" else None
        engine.dispose()  # A WSGI server may fork next, and a connection must not be shared.

    def load(self, player: str) -> StoredPlayer | None:
        """Return a player, or None for an id that was never issued or has been deleted."""
        with _translated_errors(), self.engine.connect() as connection:
            rows = connection.execute(_LOAD, {"who": player}).all()
        found = {name: Entry(version, json) for _, name, version, json in rows if name}
        return StoredPlayer(rows[0].last_seen, found) if rows else None

    def create(self, player: str, now: int, first_entries: Mapping[str, Entry]) -> None:
        """Add a player, unless the first move of another game has just done so."""
        with self._transaction() as connection:
            connection.execute(_ADD_PLAYER, {"who": player, "now": now})
            _write(connection, player, first_entries)

    def save(self, player: str, changes: Mapping[str, Entry]) -> None:
        """Commit entries, each as the successor of the stored version, or raise `ConflictError`."""
        with self._transaction() as connection:
            _write(connection, player, changes)

    def touch(self, player: str, now: int) -> None:
        """Note that a player is still around."""
        with self._transaction() as connection:
            connection.execute(players.update().where(players.c.id == player), {"last_seen": now})

    def delete(self, player: str) -> None:
        """Delete a player with all their entries. SQLite's log of their moves is emptied too."""
        with self._transaction() as connection:
            connection.execute(players.delete().where(players.c.id == player))
        if self.engine.name == "sqlite":
            with self._transaction() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").close()

    def delete_idle(self, before: int, most: int) -> int:
        """Delete up to `most` players who were last seen before a time. Return how many."""
        is_idle = players.c.last_seen < before
        batch = select(players.c.id).where(is_idle).limit(most)
        with self._transaction() as connection:
            statement = players.delete().where(players.c.id.in_(batch), is_idle)
            return connection.execute(statement).rowcount

    def ping(self) -> None:
        """Raise `UnavailableError` unless the database answers."""
        with _translated_errors(), self.engine.connect() as connection:
            connection.execute(site.select()).all()

    @contextmanager
    def _transaction(self) -> Iterator[Connection]:
        """Write, and commit on the way out."""
        if self._write_lock and not self._write_lock.acquire(timeout=PATIENCE_SECONDS):
            raise UnavailableError("database is locked")
        try:
            with _translated_errors(), self.engine.begin() as connection:
                yield connection
        finally:
            if self._write_lock:
                self._write_lock.release()


def _write(connection: Connection, player: str, changes: Mapping[str, Entry]) -> None:
    """Write entries. The loser of a race breaks the primary key, or finds the version moved on."""
    for name, (version, json) in changes.items():
        row = {"version": version, "json": json}
        if version == 1:
            connection.execute(entries.insert(), row | {"player": player, "name": name})
            continue
        where = {"who": player, "which": name, "seen": version - 1}
        if connection.execute(_SWAP, row | where).rowcount != 1:
            raise ConflictError


@contextmanager
def _translated_errors() -> Iterator[None]:
    """Turn SQLAlchemy's errors into this module's two."""
    try:
        yield
    except exc.IntegrityError as error:
        raise ConflictError from error
    except exc.DBAPIError as error:
        raise UnavailableError(schema.cause_of(error)) from error
    except exc.TimeoutError as error:
        raise UnavailableError("every connection is busy") from error
