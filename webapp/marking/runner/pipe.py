"""Runs a program with its input and output through pipes, within the limits."""

from contextlib import suppress
from subprocess import PIPE, TimeoutExpired
from threading import Thread
from typing import IO

from webapp.marking.runner import processes
from webapp.marking.runner.monitor import POLL_SECONDS, LimitMonitor
from webapp.marking.runner.runs import MAX_OUTPUT_BYTES, Command, Ending, Printed, Run, ending_of


def run_piped(command: Command, given: str, time_limit: float) -> Run:
    """Pipe some input into a command, and collect what it prints."""
    with processes.started(command, PIPE, PIPE, PIPE) as process:
        assert process.stdin is not None
        output, errors = _Reader(process.stdout), _Reader(process.stderr)
        # The input is far smaller than a pipe, so this cannot block. The program may have ended.
        with suppress(OSError), process.stdin:
            process.stdin.write(given.encode())
        monitor, limit = LimitMonitor(time_limit), None
        while process.poll() is None and not (limit or output.is_full or errors.is_full):
            if output.is_alive():  # Waiting for the reader ends the moment that the program does.
                output.join(POLL_SECONDS)
            else:
                with suppress(TimeoutExpired):
                    process.wait(POLL_SECONDS)
            limit = monitor.passed_limit()
    printed = Printed(output.result(), errors.result())
    status = command.own_status(process.returncode)
    ending = Ending.TOO_MUCH_OUTPUT if output.is_full or errors.is_full else limit
    cost = monitor.timeout_cost if limit is Ending.TIMED_OUT else 0
    return Run(ending or ending_of(status), (printed,), status, time_limit, timeout_cost=cost)


class _Reader(Thread):
    """Reads one of a program's streams as it comes. Windows cannot wait on two pipes at once."""

    def __init__(self, stream: IO[bytes] | None) -> None:
        super().__init__(daemon=True)
        assert stream is not None
        self._stream, self._data = stream, b""
        self.start()

    @property
    def is_full(self) -> bool:
        """Whether the program has passed the limit on output."""
        return len(self._data) > MAX_OUTPUT_BYTES

    def run(self) -> None:
        """Read to the end, or to the limit."""
        with self._stream:
            while not self.is_full and (chunk := self._stream.read(8192)):
                self._data += chunk

    def result(self) -> bytes:
        """Return what was read. The wait is bounded, in case something still holds the pipe."""
        self.join(timeout=2)
        return self._data[:MAX_OUTPUT_BYTES]
