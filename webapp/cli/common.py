"""What the commands share: their arguments, and the ways in which they end."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from webapp.advisor.levels import Level
from webapp.checker.cases import MAX_SEED
from webapp.errors import SetupError

INTERRUPTED = 130  # The usual exit status after Ctrl-C.


class LevelChoice(click.Choice[Level]):
    """A level, as it is written in addresses and in the docs."""

    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        """Use a level's value, where Click would use its Python name."""
        return str(choice)


level_argument = click.argument("level", type=LevelChoice(Level))
instance_option = click.option(
    "--instance", metavar="DIR", help="The folder for settings and stored games."
)
seed_option = click.option(
    "--seed", type=click.IntRange(0, MAX_SEED), metavar="N", help="Add random cases from this seed."
)


class CouldNotError(click.ClickException):
    """A command could not do its job, which is not the same as finding a difference."""

    exit_code = 2


@contextmanager
def reporting_setup_errors() -> Iterator[None]:
    """End a host's command with one line that says what to put right."""
    try:
        yield
    except SetupError as error:
        raise click.ClickException(str(error)) from error


@contextmanager
def ending_quietly() -> Iterator[None]:
    """End a console game without a traceback, on Ctrl-C or at the end of its input."""
    try:
        yield
    except (EOFError, KeyboardInterrupt) as stop:
        if sys.stdin.isatty() and sys.stdout.isatty():
            click.echo()  # So that the shell's prompt starts on a line of its own.
        sys.exit(INTERRUPTED if isinstance(stop, KeyboardInterrupt) else 0)
