"""The `blackjack-lab` command. Its subcommands parse, call and print."""

import io
import sys
from importlib import import_module

import click

from webapp.common.version import VERSION

# Each subcommand, in the order of the help, and the module that defines it.
MODULES = {
    "serve": "serve",
    "backup": "serve",
    "restore": "serve",
    "dialogue": "play",
    "cherries": "play",
    "check": "check",
    "cases": "check",
    "handout": "check",
    "grade": "grade",
    "referee": "grade",
    "mark": "mark",
    "review": "mark",
}


class LazyGroup(click.Group):
    """Imports a subcommand only when it is used, so that the console games start at once."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        """Return the subcommands' names."""
        return [*MODULES]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """Import one subcommand."""
        if cmd_name not in MODULES:
            return None
        command: click.Command = getattr(import_module(f"webapp.cli.{MODULES[cmd_name]}"), cmd_name)
        return command


@click.group(cls=LazyGroup)
@click.version_option(VERSION, prog_name="blackjack-lab")
def main() -> None:
    """Host two blackjack assignments, and check and mark students' programs."""
    # No character may crash a command, whatever the console's encoding.
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
