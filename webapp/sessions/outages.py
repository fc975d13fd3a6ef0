"""Decides which of an outage's many failures is worth a line in the log."""

import ctypes
import mmap
import time

REMINDER_SECONDS = 60


class Outage:
    """When the current outage was last logged, in memory that all workers share."""

    def __init__(self) -> None:
        self._logged_at = ctypes.c_double.from_buffer(mmap.mmap(-1, ctypes.sizeof(ctypes.c_double)))

    def is_news(self) -> bool:
        """Say whether a failure should be logged: the first one, and then one a minute."""
        if time.time() < self._logged_at.value + REMINDER_SECONDS:
            return False
        self._logged_at.value = time.time()
        return True

    def end(self) -> None:
        """Note that a write has succeeded, so that the next failure is news."""
        self._logged_at.value = 0
