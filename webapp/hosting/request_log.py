"""One readable line for each request. It holds no cookie, form field or query string."""

import logging
import time
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

log = logging.getLogger("blackjack.requests")


def with_request_log(application: WSGIApplication) -> WSGIApplication:
    """Wrap an application so that it logs each request."""

    def logged(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        began = time.perf_counter()

        def start(status: str, *rest: Any) -> Any:
            milliseconds = (time.perf_counter() - began) * 1000
            log.info("%s %s %.0f ms", _describe(environ), status[:3], milliseconds)
            return start_response(status, *rest)

        return application(environ, start)

    return logged


def _describe(environ: WSGIEnvironment) -> str:
    """Say who asked for what, escaped so that nobody can write a line of their own."""
    path = environ["SCRIPT_NAME"] + environ["PATH_INFO"]
    parts = (environ["REMOTE_ADDR"], environ["REQUEST_METHOD"], path)
    return " ".join(quote(part[:200], safe="/:", encoding="latin-1") for part in parts)
