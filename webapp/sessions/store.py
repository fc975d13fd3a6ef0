"""Stores players and their entries, and keeps track of the database's outages.

An entry is changed by compare-and-swap: the write names the version that it replaces, and fails if
another request has replaced that version first.
"""

import math
import secrets
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from webapp.common.errors import SetupError
from webapp.sessions import schema
from webapp.sessions.database import ConflictError, Database, Execute, UnavailableError
from webapp.sessions.postgres import PostgresDatabase
from webapp.sessions.sqlite import SqliteDatabase
from webapp.sessions.sqlite_files import SQLITE_FILE

WATCH_SECONDS = 1  # Between two checks of the database's files, when no request comes.
REMINDER_SECONDS = 60  # Between two log lines about one outage.

_LOAD = """SELECT last_seen, name, version, json
    FROM blackjack_players LEFT JOIN blackjack_entries ON player = id WHERE id = ?"""
_ADD_PLAYER = "INSERT INTO blackjack_players (id, last_seen) VALUES (?, ?) ON CONFLICT DO NOTHING"
_ADD_ENTRY = "INSERT INTO blackjack_entries (version, json, player, name) VALUES (?, ?, ?, ?)"
_SWAP = """UPDATE blackjack_entries SET version = ?, json = ?
    WHERE player = ? AND name = ? AND version = ?"""
_DELETE_ENTRY = "DELETE FROM blackjack_entries WHERE player = ? AND name = ?"
_TOUCH = "UPDATE blackjack_players SET last_seen = ? WHERE id = ?"
_DELETE = "DELETE FROM blackjack_players WHERE id = ?"
_DELETE_IDLE = """DELETE FROM blackjack_players WHERE last_seen < ?
    AND id IN (SELECT id FROM blackjack_players WHERE last_seen < ? LIMIT ?)"""


class Entry(NamedTuple):
    """One stored value. Its first version is 1."""

    version: int
    json: str | None  # None deletes it.


class StoredPlayer(NamedTuple):
    """All that is stored about one browser."""

    last_seen: int
    entries: dict[str, Entry]


class Store:
    """The operations that sessions need, the same on SQLite and PostgreSQL."""

    def __init__(self, database: Database, lookups: Sequence[schema.Lookup] = ()) -> None:
        self.database = database
        try:
            self.site_name = database.prepare(lookups)
        except UnavailableError as error:
            raise SetupError(
                f"Cannot use the database {database.engine.url.database} ({error}); "
                "check that its folder can be written and has room."
            ) from error
        self.outage = Outage()
        self._is_closed = threading.Event()

    def load(self, player: str) -> StoredPlayer | None:
        """Return a player, or None if nothing is stored for them."""
        with self.database.reading() as execute:
            rows = execute(_LOAD, (player,)).fetchall()
        found = {name: Entry(version, text) for _, name, version, text in rows if name}
        return StoredPlayer(rows[0][0], found) if rows else None

    def find(self, lookups: Sequence[schema.Lookup], text: str) -> list[str]:
        """Return the JSON of every entry in which any of some lookups finds a text."""
        query = " UNION ".join(lookup.query(self.database.engine) for lookup in lookups)
        samples = tuple(lookup.sample(text) for lookup in lookups)
        with self.database.reading() as execute:
            return [found for _, found in execute(query, samples).fetchall()]

    def create(self, player: str, now: int, first_entries: Mapping[str, Entry]) -> None:
        """Add a player, unless the first move of another game has just done so."""
        with self._transaction() as execute:
            execute(_ADD_PLAYER, (player, now))
            _write(execute, player, first_entries)

    def save(self, player: str, changes: Mapping[str, Entry]) -> None:
        """Commit entries, each as the successor of the stored version, or raise `ConflictError`."""
        with self._transaction() as execute:
            _write(execute, player, changes)

    def touch(self, player: str, now: int) -> None:
        """Note that a player is still around."""
        with self._transaction() as execute:
            execute(_TOUCH, (now, player))

    def delete(self, *players: str) -> None:
        """Delete players with all their entries, and erase them from the disk."""
        with self._transaction() as execute:
            for player in players:
                execute(_DELETE, (player,))
        self.database.erase_deleted()

    def delete_idle(self, before: int, most: int) -> int:
        """Delete up to `most` players who were last seen before a time. Return how many."""
        with self._transaction() as execute:
            count = int(execute(_DELETE_IDLE, (before, before, most)).rowcount)
        if count:
            self.database.erase_deleted()
        return count

    def ping(self) -> None:
        """Raise `UnavailableError` unless a move could be stored. It writes, but leaves nothing."""
        nobody = secrets.token_hex(32)
        with self._transaction() as execute:
            execute(_ADD_PLAYER, (nobody, 0))
            _write(execute, nobody, {"ping": Entry(1, "null")})
            execute(_DELETE, (nobody,))

    def watch(self) -> None:
        """Check the database's files now, and every second until `close`.

        An accident is thus noticed on a quiet night too, before a power cut can make it final.
        """

        def check() -> None:
            with suppress(UnavailableError):  # A rescue is logged, and a request logs the rest.
                self.database.check()

        def keep_checking() -> None:
            while not self._is_closed.wait(WATCH_SECONDS):
                check()

        check()
        threading.Thread(target=keep_checking, daemon=True).start()

    def close(self) -> None:
        """Disconnect from the database."""
        self._is_closed.set()
        self.database.close()

    @contextmanager
    def _transaction(self) -> Iterator[Execute]:
        """Write, and commit on the way out. A commit ends any outage."""
        with self.database.writing() as execute:
            yield execute
        self.outage.end()


def _write(execute: Execute, player: str, changes: Mapping[str, Entry]) -> None:
    """Write entries. The loser of a race breaks the primary key, or finds the version moved on."""
    for name, (version, text) in changes.items():
        if text is None:
            execute(_DELETE_ENTRY, (player, name))
        elif version == 1:
            execute(_ADD_ENTRY, (version, text, player, name))
        elif execute(_SWAP, (version, text, player, name, version - 1)).rowcount != 1:
            raise ConflictError


def open_database(database_url: str | None, folder: Path) -> Database:
    """Return the database that DATABASE_URL names, or without one SQLite in the instance folder."""
    if database_url is None:
        return SqliteDatabase(folder / SQLITE_FILE, folder)
    advice = "write it like postgresql://user:password@host/database, or remove it to use SQLite."
    try:
        url = make_url(database_url.strip())
    except (ArgumentError, ValueError):
        raise SetupError(f"DATABASE_URL cannot be read; {advice}") from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return PostgresDatabase(url)
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return SqliteDatabase(folder / str(url.database), folder)
    raise SetupError(f"DATABASE_URL names neither PostgreSQL nor an SQLite file; {advice}")


class Outage:
    """When this worker last logged that the database is unavailable."""

    def __init__(self) -> None:
        self._logged_at = -math.inf

    def should_log(self) -> bool:
        """Say whether a failure should be logged: the first one, and then one a minute."""
        is_due = time.monotonic() >= self._logged_at + REMINDER_SECONDS
        if is_due:
            self._logged_at = time.monotonic()
        return is_due

    def end(self) -> None:
        """Note that a write has succeeded, so that the next failure is logged at once."""
        self._logged_at = -math.inf
