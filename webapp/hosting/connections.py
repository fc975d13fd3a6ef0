"""What uvicorn's HTTP protocol lacks: limits on connections, and a way to decline HTTP/2.

This replaces a private parser of uvicorn's. If an upgrade changes that, the tests in
tests/hosting/test_connections.py fail, first of all the one about a POST that offers HTTP/2.
"""

import asyncio
import logging
import re
import sys
from functools import partial
from typing import Any

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MAX_CONNECTIONS = 4000  # For each worker.
SPARE_FILES = 100  # Kept free for the database, static files and imports.
MAX_HEAD_BYTES = 64 * 1024  # A request's first line and headers.
PART_BYTES = MAX_HEAD_BYTES // 4
CONNECTION_SECONDS = 60  # From the start of one request to the start of the next.
MAX_LENGTH_DIGITS = 20  # In a Content-Length. Any real length is shorter.
HEAD_TOO_LARGE = f"The address and the headers are over the limit of {MAX_HEAD_BYTES // 1024} KB."
_HOST = re.compile(rb"(?:[\w.~%-]*|\[[\w:.%]+\])(?::\d*)?")  # A name or an address, and a port.

logger = logging.getLogger(__name__)


class Deadlines:
    """A worker's connections, in the order in which their time runs out."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._timers: dict[asyncio.Transport, asyncio.TimerHandle] = {}

    def renew(self, transport: asyncio.Transport) -> None:
        """Restart a connection's timeout. At the limit, the longest idle one makes room."""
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


class UpgradeDecliningParser:
    """An httptools parser that treats an offer to change protocol as an ordinary request.

    `curl --http2` and Java's client make such an offer with an `Upgrade` header. httptools then
    stops after the headers, and the body would be lost. So the request is parsed again without it.
    """

    def __init__(self, protocol: HttpToolsProtocol) -> None:
        self._protocol = protocol
        self._parser = self._new_parser()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._parser, name)

    def feed_data(self, data: bytes) -> None:
        """Parse some more of a connection's bytes."""
        while True:
            try:
                self._parser.feed_data(data)
                return
            except httptools.HttpParserUpgrade as offer:
                data = self._head_without_offer() + data[offer.args[0] :]
                self._parser = self._new_parser()

    def _new_parser(self) -> httptools.HttpRequestParser:
        """Return a parser like uvicorn's, which ignores data after a `Connection: close`."""
        parser = httptools.HttpRequestParser(self._protocol)
        parser.set_dangerous_leniencies(lenient_data_after_close=True)
        return parser

    def _head_without_offer(self) -> bytes:
        """Write out the first line and the headers that were just parsed, except `Upgrade`."""
        version = self._parser.get_http_version().encode()
        lines = [b"%s %s HTTP/%s" % (self._parser.get_method(), self._protocol.url, version)]
        lines += [
            b"%s: %s" % header for header in self._protocol.headers if header[0] != b"upgrade"
        ]
        return b"\r\n".join([*lines, b"", b""])


class BoundedProtocol(HttpToolsProtocol):
    """Uvicorn's HTTP protocol with the limits. It answers 400 to an error in an `on_` method."""

    def __init__(self, deadlines: Deadlines, **options: Any) -> None:
        super().__init__(**options)
        self.parser = UpgradeDecliningParser(self)  # type: ignore[assignment]
        self._deadlines = deadlines
        self._head_bytes: int | None = 0  # None while a body is being read.
        self._is_refused = False  # Whether the rest of what the client sends is thrown away.

    def connection_made(self, transport: Any) -> None:
        """Start the connection's timeout."""
        self._link: asyncio.Transport = transport
        self._deadlines.renew(transport)
        super().connection_made(transport)

    def connection_lost(self, exc: Exception | None) -> None:
        """Cancel the connection's timeout."""
        self._deadlines.remove(self._link)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        """Parse a little at a time, and stop at headers that go on and on."""
        for start in range(0, len(data), PART_BYTES):
            if self._is_refused or self._link.is_closing():
                return
            part = data[start : start + PART_BYTES]
            if self._head_bytes is not None:
                self._head_bytes += len(part)
            super().data_received(part)
            if (self._head_bytes or 0) >= MAX_HEAD_BYTES and not self._link.is_closing():
                self._refuse_long_head()

    def on_headers_complete(self) -> None:
        """Refuse a malformed request, or restart the timeout. An Upgrade is parsed again first."""
        if self.parser.get_method() == b"CONNECT" or _has_bad_header(self.headers):
            raise ValueError("malformed request")
        if not self.parser.should_upgrade():
            self._head_bytes = None
            self._deadlines.renew(self._link)
            super().on_headers_complete()

    def on_message_complete(self) -> None:
        """Reset the count of header bytes, for the next request."""
        if not self.parser.should_upgrade():
            self._head_bytes = 0
            super().on_message_complete()

    def _refuse_long_head(self) -> None:
        """Name the limit, to the client and in the log."""
        logger.warning("%s 431 %s", self.client[0] if self.client else "-", HEAD_TOO_LARGE)
        self._link.write(
            b"HTTP/1.1 431 Request Header Fields Too Large\r\nConnection: close\r\n"
            b"Content-Type: text/plain\r\nContent-Length: %d\r\n\r\n%s"
            % (len(HEAD_TOO_LARGE), HEAD_TOO_LARGE.encode())
        )
        # Closing with unread data would reset the connection, and the client would lose the reply.
        self._is_refused = True
        self._link.write_eof()


def _has_bad_header(headers: list[tuple[bytes, bytes]]) -> bool:
    """Say whether a request that httptools accepts has an absurd length, or an invalid host."""
    lengths = [value for name, value in headers if name == b"content-length"]
    hosts = b" ".join(value for name, value in headers if name == b"host")  # Two are invalid.
    return any(len(length) > MAX_LENGTH_DIGITS for length in lengths) or not _HOST.fullmatch(hosts)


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
