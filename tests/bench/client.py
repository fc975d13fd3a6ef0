"""A load generator that costs little, so that the server keeps its cores."""

import asyncio
import re
import time

from tests.bench.moves import cherries_move

FORM = b"application/x-www-form-urlencoded"
LENGTH = re.compile(rb"(?i)content-length: (\d+)")
COOKIE = re.compile(rb"(?i)set-cookie: (blackjack-\w+=.*?|session=.*?);")


class Connection:
    """A browser that keeps one connection open."""

    cookie = b""

    async def open(self, port):
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", port)
        return self

    def start(self, method, path, length, kind=FORM):
        self.writer.write(
            b"%s %s HTTP/1.1\r\nHost: bench\r\nCookie: %s\r\nAccept-Encoding: gzip\r\n"
            b"Prefer: return=representation\r\nContent-Length: %d\r\nContent-Type: %s\r\n\r\n"
            % (method, path, self.cookie, length, kind)
        )

    async def request(self, method, path, statuses, body=b"", kind=FORM):
        self.start(method, path, len(body), kind)
        self.writer.write(body)
        head = await self.reader.readuntil(b"\r\n\r\n")
        self.status = int(head[9:12])
        if self.status not in statuses or b"note=" in head:
            raise ConnectionError(head)
        if cookie := COOKIE.search(head):
            self.cookie = cookie[1]
        return await self.reader.readexactly(int(LENGTH.search(head)[1]))


async def play(port, seconds, delay=0.0, pace=0.0):
    """Move until the time is up, at most once per `pace`. Return how long each move took."""
    player, times = await Connection().open(port), []
    await asyncio.sleep(delay)
    page = await player.request(b"GET", b"/cherries/", [200])
    end = time.perf_counter() + seconds
    while (began := time.perf_counter()) < end:
        page = await player.request(b"POST", b"/cherries/", [200, 303], cherries_move(page))
        if player.status == 303:  # Bare Flask does not know `Prefer`.
            page = await player.request(b"GET", b"/cherries/", [200])
        if b'id="note"' in page:
            raise ConnectionError("the move did not count")
        times.append(time.perf_counter() - began)
        if pace:
            await asyncio.sleep(pace - times[-1])
    player.writer.close()
    return times


async def visit(port, delay, more=()):
    """Fetch a page and its files with an empty cache. Return how long that took."""
    await asyncio.sleep(delay)
    began, browser = time.perf_counter(), await Connection().open(port)
    page = await browser.request(b"GET", b"/cherries/", [200])
    linked = re.findall(
        rb'<(?:link rel="(?:icon|stylesheet)"|script)[^>]*?(?:href|src)="([^"]+)"', page
    )
    for address in (*linked, *more):
        await browser.request(b"GET", address, [200])
    browser.writer.close()
    return time.perf_counter() - began
