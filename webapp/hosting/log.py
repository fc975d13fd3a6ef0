"""The server's log. It is written by a thread of its own, so a blocked terminal stalls no page."""

import logging
import os
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any
from urllib.parse import quote
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

MAX_WAITING_LINES = 10_000  # While the log is blocked, later lines are counted and dropped.
STANDARD_ERROR = 2
GATHER_SECONDS = 0.05


class BackgroundLog(logging.Handler):
    """Writes to standard error without ever making the caller wait."""

    def __init__(self) -> None:
        super().__init__()
        self._lines: SimpleQueue[str | None] = SimpleQueue()
        self._dropped = 0
        self._writer = threading.Thread(target=self._write_lines, daemon=True)
        self._writer.start()

    def emit(self, record: logging.LogRecord) -> None:
        """Queue a record of the `logging` module."""
        self.write(self.format(record))

    def write(self, text: str) -> None:
        """Queue a line, with the time before it."""
        if self._lines.qsize() >= MAX_WAITING_LINES:
            self._dropped += 1
            return
        if self._dropped:
            text, self._dropped = f"{text} ({self._dropped} lines before this were dropped)", 0
        self._lines.put(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {text}\n")

    def close(self) -> None:
        """Give the waiting lines a moment to be written. `logging.shutdown` calls this."""
        self._lines.put(None)
        self._writer.join(timeout=1)
        super().close()

    def _write_lines(self) -> None:
        """Write each line whole, so that the lines of several workers do not mix."""
        while (line := self._lines.get()) is not None:
            with suppress(OSError):
                os.write(STANDARD_ERROR, line.encode(errors="backslashreplace"))
            if self._lines.empty():  # Waking this thread for every line would slow each request.
                time.sleep(GATHER_SECONDS)


def with_request_log(application: WSGIApplication, log: BackgroundLog) -> WSGIApplication:
    """Log one line for each request. It holds no cookie, form field or query string."""

    def logged(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        began = time.perf_counter()

        def start(status: str, *rest: Any) -> Any:
            milliseconds = (time.perf_counter() - began) * 1000
            log.write(f"{_describe(environ)} {status[:3]} {milliseconds:.0f} ms")
            return start_response(status, *rest)

        return application(environ, start)

    return logged


def _describe(environ: WSGIEnvironment) -> str:
    """Say who asked for what, escaped so that a request cannot forge a line of the log."""
    path = environ["SCRIPT_NAME"] + environ["PATH_INFO"]
    parts = (environ["REMOTE_ADDR"], environ["REQUEST_METHOD"], path)
    return " ".join(quote(part[:200], safe="/:", encoding="latin-1") for part in parts)
