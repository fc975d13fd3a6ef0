"""Decides which of an outage's many failures is worth a line in the log."""

import ctypes
import mmap
import multiprocessing
import threading
import time
from typing import Any

REMINDER_SECONDS = 60
LOCK_SECONDS = 0.2  # A worker that was killed while it held the lock never gives it back.


class Outage:
    """When the current outage was last logged, in memory that all workers share."""

    def __init__(self) -> None:
        self._logged_at = ctypes.c_double.from_buffer(mmap.mmap(-1, ctypes.sizeof(ctypes.c_double)))
        self._lock = _shared_lock()

    def is_news(self) -> bool:
        """Say whether a failure should be logged: the first one, and then one a minute."""
        if not self._is_due():
            return False
        has_lock = self._lock.acquire(timeout=LOCK_SECONDS)
        if is_first := self._is_due():  # Another worker may have failed at the same moment.
            self._logged_at.value = time.time()
        if has_lock:
            self._lock.release()
        return is_first

    def end(self) -> None:
        """Note that a write has succeeded, so that the next failure is news."""
        self._logged_at.value = 0

    def _is_due(self) -> bool:
        """Say whether nothing has been logged of late."""
        return time.time() >= self._logged_at.value + REMINDER_SECONDS


def _shared_lock() -> Any:
    """Return a lock that forked workers share, or else one for the threads of this process."""
    try:
        return multiprocessing.get_context("fork").Lock()
    except (ValueError, OSError, ImportError):  # Windows cannot fork; a jail may lack semaphores.
        return threading.Lock()
