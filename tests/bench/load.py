"""Many players at once on the real server, over loopback."""

import asyncio
import re
import resource
import sys
import tempfile
import time
from statistics import median, quantiles
from urllib.parse import urlsplit

import psutil

from tests.bench.moves import cherries_move
from tests.support.servers import Server

BASELINE = (sys.executable, "-m", "tests.bench.baseline")


class Connection:
    """A player who keeps one connection open."""

    cookie = b""

    async def open(self, port):
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", port)
        return self

    async def request(self, method, body, status):
        self.writer.write(
            b"%s /cherries/ HTTP/1.1\r\nHost: bench\r\nCookie: %s\r\nContent-Length: %d\r\n"
            b"Content-Type: application/x-www-form-urlencoded\r\n\r\n%s"
            % (method, self.cookie, len(body), body)
        )
        head = await self.reader.readuntil(b"\r\n\r\n")
        if head[9:12] != status or b"note=" in head:
            raise ConnectionError(head)
        if cookie := re.search(rb"Set-Cookie: (.*?);", head):
            self.cookie = cookie[1]
        return await self.reader.readexactly(int(re.search(rb"Content-Length: (\d+)", head)[1]))


async def play(port, seconds, delay=0.0, pace=0.0):
    """Move until the time is up, at most once per `pace`. Return how long each move took."""
    player, times = await Connection().open(port), []
    await asyncio.sleep(delay)
    page = await player.request(b"GET", b"", b"200")
    end = time.perf_counter() + seconds
    while (began := time.perf_counter()) < end:
        await player.request(b"POST", cherries_move(page), b"303")
        page = await player.request(b"GET", b"", b"200")
        times.append(time.perf_counter() - began)
        await asyncio.sleep(pace - times[-1])
    player.writer.close()
    return times


def moves_per_second(server, seconds):
    async def run(port):
        return await asyncio.wait_for(asyncio.gather(*(play(port, seconds) for _ in range(50))), 60)

    port, began = urlsplit(server.url).port, time.perf_counter()
    return sum(map(len, asyncio.run(run(port)))) / (time.perf_counter() - began)


def throughput():
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder) as ours,
        Server(folder, command=BASELINE) as baseline,
    ):
        turns = [[moves_per_second(server, 3) for server in (ours, baseline)] for _ in range(6)]
    rate, least = map(median, zip(*turns[1:], strict=True))  # The first turn is a warm-up.
    yield (
        "50 players: share of the baseline",
        rate / least,
        ">=",
        0.4,
        f"{rate:.0f} against {least:.0f} moves/s",
    )


def crowd():
    async def run(port, process):
        idle = [await Connection().open(port) for _ in range(1000)]
        players = [asyncio.wait_for(play(port, 30, n / 150, pace=2), 90) for n in range(300)]
        playing, memory = asyncio.gather(*players, return_exceptions=True), 0
        while not playing.done():
            memory = max(memory, process.memory_info().rss)
            await asyncio.sleep(0.5)
        dropped = sum(connection.reader.at_eof() for connection in idle)
        for connection in idle:
            connection.writer.close()
        return playing.result(), dropped, memory

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2048), hard))
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        port, process = urlsplit(server.url).port, psutil.Process(server.process.pid)
        results, dropped, memory = asyncio.run(run(port, process))
    times = [each * 1000 for result in results if isinstance(result, list) for each in result]
    errors = dropped + sum(not isinstance(result, list) for result in results)
    slow = quantiles(times, n=100)[98]
    detail = f"{len(times)} moves, median {median(times):.1f} ms, 99th percentile {slow:.1f} ms"
    yield "300 players, 1,000 idle: errors", errors, "<=", 0, detail
    yield "300 players, 1,000 idle: MB", memory / 1e6, "<=", 200, "the server's peak resident size"
