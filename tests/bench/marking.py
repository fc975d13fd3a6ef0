"""Marking against just compiling, and a decision in a large class against one in a small class."""

import re
import statistics
import subprocess
import tempfile
import time
import urllib.parse
import urllib.request
from contextlib import suppress
from pathlib import Path

import psutil

from tests.support import classes
from tests.support.advisors import BY_LINES, START, TEXTBOOK, at_level, textbook
from tests.support.marks import TIE_LOSES, compiling_nothing, mark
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
                marking.wait(1)  # Looking takes processor time too.
    return time.perf_counter() - began, most


def compiled(folder):
    began = time.perf_counter()
    for source in (folder / "in").iterdir():
        subprocess.run(["cc", "-w", source, "-o", folder / "a.out"], check=True)
    return time.perf_counter() - began


def decision_seconds(students):
    """Return the median time from Enter to the next student's page, with most already decided."""
    names = [f"Student {number}" for number in range(students)]
    files = classes.moodle(dict.fromkeys(names, classes.one(TIE_LOSES)))
    browser = urllib.request.build_opener(
        urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
    )
    with tempfile.TemporaryDirectory() as name, compiling_nothing():
        assert mark(Path(name), files, roster=classes.worksheet(names))[0] == 0
        command = [*COMMAND, "review", f"{name}/out"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as serving:
            page = browser.open(f"{serving.stdout.readline().split()[-1]}student?id=101")
            html, times = page.read().decode(), []
            for number in range(students - 1):  # The last decision also packs the feedback.
                version = re.search(r'name="version" value="(.*?)"', html)[1]
                form = {"version": version, "mark": "50", "comment": f"Comment {number}"}
                began = time.perf_counter()
                page = browser.open(page.url, urllib.parse.urlencode(form).encode())
                html = page.read().decode()
                times.append(time.perf_counter() - began)
            serving.terminate()
    assert ", 1 left" in html
    return statistics.median(times[-20:])


def measure():
    small, large = decision_seconds(30), decision_seconds(300)
    detail = f"{1000 * large:.0f} ms against {1000 * small:.0f} ms"
    yield "A decision among 300 students, against 30", large / small, "<=", 2, detail
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "in").mkdir()
        for number in range(120):
            (folder / f"in/{number}.c").write_text(SOURCES[number % len(SOURCES)])
        before, (seconds, memory), after = compiled(folder), marked(folder), compiled(folder)
        assert (folder / "out/marks.csv").read_text().count(",marked,") == 120
        baseline = (before + after) / 2
        detail = f"{seconds:.1f} s against {baseline:.1f} s"
        yield "120 programs: times as long as compiling", seconds / baseline, "<=", 5, detail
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
