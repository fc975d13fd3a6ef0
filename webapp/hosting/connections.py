"""Bounds on connections that uvicorn does not set: their time, their number and their headers."""

import asyncio
import sys
from functools import partial
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MAX_CONNECTIONS = 4000  # For each worker.
SPARE_FILES = 100  # Kept free for the database, static files and imports.
MAX_HEAD_BYTES = 64 * 1024  # A request's first line and headers.
PART_BYTES = MAX_HEAD_BYTES // 4
CONNECTION_SECONDS = 60  # From the start of one request to the start of the next.
HEAD_TOO_LARGE = b"HTTP/1.1 431 Request Header Fields Too Large\r\nConnection: close\r\n\r\n"


class Deadlines:
    """A worker's connections, in the order in which their time runs out."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._timers: dict[asyncio.Transport, asyncio.TimerHandle] = {}

    def renew(self, transport: asyncio.Transport) -> None:
        """Start a connection's time afresh. At the limit, the longest idle one makes room."""
        self.remove(transport)
        if len(self._timers) >= self._most:
            oldest = next(iter(self._timers))
            self.remove(oldest)
            oldest.abort()
        loop = asyncio.get_running_loop()
        self._timers[transport] = loop.call_later(CONNECTION_SECONDS, transport.abort)

    def remove(self, transport: asyncio.Transport) -> None:
        """Stop timing a connection."""
        if timer := self._timers.pop(transport, None):
            timer.cancel()


class BoundedProtocol(HttpToolsProtocol):
    """Uvicorn's HTTP protocol with the bounds. It hooks only asyncio's and httptools' events."""

    def __init__(self, deadlines: Deadlines, **options: Any) -> None:
        super().__init__(**options)
        self._deadlines = deadlines
        self._head_bytes: int | None = 0  # None while a body is being read.

    def connection_made(self, transport: Any) -> None:
        """Start the connection's time."""
        self._link: asyncio.Transport = transport
        self._deadlines.renew(transport)
        super().connection_made(transport)

    def connection_lost(self, exc: Exception | None) -> None:
        """Stop the connection's time."""
        self._deadlines.remove(self._link)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        """Parse a little at a time, and stop at headers that go on and on."""
        for start in range(0, len(data), PART_BYTES):
            if self._link.is_closing():
                return
            part = data[start : start + PART_BYTES]
            if self._head_bytes is not None:
                self._head_bytes += len(part)
            super().data_received(part)
            if (self._head_bytes or 0) >= MAX_HEAD_BYTES:
                self._link.write(HEAD_TOO_LARGE)
                self._link.close()

    def on_headers_complete(self) -> None:
        """Give a new request its time."""
        self._head_bytes = None
        self._deadlines.renew(self._link)
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        """Count the next request's headers."""
        self._head_bytes = 0
        super().on_message_complete()


def bounded_protocol() -> Any:
    """Return what uvicorn calls for each new connection of one worker."""
    return partial(BoundedProtocol, Deadlines(_connection_limit()))


def _connection_limit() -> int:
    """Raise the open-file limit as far as is needed and allowed, and stay within it."""
    if sys.platform == "win32":
        return MAX_CONNECTIONS
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 2 * MAX_CONNECTIONS + SPARE_FILES  # An upload may take a temporary file too.
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if soft != resource.RLIM_INFINITY and soft < allowed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return min(MAX_CONNECTIONS, allowed - SPARE_FILES)
