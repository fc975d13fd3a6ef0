"""What the store needs of a database, and how it can fail. See `sqlite.py` and `postgres.py`."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from sqlalchemy import Engine

from webapp.sessions import schema

TIMEOUT_SECONDS = 2  # How long a request waits for the database before it answers 503.

# Runs a statement with a value for each `?` in it, and returns the driver's cursor.
Execute = Callable[[str, tuple[object, ...]], Any]


class Database(Protocol):
    """Any method may raise `UnavailableError`. A write may also raise `ConflictError`."""

    engine: Engine  # For creating the tables. A move uses plain SQL, which is quicker.
    place: str  # Where it is, so a copy has another value. All servers that share it agree on this.

    def prepare(self, lookups: Sequence[schema.Lookup]) -> str:
        """Create whatever is missing, and return the database's random name. Disconnect."""

    def check(self) -> None:
        """Look after the files. If they were taken away, rescue the games and raise an error."""

    def reading(self) -> AbstractContextManager[Execute]:
        """Yield a function that runs queries."""

    def writing(self) -> AbstractContextManager[Execute]:
        """Yield a function that runs statements, and commit them on the way out."""

    def wait_for_disk(self) -> None:
        """Return once everything that can be read is on the disk."""

    def erase_deleted(self) -> None:
        """Remove the traces of deleted rows from the disk, as soon as that is possible."""

    def close(self) -> None:
        """Disconnect, and tidy up."""


class ConflictError(Exception):
    """Another request changed an entry first. Nothing was written."""


class UnavailableError(Exception):
    """The database cannot do its work just now. The message gives the cause."""
