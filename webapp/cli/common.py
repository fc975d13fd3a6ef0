"""What several commands share: some arguments, and the ways in which they end."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from webapp.advisor.assignment import Level
from webapp.checker.cases import MAX_SEED

INTERRUPTED = 130  # The usual exit status after Ctrl-C.


class LevelChoice(click.Choice[Level]):
    """A level, as it is written in addresses and in the docs."""

    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        """Use a level's value, where Click would use its Python name."""
        return str(choice)


level_argument = click.argument("level", type=LevelChoice(Level))
seed_option = click.option(
    "--seed", type=click.IntRange(0, MAX_SEED), metavar="N", help="Add random cases from this seed."
)
out_option = click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The folder to write to.",
)
rulings_option = click.option(
    "--rulings", is_flag=True, help="Also count the cases that rest on our rulings."
)


class CouldNotError(click.ClickException):
    """A command could not do its job, which is not the same as finding a difference."""

    exit_code = 2


@contextmanager
def stopping_on_signals() -> Iterator[None]:
    """Turn Ctrl-C and the like into `SystemExit`, so that students' programs are ended too."""
    stops = [
        getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
    ]
    before = [signal.signal(stop, lambda *_: sys.exit(INTERRUPTED)) for stop in stops]
    try:
        yield
    finally:
        for stop, handler in zip(stops, before, strict=True):
            signal.signal(stop, handler)
