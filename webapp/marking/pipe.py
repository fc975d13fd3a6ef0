"""Runs a program with its input and output through pipes, within the limits."""

import subprocess
from contextlib import suppress
from threading import Thread
from typing import IO, NamedTuple

from webapp.marking import limits, processes
from webapp.marking.processes import Command


class PipedRun(NamedTuple):
    """What a program did."""

    output: bytes
    errors: bytes
    failure: str | None  # Why it had to be stopped, or how it crashed.
    exit_status: int
    waited_out: float  # As in `Meter`.


def run_piped(command: Command, given: str, seconds: float) -> PipedRun:
    """Pipe some input into a command, and collect what it prints."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with processes.started(command, bufsize=0, **pipes) as process:
        assert process.stdin is not None
        readers = _Reader(process.stdout), _Reader(process.stderr)
        # The input is far smaller than a pipe, so this cannot block. The program may have ended.
        with suppress(OSError), process.stdin:
            process.stdin.write(given.encode())
        meter, failure = limits.Meter(seconds), None
        while process.poll() is None and not (failure or any(r.is_flooded for r in readers)):
            if readers[0].is_alive():
                readers[0].join(limits.LOOK_SECONDS)
            else:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(limits.LOOK_SECONDS)
            failure = meter.excess()
    output, errors = (reader.result() for reader in readers)
    if any(reader.is_flooded for reader in readers):
        failure = limits.TOO_MUCH_OUTPUT
    failure = failure or limits.crash_of(command.status_of(process.returncode))
    return PipedRun(output, errors, failure, process.returncode, meter.waited_out)


class _Reader(Thread):
    """Reads one of a program's streams as it comes. Windows cannot wait on two pipes at once."""

    def __init__(self, stream: IO[bytes] | None) -> None:
        super().__init__(daemon=True)
        assert stream is not None
        self._stream, self._data = stream, b""
        self.start()

    @property
    def is_flooded(self) -> bool:
        """Whether the program passed the limit."""
        return len(self._data) > limits.MAX_OUTPUT_BYTES

    def run(self) -> None:
        """Read to the end, or to the limit."""
        with self._stream:
            while not self.is_flooded and (chunk := self._stream.read(8192)):
                self._data += chunk

    def result(self) -> bytes:
        """Return what was read. The wait is bounded, in case something still holds the pipe."""
        self.join(timeout=2)
        return self._data[: limits.MAX_OUTPUT_BYTES]
