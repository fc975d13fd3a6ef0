"""The host's commands: `serve`, `backup` and `restore`."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click

from webapp import create_app
from webapp.common.errors import SetupError
from webapp.common.version import VERSION
from webapp.hosting import backups, listener, server
from webapp.hosting.settings import Settings, prepare_folder, read_settings, settings_source
from webapp.sessions.rescue import is_rescued_copy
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
        click.echo(settings_source(Path(app.instance_path)))
        click.echo("Press Ctrl-C to stop.")
        server.run(app, socket, workers or server.default_workers(), prefix, behind_proxy, store)
    click.echo("Stopped.")


@click.command()
@file_argument
@instance_option
def backup(file: Path, instance: str | None) -> None:
    """Write a checked copy of the games, while the server runs or not."""
    with reporting_setup_errors():
        players, kept = backups.back_up(_database(read_settings(instance), "pg_dump"), file)
    click.echo(f"Wrote and checked {file}. Players in it: {players:,}.")
    if kept:
        click.echo(f"The backup that it replaced is kept as {kept}")


@click.command()
@file_argument
@instance_option
def restore(file: Path, instance: str | None) -> None:
    """Put a backup in place of the games. Stop the server first."""
    with reporting_setup_errors():
        database = _database(read_settings(prepare_folder(instance)), "pg_restore")
        kept = backups.restore(file, database)
    click.echo(f"Restored {file} into {database}")
    if is_rescued_copy(file):
        for copy in filter(None, (file, kept)):
            backups.delete_if_redundant(copy, database)
        if file.exists():
            click.echo('It could not be deleted. Delete it, since "Forget my games" cannot.')
        else:
            click.echo(f"Its games are in {database} now, so it has been deleted.")
    if kept and kept.exists():
        click.echo(f"What it replaced is kept as {kept}")


def _database(settings: Settings, tool: str) -> Path:
    """Return the SQLite file of an instance folder."""
    database = open_database(settings.database_url, settings.folder)
    if not isinstance(database, SqliteDatabase):
        raise SetupError(
            f"The games are in PostgreSQL, and this command is for SQLite; use {tool}."
        )
    return database.path
