"""The worker processes in which students' programs are run.

A keeper adopts every orphan below it, so no process can slip away, and it ends them all after each
run. It outlives a killed parent just long enough to do the same.
"""

import ctypes
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any

from webapp.marking import processes
from webapp.marking.limits import MAX_FILE_BYTES

_PR_SET_CHILD_SUBREAPER = 36


@contextmanager
def keepers(count: int = 1) -> Iterator[Executor]:
    """Yield a pool of keepers. When it is left, for any reason, they end what they are running."""
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    theirs, ours = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(count, context, initializer=_become_keeper, initargs=(theirs, ours))
    try:
        yield pool
        pool.shutdown()
    finally:
        ours.close()
        pool.shutdown(cancel_futures=True)
        theirs.close()


def _become_keeper(lifeline: Any, parents_end: Any) -> None:
    """Set a worker up. The programs that it starts inherit its limits and environment."""
    parents_end.close()
    os.environ["TERM"] = "xterm"
    signal.signal(signal.SIGINT, lambda *_: None)  # The parent deals with Ctrl-C.
    if sys.platform != "win32":
        import resource

        os.setsid()  # A signal to the parent's whole group must leave the keeper time to tidy up.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # A lower limit is already in force.
            resource.setrlimit(resource.RLIMIT_FSIZE, (MAX_FILE_BYTES, MAX_FILE_BYTES))
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    threading.Thread(target=_leave_with_parent, args=(lifeline,), daemon=True).start()


def _leave_with_parent(lifeline: Any) -> None:
    """Wait until the parent's end of a pipe closes, and then end everything."""
    with suppress(EOFError, OSError):
        lifeline.recv()
    processes.STARTING.acquire()  # No new program can begin between the sweep and the exit.
    processes.kill_all()
    os._exit(1)
