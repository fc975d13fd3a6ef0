"""Runs a program on a pseudo-terminal, as a person would: wait until it asks, and then type."""

import os
import select
import subprocess
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple

from webapp.marking import limits, processes
from webapp.marking.processes import Command
from webapp.marking.waiting import Activity, InputWatch

ROWS, COLUMNS = 200, 200
QUIET_SECONDS = 0.2  # Where it is unclear whether a program waits, this much silence says so.
# The pause between two looks at a program, which doubles as it waits. Output cuts it short.
PAUSE_BEFORE_OUTPUT, PAUSE_AFTER_OUTPUT = 0.004, 0.00005


class Printed(NamedTuple):
    """What a program printed before it next waited, ended or was stopped."""

    output: bytes
    errors: bytes  # Standard error is kept apart, though a terminal would show it too.


class Terminal:
    """One running program."""

    def __init__(
        self, command: Command, process: subprocess.Popen[bytes], ends: tuple[int, ...]
    ) -> None:
        self._command, self._process = command, process
        self._keyboard, self._program_side, self._errors, *self._end_signals = ends
        self._watch = InputWatch(self._program_side)
        self._printed = 0  # On both streams.
        self.failure: str | None = None  # Why it had to be stopped, or how it crashed.
        self.is_surely_waiting = self.was_asleep = False
        self.waited_out = 0.0  # As in `Meter`.
        self.silences = 0  # How often only silence said that it was waiting.

    @property
    def exit_status(self) -> int | None:
        """None while the program runs."""
        return self._process.returncode

    @property
    def is_over(self) -> bool:
        """Whether the program has ended, or must be stopped."""
        return self.failure is not None or self.exit_status is not None

    @property
    def takes_lines(self) -> bool:
        """Whether the program gets its input line by line, and not key by key."""
        import termios

        return bool(termios.tcgetattr(self._program_side)[3] & termios.ICANON)

    def renew_output_limit(self) -> None:
        """Count the output afresh, for a game that may go on as long as it likes."""
        self._printed = 0

    def type(self, keys: str) -> None:
        """Type something. A program that has not read what came before may miss it."""
        with suppress(BlockingIOError):
            os.write(self._keyboard, keys.encode())

    def read(self, seconds: float, is_enough: Callable[[bytes], bool] | None = None) -> Printed:
        """Collect output until the program waits for input, ends, or passes a limit."""
        streams = {self._keyboard: b"", self._errors: b""}
        meter, pause, last_heard = limits.Meter(seconds), PAUSE_BEFORE_OUTPUT, 0.0
        while not self.is_over:
            if self._collect(streams, pause):
                pause, last_heard = PAUSE_AFTER_OUTPUT, meter.asleep
            activity = self._activity()
            self.is_surely_waiting = activity is Activity.READING
            is_quiet = meter.asleep - last_heard > QUIET_SECONDS
            is_done = is_quiet or (is_enough and is_enough(streams[self._keyboard]))
            if self.is_surely_waiting or (activity is Activity.UNCLEAR and is_done):
                self.silences += is_quiet and not self.is_surely_waiting
                break
            if self._process.poll() is None:
                self.failure, self.was_asleep = self.failure or meter.excess(), meter.is_asleep
                self.waited_out = meter.waited_out
            pause = min(2 * pause, limits.LOOK_SECONDS)
        while not self.failure and self._collect(streams, 0):
            pass
        if self.exit_status is not None:
            self.failure = self.failure or limits.crash_of(
                self._command.status_of(self.exit_status)
            )
        return Printed(*streams.values())

    def _activity(self) -> Activity:
        """Look at the program. Asking for unread keys first makes the kernel deliver them."""
        has_unread_keys = select.select([self._program_side], [], [], 0)[0]
        return Activity.BUSY if has_unread_keys else self._watch.activity()

    def _collect(self, streams: dict[int, bytes], seconds: float) -> bool:
        """Wait a little for output, and say whether any came."""
        ready = select.select([*streams, *self._end_signals], [], [], seconds)[0]
        ready = [stream for stream in ready if stream in streams]
        for stream in ready:
            data = os.read(stream, 65536)
            streams[stream] += data
            self._printed += len(data)
        if self._printed > limits.MAX_OUTPUT_BYTES:
            self.failure = limits.TOO_MUCH_OUTPUT
        return bool(ready)


@contextmanager
def on_terminal(command: Command, *, joins_errors: bool = False) -> Iterator[Terminal]:
    """Start a program. Its terminal does not echo, so all that is read is the program's own."""
    import termios  # Windows has none.

    with ExitStack() as stack:
        ends = *os.openpty(), *os.pipe()
        for end in ends:
            stack.callback(os.close, end)
        keyboard, program_side, errors, errors_side = ends
        os.set_blocking(keyboard, False)
        modes = termios.tcgetattr(program_side)
        modes[3] &= ~termios.ECHO
        termios.tcsetattr(program_side, termios.TCSANOW, modes)
        termios.tcsetwinsize(program_side, (ROWS, COLUMNS))
        streams = {"stdin": program_side, "stdout": program_side}
        streams["stderr"] = program_side if joins_errors else errors_side
        process = stack.enter_context(processes.started(command, **streams))
        end_signals = []  # Where the system has them, the program's end cuts a pause short too.
        with suppress(AttributeError, OSError):
            end_signals.append(os.pidfd_open(process.pid))
            stack.callback(os.close, end_signals[0])
        yield Terminal(command, process, (keyboard, program_side, errors, *end_signals))


def joined(parts: list[Printed]) -> Printed:
    """Put several stretches of output together."""
    return Printed(b"".join(it.output for it in parts), b"".join(it.errors for it in parts))
