"""`blackjack-lab serve`."""

import click

from webapp import create_app
from webapp.errors import SetupError


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 serves the network.")
@click.option("--port", default="8000", metavar="NUMBER", show_default=True, help="The TCP port.")
@click.option("--instance", metavar="DIR", help="The folder for settings and stored games.")
@click.option("--prefix", default="", metavar="PATH", help="Serve under a path such as /cs101.")
@click.option("--behind-proxy", is_flag=True, help="Believe a proxy's X-Forwarded headers.")
def serve(host: str, port: str, instance: str | None, prefix: str, behind_proxy: bool) -> None:
    """Run the web server until Ctrl-C."""
    from webapp.hosting import server  # Imported late: the other commands need no waitress.

    server.stop_on_signals()
    try:
        prefix = server.clean_prefix(prefix)
        listener = server.listen(host, port)
        app = create_app(instance)
    except SetupError as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"Blackjack Lab is at {server.address_of(listener, prefix)}")
    click.echo(f"Its data folder is {app.instance_path}")
    click.echo("Press Ctrl-C to stop.")
    try:
        server.run(app, listener, prefix, behind_proxy)
    finally:
        app.extensions["store"].engine.dispose()  # So that SQLite folds its log into one file.
    click.echo("Stopped.")
