"""The `blackjack-lab` command. Its subcommands parse, call and print."""

import click

from webapp.cli.serve import serve


@click.group(commands=[serve])
@click.version_option(package_name="blackjack-lab")
def main() -> None:
    """Host two blackjack assignments, and check students' programs against them."""
