"""Where this program's files are, and what its worker processes need of the operating system."""

import multiprocessing
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
IS_INSTALLED_COPY = (_PACKAGE / "templates").is_dir()  # Otherwise this runs from a clone.
ROOT = _PACKAGE if IS_INSTALLED_COPY else _PACKAGE.parent  # Holds templates/ and static/.


def cores() -> int:
    """Return how many cores this process may use."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class ParentPipe:
    """Tells worker processes that their parent is gone, even after `kill -9`.

    The parent holds the only writing end of a pipe, and never writes. When it closes that end, or
    dies, a read in each worker returns.
    """

    def __init__(self) -> None:
        self._reading_end, self._writing_end = multiprocessing.Pipe(duplex=False)

    def watch(self, clean_up: Callable[[], None] = lambda: None) -> None:
        """In a worker, start a thread that cleans up and exits as soon as the parent is gone."""

        def wait() -> None:
            with suppress(EOFError, OSError):
                self._reading_end.recv()
            clean_up()
            os._exit(1)

        self._writing_end.close()
        threading.Thread(target=wait, daemon=True).start()

    def close(self) -> None:
        """In the parent, tell all workers to exit."""
        self._writing_end.close()
