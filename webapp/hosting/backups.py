"""Backs up and restores the SQLite database.

A copy is checked before it replaces a file, and the file that it replaces is kept.
"""

import os
import shutil
import sqlite3
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from webapp.common.errors import SetupError
from webapp.sessions import earlier_versions, schema
from webapp.sessions.sqlite_files import (
    draft_copy,
    has_lost_its_wal,
    is_open_elsewhere,
    sync_folder,
    unused_name,
)

RUNNING = "A server is using the database; stop it, and then restore."
SUFFIXES = ("", "-wal", "-shm", "-journal")  # Of a database's file, and of SQLite's beside it.

_NOT_THE_FILES_FAULT = ("SQLITE_BUSY", "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN")
# The entries of one database that the attached one lacks, or has in another state.
_ONLY_HERE = """SELECT * FROM main.blackjack_entries
    EXCEPT SELECT * FROM other.blackjack_entries LIMIT 1"""


def back_up(database: Path, target: Path) -> tuple[int, Path | None]:
    """Write a checked, private copy, while a server runs or not.

    Return how many players it has, and where the backup that it replaced is kept, if there was one.
    """
    previous = Path(f"{target}.previous")
    with _reporting_file_errors(database, target.parent):
        _require_replaceable(target, database)
        if has_previous := target.exists() and target.stat().st_size > 0:
            _require_replaceable(previous, database)
        if database.exists() and has_lost_its_wal(database):
            raise SetupError(
                f"No backup was made, because {database}-wal or -shm was deleted under the running "
                "server. The server's log says where the games are, and what to do."
            )
        with _checked_copy(database, target.parent) as (copy, players):
            if has_previous:
                target.replace(previous)
            copy.replace(target)
    sync_folder(target.parent)
    return players, previous if has_previous else None


def restore(source: Path, database: Path) -> Path | None:
    """Put a backup in the database's place. Return where the old one is kept, if there was one."""
    with (
        _reporting_file_errors(source, database.parent),
        _checked_copy(source, database.parent) as (copy, _),
        locked_folder(database, alone=True),
    ):
        had_one = database.exists()
        earlier_versions.tidy_up(database)
        # After a crash, opening the database also moves its latest moves into the file.
        if had_one and is_open_elsewhere(database):
            raise SetupError(RUNNING)
        _give_to_the_servers_user(copy, database)
        kept = unused_name(database, "replaced")
        for suffix in SUFFIXES:
            with suppress(FileNotFoundError):
                Path(f"{database}{suffix}").rename(f"{kept}{suffix}")
        copy.replace(database)
    sync_folder(database.parent)
    return kept if had_one else None


def delete_if_redundant(copy: Path, database: Path) -> None:
    """Delete a copy of the games if the database holds every one of them, and if that is possible.

    "Forget my games" reaches only the database, so no needless copy should stay.
    """
    with suppress(sqlite3.Error, OSError):
        with closing(sqlite3.connect(copy)) as connection:
            connection.execute("ATTACH ? AS other", (str(database),))
            is_redundant = not connection.execute(_ONLY_HERE).fetchall()
        if is_redundant and not copy.samefile(database):
            copy.unlink()


def _give_to_the_servers_user(copy: Path, database: Path) -> None:
    """Change a copy's owner, since root may be restoring for the user that the server runs as."""
    if sys.platform != "win32":
        folder = database.parent.stat()
        # A folder of root's, such as /tmp, does not say who the server's user is.
        owner = database.stat() if database.exists() and folder.st_uid == 0 else folder
        with suppress(PermissionError):
            os.chown(copy, owner.st_uid, owner.st_gid)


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
def _reporting_file_errors(source: Path, folder: Path) -> Iterator[None]:
    """Turn a failure to copy a database into a message with its true cause."""
    try:
        yield
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorname", "").startswith(_NOT_THE_FILES_FAULT):
            problem = f"cannot be copied to {folder}"
        else:
            problem = "is not a sound Blackjack Lab database"
        raise SetupError(f"{source} {problem} ({error}). Nothing was changed.") from error
    except OSError as error:
        is_source = error.filename in [f"{source}{suffix}" for suffix in SUFFIXES]
        problem = f"read {error.filename}" if is_source else f"write in {folder}"
        raise SetupError(f"Cannot {problem} ({error.strerror}).") from error


@contextmanager
def _checked_copy(source: Path, folder: Path) -> Iterator[tuple[Path, int]]:
    """Copy a database to a private draft, and check it. Yield the draft and its player count."""
    if not source.is_file():
        raise SetupError(f"There is no file {source}; check the path. Nothing was changed.")
    with ExitStack() as stack:
        with _opened(source, folder) as original:
            draft = stack.enter_context(draft_copy(original, folder))
        with closing(sqlite3.connect(draft)) as copy:
            copy.execute("PRAGMA user_version = 0")  # 0 marks a backup. The server sets 1.
            players = _check(copy)
        yield draft, players


@contextmanager
def _opened(source: Path, folder: Path) -> Iterator[sqlite3.Connection]:
    """Open a database for reading. If it is on a read-only mount, read a copy in `folder`."""
    with ExitStack() as stack:
        try:
            connection = stack.enter_context(_reading(source))
        except sqlite3.Error as error:
            if not error.sqlite_errorname.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY")):
                raise
            drafts = stack.enter_context(tempfile.TemporaryDirectory(dir=folder, prefix=".draft-"))
            for suffix in SUFFIXES:
                with suppress(FileNotFoundError):
                    shutil.copyfile(f"{source}{suffix}", Path(drafts, f"copy{suffix}"))
            connection = stack.enter_context(_reading(Path(drafts, "copy")))
        yield connection


@contextmanager
def _reading(database: Path) -> Iterator[sqlite3.Connection]:
    """Begin a read. On a locked database this fails in time, where a copy would wait for ever."""
    with closing(sqlite3.connect(database)) as connection:
        connection.execute("BEGIN").execute("SELECT count(*) FROM sqlite_master")
        yield connection


def _check(database: sqlite3.Connection) -> int:
    """Return the number of players, or raise an error if the database is damaged or not ours."""
    (verdict,) = database.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(verdict.splitlines()[-1])
    for table in schema.metadata.sorted_tables:
        database.execute(f"SELECT {', '.join(table.columns.keys())} FROM {table.name} LIMIT 1")
    return int(database.execute(f"SELECT count(*) FROM {schema.players.name}").fetchone()[0])


def _require_replaceable(path: Path, database: Path) -> None:
    """Refuse a name unless it is free, or belongs to an empty file or to a backup."""
    if path.resolve() in [Path(f"{database}{suffix}") for suffix in SUFFIXES]:
        raise SetupError(f"{path} is the database itself; choose another file.")
    if path.exists() and not (path.is_file() and (not path.stat().st_size or _is_backup(path))):
        raise SetupError(f"{path} exists and is not a backup; choose another file.")


def _is_backup(path: Path) -> bool:
    """Say whether a file is one that `back_up` wrote."""
    with suppress(sqlite3.Error), _reading(path) as database:
        database.execute(f"SELECT 1 FROM {schema.site.name}")
        return bool(database.execute("PRAGMA user_version").fetchone() == (0,))
    return False
