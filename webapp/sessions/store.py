"""Players and their entries in the database. Every write is a compare-and-swap.

The statements are plain SQL on SQLAlchemy's pooled connections. Sending them through its engine
took an eighth of a move's time.
"""

import secrets
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Engine, exc

from webapp.sessions import schema
from webapp.sessions.engines import PATIENCE_SECONDS
from webapp.sessions.errors import ConflictError, UnavailableError
from webapp.sessions.outages import Outage
from webapp.sessions.sqlite_watch import SqliteWatch

_LOAD = """SELECT last_seen, name, version, json
    FROM blackjack_players LEFT JOIN blackjack_entries ON player = id WHERE id = ?"""
_ADD_PLAYER = "INSERT INTO blackjack_players (id, last_seen) VALUES (?, ?) ON CONFLICT DO NOTHING"
_ADD_ENTRY = "INSERT INTO blackjack_entries (version, json, player, name) VALUES (?, ?, ?, ?)"
_SWAP = """UPDATE blackjack_entries SET version = ?, json = ?
    WHERE player = ? AND name = ? AND version = ?"""
_TOUCH = "UPDATE blackjack_players SET last_seen = ? WHERE id = ?"
_DELETE = "DELETE FROM blackjack_players WHERE id = ?"
_DELETE_IDLE = """DELETE FROM blackjack_players WHERE last_seen < ?
    AND id IN (SELECT id FROM blackjack_players WHERE last_seen < ? LIMIT ?)"""

Execute = Callable[..., Any]  # Runs a statement with its values, and returns the driver's cursor.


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
        self.outage = Outage()
        self.path = Path(str(engine.url.database)) if engine.name == "sqlite" else None
        # SQLite takes one writer at a time, and makes the others sleep and try again. Waiting in
        # line here is quicker.
        self._write_lock = threading.Lock() if self.path else None
        can_vanish = sys.platform != "win32"  # Windows lets nobody delete or replace an open file.
        self._watch = SqliteWatch(self.path, self.site_name) if self.path and can_vanish else None
        if self._watch:
            with suppress(UnavailableError):  # A full disk is no reason not to start.
                self.ping()  # Stamps the file.
                self._checkpoint()
        engine.dispose()  # A WSGI server may fork next, and a connection must not be shared.

    def load(self, player: str) -> StoredPlayer | None:
        """Return a player, or None if nothing is stored for them."""
        self._check_file()
        with self._connection() as execute:
            rows = execute(_LOAD, player).fetchall()
        found = {name: Entry(version, json) for _, name, version, json in rows if name}
        return StoredPlayer(rows[0][0], found) if rows else None

    def create(self, player: str, now: int, first_entries: Mapping[str, Entry]) -> None:
        """Add a player, unless the first move of another game has just done so."""
        with self._transaction() as execute:
            execute(_ADD_PLAYER, player, now)
            _write(execute, player, first_entries)

    def save(self, player: str, changes: Mapping[str, Entry]) -> None:
        """Commit entries, each as the successor of the stored version, or raise `ConflictError`."""
        with self._transaction() as execute:
            _write(execute, player, changes)

    def touch(self, player: str, now: int) -> None:
        """Note that a player is still around."""
        with self._transaction() as execute:
            execute(_TOUCH, now, player)

    def delete(self, player: str) -> None:
        """Delete a player with all their entries. SQLite's log of their moves is emptied too."""
        with self._transaction() as execute:
            execute(_DELETE, player)
        self._checkpoint()

    def delete_idle(self, before: int, most: int) -> int:
        """Delete up to `most` players who were last seen before a time. Return how many."""
        with self._transaction() as execute:
            return int(execute(_DELETE_IDLE, before, before, most).rowcount)

    def ping(self) -> None:
        """Raise `UnavailableError` unless a move could be stored. It writes, but leaves nothing."""
        nobody = secrets.token_hex(32)
        with self._transaction() as execute:
            execute(_ADD_PLAYER, nobody, 0)
            _write(execute, nobody, {"ping": Entry(1, "null")})
            execute(_DELETE, nobody)

    def close(self) -> None:
        """Leave SQLite as one file, unless that file is no longer the server's."""
        with suppress(UnavailableError):
            self._checkpoint()
            self.engine.dispose()

    def _checkpoint(self) -> None:
        """Move all that is in SQLite's write-ahead log to its main file, and empty the log."""
        if self.path:
            self._check_file()
            with self._connection() as execute:
                execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
            self._check_file()

    def _check_file(self) -> None:
        """Raise `UnavailableError` if SQLite's file is gone."""
        if self._watch:
            self._watch.check()

    @contextmanager
    def _transaction(self) -> Iterator[Execute]:
        """Write, and commit on the way out. The file must be there both before and after."""
        if self._write_lock and not self._write_lock.acquire(timeout=PATIENCE_SECONDS):
            raise UnavailableError("database is locked")
        try:
            self._check_file()
            with self._connection() as execute:
                yield execute
                if self._watch:
                    self._watch.stamp(execute)
            self._check_file()
            self.outage.end()
        finally:
            if self._write_lock:
                self._write_lock.release()

    @contextmanager
    def _connection(self) -> Iterator[Execute]:
        """Borrow a connection, commit, and turn the driver's errors into this package's two."""
        driver = self.engine.dialect.loaded_dbapi
        mark = "?" if self.path else "%s"
        try:
            connection = self.engine.raw_connection()
            try:
                cursor: Any = connection.cursor()
                yield lambda sql, *values: cursor.execute(sql.replace("?", mark), values)
                connection.commit()
            finally:
                connection.close()  # The pool rolls back what is left, or drops a broken one.
        except driver.IntegrityError as error:
            raise ConflictError from error
        except (driver.Error, exc.SQLAlchemyError) as error:
            raise UnavailableError(schema.cause_of(error)) from error


def _write(execute: Execute, player: str, changes: Mapping[str, Entry]) -> None:
    """Write entries. The loser of a race breaks the primary key, or finds the version moved on."""
    for name, (version, json) in changes.items():
        if version == 1:
            execute(_ADD_ENTRY, version, json, player, name)
        elif execute(_SWAP, version, json, player, name, version - 1).rowcount != 1:
            raise ConflictError
