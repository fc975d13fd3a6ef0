"""The host's commands: `serve`, `backup` and `restore`."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click

from webapp import create_app
from webapp.common.errors import SetupError
from webapp.common.version import VERSION
from webapp.hosting import backups, listener, server
from webapp.hosting.settings import chosen_values, prepare_folder
from webapp.sessions.sqlite import SqliteDatabase
from webapp.sessions.store import open_database

instance_option = click.option(
    "--instance", metavar="DIR", help="The folder for settings and stored games."
)
file_argument = click.argument("file", type=click.Path(dir_okay=False, path_type=Path))


@contextmanager
def reporting_setup_errors() -> Iterator[None]:
    """End a host's command with one line that says what to put right."""
    try:
        yield
    except SetupError as error:
        raise click.ClickException(str(error)) from error


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 serves the network.")
@click.option("--port", default="8000", metavar="NUMBER", show_default=True, help="The TCP port.")
@instance_option
@click.option("--prefix", default="", metavar="PATH", help="Serve under a path such as /cs101.")
@click.option("--behind-proxy", is_flag=True, help="Believe a proxy's X-Forwarded headers.")
@click.option(
    "--workers",
    type=click.IntRange(1, 64),
    metavar="N",
    help="Server processes.  [default: one for each core, up to 4]",
)
def serve(
    host: str, port: str, instance: str | None, prefix: str, behind_proxy: bool, workers: int | None
) -> None:
    """Run the web server until Ctrl-C."""
    server.stop_on_signals()
    with reporting_setup_errors(), ExitStack() as running:
        prefix = listener.clean_prefix(prefix)
        socket = listener.listen(host, port)
        app = create_app(instance)
        store = app.extensions["store"]
        if isinstance(store.database, SqliteDatabase):
            running.enter_context(backups.locked_folder(store.database.path, alone=False))
        running.callback(store.close)
        click.echo(f"Blackjack Lab {VERSION} is at {listener.address_of(socket, prefix)}")
        for address in listener.network_addresses(socket, prefix):
            click.echo(f"Phones and other machines can use {address}")
        click.echo(f"Its data folder is {app.instance_path}")
        click.echo("Press Ctrl-C to stop.")
        server.run(app, socket, workers or server.default_workers(), prefix, behind_proxy, store)
    click.echo("Stopped.")


@click.command()
@file_argument
@instance_option
def backup(file: Path, instance: str | None) -> None:
    """Write a checked copy of the games, while the server runs or not."""
    with reporting_setup_errors():
        players = backups.back_up(_database(instance, "pg_dump"), file)
    click.echo(f"Wrote and checked {file}. Players in it: {players:,}.")


@click.command()
@file_argument
@instance_option
def restore(file: Path, instance: str | None) -> None:
    """Put a backup in place of the games. Stop the server first."""
    with reporting_setup_errors():
        kept = backups.restore(file, _database(instance, "pg_restore"))
    click.echo(f"Restored {file}." + (f" What it replaced is kept as {kept}" if kept else ""))
    if ".rescued-" in file.name:
        click.echo(f"Once you have seen that the games are back, delete {file}.")


def _database(instance: str | None, tool: str) -> Path:
    """Return the SQLite file of an instance folder."""
    folder = prepare_folder(instance)
    database = open_database(chosen_values(folder).get("DATABASE_URL"), folder)
    if not isinstance(database, SqliteDatabase):
        raise SetupError(
            f"The games are in PostgreSQL, and this command is for SQLite; use {tool}."
        )
    return database.path
