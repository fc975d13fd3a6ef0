"""The `blackjack-lab` command. Its subcommands parse, call and print."""

import io
import sys

import click

from webapp.cli.backup import backup, restore
from webapp.cli.cases import cases
from webapp.cli.check import check
from webapp.cli.dialogue import dialogue
from webapp.cli.grade import grade
from webapp.cli.serve import serve


@click.group(commands=[serve, backup, restore, dialogue, check, cases, grade])
@click.version_option(package_name="blackjack-lab")
def main() -> None:
    """Host two blackjack assignments, and check students' programs against them."""
    # No character may crash a command, whatever the console's encoding.
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
