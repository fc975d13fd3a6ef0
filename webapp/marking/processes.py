"""Starts, lists and ends the processes below a keeper."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

_FATAL_SIGNALS = (4, 6, 7, 8, 9, 11, 25)  # On Linux, the only system that has the sandbox.
STARTING = threading.Lock()
_HAS_CHILDREN_FILES = Path("/proc/thread-self/children").exists()


class CannotRunError(Exception):
    """The command could not be started at all."""


class Command(NamedTuple):
    """A program to start."""

    arguments: tuple[str, ...]
    folder: Path | None = None  # Where it starts; by default, where the user is.
    is_wrapped: bool = False  # Whether a sandbox stands between, and reports a signal as 128 + N.

    def status_of(self, reported: int) -> int:
        """Return the program's own exit status, which is negative if a signal ended it."""
        return 128 - reported if self.is_wrapped and reported - 128 in _FATAL_SIGNALS else reported


@contextmanager
def started(command: Command, **streams: Any) -> Iterator[subprocess.Popen[bytes]]:
    """Start a command in a session of its own. Nothing of it is left afterwards."""
    assert multiprocessing.parent_process(), "only a keeper may do this: it ends all its children"
    try:
        with STARTING:
            process = subprocess.Popen(
                command.arguments, cwd=command.folder, start_new_session=True, **streams
            )
    except OSError as error:
        raise CannotRunError(
            f"Cannot run {command.arguments[0]!r} ({error.strerror}). "
            "Give the path of an executable, such as ./a.out, or an interpreter and a script."
        ) from error
    try:
        yield process
    finally:
        _kill(below())
        _kill_group(process.pid)
        process.wait()
        kill_all()  # Only now are all its orphans surely the keeper's children, and so in sight.


def below() -> list[int]:
    """Return the ids of all processes below this one."""
    if not _HAS_CHILDREN_FILES:
        return [child.pid for child in psutil.Process().children(recursive=True)]
    found = [os.getpid()]
    for pid in found:  # The list grows as it is read.
        for thread in threads_of(pid):
            found += map(int, read_proc(f"{thread}/children").split())
    return found[1:]


def threads_of(pid: int) -> list[str]:
    """Return the folders of a process's threads under /proc."""
    with suppress(OSError):
        return [f"{pid}/task/{name}" for name in os.listdir(f"/proc/{pid}/task")]  # noqa: PTH208
    return []


def read_proc(name: str) -> bytes:
    """Read a file under /proc, or return nothing if its process has gone. This is a hot path."""
    try:
        handle = os.open(f"/proc/{name}", os.O_RDONLY)
        try:
            return os.read(handle, 65536)
        finally:
            os.close(handle)
    except OSError:
        return b""


def kill_all() -> None:
    """End all processes below this one, again and again, since one may be starting another."""
    for _ in range(200):
        if not (pids := below()):
            return
        _kill(pids)
        for pid in pids:
            with suppress(psutil.Error):
                psutil.Process(pid).wait(0.002)


def _kill(pids: list[int]) -> None:
    """End some processes, with any groups that they lead."""
    for pid in pids:
        _kill_group(pid)
        with suppress(psutil.Error):
            psutil.Process(pid).kill()


def _kill_group(leader: int) -> None:
    """End the process group that a process leads, if it leads one."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)
