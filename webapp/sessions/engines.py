"""Connects to SQLite or PostgreSQL, set up so that a commit is durable and no wait is endless."""

import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from webapp.errors import SetupError

SQLITE_FILE = "blackjack.sqlite3"
PATIENCE_SECONDS = 2  # How long a request waits for the database before it answers 503.
NETWORK_FILE_SYSTEMS = (
    "nfs",
    "cifs",
    "smb",
    "afs",
    "afpfs",
    "9p",
    "ceph",
    "lustre",
    "fuse.",
    "gpfs",
    "beegfs",
    "vboxsf",
    "virtiofs",
)


def open_engine(database_url: str | None, folder: Path) -> Engine:
    """Return an engine for a DATABASE_URL, or without one for SQLite in the instance folder."""
    path = sqlite_path(database_url, folder)
    return _sqlite_engine(path) if path else _postgres_engine(make_url(str(database_url).strip()))


def sqlite_path(database_url: str | None, folder: Path) -> Path | None:
    """Return the SQLite file that the settings name, or None if they name PostgreSQL."""
    if database_url is None:
        return folder / SQLITE_FILE
    advice = "write it like postgresql://user:password@host/database, or remove it to use SQLite."
    try:
        url = make_url(database_url.strip())
    except (ArgumentError, ValueError):
        raise SetupError(f"DATABASE_URL cannot be read; {advice}") from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return None
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return folder / str(url.database)
    raise SetupError(f"DATABASE_URL names neither PostgreSQL nor an SQLite file; {advice}")


def is_on_network(path: Path) -> bool:
    """Say whether a path lies on NFS or the like, going by the innermost mount that holds it."""
    real = path.resolve()
    mounts = [m for m in psutil.disk_partitions(all=True) if real.is_relative_to(m.mountpoint)]
    if not mounts:
        return True  # Such as \\server\share on Windows.
    # An automounter lists its mount point before the file system that it mounts there.
    mount = max(reversed(mounts), key=lambda m: len(m.mountpoint))
    return mount.fstype.startswith(NETWORK_FILE_SYSTEMS) or "remote" in mount.opts.split(",")


def _sqlite_engine(path: Path) -> Engine:
    """Open an SQLite file."""
    with suppress(OSError):  # A new file is private: it holds every deck's order.
        path.touch(mode=0o600, exist_ok=False)
    # Write-ahead logging is faster, but needs shared memory, which a network folder lacks.
    journal_mode = "TRUNCATE" if is_on_network(path) else "WAL"
    url = URL.create("sqlite", database=str(path))
    engine = create_engine(url, connect_args={"timeout": PATIENCE_SECONDS}, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        # A damaged value must not make the player's other rows unreadable too.
        connection.text_factory = lambda data: data.decode(errors="replace")
        connection.execute(f"PRAGMA journal_mode = {journal_mode}")
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA secure_delete = ON")  # What is forgotten is overwritten.
        connection.execute("PRAGMA foreign_keys = ON")

    return engine


def _postgres_engine(url: URL) -> Engine:
    """Open PostgreSQL. Connections are tested before use, so its restart needs none of ours."""
    try:
        engine = create_engine(
            url.set(drivername="postgresql+psycopg"),
            connect_args={
                "connect_timeout": PATIENCE_SECONDS,
                "tcp_user_timeout": 5000,
                "client_encoding": "utf8",
            },
            pool_pre_ping=True,
            pool_timeout=PATIENCE_SECONDS,
            hide_parameters=True,
        )
    except ImportError as error:
        raise SetupError(
            "DATABASE_URL names PostgreSQL, but its driver is missing; "
            "install Blackjack Lab with the extra: pip install '.[postgres]'."
        ) from error

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _record: object) -> None:
        connection.execute(f"SET statement_timeout = '{PATIENCE_SECONDS}s'")
        connection.commit()

    return engine
