"""Backs up and restores the SQLite database. A file is checked before it replaces another."""

import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from webapp.common.errors import SetupError
from webapp.sessions import earlier_versions, schema
from webapp.sessions.sqlite_files import (
    draft_copy,
    has_lost_its_wal,
    is_open_elsewhere,
    unused_name,
)

RUNNING = "A server is using the database; stop it, and then restore."
SUFFIXES = ("", "-wal", "-shm", "-journal")  # Of a database's file, and of SQLite's beside it.


def back_up(database: Path, target: Path) -> int:
    """Write a checked, private copy, while a server runs or not. Return how many players it has."""
    if target.resolve() in [Path(f"{database}{suffix}") for suffix in SUFFIXES]:
        raise SetupError(f"{target} is the database itself; choose another file.")
    if target.exists() and target.stat().st_size and not _is_backup(target):
        raise SetupError(f"{target} exists and is not a backup; choose another file.")
    if database.exists() and has_lost_its_wal(database):
        raise SetupError(
            f"No backup was made, because {database}-wal or -shm was deleted under the running "
            "server. The server's log says where the games are, and what to do."
        )
    with _checked_copy(database, target.parent) as (copy, players):
        copy.replace(target)
    return players


def restore(source: Path, database: Path) -> Path | None:
    """Put a backup in the database's place. Return where the old one is kept, if there was one."""
    with _checked_copy(source, database.parent) as (copy, _), locked_folder(database, alone=True):
        had_one = database.exists()
        earlier_versions.tidy_up(database)
        # After a crash, opening the database also moves its latest moves into the file.
        if had_one and is_open_elsewhere(database):
            raise SetupError(RUNNING)
        if sys.platform != "win32":  # Root may be restoring for the user that the server runs as.
            folder = database.parent.stat()
            # A folder of root's, such as /tmp, does not say who the server's user is.
            owner = database.stat() if had_one and folder.st_uid == 0 else folder
            with suppress(PermissionError):
                os.chown(copy, owner.st_uid, owner.st_gid)
        kept = unused_name(database, "replaced")
        for suffix in SUFFIXES:
            with suppress(FileNotFoundError):
                Path(f"{database}{suffix}").rename(f"{kept}{suffix}")
        copy.replace(database)
    return kept if had_one else None


@contextmanager
def locked_folder(database: Path, *, alone: bool) -> Iterator[None]:
    """Lock the database's folder: servers share the lock, and a restore needs it alone."""
    if sys.platform == "win32":  # There, a file that is in use cannot be replaced anyway.
        yield
        return
    import fcntl

    folder = os.open(database.parent, os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB if alone else fcntl.LOCK_SH)
    except BlockingIOError:
        os.close(folder)
        raise SetupError(RUNNING) from None
    except OSError:
        pass  # Some network folders cannot be locked. SQLite's own lock is checked too.
    try:
        yield
    finally:
        os.close(folder)


@contextmanager
def _checked_copy(source: Path, folder: Path) -> Iterator[tuple[Path, int]]:
    """Copy a database to a private draft, and check it. Yield the draft and its player count."""
    if not source.is_file():
        raise SetupError(f"There is no file {source}; check the path. Nothing was changed.")
    try:
        with ExitStack() as stack:
            with closing(sqlite3.connect(source)) as original:
                # A copy would wait for ever on a locked database. This read fails in time.
                original.execute("BEGIN").execute("SELECT count(*) FROM sqlite_master")
                draft = stack.enter_context(draft_copy(original, folder))
            with closing(sqlite3.connect(draft)) as copy:
                copy.execute("PRAGMA user_version = 0")  # A database in use has another.
                players = _check(copy)
            yield draft, players
    except sqlite3.Error as error:
        raise SetupError(
            f"{source} cannot be copied as a sound Blackjack Lab database ({error}). "
            "Nothing was changed."
        ) from error
    except OSError as error:
        raise SetupError(f"Cannot write in {folder} ({error.strerror}).") from error


def _check(database: sqlite3.Connection) -> int:
    """Return the number of players, or raise an error if the database is damaged or not ours."""
    (verdict,) = database.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(verdict.splitlines()[-1])
    for table in schema.metadata.sorted_tables:
        database.execute(f"SELECT {', '.join(table.columns.keys())} FROM {table.name} LIMIT 1")
    return int(database.execute(f"SELECT count(*) FROM {schema.players.name}").fetchone()[0])


def _is_backup(path: Path) -> bool:
    """Say whether a file is one that `back_up` wrote, and so may replace."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as database:
        database.execute(f"SELECT 1 FROM {schema.site.name}")
        return bool(database.execute("PRAGMA user_version").fetchone() == (0,))
    return False
