"""SQLite's files on disk: their names, the lock beside them, and what their folder allows."""

import glob
import os
import sqlite3
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from webapp.sessions.database import TIMEOUT_SECONDS, UnavailableError

if sys.platform != "win32":
    import fcntl

SQLITE_FILE = "blackjack.sqlite3"  # In the instance folder, unless DATABASE_URL names another.
SETTLING_SECONDS = 1  # How long another connection gets to finish opening or closing.

# A write-ahead log (WAL) needs shared memory, which network folders lack, and is risky on the FAT
# of a removable drive. These file systems get the slower rollback journal.
_NETWORK = ("nfs", "cifs", "smb", "afs", "afpfs", "9p", "ceph", "lustre", "gpfs", "beegfs")
_OTHERS_WITHOUT_WAL = ("fuse", "vboxsf", "virtiofs", "vfat", "fat", "exfat", "msdos")


class Files(NamedTuple):
    """The three files of a database that uses a write-ahead log."""

    main: Path
    wal: Path  # The latest commits, until a checkpoint copies them into the main file.
    wal_index: Path


def files_of(database: Path) -> Files:
    """Return the names that SQLite gives a database's files."""
    return Files(database, Path(f"{database}-wal"), Path(f"{database}-shm"))


def inode(path: Path) -> int | None:
    """Return the number that identifies the file behind a name, or None if there is no file."""
    try:
        return path.stat().st_ino
    except OSError:
        return None


def unused_name(path: Path, label: str) -> Path:
    """Return a free name for a file that is set aside, such as `NAME.replaced-20260131-120000`."""
    name = Path(f"{path}.{label}-{time.strftime('%Y%m%d-%H%M%S')}")
    while name.exists():
        name = Path(f"{name}+")
    return name


def files_labelled(path: Path, label: str) -> list[Path]:
    """List the files that have such a name, oldest first."""
    return sorted(path.parent.glob(f"{glob.escape(path.name)}.{label}-*"))


@contextmanager
def draft_copy(connection: sqlite3.Connection, folder: Path) -> Iterator[Path]:
    """Yield a private copy of what a connection sees. It is deleted unless it is moved away."""
    with tempfile.TemporaryDirectory(dir=folder, prefix=".draft-") as drafts:
        draft = Path(drafts, "copy")
        draft.touch(mode=0o600)
        with closing(sqlite3.connect(draft)) as copy:
            connection.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")  # So that it stays one file.
        yield draft


def sync_folder(folder: Path) -> None:
    """Put a folder's new names on the disk. Windows and some network folders cannot do that."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def is_open_elsewhere(database: Path) -> bool:
    """Say whether any other connection, of any program, has an existing database open.

    With a rollback journal, only a connection that is in a transaction can be seen.
    """
    try:
        with closing(sqlite3.connect(database, timeout=0)) as connection:
            connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        return error.sqlite_errorname == "SQLITE_BUSY"
    return False


def has_lost_its_wal(database: Path) -> bool:
    """Say whether a database is in use although its WAL is gone. Opening it would miss moves.

    It also looks so for a moment while the first connection opens, or the last one closes.
    """
    deadline = time.monotonic() + SETTLING_SECONDS
    while not _has_wal(database) and can_use_wal(database) and is_open_elsewhere(database):
        if time.monotonic() > deadline:
            return not _has_wal(database)
        time.sleep(0.02)
    return False


def _has_wal(database: Path) -> bool:
    """Say whether the WAL and its index are both there."""
    files = files_of(database)
    return files.wal.exists() and files.wal_index.exists()


def is_mounted_alone(database: Path) -> bool:
    """Say whether the file itself is a mount point, as `docker run -v FILE:FILE` makes it."""
    return any(mount.mountpoint == str(database) for mount in psutil.disk_partitions(all=True))


def can_use_wal(path: Path) -> bool:
    """Say whether a path's file system suits a WAL, by the innermost mount that holds it."""
    mounts = [m for m in psutil.disk_partitions(all=True) if path.is_relative_to(m.mountpoint)]
    if not mounts:
        return False  # Such as \\server\share on Windows.
    # An automounter lists its mount point before the file system that it mounts there.
    mount = max(reversed(mounts), key=lambda m: len(m.mountpoint))
    is_remote = "remote" in mount.opts.split(",")
    return not (is_remote or mount.fstype.lower().startswith((*_NETWORK, *_OTHERS_WITHOUT_WAL)))


class WriteLock:
    """A lock that one thread of one process holds at a time. The system frees a dead process's."""

    def __init__(self, database: Path) -> None:
        self._path = database.with_name(f".{database.name}.lock")
        self._threads = threading.Lock()
        self._file: int | None = None

    def __enter__(self) -> None:
        if not self._threads.acquire(timeout=TIMEOUT_SECONDS):
            raise UnavailableError("database is locked")
        try:
            self._lock_file()
        except BaseException:
            self._threads.release()
            raise

    def __exit__(self, *_: object) -> None:
        if self._file is not None:
            _set_file_lock(self._file, is_held=False)
        self._threads.release()

    def remove_file(self) -> None:
        """While holding the lock, delete and close its file.

        Forked workers would share an open descriptor, and so all hold the lock at once.
        """
        if self._file is not None:
            self._path.unlink(missing_ok=True)
            os.close(self._file)
        self._file = None

    def _lock_file(self) -> None:
        """Wait for the lock on the file. If the file has been deleted, make it again."""
        while sys.platform != "win32":  # Windows has no such lock, and runs only one process.
            if self._file is None:
                self._file = os.open(self._path, os.O_RDWR | os.O_CREAT, 0o600)
            _set_file_lock(self._file, is_held=True)
            # If the folder is gone, keep locking the deleted file, which every worker has open.
            if os.fstat(self._file).st_nlink > 0 or not self._path.parent.exists():
                return
            os.close(self._file)
            self._file = None


def _set_file_lock(file: int, *, is_held: bool) -> None:
    """Take or release the system's lock on an open file."""
    if sys.platform != "win32":
        fcntl.flock(file, fcntl.LOCK_EX if is_held else fcntl.LOCK_UN)
