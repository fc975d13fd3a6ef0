"""Finds out whether a program is waiting for someone to type, by the system call that it is in."""

import os
import platform
from contextlib import suppress
from enum import Enum, auto

from webapp.marking import processes

# Linux's numbers for `read` and `readv`, and for the kinds of `poll`, `select` and `epoll`.
_READS, _POLLS = {
    "x86_64": ({0, 19}, {7, 23, 232, 270, 271, 281, 441}),
    "aarch64": ({63, 65}, {22, 72, 73, 441}),
}.get(platform.machine(), (set(), set()))


class Activity(Enum):
    """What a program is doing."""

    BUSY = auto()  # Working or pausing, and not reading.
    READING = auto()  # Blocked on the terminal, with nothing of its own still to come.
    UNCLEAR = auto()  # It may be waiting, or may be passing on the output of something else.


class InputWatch:
    """Watches the processes that share one terminal."""

    def __init__(self, terminal: int) -> None:
        self._device = os.fstat(terminal).st_rdev
        self._reader: str | None = None  # The thread that read last, and most likely reads next.

    def activity(self) -> Activity:
        """Look now."""
        if self._reader:
            call = processes.read_proc(f"{self._reader}/syscall").split()
            if call == [b"running"]:
                return Activity.BUSY
            if self._is_reading(self._reader, call):
                return Activity.READING
        return self._look_at_all()

    def _look_at_all(self) -> Activity:
        """Go through every thread."""
        found = Activity.BUSY if _READS and os.path.isdir("/proc") else Activity.UNCLEAR  # noqa: PTH112
        for pid in reversed(processes.below()):
            for thread in processes.threads_of(pid):
                call = processes.read_proc(f"{thread}/syscall").split()
                is_reading = self._is_reading(thread, call)
                if is_reading and self._is_alone(thread):
                    self._reader = thread
                    return Activity.READING
                if is_reading or not call or _is_polling(thread, call):
                    found = Activity.UNCLEAR
        return found

    def _is_reading(self, thread: str, call: list[bytes]) -> bool:
        """Say whether a system call is a read from the terminal."""
        is_read = len(call) > 1 and call[0].isdigit() and int(call[0]) in _READS
        return is_read and self._is_terminal(thread, int(call[1], 16))

    def _is_alone(self, thread: str) -> bool:
        """Say whether a reader prints to the terminal itself, and is no relay for a container."""
        with suppress(OSError), os.scandir(f"/proc/{thread}/fd") as files:
            has_link = any(os.readlink(f).startswith("socket") for f in files)  # noqa: PTH115
            has_children = processes.read_proc(f"{thread}/children")
            return self._is_terminal(thread, 1) and not (has_link or has_children)
        return False

    def _is_terminal(self, thread: str, file: int) -> bool:
        """Say whether one of a thread's open files is the terminal."""
        with suppress(OSError):
            return os.stat(f"/proc/{thread}/fd/{file}").st_rdev == self._device  # noqa: PTH116
        return False


def _is_polling(thread: str, call: list[bytes]) -> bool:
    """Say whether a thread waits on several files. A sandbox does, but for its child's end."""
    is_poll = call[0].isdigit() and int(call[0]) in _POLLS
    return is_poll and processes.read_proc(f"{thread}/comm") != b"bwrap\n"
