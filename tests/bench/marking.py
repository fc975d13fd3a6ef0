"""Marking a class, against just compiling it."""

import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from tests.support.advisors import BY_LINES, START, TEXTBOOK, at_level, textbook
from tests.support.servers import COMMAND

SOURCES = (TEXTBOOK, BY_LINES, TEXTBOOK, at_level("3-card"))


def marked(folder, mode="--overwrite"):
    """Return the seconds that `mark` takes, and the most memory that all its processes hold."""
    command = [*COMMAND, "mark", folder / "in", "--out", folder / "out", mode, "--seed", "1"]
    began, most = time.perf_counter(), 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as marking:
        while marking.poll() is None:
            with suppress(psutil.Error):
                everyone = [marking, *marking.children(recursive=True)]
                most = max(most, sum(process.memory_info().rss for process in everyone))
                marking.wait(0.25)
    return time.perf_counter() - began, most


def compiled(folder):
    began = time.perf_counter()
    for source in (folder / "in").iterdir():
        subprocess.run(["cc", "-w", source, "-o", folder / "a.out"], check=True)
    return time.perf_counter() - began


def measure():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "in").mkdir()
        for number in range(120):
            (folder / f"in/{number}.c").write_text(SOURCES[number % len(SOURCES)])
        before, (seconds, memory), after = compiled(folder), marked(folder), compiled(folder)
        assert (folder / "out/marks.csv").read_text().count(",marked,") == 120
        baseline = (before + after) / 2
        detail = f"{seconds:.1f} s against {baseline:.1f} s"
        yield "120 programs: times as long as compiling", seconds / baseline, "<=", 6, detail
        yield "120 programs: MB", memory / 1e6, "<=", 300, "the resident sizes of all processes"
        (folder / "in/late.c").write_text(TEXTBOOK)
        update = marked(folder, mode="--update")[0]
        assert (folder / "out/marks.csv").read_text().count(",marked,") == 121
        detail = f"{update:.2f} s, given the whole download again"
        yield "One more program: share of the first run", update / seconds, "<=", 0.1, detail
        for path in (folder / "in").iterdir():
            path.unlink()
        (folder / "in/hanging.c").write_text(textbook(START, "for (;;);"))
        yield "One hanging program: seconds", marked(folder)[0], "<=", 10, "marked on its own"
