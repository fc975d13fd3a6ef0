"""Runs a program on this machine, within limits, and leaves none of its processes behind.

This is for the console only: the server never imports it. It is no sandbox.
"""

import os
import secrets
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from threading import Thread
from typing import IO, NamedTuple

import psutil

MAX_OUTPUT_BYTES = 64 * 1024
_TAG = "BLACKJACK_GRADING"  # An environment variable that marks every process of one run.


class CannotRunError(Exception):
    """The command could not be started at all."""


class Run(NamedTuple):
    """What a program did."""

    output: bytes
    failure: str | None  # Why it had to be stopped, or how it crashed.
    exit_status: int
    complaint: str  # Its last line on standard error.


def run_program(command: Sequence[str], given: str, seconds: float) -> Run:
    """Pipe some input into a command, and collect what it prints."""
    tag = secrets.token_hex(8)
    process = _start(command, tag)
    try:
        output, errors = _Reader(process, process.stdout), _Reader(process, process.stderr)
        _feed(process, given)
        is_late = _is_late(process, seconds)
    finally:
        _kill_all(process, tag)
    printed, complaint = output.result(), errors.result().decode(errors="replace").strip()
    if output.is_flooded or errors.is_flooded:
        failure: str | None = (
            f"It printed more than {MAX_OUTPUT_BYTES // 1024} KB, and was stopped."
        )
    elif is_late:
        failure = f"It was still running after {seconds:g} s, and was stopped."
    else:
        failure = _crash(process.returncode)
    return Run(printed, failure, process.returncode, complaint.rpartition("\n")[2][:200])


class _Reader(Thread):
    """Reads one of a program's streams as it comes, and stops a program that prints too much."""

    def __init__(self, process: subprocess.Popen[bytes], stream: IO[bytes] | None) -> None:
        super().__init__(daemon=True)
        assert stream is not None
        self._process, self._stream, self._data = process, stream, b""
        self.start()

    @property
    def is_flooded(self) -> bool:
        """Whether the program passed the limit."""
        return len(self._data) > MAX_OUTPUT_BYTES

    def run(self) -> None:
        """Read to the end, or to the limit."""
        with self._stream:
            while not self.is_flooded and (chunk := self._stream.read(8192)):
                self._data += chunk
            if self.is_flooded:
                self._process.kill()

    def result(self) -> bytes:
        """Return what was read. The wait is bounded, in case something still holds the pipe."""
        self.join(timeout=2)
        return self._data[:MAX_OUTPUT_BYTES]


def _start(command: Sequence[str], tag: str) -> subprocess.Popen[bytes]:
    """Start a command in a process group of its own."""
    try:
        return subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            env=os.environ | {_TAG: tag},
            start_new_session=True,
        )
    except OSError as error:
        raise CannotRunError(
            f"Cannot run {command[0]!r} ({error.strerror}). "
            "Give the path of an executable, such as ./a.out, or an interpreter and a script."
        ) from error


def _feed(process: subprocess.Popen[bytes], given: str) -> None:
    """Write the input and close it. It is far smaller than a pipe, so this cannot block."""
    assert process.stdin is not None
    with suppress(OSError), process.stdin:  # The program may have ended already.
        process.stdin.write(given.encode())


def _is_late(process: subprocess.Popen[bytes], seconds: float) -> bool:
    """Wait for a program, and say whether its time ran out."""
    try:
        process.wait(seconds)
    except subprocess.TimeoutExpired:
        return True
    return False


def _kill_all(process: subprocess.Popen[bytes], tag: str) -> None:
    """End a program, its process group, and descendants that left the group but carry its tag."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()
    for _ in range(20):  # Again and again, since one may start another before it is ended.
        strays = [p for p in psutil.process_iter() if _has_tag(p, tag)]
        if not strays:
            return
        for stray in strays:
            with suppress(psutil.Error):
                stray.kill()


def _has_tag(process: psutil.Process, tag: str) -> bool:
    """Say whether a process belongs to a run."""
    try:
        return process.environ().get(_TAG) == tag
    except (psutil.Error, OSError):
        return False


def _crash(exit_status: int) -> str | None:
    """Name the signal, or on Windows the exception, that ended a program."""
    if exit_status < 0:
        return f"It crashed: {signal.strsignal(-exit_status)} (signal {-exit_status})."
    return f"It crashed with status {exit_status:#x}." if exit_status >= 0xC0000000 else None
