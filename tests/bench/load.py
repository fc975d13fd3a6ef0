"""Many players at once on the real server, over loopback."""

import asyncio
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import mean, median, quantiles
from urllib.parse import urlencode, urlsplit

import psutil
import uvloop

from tests.bench.client import Connection, play, visit
from tests.bench.costly import costliest_check
from tests.support.games import assignment
from tests.support.servers import COMMAND, Server

OURS = (*COMMAND, "serve")
BASELINE = (sys.executable, "-m", "tests.bench.baseline")


@contextmanager
def servers(*commands, env=None):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 4096), hard))
    with ExitStack() as stack:
        folders = [stack.enter_context(tempfile.TemporaryDirectory()) for _ in commands]
        pairs = zip(folders, commands, strict=True)
        yield [
            stack.enter_context(Server(folder, command=command, env=env))
            for folder, command in pairs
        ]


def port_of(server):
    return urlsplit(server.url).port


def together(jobs):
    async def run():
        return await asyncio.wait_for(asyncio.gather(*jobs), 120)

    return uvloop.run(run())


def in_turns(measure, contenders, turns):
    """Return each server's median figure. The first turn is a warm-up."""
    figures = [[measure(port_of(server)) for server in contenders] for _ in range(turns + 1)]
    return map(median, zip(*figures[1:], strict=True))


def moves_per_second(port):
    began = time.perf_counter()
    moves = sum(map(len, together(play(port, 3) for _ in range(50))))
    return moves / (time.perf_counter() - began)


def throughput(env=None, name="50 players", target=0.75):
    with servers(OURS, BASELINE, env=env) as contenders:
        rate, bare = in_turns(moves_per_second, contenders, 15)
    detail = f"{rate:.0f} against {bare:.0f} moves/s"
    yield f"{name}, against bare Flask", rate / bare, ">=", target, detail


def slow_disk():
    """Do the same with 4 ms added to every sync. Bare Flask stores nothing, so it never waits."""
    with tempfile.TemporaryDirectory() as folder:
        source, library = Path(__file__).with_name("slow_disk.c"), f"{folder}/slow_disk.so"
        subprocess.run(["cc", "-shared", "-fPIC", source, "-o", library, "-ldl"], check=True)
        yield from throughput({"LD_PRELOAD": library}, "The same on a slow disk", 0.4)


def visitors():
    def median_wait(port, more=()):
        return median(together(visit(port, n / 60, more) for n in range(300)))

    with servers(OURS) as contenders:
        (wait,) = in_turns(median_wait, contenders, 5)
        modules = [f"/static/{path.name}".encode() for path in Path("static").glob("*.js")]
        apart = median_wait(port_of(contenders[0]), modules[1:])
    detail = f"300 new visitors in 5 s wait {wait * 1000:.1f} ms against {apart * 1000:.1f} ms"
    yield "Joined scripts, against separate: times faster", apart / wait, ">=", 1, detail


def crowd():
    async def run(port, workers):
        players = [asyncio.wait_for(play(port, 41, n / 150, pace=20), 100) for n in range(3000)]
        playing, memory = asyncio.gather(*players, return_exceptions=True), 0
        while not playing.done():
            memory = max(memory, *(worker.memory_info().rss for worker in workers.children()))
            await asyncio.sleep(1)
        return playing.result(), memory

    with servers(OURS) as (server,):
        together([play(port_of(server), 0.5)])
        results, memory = uvloop.run(run(port_of(server), psutil.Process(server.process.pid)))
    times = [each * 1000 for result in results if isinstance(result, list) for each in result]
    errors = sum(not isinstance(result, list) for result in results)
    slow = quantiles(times, n=100)[98]
    detail = f"{len(times)} moves, median {median(times):.1f} ms, 99th percentile {slow:.1f} ms"
    yield "3,000 players: errors", errors, "<=", 0, detail
    yield "3,000 players: MB for each worker", memory / 1e6, "<=", 100, "the largest resident size"


def neighbours():
    """Time one player's moves on a quiet server, and beside users who ask a lot of it."""
    seconds, (kind, body) = 10, costliest_check()

    async def keep_checking(port):
        user, end, checked = await Connection().open(port), time.perf_counter() + seconds, 0
        while time.perf_counter() < end:
            # A slow processor can reach the parser's time limit, and then the source gets a 400.
            await user.request(b"POST", b"/check/", [200, 400, 503], body, kind)
            checked += user.status == 200
        user.writer.close()
        return checked

    async def check_a_run(port):
        run, began = (
            urlencode({"transcript": assignment("unlimited")}).encode(),
            time.perf_counter(),
        )
        answered = []
        while time.perf_counter() < began + seconds - 1:
            await asyncio.sleep(0.5)
            user = await Connection().open(port)
            await user.request(b"POST", b"/check/", [200, 503], run)
            answered.append(user.status == 200)
            user.writer.close()
        return answered

    async def stall(port):
        user = await Connection().open(port)
        user.start(b"POST", b"/check/", len(body), kind)
        user.writer.write(body[:100_000])
        await asyncio.sleep(seconds)
        user.writer.close()
        return 0

    def beside(user, count):
        times, *done = together([play(port, seconds, pace=0.05), *map(user, [port] * count)])
        return median(times) * 1000, sum(done)

    with servers(OURS) as (server,):
        port = port_of(server)
        quiet, _ = beside(stall, 0)
        for name, user, count in (
            ("costly checks", keep_checking, 4),
            ("stalled uploads", stall, 60),
        ):
            busy, checked = beside(user, count)
            detail = f"{busy:.1f} ms against {quiet:.1f} ms; {checked} checks answered"
            yield f"A move beside {count} {name}", busy / quiet, "<=", 10, detail
        answered, *_ = together([check_a_run(port), *map(keep_checking, [port] * 4)])
        detail = f"{sum(answered)} of {len(answered)}"
        yield "Usual checks answered beside costly ones", mean(answered), ">=", 1, detail


def checks():
    """Send one worker 100 ordinary checks, over 10 seconds and then at once, beside 100 players."""
    form = urlencode({"transcript": assignment("unlimited")}).encode()

    async def check(port, delay):
        await asyncio.sleep(2 + delay)
        began, user = time.perf_counter(), await Connection().open(port)
        await user.request(b"POST", b"/check/", [200, 503], form)
        user.writer.close()
        return user.status == 200, time.perf_counter() - began

    with servers((*OURS, "--workers", "1")) as (server,):
        port = port_of(server)
        for name, gap in (("in 10 s", 0.1), ("at once", 0)):
            players = [play(port, 12, n / 50, pace=2) for n in range(100)]
            done = together([*(check(port, n * gap) for n in range(100)), *players])[:100]
            answered = sum(is_answered and seconds < 10 for is_answered, seconds in done)
            detail = f"the slowest took {max(seconds for _, seconds in done):.2f} s"
            yield f"100 checks {name}, beside 100 players", answered, ">=", 100, detail
