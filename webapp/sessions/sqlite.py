"""The SQLite database: its connections, commits and checkpoints.

A commit goes to a second file, the WAL (write-ahead log). A checkpoint later copies the WAL into
the main file. Three rules keep an acknowledged move safe:

1. Every write and every checkpoint holds one lock that all processes share, and SQLite's automatic
   checkpoints are off. SQLite up to 3.51.2 can corrupt a database if a commit overlaps another
   connection's checkpoint (https://sqlite.org/wal.html#walresetbug).
2. A write syncs the WAL after it has released that lock, so that several moves can wait for the
   disk together. SQLite runs with `synchronous = NORMAL`, which does not sync a commit. Our own
   sync makes that as safe as `FULL`.
3. Before each read and write, the files must still be the ones that were opened. If someone has
   deleted, moved or replaced one, the open connection still reaches it, and rescues the games.
"""

import logging
import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from sqlalchemy import URL, NullPool, create_engine

from webapp.common.errors import SetupError
from webapp.sessions import earlier_versions, rescue, schema, sqlite_files
from webapp.sessions.database import TIMEOUT_SECONDS, ConflictError, Execute, UnavailableError
from webapp.sessions.sqlite_files import WriteLock, files_of, inode

WRITES_PER_CHECKPOINT = 500  # In each process. SQLite itself would wait for 1,000 pages.
CHECKPOINT_WAIT_MS = 50  # How long a checkpoint waits for readers. A backup may take far longer.

logger = logging.getLogger(__name__)
sync_file = getattr(os, "fdatasync", os.fsync)  # Windows and macOS have only the second.


