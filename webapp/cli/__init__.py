"""The `blackjack-lab` command. Its subcommands parse, call and print."""

import io
import sys
from importlib import import_module

import click

COMMANDS = ("serve", "backup", "restore", "dialogue", "cherries")
TOOLS = ("check", "cases", "grade", "referee", "mark")


class LazyGroup(click.Group):
    """Imports a subcommand only when it is used, so that the console games start at once."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        """Return the subcommands, in the order of the help."""
        return [*COMMANDS, *TOOLS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """Import one. Each has a module of its name, but `restore` shares that of `backup`."""
        if cmd_name not in self.list_commands(ctx):
            return None
        module = import_module(f"webapp.cli.{cmd_name.replace('restore', 'backup')}")
        command: click.Command = getattr(module, cmd_name)
        return command


@click.group(cls=LazyGroup)
@click.version_option(package_name="blackjack-lab")
def main() -> None:
    """Host two blackjack assignments, and check and mark students' programs."""
    # No character may crash a command, whatever the console's encoding.
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
