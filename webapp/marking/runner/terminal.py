"""Runs a program on a pseudo-terminal, as a person would: wait until it asks, and then type."""

import os
import select
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from webapp.marking.runner import processes
from webapp.marking.runner.monitor import POLL_SECONDS, Activity, InputMonitor, LimitMonitor
from webapp.marking.runner.runs import (
    MAX_OUTPUT_BYTES,
    SLEEP_WEIGHT,
    Command,
    Ending,
    Printed,
    Run,
    ending_of,
    joined,
)

ROWS, COLUMNS = 200, 200
SILENCE_SECONDS = 0.2  # If it is unclear whether a program waits, this much silence says it does.
# The pause before the first look at a program that has printed. It doubles up to POLL_SECONDS.
PAUSE_AFTER_OUTPUT = 0.00005
# What a person tries on a program that is done but keeps its window open.
CLOSING_KEYS = ("\n", "\n", "0\n", "q\n")
# The end of input. It makes `while (getchar() != 'x');` spin, so it is a last resort.
CTRL_D = "\x04"


class Waiting(Enum):
    """Whether a program is waiting for input, and how that is known."""

    NO = auto()
    READING = auto()  # The system shows it blocked on the terminal. Only this one is certain.
    SILENT = auto()  # It has printed nothing for SILENCE_SECONDS.
    PROMPTED = auto()  # It has printed the prompt that was expected.


class _Files(NamedTuple):
    """The file descriptors that connect us with a program."""

    our_side: int  # Of the terminal. Keys are written to it, and output is read from it.
    program_side: int
    errors: int  # The program's standard error is read from this pipe.
    exit_signal: tuple[int, ...]  # On Linux, one that becomes readable when the program ends.


class Terminal:
    """One running program. `open_terminal` makes one."""

    def __init__(
        self, command: Command, process: subprocess.Popen[bytes], files: _Files, time_limit: float
    ) -> None:
        self._command, self._process, self._files = command, process, files
        self._input = InputMonitor(files.program_side)
        self._limits = LimitMonitor(time_limit)  # That of the latest `read`.
        self._passed_limit: Ending | None = None
        self._bytes_printed = 0
        self.time_limit = time_limit  # For each `read`.
        self.waiting = Waiting.NO
        self.silences = 0  # How many reads ended as `Waiting.SILENT`.

    @property
    def has_ended(self) -> bool:
        """Whether the program has exited, or has passed a limit."""
        return self._passed_limit is not None or self._process.returncode is not None

    @property
    def takes_lines(self) -> bool:
        """Whether the program gets its input line by line, and not key by key."""
        if sys.platform == "win32":
            raise NotImplementedError  # Never reached on Windows, but mypy cannot know.
        import termios

        return bool(termios.tcgetattr(self._files.program_side)[3] & termios.ICANON)

    def result(self, printed: Sequence[Printed] = ()) -> Run:
        """Describe the run so far. The caller supplies whatever output it has kept."""
        status = self._command.own_status(self._process.returncode or 0)
        ending = self._passed_limit or (
            ending_of(status) if self.has_ended else Ending.STILL_WAITING
        )
        run = Run(ending, tuple(printed), status, self.time_limit)
        if ending is not Ending.TIMED_OUT:
            return run
        cost = self._limits.timeout_cost + self.silences * SILENCE_SECONDS
        return replace(run, timed_out_asleep=self._limits.is_asleep, timeout_cost=cost)

    def reset_output_limit(self) -> None:
        """Count the output afresh, for a game that may go on as long as it likes."""
        self._bytes_printed = 0

    def send(self, keys: str) -> None:
        """Type something. A program that has not read what came before may miss it."""
        with suppress(BlockingIOError):
            os.write(self._files.our_side, keys.encode())

    def read(self, prompt: str | None = None) -> Printed:
        """Collect output until the program waits for input, ends, or passes a limit.

        Where the system does not show that it waits, output that ends with `prompt` counts too.
        """
        streams = {self._files.our_side: b"", self._files.errors: b""}
        if not self.has_ended:
            self._limits, self.waiting = LimitMonitor(self.time_limit), Waiting.NO
            self._collect_until_waiting(streams, prompt)
            self.silences += self.waiting is Waiting.SILENT
        while not self._passed_limit and self._collect(streams, 0):
            pass
        return Printed(*streams.values())

    def _collect_until_waiting(self, streams: dict[int, bytes], prompt: str | None) -> None:
        """Take turns at collecting output, looking at the program, and checking the limits."""
        pause, asleep_at_last_output = POLL_SECONDS, 0.0
        while not self.has_ended and self.waiting is Waiting.NO:
            if self._collect(streams, pause):
                pause, asleep_at_last_output = PAUSE_AFTER_OUTPUT, self._limits.seconds_asleep
            silence = self._limits.seconds_asleep - asleep_at_last_output
            self.waiting = self._look(streams[self._files.our_side], prompt, silence)
            if self.waiting is Waiting.NO and self._process.poll() is None:
                self._passed_limit = self._passed_limit or self._limits.passed_limit()
            pause = min(2 * pause, POLL_SECONDS)

    def _look(self, output: bytes, prompt: str | None, silence: float) -> Waiting:
        """Say whether the program is waiting for input now."""
        # Asking for unread keys also makes the kernel deliver those that are still on their way.
        has_unread_keys = select.select([self._files.program_side], [], [], 0)[0]
        match Activity.BUSY if has_unread_keys else self._input.activity():
            case Activity.READING:
                return Waiting.READING
            case Activity.UNCLEAR if silence > SILENCE_SECONDS:
                return Waiting.SILENT
            case Activity.UNCLEAR if prompt is not None and output.endswith(prompt.encode()):
                return Waiting.PROMPTED
        return Waiting.NO

    def _collect(self, streams: dict[int, bytes], seconds: float) -> bool:
        """Wait a little for output, add it to `streams`, and say whether any came."""
        ready = select.select([*streams, *self._files.exit_signal], [], [], seconds)[0]
        ready = [stream for stream in ready if stream in streams]
        for stream in ready:
            data = os.read(stream, 65536)
            streams[stream] += data
            self._bytes_printed += len(data)
        if self._bytes_printed > MAX_OUTPUT_BYTES:
            self._passed_limit = Ending.TOO_MUCH_OUTPUT
        return bool(ready)


