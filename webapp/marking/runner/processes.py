"""The worker processes that run students' programs, and how they end all that a program starts.

A program may start others and then exit. On Linux a worker is a *subreaper*: it becomes the parent
of all such orphans, so it can find and end them after each run. It does the same if its own parent
is killed.
"""

import ctypes
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from webapp.common.files import as_utf8_path
from webapp.common.system import ParentPipe
from webapp.marking.runner.runs import MAX_FILE_BYTES, Command

_PR_SET_CHILD_SUBREAPER = 36  # From Linux's prctl.h.
_HAS_CHILDREN_FILES = Path("/proc/thread-self/children").exists()
_STARTING = threading.Lock()  # Held while a program is being started.


class CannotRunError(Exception):
    """A command could not be run at all. That is no fault of the program's."""


def cannot_run(program: str, cause: str | None) -> CannotRunError:
    """Return the error for a program that does not start."""
    return CannotRunError(
        f"Cannot run {program!r} ({cause}). "
        "Give the path of an executable, such as ./a.out, or an interpreter and a script."
    )


@contextmanager
def worker_pool(count: int = 1) -> Iterator[Executor]:
    """Yield a pool of workers. When it is left, for any reason, they end what they are running."""
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    parent_pipe = ParentPipe()
    pool = ProcessPoolExecutor(count, context, initializer=_set_up_worker, initargs=(parent_pipe,))
    try:
        yield pool
        pool.shutdown()
    except BrokenExecutor as error:
        raise CannotRunError("The process that ran the program was killed from outside.") from error
    finally:
        parent_pipe.close()
        pool.shutdown(cancel_futures=True)


def _set_up_worker(parent_pipe: ParentPipe) -> None:
    """Prepare a new worker. The programs that it starts inherit its limits and environment."""
    os.environ["TERM"] = "xterm"
    signal.signal(signal.SIGINT, lambda *_: None)  # The parent deals with Ctrl-C.
    if sys.platform != "win32":
        import resource

        os.setsid()  # Otherwise a signal to the parent's group would end it before it cleans up.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # A lower limit is already in force.
            resource.setrlimit(resource.RLIMIT_FSIZE, (MAX_FILE_BYTES, MAX_FILE_BYTES))
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    parent_pipe.watch(_clean_up_before_exit)


def _clean_up_before_exit() -> None:
    """End all programs, and keep any new one from starting."""
    _STARTING.acquire()
    kill_descendants()


@contextmanager
def started(
    command: Command, stdin: int, stdout: int, stderr: int
) -> Iterator[subprocess.Popen[bytes]]:
    """Start a command in a session of its own. Nothing of it is left afterwards."""
    assert multiprocessing.parent_process(), "only a worker may do this: it ends all its children"
    try:
        with _STARTING:
            process = subprocess.Popen(
                [*map(as_utf8_path, command.arguments)],
                bufsize=0,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                cwd=command.folder,
                env=_environment_of(command),
                start_new_session=True,
            )
    except OSError as error:
        raise cannot_run(command.arguments[0], error.strerror) from error
    try:
        yield process
    finally:
        _kill(descendants())
        _kill_group(process.pid)
        process.wait()
        kill_descendants()  # Again, since its orphans become this worker's only when it ends.


def _environment_of(command: Command) -> dict[str, str] | None:
    """Return a command's whole environment, or None for this process's own."""
    if command.is_sandboxed:
        return dict(command.variables)
    return os.environ | dict(command.variables) if command.variables else None


def descendants() -> list[int]:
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


def kill_descendants() -> None:
    """End all processes below this one, again and again, since one may be starting another."""
    for _ in range(200):
        if not (pids := descendants()):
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
