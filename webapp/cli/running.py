"""What the commands that run students' programs share."""

import signal
import sys
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager

import click

from webapp.cli.common import INTERRUPTED, CouldNotError
from webapp.marking.keepers import keepers
from webapp.marking.limits import DEFAULT_SECONDS
from webapp.marking.processes import CannotRunError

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
    except BrokenExecutor as error:
        raise CouldNotError("The process that ran the program was killed from outside.") from error
    finally:
        for stop, handler in zip(stops, before, strict=True):
            signal.signal(stop, handler)
