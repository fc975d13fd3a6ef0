"""The database's tables, and their creation on first use."""

import json
import secrets
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import BigInteger, Column, Engine, ForeignKey, Integer, MetaData, Table, Text
from sqlalchemy.exc import DBAPIError

from webapp.common.errors import SetupError

SETUP_SECONDS = 4  # How long start-up keeps trying.

metadata = MetaData()

# One row, with a random name that is part of the cookie's name. See `session.py`.
site = Table(
    "blackjack_site",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("name", Text, nullable=False),
)
players = Table(
    "blackjack_players",
    metadata,
    Column("id", Text, primary_key=True),  # A hash of the cookie, so that a backup holds none.
    Column("last_seen", BigInteger, nullable=False, index=True),  # In seconds since 1970.
)
# One row for each key of a player's session, so that a move rewrites only its own game.
entries = Table(
    "blackjack_entries",
    metadata,
    Column("player", ForeignKey(players.c.id, ondelete="CASCADE"), primary_key=True),
    Column("name", Text, primary_key=True),
    Column("version", BigInteger, nullable=False),  # How often the row has been written.
    Column("json", Text, nullable=False),
)


_IS_INDEX_USABLE = "SELECT indisvalid FROM pg_index WHERE indexrelid = to_regclass('{}')"


class Lookup(NamedTuple):
    """A way to find entries by one text within their JSON.

    It is an index on that part of the JSON. That needs no column of its own, so an older database
    only gains the index. Entries without such a text are not in it, and cost nothing more to write.
    """

    index_name: str
    # The name of the entries that it covers. If it ends with /, it is how their names begin.
    entry: str
    keys: tuple[str, ...]  # These lead to the text. The last must occur nowhere else in the JSON.

    def sample(self, text: str) -> str:
        """Return JSON that holds a text in the right place, as the parameter for `query`."""
        nested: object = text
        for key in reversed(self.keys):
            nested = {key: nested}
        return json.dumps(nested)

    def query(self, engine: Engine) -> str:
        """Return a query that uses the index."""
        given = "(SELECT CAST(? AS TEXT) AS wanted) AS given"
        wanted = f"SELECT {self._text_in('wanted', engine)} FROM {given}"
        is_wanted = f"{self._covers(engine)} AND {self._text_in('json', engine)} = ({wanted})"
        return f"SELECT player, json FROM {entries.name} WHERE {is_wanted}"

    def add_index(self, engine: Engine) -> None:
        """Create the index if it is missing. If that fails, the query is slow until a restart."""
        text = self._text_in("json", engine)
        index = f"{self.index_name} ON {entries.name} ({text}) WHERE {self._covers(engine)}"
        with suppress(DBAPIError), engine.connect() as connection:
            execute = connection.execution_options(isolation_level="AUTOCOMMIT").exec_driver_sql
            if engine.name == "sqlite":
                execute(f"CREATE INDEX IF NOT EXISTS {index}")
            elif not execute(_IS_INDEX_USABLE.format(self.index_name)).scalar():
                # Without CONCURRENTLY, other servers' moves would queue behind these statements.
                execute("SET statement_timeout = 0; SET lock_timeout = '1s'")
                execute(f"DROP INDEX CONCURRENTLY IF EXISTS {self.index_name}")  # One cut short.
                execute(f"CREATE INDEX CONCURRENTLY {index}")

    def _covers(self, engine: Engine) -> str:
        """Return the condition for the rows that are in the index."""
        name = f"substr(name, 1, {len(self.entry)})" if self.entry.endswith("/") else "name"
        return f"{name} = '{self.entry}' AND {self._text_in('json', engine)} <> ''"

    def _text_in(self, column: str, engine: Engine) -> str:
        """Return an expression for the text. It never fails on damaged JSON."""
        if engine.name == "sqlite":
            path = ".".join(("$", *self.keys))
            return f"(CASE WHEN json_valid({column}) THEN json_extract({column}, '{path}') END)"
        return rf"""(substring({column} from '"{self.keys[-1]}": *"((\\.|[^"\\])*)"'))"""


def prepare(engine: Engine, lookups: Sequence[Lookup]) -> str:
    """Create whatever is missing, and return the database's random name.

    Servers that start together collide here, so a failure is tried again for a little while.
    """
    deadline = time.monotonic() + SETUP_SECONDS
    while True:
        try:
            site_name = _create(engine)
            for lookup in lookups:
                lookup.add_index(engine)
            return site_name
        except DBAPIError as error:
            if time.monotonic() > deadline:
                raise SetupError(_explain(engine, error)) from error
            time.sleep(0.1)


def cause_of(error: Exception) -> str:
    """Return the database's own first line about a failure."""
    return str(getattr(error, "orig", error)).partition("\n")[0]


def _create(engine: Engine) -> str:
    """Make one attempt."""
    with engine.begin() as connection:
        metadata.create_all(connection)
        if connection.execute(site.select()).first() is None:
            connection.execute(site.insert().values(id=1, name=secrets.token_hex(4)))
        return str(connection.execute(site.select()).one().name)


def _explain(engine: Engine, error: DBAPIError) -> str:
    """Word a failure to start, without the password."""
    if engine.name == "sqlite":
        fix = "check that it can be written and has room, or restore it from a backup"
    else:
        fix = "check DATABASE_URL, and that PostgreSQL is running"
    return f"Cannot use the database {engine.url.database} ({cause_of(error)}); {fix}."
