"""Notices that the SQLite file has been deleted, replaced or overwritten under a running server.

SQLite would go on committing to the old file, or to a log that no longer fits the new one.
"""

import mmap
import os
import struct
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from webapp.sessions.errors import UnavailableError

SIDE_FILES = ("-wal", "-shm", "-journal")  # SQLite's files beside a database.
_HEADER = struct.Struct(">16s44xi4xi")  # The format's name, `user_version` and `application_id`.
_FORMAT_NAME = b"SQLite format 3\0"


class SqliteWatch:
    """Compares the file at the path with the one that the server opened.

    A copy over the file keeps its inode. So the header holds the site's number and a stamp that
    only rises: in an older copy, a backup or another site's database, one of them is wrong.
    """

    def __init__(self, path: Path, site_name: str) -> None:
        self._path, self._site = path, int.from_bytes(site_name.encode()) % (2**31 - 1)
        # Never closed, because closing any descriptor of a file drops SQLite's locks on it.
        self._file = os.open(path, os.O_RDONLY)
        self._opened = os.fstat(self._file)
        self._highest_stamp = self._stamped_at = 0
        self._is_lost = mmap.mmap(-1, 1)  # One byte that all workers share.

    def stamp(self, execute: Callable[[str], Any]) -> None:
        """Raise the stamp as part of a transaction, at most once a second."""
        if (now := int(time.time())) != self._stamped_at:
            self._stamped_at = now
            (stamp,) = execute("PRAGMA user_version").fetchone()
            execute(f"PRAGMA user_version = {stamp + 1}")
            execute(f"PRAGMA application_id = {self._site}")

    def check(self) -> None:
        """Raise `UnavailableError` unless commits still reach the file at the path."""
        try:
            found = self._path.stat()
        except OSError as error:
            raise UnavailableError(
                f"{self._path} was deleted or moved ({error.strerror}); put it back, or restart"
            ) from error
        if not self._is_lost[0] and not (os.path.samestat(found, self._opened) and self._is_ours()):
            self._is_lost[0] = 1
            # The log belongs to the old file, and would corrupt the new one at the next start.
            set_aside(self._path, "orphaned", SIDE_FILES)
        if self._is_lost[0]:
            raise UnavailableError(
                f"{self._path} was replaced or is corrupt; stop the server, then restore a backup "
                "or start it again"
            )

    def _is_ours(self) -> bool:
        """Read the header past SQLite's cache. It shows the stamp of the last checkpoint."""
        highest = self._highest_stamp  # Read first, since another thread may see a later header.
        header = os.pread(self._file, _HEADER.size, 0).ljust(_HEADER.size, b"\0")
        name, stamp, site = _HEADER.unpack(header)
        self._highest_stamp = max(self._highest_stamp, stamp)
        return name == _FORMAT_NAME and stamp >= highest and (site == self._site or not stamp)


def set_aside(database: Path, label: str, suffixes: tuple[str, ...]) -> Path:
    """Rename those of a database's files that exist. Return the name that the database gets."""
    stem = f"{database.name}.{label}-{time.strftime('%Y%m%d-%H%M%S')}"
    while any(database.with_name(stem + suffix).exists() for suffix in suffixes):
        stem += "+"
    for suffix in suffixes:
        with suppress(FileNotFoundError):
            Path(f"{database}{suffix}").rename(database.with_name(stem + suffix))
    return database.with_name(stem)
