"""The PostgreSQL database, set up so that no wait is endless."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import URL, create_engine, event, exc

from webapp.common.errors import SetupError
from webapp.sessions import schema
from webapp.sessions.database import TIMEOUT_SECONDS, ConflictError, Execute, UnavailableError


class PostgresDatabase:
    """Connections are tested before use, so the server survives a restart of PostgreSQL."""

    def __init__(self, url: URL) -> None:
        try:
            self.engine = create_engine(
                url.set(drivername="postgresql+psycopg"),
                connect_args={
                    "connect_timeout": TIMEOUT_SECONDS,
                    "tcp_user_timeout": 5000,
                    "client_encoding": "utf8",
                },
                pool_pre_ping=True,
                pool_timeout=TIMEOUT_SECONDS,
                # `writing` rolls back by itself. The pool would log a traceback if that failed.
                pool_reset_on_return=None,
                hide_parameters=True,
            )
        except ImportError as error:
            raise SetupError(
                "DATABASE_URL names PostgreSQL, but its driver is missing; "
                "install Blackjack Lab with the extra: pip install '.[postgres]'."
            ) from error
        self.place = url.database or ""  # Without the host, which servers may spell differently.
        event.listen(self.engine, "connect", _limit_statements)

    def prepare(self, lookups: Sequence[schema.Lookup]) -> str:
        """Create whatever is missing, and return the database's random name."""
        site_name = schema.prepare(self.engine, lookups)
        self.engine.dispose()  # A fork must not inherit a connection.
        return site_name

    @contextmanager
    def writing(self) -> Iterator[Execute]:
        """Yield a function that runs statements, and commit them on the way out."""
        driver = self.engine.dialect.loaded_dbapi
        try:
            with self._transaction() as cursor:
                yield lambda sql, values: cursor.execute(sql.replace("?", "%s"), values)
        except driver.IntegrityError as error:
            raise ConflictError from error
        except (driver.Error, exc.SQLAlchemyError) as error:
            raise UnavailableError(schema.cause_of(error)) from error

    reading = writing

    def check(self) -> None:
        """Do nothing. PostgreSQL looks after its own files."""

    def wait_for_disk(self) -> None:
        """Do nothing. PostgreSQL lets nobody read a commit before it is on the disk."""

    def erase_deleted(self) -> None:
        """Do nothing. PostgreSQL's own vacuum reuses the space of deleted rows."""

    def close(self) -> None:
        """Disconnect."""
        self.engine.dispose()

    @contextmanager
    def _transaction(self) -> Iterator[Any]:
        """Borrow a connection from the pool, and yield a cursor. Drop a connection that broke."""
        connection = self.engine.raw_connection()
        try:
            yield connection.cursor()
            connection.commit()
        except BaseException:
            try:
                connection.rollback()
            except self.engine.dialect.loaded_dbapi.Error:
                connection.invalidate()
            raise
        finally:
            connection.close()


def _limit_statements(connection: Any, _record: object) -> None:
    """Give a new connection's statements a time limit."""
    connection.execute(f"SET statement_timeout = '{TIMEOUT_SECONDS}s'")
    connection.commit()