class SqliteDatabase:
    """One SQLite file. On first use, each process opens two connections: a reader and a writer."""

    def __init__(self, path: Path, instance: Path) -> None:
        self.path = path.resolve()
        # Two containers can have different folders at the same path.
        self.place = f"{self.path} {inode(self.path.parent)}"
        self._instance = instance  # Only for the command that a message tells the host to type.
        self._uses_wal = sqlite_files.can_use_wal(self.path)
        self._inodes: dict[Path, int | None] = {}  # Of the main file, and of the WAL once open.
        self._lock = WriteLock(self.path)
        self._read_lock = threading.Lock()
        self._reader: sqlite3.Connection | None = None
        self._writer: sqlite3.Connection | None = None
        self._wal_file: int | None = None  # A descriptor for syncing the WAL.
        self._rescued: Path | None = None
        self._writes = 0
        self._has_sync_failed = False
        self._is_erasure_due = False  # Whether the WAL may still hold deleted rows.
        url = URL.create("sqlite", database=str(path))
        self.engine = create_engine(url, creator=self._new_connection, poolclass=NullPool)

    def prepare(self, lookups: Sequence[schema.Lookup]) -> str:
        """Create whatever is missing, and return the database's random name."""
        if sqlite_files.is_mounted_alone(self.path):
            raise SetupError(
                f"Only the file {self.path} is mounted, but SQLite keeps the latest moves in other "
                f"files beside it; mount the whole folder {self.path.parent} instead."
            )
        with _translated_errors(), self._lock:
            try:
                earlier_versions.tidy_up(self.path)
                rescue.report_rescued_files(self.path, self._instance)
                self._create_file()
                site_name = schema.prepare(self.engine, lookups)
                self._mark_as_live()
                self._inodes = {self.path: inode(self.path)}
                self._is_erasure_due = files_of(self.path).wal.exists()  # A reader has kept it.
            finally:
                self._lock.remove_file()
        return site_name

    def check(self) -> None:
        """Connect if need be, and finish any erasure that a reader has held up.

        If the files have changed, rescue the games and raise an error.
        """
        if self._writer is None or self._rescued or self._changed_file():
            with _translated_errors(), self._lock:
                self._checked_writer()
        if self._is_erasure_due:
            self.erase_deleted(wait_ms=0)

    @contextmanager
    def reading(self) -> Iterator[Execute]:
        """Yield a function that runs queries."""
        self.check()
        with _translated_errors(), self._read_lock:
            if self._reader is None:
                raise UnavailableError("the server is stopping")
            yield self._reader.execute

    @contextmanager
    def writing(self) -> Iterator[Execute]:
        """Yield a function that runs statements. On the way out, commit and wait for the disk."""
        with _translated_errors(), self._lock:
            writer = self._checked_writer()
            self._writes += 1
            if self._writes % WRITES_PER_CHECKPOINT == 0:
                _checkpoint(writer, "RESTART")
            with writer:
                yield writer.execute
        self.wait_for_disk()

    def wait_for_disk(self) -> None:
        """Return once every commit so far, by any process, is on the disk."""
        if self._wal_file is not None:
            try:
                sync_file(self._wal_file)
            except OSError as error:
                self._has_sync_failed = True
                raise UnavailableError(str(error)) from error
        if self._has_sync_failed:
            self._rewrite_wal()

    def _rewrite_wal(self) -> None:
        """Checkpoint after a failed sync, since a later one can succeed and still leave a gap."""
        with _translated_errors(), self._lock:
            if not _checkpoint(self._checked_writer(), "TRUNCATE"):
                raise UnavailableError("a sync failed, and a reader delays the repair")
            self._has_sync_failed = False

    def erase_deleted(self, wait_ms: int = CHECKPOINT_WAIT_MS) -> None:
        """Empty the WAL, which still holds deleted rows. If that fails, `check` tries again."""
        self._is_erasure_due = True
        with suppress(UnavailableError), _translated_errors(), self._lock:
            self._is_erasure_due = not _checkpoint(self._checked_writer(), "TRUNCATE", wait_ms)

    def close(self) -> None:
        """Check the files again and disconnect. SQLite then merges the WAL into the main file."""
        try:
            with _translated_errors(), self._lock:
                if self._writer and self._changed_file():
                    self._rescue(self._writer)
                self._disconnect()
                self._lock.remove_file()
        except UnavailableError as error:
            if self._writer:
                logger.error("The database was not closed in good order: %s", error)

    def _create_file(self) -> None:
        """Make a new database private, since it holds every deck's order."""
        wal = files_of(self.path).wal
        if not self.path.exists() and wal.exists() and wal.stat().st_size:
            raise SetupError(
                f"{self.path} is missing, but its latest moves are still in {wal.name}. Put it "
                f"back, or delete {wal.name} to begin without any games."
            )
        with suppress(FileExistsError):
            self.path.touch(mode=0o600, exist_ok=False)

    def _mark_as_live(self) -> None:
        """Set `user_version` to 1, so that `backup` refuses to overwrite this file."""
        # A failed write is ignored, so that the server also starts on a full disk.
        with closing(self._new_connection()) as connection, suppress(sqlite3.OperationalError):
            if connection.execute("PRAGMA user_version").fetchone() == (0,):
                connection.execute("PRAGMA user_version = 1")

    def _changed_file(self) -> Path | None:
        """Return a name that no longer leads to the file that was opened, if there is one."""
        return next((name for name, known in self._inodes.items() if inode(name) != known), None)

    def _checked_writer(self) -> sqlite3.Connection:
        """With the lock held, connect if need be, and check the files. Return the writer."""
        writer = self._writer or self._connect()
        if self._changed_file():
            if not (self._rescued and self._rescued.exists()):
                self._rescue(writer)
            raise UnavailableError(self._accident_report())
        self._rescued = None  # The files may have been put back, and then play goes on.
        return writer

    def _rescue(self, writer: sqlite3.Connection) -> None:
        """Try to bring the main file up to date, wherever it is now, and save a copy of it."""
        with suppress(sqlite3.Error):  # The copy includes the WAL in any case.
            _checkpoint(writer, "TRUNCATE")
        try:
            earlier, self._rescued = self._rescued, rescue.save_copy(writer, self.path)
        except (OSError, sqlite3.Error) as error:
            raise UnavailableError(
                f"{self._changed_file()} was deleted, moved or replaced, and no copy of the games "
                f"could be saved ({error}). Keep the server running, and make room in "
                f"{self.path.parent}."
            ) from error
        if self._rescued != earlier:
            logger.error("%s", self._accident_report())

    def _accident_report(self) -> str:
        """Tell the host what happened, where the games are, and what to type."""
        assert self._rescued is not None
        return (
            f"{self._changed_file()} was deleted, moved or replaced. Every acknowledged move is "
            f"saved in {self._rescued}. {rescue.warning_about(self._rescued, self.path)}"
            "Stop the server, type this, and then restart it: "
            f"{rescue.restore_command(self._rescued, self.path, self._instance)}"
        )

    def _connect(self) -> sqlite3.Connection:
        """With the lock held, connect this process and note its files. Return the writer."""
        if self._changed_file() or sqlite_files.has_lost_its_wal(self.path):
            raise UnavailableError(
                f"{self.path} or its -wal file was deleted, moved or replaced before this worker "
                "had opened it. Restart the server."
            )
        with ExitStack() as on_failure:
            on_failure.callback(self._disconnect)
            self._reader = self._new_connection()
            if self._uses_wal:
                files = files_of(self.path)
                self._wal_file = os.open(files.wal, os.O_RDWR)
                self._inodes = {name: inode(name) for name in files} | self._inodes
            self._writer = self._new_connection()
            on_failure.pop_all()
        return self._writer

    def _disconnect(self) -> None:
        """Close this process's connections."""
        if self._wal_file is not None:
            wal_file, self._wal_file = self._wal_file, None
            os.close(wal_file)
        with self._read_lock:
            for connection in filter(None, (self._writer, self._reader)):
                connection.close()
            self._writer = self._reader = None
        self._remove_orphaned_wal()
        self._inodes, self._rescued = {self.path: self._inodes[self.path]}, None

    def _remove_orphaned_wal(self) -> None:
        """If the main file is gone, delete its WAL, which SQLite would apply to the next one."""
        if self._rescued and inode(self.path) != self._inodes[self.path]:
            for name, known in self._inodes.items():
                if inode(name) == known:
                    name.unlink()

    def _new_connection(self) -> sqlite3.Connection:
        """Open a connection. Threads may share it, since the two locks keep them apart."""
        connection = sqlite3.connect(self.path, timeout=TIMEOUT_SECONDS, check_same_thread=False)
        # A damaged value must not make the player's other rows unreadable too.
        connection.text_factory = lambda data: data.decode(errors="replace")
        journal, syncing = ("WAL", "NORMAL") if self._uses_wal else ("TRUNCATE", "FULL")
        with ExitStack() as on_failure:
            on_failure.callback(connection.close)
            connection.execute(f"PRAGMA journal_mode = {journal}")
            connection.execute(f"PRAGMA synchronous = {syncing}")
            connection.execute("PRAGMA wal_autocheckpoint = 0")
            connection.execute("PRAGMA secure_delete = ON")  # What is forgotten is overwritten.
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("PRAGMA user_version").fetchone()  # A first read opens the WAL.
            on_failure.pop_all()
        return connection


def _checkpoint(writer: sqlite3.Connection, mode: str, wait_ms: int = CHECKPOINT_WAIT_MS) -> bool:
    """Copy the WAL into the main file, and begin a new WAL. Return False if readers prevent it.

    The mode TRUNCATE also empties the WAL's file. RESTART overwrites it, which is quicker.
    """
    writer.execute(f"PRAGMA busy_timeout = {wait_ms}")
    try:
        is_blocked, *_ = writer.execute(f"PRAGMA wal_checkpoint({mode})").fetchone()
        return not is_blocked
    finally:
        writer.execute(f"PRAGMA busy_timeout = {TIMEOUT_SECONDS * 1000}")


@contextmanager
def _translated_errors() -> Iterator[None]:
    """Turn the errors of SQLite and of its files into this package's two."""
    try:
        yield
    except sqlite3.IntegrityError as error:
        raise ConflictError from error
    except (sqlite3.Error, OSError) as error:
        raise UnavailableError(str(error)) from error
