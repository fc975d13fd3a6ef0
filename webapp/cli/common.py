"""What the commands share: their arguments, and the ways in which they end."""

import signal
import sys
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

import click

from webapp.advisor.levels import Level
from webapp.checker.cases import MAX_SEED
from webapp.errors import SetupError
from webapp.marking.keepers import keepers
from webapp.marking.limits import DEFAULT_SECONDS
from webapp.marking.processes import CannotRunError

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
rulings_option = click.option(
    "--rulings", is_flag=True, help="Also count the cases that rest on our rulings."
)
json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON object, for scripts."
)
timeout_option = click.option(
    "--timeout",
    type=click.IntRange(1, 600),
    default=DEFAULT_SECONDS,
    show_default=True,
    metavar="SECONDS",
    help="How long the program may work on one answer.",
)
command_argument = click.argument("command", nargs=-1, required=True)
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
def running_programs(count: int = 1) -> Iterator[Executor]:
    """Yield processes in which to run students' programs, and end them when told to stop."""
    stops = [
        getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
    ]
    before = [signal.signal(stop, lambda *_: sys.exit(INTERRUPTED)) for stop in stops]
    try:
        with keepers(count) as pool:
            yield pool
    except CannotRunError as error:
        raise CouldNotError(str(error)) from error
    finally:
        for stop, handler in zip(stops, before, strict=True):
            signal.signal(stop, handler)


@contextmanager
def ending_quietly() -> Iterator[None]:
    """End a console game without a traceback, on Ctrl-C or at the end of its input."""
    try:
        yield
    except (EOFError, KeyboardInterrupt) as stop:
        if sys.stdin.isatty() and sys.stdout.isatty():
            click.echo()  # So that the shell's prompt starts on a line of its own.
        sys.exit(INTERRUPTED if isinstance(stop, KeyboardInterrupt) else 0)
