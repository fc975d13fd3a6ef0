"""A command to run, the limits on it, and the result of running it."""

import signal
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

MEGABYTE = 1024 * 1024
MAX_OUTPUT_BYTES = 64 * 1024
MAX_MEMORY_BYTES = 512 * MEGABYTE  # In use, not reserved: Java and sanitizers reserve terabytes.
MAX_FILE_BYTES = 32 * MEGABYTE
MAX_PROCESSES = 64
DEFAULT_TIME_LIMIT = 2  # Seconds of processor time for one answer.
# A second of sleep counts as this much of the time limit, since many programs pause for effect.
SLEEP_WEIGHT = 0.4

_FATAL_SIGNALS = (4, 6, 7, 8, 9, 11, 25)  # On Linux, the only system that has the sandbox.
_FIRST_WINDOWS_EXCEPTION = 0xC0000000  # Windows reports a crash by an exit status from here up.


class Command(NamedTuple):
    """A program to start."""

    arguments: tuple[str, ...]
    folder: Path | None = None  # Where it starts; by default, where the user is.
    is_sandboxed: bool = False  # Then it does not get this process's environment.
    variables: tuple[tuple[str, str], ...] = ()  # Further ones for its environment.

    def with_variable(self, name: str, value: object) -> "Command":
        """Return the same command with one more variable in its environment."""
        return self._replace(variables=(*self.variables, (name, str(value))))

    def own_status(self, reported: int) -> int:
        """Return the program's exit status, or -N for signal N. A sandbox reports that as 128+N."""
        is_signal = self.is_sandboxed and reported - 128 in _FATAL_SIGNALS
        return 128 - reported if is_signal else reported


class Ending(Enum):
    """Why a run ended."""

    EXITED = auto()  # By itself, with any exit status.
    STILL_WAITING = auto()  # There was nothing more to type, so it was ended. That is no failure.
    ERROR_MESSAGE = auto()  # It exited with an error message, as after an uncaught exception.
    CRASHED = auto()
    TIMED_OUT = auto()
    TOO_MUCH_OUTPUT = auto()
    TOO_MUCH_MEMORY = auto()
    TOO_MUCH_WRITTEN = auto()
    TOO_MANY_PROCESSES = auto()
    SKIPPED = auto()  # It was never started, because too many earlier runs had to be stopped.


class Printed(NamedTuple):
    """What a program printed on its two streams."""

    output: bytes = b""
    errors: bytes = b""


@dataclass(frozen=True)
class Run:
    """What a program did in one run, through a pipe or on a terminal."""

    ending: Ending
    # On a terminal, what came before each answer and after the last. Through a pipe, all at once.
    printed: tuple[Printed, ...] = ()
    exit_status: int = 0  # Negative if a signal ended it.
    time_limit: float = 0.0
    # Whether its prompts did not appear until after their answers, as behind `| cat`.
    output_is_buffered: bool = False
    timed_out_asleep: bool = False  # Whether it was sleeping, and not working, when time ran out.
    # If its end was waited for in vain, how many seconds that takes on an idle machine.
    timeout_cost: float = 0.0

    @property
    def all_printed(self) -> Printed:
        """Everything that it printed."""
        return joined(self.printed)

    @property
    def has_failed(self) -> bool:
        """Whether it ended in a way that no right program does."""
        return self.ending not in (Ending.EXITED, Ending.STILL_WAITING)

    @property
    def was_stopped(self) -> bool:
        """Whether it passed one of the limits."""
        return self.ending in _LIMITS

    @property
    def failure(self) -> str:
        """A sentence that says how it failed, for display. It is empty if it did not."""
        match self.ending:
            case Ending.ERROR_MESSAGE:
                return f"It ended with exit status {self.exit_status}."
            case Ending.CRASHED if self.exit_status < 0:
                number = -self.exit_status
                return f"It crashed: {signal.strsignal(number)} (signal {number})."
            case Ending.CRASHED:
                return f"It crashed with status {self.exit_status:#x}."
            case Ending.SKIPPED:
                return "It was not run to its end, because the program had to be stopped too often."
            case ending if ending in _LIMITS:
                return f"It {_LIMITS[ending].format(self.time_limit)}, and was stopped."
        return ""


_LIMITS = {
    Ending.TIMED_OUT: "was still running after {:g} s",
    Ending.TOO_MUCH_OUTPUT: f"printed more than {MAX_OUTPUT_BYTES // 1024} KB",
    Ending.TOO_MUCH_MEMORY: f"used more than {MAX_MEMORY_BYTES // MEGABYTE} MB of memory",
    Ending.TOO_MUCH_WRITTEN: f"wrote more than {MAX_FILE_BYTES // MEGABYTE} MB to files",
    Ending.TOO_MANY_PROCESSES: f"started more than {MAX_PROCESSES} processes",
}


def ending_of(exit_status: int) -> Ending:
    """Say why a program ended, going by its own exit status."""
    if exit_status < 0 and -exit_status == getattr(signal, "SIGXFSZ", None):
        return Ending.TOO_MUCH_WRITTEN
    return Ending.EXITED if 0 <= exit_status < _FIRST_WINDOWS_EXCEPTION else Ending.CRASHED


def joined(parts: Sequence[Printed]) -> Printed:
    """Put several stretches of output together."""
    return Printed(b"".join(part.output for part in parts), b"".join(part.errors for part in parts))
