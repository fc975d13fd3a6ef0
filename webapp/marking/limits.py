"""The limits on a running program, and the meter that applies them."""

import signal
import time
from contextlib import suppress

import psutil

from webapp.marking import processes

MEGABYTE = 1024 * 1024
MAX_OUTPUT_BYTES = 64 * 1024
MAX_MEMORY_BYTES = 512 * MEGABYTE  # In use, not reserved: Java and sanitizers reserve terabytes.
MAX_FILE_BYTES = 32 * MEGABYTE
MAX_PROCESSES = 64
DEFAULT_SECONDS = 2
SLEEP_WEIGHT = 0.4  # A pause for effect is a habit, so it may last longer than work may.
LOOK_SECONDS = 0.01  # How often the meter looks.
BACKSTOP = 30  # However busy the machine is, nothing runs longer than this many time limits.

TOO_MUCH_MEMORY = f"It used more than {MAX_MEMORY_BYTES // MEGABYTE} MB of memory, and was stopped."
TOO_MUCH_WRITTEN = f"It wrote more than {MAX_FILE_BYTES // MEGABYTE} MB to files, and was stopped."
TOO_MANY_PROCESSES = f"It started more than {MAX_PROCESSES} processes, and was stopped."
TOO_MUCH_OUTPUT = f"It printed more than {MAX_OUTPUT_BYTES // 1024} KB, and was stopped."


class Meter:
    """Measures one wait for a program. Time in which others had the processor is not counted."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._began = self._looked = time.monotonic()
        self._first_cpu: dict[int, float] = {}
        self._cpu: dict[int, float] = {}
        self.asleep = 0.0  # Seconds in which none of its processes wanted the processor.
        self.is_asleep = False
        self.waited_out = 0.0  # Once time is up, how long that takes on an idle machine.

    def excess(self) -> str | None:
        """Say which limit the program has passed, if any."""
        now = time.monotonic()
        if now - self._looked < LOOK_SECONDS:
            return None
        pids = processes.below()
        if len(pids) > MAX_PROCESSES:
            return TOO_MANY_PROCESSES
        memory, written, self.is_asleep = self._look(pids)
        if self.is_asleep:  # A long gap means that the meter itself had to wait.
            self.asleep += min(now - self._looked, 5 * LOOK_SECONDS)
        self._looked = now
        if memory > MAX_MEMORY_BYTES or written >= MAX_FILE_BYTES:
            return TOO_MUCH_MEMORY if memory > MAX_MEMORY_BYTES else TOO_MUCH_WRITTEN
        worked = sum(used - self._first_cpu[pid] for pid, used in self._cpu.items())
        used = min(now - self._began, worked + SLEEP_WEIGHT * self.asleep)
        if used <= self._seconds and now - self._began <= BACKSTOP * self._seconds:
            return None
        self.waited_out = self._seconds / SLEEP_WEIGHT if self.is_asleep else self._seconds
        return f"It was still running after {self._seconds:g} s, and was stopped."

    def _look(self, pids: list[int]) -> tuple[int, int, bool]:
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
                    written += process.io_counters().write_chars if psutil.LINUX else 0
        return memory, written, is_asleep


def _wants_processor(process: psutil.Process) -> bool:
    """Say whether any thread of a process is running, or is waiting for its turn or a disk."""
    if not psutil.LINUX:
        return process.status() == psutil.STATUS_RUNNING
    states = (processes.read_proc(f"{thread}/stat") for thread in processes.threads_of(process.pid))
    return any(state.rpartition(b") ")[2][:1] in (b"R", b"D") for state in states)


def crash_of(exit_status: int) -> str | None:
    """Name the signal, or on Windows the exception, that ended a program."""
    if exit_status < 0 and -exit_status == getattr(signal, "SIGXFSZ", None):
        return TOO_MUCH_WRITTEN
    if exit_status < 0:
        return f"It crashed: {signal.strsignal(-exit_status)} (signal {-exit_status})."
    return f"It crashed with status {exit_status:#x}." if exit_status >= 0xC0000000 else None
