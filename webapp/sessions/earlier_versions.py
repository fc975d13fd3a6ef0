"""Deals with the files that version 1.0.0 left beside its database. No later one makes them."""

import filecmp
import logging
import sqlite3
import tempfile
from contextlib import closing, suppress
from pathlib import Path
from shutil import copyfile

from webapp.sessions.rescue import save_copy
from webapp.sessions.sqlite_files import Files, files_labelled, files_of, inode

logger = logging.getLogger(__name__)


def tidy_up(database: Path) -> None:
    """Remove what is certainly not needed, and name the files that may still hold games."""
    _remove_spare_links(database)
    for path in (*filter(Path.exists, _spares_of(database)), *files_labelled(database, "moves")):
        logger.warning(
            "%s was left by version 1.0.0, and is not used. If no games are missing, delete it. "
            'Otherwise keep it, and read "Files left by version 1.0.0" in CHANGELOG.md.',
            path,
        )


def _remove_spare_links(database: Path) -> None:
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
