"""Watches a running program: whether it passes a limit, and whether it is waiting for input."""

import os
import platform
import sys
import time
from contextlib import suppress
from enum import Enum, auto

import psutil

from webapp.marking.runner import processes
from webapp.marking.runner.runs import (
    MAX_FILE_BYTES,
    MAX_MEMORY_BYTES,
    MAX_PROCESSES,
    SLEEP_WEIGHT,
    Ending,
)

POLL_SECONDS = 0.01  # How often the limits are checked.
MAX_WALL_TIME = 30  # However busy the machine is, no wait lasts more than this many time limits.

# Linux's numbers for `read` and `readv`, and for the kinds of `poll`, `select` and `epoll`.
_READS, _POLLS = {
    "x86_64": ({0, 19}, {7, 23, 232, 270, 271, 281, 441}),
    "aarch64": ({63, 65}, {22, 72, 73, 441}),
}.get(platform.machine(), (set(), set()))


class LimitMonitor:
    """Applies the limits during one wait for a program.

    Time in which other programs had the processor is not counted, so a busy machine fails nobody.
    """

    def __init__(self, time_limit: float) -> None:
        self._time_limit = time_limit
        self._began = self._polled = time.monotonic()
        self._first_cpu: dict[int, float] = {}  # Each process's processor time when first seen.
        self._cpu: dict[int, float] = {}
        self.seconds_asleep = 0.0  # In which none of its processes wanted the processor.
        self.is_asleep = False

    @property
    def timeout_cost(self) -> float:
        """How many seconds an idle machine takes to reach the time limit with this program."""
        return self._time_limit / SLEEP_WEIGHT if self.is_asleep else self._time_limit

    def passed_limit(self) -> Ending | None:
        """Return the limit that the program has passed, if any."""
        now = time.monotonic()
        if now - self._polled < POLL_SECONDS:
            return None
        pids = processes.descendants()
        if len(pids) > MAX_PROCESSES:
            return Ending.TOO_MANY_PROCESSES
        memory, written, self.is_asleep = self._measure(pids)
        if self.is_asleep:  # After a long gap, it was this process that had to wait.
            self.seconds_asleep += min(now - self._polled, 5 * POLL_SECONDS)
        self._polled = now
        if memory > MAX_MEMORY_BYTES:
            return Ending.TOO_MUCH_MEMORY
        if written >= MAX_FILE_BYTES:
            return Ending.TOO_MUCH_WRITTEN
        return Ending.TIMED_OUT if self._is_out_of_time(now - self._began) else None

    def _is_out_of_time(self, elapsed: float) -> bool:
        """Say whether the program's work and its sleep add up to more than the time limit."""
        worked = sum(used - self._first_cpu[pid] for pid, used in self._cpu.items())
        used = min(elapsed, worked + SLEEP_WEIGHT * self.seconds_asleep)
        return used > self._time_limit or elapsed > MAX_WALL_TIME * self._time_limit

    def _measure(self, pids: list[int]) -> tuple[int, int, bool]:
        """Return the memory in use, the bytes written, and whether every process is asleep."""
        memory, written, is_asleep = 0, 0, True
        for pid in pids:
            with suppress(psutil.Error):
                process = psutil.Process(pid)
                with process.oneshot():
                    self._cpu[pid] = sum(process.cpu_times()[:4])
                    self._first_cpu.setdefault(pid, self._cpu[pid])
                    memory += process.memory_info().rss
                    is_asleep &= not _wants_processor(process)
                    if sys.platform == "linux":
                        written += process.io_counters().write_chars
        return memory, written, is_asleep


def _wants_processor(process: psutil.Process) -> bool:
    """Say whether any thread of a process is running, or is waiting for its turn or a disk."""
    if not psutil.LINUX:
        return process.status() == psutil.STATUS_RUNNING
    states = (processes.read_proc(f"{thread}/stat") for thread in processes.threads_of(process.pid))
    return any(state.rpartition(b") ")[2][:1] in (b"R", b"D") for state in states)


class Activity(Enum):
    """What a program is doing."""

    BUSY = auto()  # Working or sleeping.
    READING = auto()  # Blocked on reading the terminal, so it has printed all that it will for now.
    UNCLEAR = auto()  # It may be waiting, or may be passing on the output of another program.


class InputMonitor:
    """Finds out whether a program waits for input, by the system call that Linux shows it in."""

    def __init__(self, terminal: int) -> None:
        self._reader: str | None = None  # The thread that read last, and most likely reads next.
        if sys.platform == "win32":
            raise NotImplementedError  # Never reached on Windows, but mypy cannot know.
        self._device: int = os.fstat(terminal).st_rdev

    def activity(self) -> Activity:
        """Say what the program is doing now."""
        if self._reader:
            call = processes.read_proc(f"{self._reader}/syscall").split()
            if call == [b"running"]:
                return Activity.BUSY
            if self._is_reading(self._reader, call):
                return Activity.READING
        return self._activity_of_all_threads()

    def _activity_of_all_threads(self) -> Activity:
        """Look at every thread of every process."""
        found = Activity.BUSY if _READS and os.path.isdir("/proc") else Activity.UNCLEAR  # noqa: PTH112
        for pid in reversed(processes.descendants()):
            for thread in processes.threads_of(pid):
                call = processes.read_proc(f"{thread}/syscall").split()
                is_reading = self._is_reading(thread, call)
                if is_reading and self._prints_directly(thread):
                    self._reader = thread
                    return Activity.READING
                if is_reading or not call or _is_polling(thread, call):
                    found = Activity.UNCLEAR
        return found

    def _is_reading(self, thread: str, call: list[bytes]) -> bool:
        """Say whether a system call is a read from the terminal."""
        is_read = len(call) > 1 and call[0].isdigit() and int(call[0]) in _READS
        return is_read and self._is_terminal(thread, int(call[1], 16))

    def _prints_directly(self, thread: str) -> bool:
        """Say whether a reader prints to the terminal itself. `docker run` only passes text on."""
        with suppress(OSError), os.scandir(f"/proc/{thread}/fd") as files:
            has_socket = any(os.readlink(f).startswith("socket") for f in files)  # noqa: PTH115
            has_children = processes.read_proc(f"{thread}/children")
            return self._is_terminal(thread, 1) and not (has_socket or has_children)
        return False

    def _is_terminal(self, thread: str, file: int) -> bool:
        """Say whether one of a thread's open files is the terminal."""
        if sys.platform == "win32":
            raise NotImplementedError  # Never reached on Windows, but mypy cannot know.
        with suppress(OSError):
            return os.stat(f"/proc/{thread}/fd/{file}").st_rdev == self._device  # noqa: PTH116
        return False


def _is_polling(thread: str, call: list[bytes]) -> bool:
    """Say whether a thread waits on several files, of which the terminal may be one.

    Bubblewrap does not count, because it only waits for the program to end.
    """
    is_poll = call[0].isdigit() and int(call[0]) in _POLLS
    return is_poll and processes.read_proc(f"{thread}/comm") != b"bwrap\n"
