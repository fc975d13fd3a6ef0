"""Saves the games of a database whose files were taken away, and tells the host where they are."""

import filecmp
import glob
import logging
import os
import shlex
import sqlite3
import sysconfig
import tempfile
from contextlib import closing, suppress
from pathlib import Path
from shutil import copyfile

from webapp.sessions.sqlite_files import Files, draft_copy, files_of, inode, unused_name

logger = logging.getLogger(__name__)


def save_copy(connection: sqlite3.Connection, database: Path) -> Path:
    """Copy what a connection sees to `DATABASE.rescued-DATE`, and return that name.

    If the database's folder is gone or full, the copy goes beside that folder. The system's
    temporary folder is the last resort.
    """
    for place in (database, database.parent):
        with suppress(OSError, sqlite3.Error):
            return _copy_beside(connection, place)
    return _copy_beside(connection, Path(tempfile.gettempdir(), database.name))


def _copy_beside(connection: sqlite3.Connection, place: Path) -> Path:
    """Write a private copy that is named after `place`, unless another worker has written it."""
    with draft_copy(connection, place.parent) as draft:
        for earlier in _files_labelled(place, "rescued"):
            if filecmp.cmp(draft, earlier, shallow=False):
                return earlier
        saved = draft.rename(unused_name(place, "rescued"))
    _sync_folder(saved.parent)
    return saved


def _sync_folder(folder: Path) -> None:
    """Put a folder's new names on the disk. Windows and some network folders cannot do that."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def warning_about(copy: Path, database: Path) -> str:
    """Warn of a copy in the temporary folder, which systemd deletes when the service stops."""
    if copy.parent in (database.parent, database.parent.parent):
        return ""
    return (
        "That is a temporary folder, so first copy the file elsewhere, and restore from that "
        f"copy. Under systemd, it is at /proc/{os.getpid()}/root{copy}. "
    )


def restore_command(copy: Path, instance: Path) -> str:
    """Return the command that puts a copy in place, as it must be typed."""
    program = Path(sysconfig.get_path("scripts"), "blackjack-lab")
    return shlex.join(map(str, (program, "restore", copy, "--instance", instance)))


def report_saved_files(database: Path, instance: Path) -> None:
    """At a start, name each file that may hold games which the database lacks."""
    for copy in (
        *_files_labelled(database, "rescued"),
        *_files_labelled(database.parent, "rescued"),
    ):
        logger.warning(
            "%s holds the games as they were when the database's files went missing. If no games "
            "are missing now, delete it. To go back to it, stop the server and type: %s",
            copy,
            restore_command(copy, instance),
        )
    for path in (*filter(Path.exists, _spares_of(database)), *_files_labelled(database, "moves")):
        logger.warning(
            "%s was left by version 1.0.0, and is not used. If no games are missing, delete it. "
            'Otherwise keep it, and read "Files left by version 1.0.0" in docs/hosting.md.',
            path,
        )


def clean_up_spare_links(database: Path) -> None:
    """Remove the hidden hard links to the three files, which version 1.0.0 leaves if it crashes.

    If a file was deleted or replaced before that crash, its spare link is all that is left of it.
    Such a spare stays, and the games in it go into a rescued copy.
    """
    live, spares = files_of(database), _spares_of(database)
    still_linked = {
        name: spare
        for name, spare in zip(live, spares, strict=True)
        if spare.exists() and inode(spare) == inode(name)
    }
    if (
        spares.main.exists()
        and spares.wal.exists()
        and not {live.main, live.wal} <= set(still_linked)
    ):
        _rescue_spares(spares, database)
    main_was_replaced = spares.main.exists() and live.main not in still_linked
    for name, spare in still_linked.items():
        # The WAL of another main file would corrupt this one, so it keeps only its spare name.
        (name if main_was_replaced else spare).unlink()


def _rescue_spares(spares: Files, database: Path) -> None:
    """Make a rescued copy from the spares of a main file and of its WAL, if they can be read."""
    with tempfile.TemporaryDirectory(dir=database.parent, prefix=".draft-") as folder:
        draft = files_of(Path(folder, "database"))
        copyfile(spares.main, draft.main)
        copyfile(spares.wal, draft.wal)
        with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(draft.main)) as connection:
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            # A backup after the crash has merged that WAL into the database, so nothing is missing.
            if not (database.exists() and filecmp.cmp(draft.main, database, shallow=False)):
                save_copy(connection, database)


def _spares_of(database: Path) -> Files:
    """Return the names that version 1.0.0 gave its hard links."""
    return Files(*(database.with_name(f".{database.name}.spare-{number}") for number in (1, 2, 3)))


def _files_labelled(place: Path, label: str) -> list[Path]:
    """List the files with names like `PLACE.LABEL-DATE`, oldest first."""
    return sorted(place.parent.glob(f"{glob.escape(place.name)}.{label}-*"))
