"""Saves the games of a database whose files were taken away, and tells the host where they are."""

import filecmp
import logging
import os
import re
import shlex
import sqlite3
import sysconfig
import tempfile
from contextlib import suppress
from pathlib import Path

from webapp.sessions.sqlite_files import (
    SQLITE_FILE,
    draft_copy,
    files_labelled,
    sync_folder,
    unused_name,
)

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
        for earlier in files_labelled(place, "rescued"):
            if filecmp.cmp(draft, earlier, shallow=False):
                return earlier
        saved = draft.rename(unused_name(place, "rescued"))
    sync_folder(saved.parent)
    return saved


def is_rescued_copy(path: Path) -> bool:
    """Say whether a file has a name that `save_copy` gives."""
    return re.search(r"\.rescued-\d{8}-\d{6}\+*$", path.name) is not None


def warning_about(copy: Path, database: Path) -> str:
    """Warn of a copy in the temporary folder, which systemd deletes when the service stops."""
    if copy.parent in (database.parent, database.parent.parent):
        return ""
    return (
        "That is a temporary folder, so first copy the file elsewhere, and restore from that "
        f"copy. Under systemd, it is at /proc/{os.getpid()}/root{copy}. "
    )


def restore_command(copy: Path, database: Path, instance: Path) -> str:
    """Return the command that puts a copy in place, as it must be typed."""
    program = Path(sysconfig.get_path("scripts"), "blackjack-lab")
    command = shlex.join(map(str, (program, "restore", copy, "--instance", instance)))
    if database == instance / SQLITE_FILE:
        return command
    # The host's shell may lack the setting that the server has.
    return f"BLACKJACK_DATABASE_URL={shlex.quote(f'sqlite:///{database}')} {command}"


def report_rescued_files(database: Path, instance: Path) -> None:
    """At a start, name each rescued file, since it may hold games that the database lacks."""
    for copy in (
        *files_labelled(database, "rescued"),
        *files_labelled(database.parent, "rescued"),
    ):
        logger.warning(
            "%s holds the games as they were when the database's files went missing. If no games "
            "are missing now, delete it. To go back to it, stop the server and type: %s",
            copy,
            restore_command(copy, database, instance),
        )