@contextmanager
def open_terminal(
    command: Command, time_limit: float, *, errors_as_output: bool = False
) -> Iterator[Terminal]:
    """Start a program. Its terminal does not echo, so all that is read is the program's own."""
    if sys.platform == "win32":
        raise NotImplementedError  # Never reached on Windows, but mypy cannot know.
    import termios

    with ExitStack() as stack:
        our_side, program_side, errors, program_errors = opened = *os.openpty(), *os.pipe()
        for file in opened:
            stack.callback(os.close, file)
        os.set_blocking(our_side, False)
        modes = termios.tcgetattr(program_side)
        modes[3] &= ~termios.ECHO
        termios.tcsetattr(program_side, termios.TCSANOW, modes)
        termios.tcsetwinsize(program_side, (ROWS, COLUMNS))
        stderr = program_side if errors_as_output else program_errors
        process = stack.enter_context(
            processes.started(command, program_side, program_side, stderr)
        )
        exit_signal: tuple[int, ...] = ()
        with suppress(AttributeError, OSError):
            exit_signal = (os.pidfd_open(process.pid),)
            stack.callback(os.close, exit_signal[0])
        files = _Files(our_side, program_side, errors, exit_signal)
        yield Terminal(command, process, files, time_limit)


def run_on_terminal(
    command: Command, dialogue: Sequence[tuple[str, str]], time_limit: float
) -> Run:
    """Run a program, and type each answer when it waits for one.

    `dialogue` lists each prompt that is expected, with its answer. The program gets the answer
    whatever it really prints. Judging that is left to the caller.
    """
    printed: list[Printed] = []
    is_buffered = False
    with open_terminal(command, time_limit) as terminal:
        for prompt, answer in dialogue:
            printed.append(terminal.read("" if is_buffered else prompt))
            if terminal.has_ended:
                return replace(terminal.result(printed), output_is_buffered=is_buffered)
            # A later, certain wait without a prompt is the program's own mistake.
            may_be_buffered = len(printed) == 1 or terminal.waiting is not Waiting.READING
            is_buffered |= may_be_buffered and not _has_prompted(printed[-1])
            terminal.send(f"{answer}\n")
        if is_buffered or _has_prompted(printed[-1]):
            return _finish(terminal, printed, is_buffered)
        # It never asked the last question, so it is stuck, and not just keeping its window open.
        return terminal.result([*printed, terminal.read()])


def _has_prompted(printed: Printed) -> bool:
    """Say whether anything came that could be a prompt, which on standard error ends no line."""
    return bool(printed.output or printed.errors.rpartition(b"\n")[2])


def _finish(terminal: Terminal, printed: list[Printed], is_buffered: bool) -> Run:
    """Read what follows the last answer. A wait for a key, or a long pause, is no failure there."""
    last = [terminal.read()]
    for keys in (*CLOSING_KEYS, CTRL_D) if is_buffered else CLOSING_KEYS:
        asks_again = not is_buffered and b":" in last[-1].output
        if terminal.has_ended or asks_again:
            break
        terminal.send(keys)
        last.append(terminal.read())
    if is_buffered:  # The output comes only at the program's end, so wait as long as it may sleep.
        silences = int(terminal.time_limit / SLEEP_WEIGHT / SILENCE_SECONDS)
        last += [terminal.read() for _ in range(silences)]
    run = replace(terminal.result([*printed, joined(last)]), output_is_buffered=is_buffered)
    if is_buffered and not terminal.has_ended:
        return replace(run, timeout_cost=terminal.silences * SILENCE_SECONDS)
    return replace(run, ending=Ending.STILL_WAITING) if run.timed_out_asleep else run
