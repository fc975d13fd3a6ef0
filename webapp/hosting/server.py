"""Opens the port, runs waitress on it, and stops cleanly."""

import errno
import logging
import re
import signal
import socket
import sys
from contextlib import suppress
from typing import Any
from wsgiref.types import WSGIApplication

from waitress.server import create_server

from webapp.errors import SetupError
from webapp.hosting.loop import Loop
from webapp.hosting.request_log import with_request_log
from webapp.text.typed import whole_number

THREADS = 4
MAX_CONNECTIONS = 4000
SPARE_FILES = 100  # Kept free for the database, static files and imports.
# Waitress reads a whole body before the application sees it. Up to here the application refuses
# an oversized one, with a helpful page; past here waitress does, without reading it.
MAX_BODY_BYTES = 8 * 1024 * 1024


def clean_prefix(prefix: str) -> str:
    """Return a sub-path as "/cs101", or "" for none."""
    parts = [part for part in prefix.split("/") if part]
    if not all(re.fullmatch(r"[\w~-][\w.~-]*", part, re.ASCII) for part in parts):
        raise SetupError(
            f"--prefix {prefix!r} is not a plain path; use letters, digits and dashes, like /cs101."
        )
    return "".join(f"/{part}" for part in parts)


def listen(host: str, typed_port: str) -> socket.socket:
    """Open a port (0 for any free one), or raise a `SetupError` that says why not."""
    port = whole_number(typed_port)
    if port is None or not 0 <= port <= 65535:
        raise SetupError(f"--port {typed_port!r} is not a port; choose a number from 1 to 65535.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError, ValueError) as error:
        raise SetupError(_explain(error, host, port)) from error


def address_of(listener: socket.socket, prefix: str) -> str:
    """Return the address to open in a browser."""
    host, port = listener.getsockname()[:2]
    if host in ("0.0.0.0", "::"):  # Every interface: others reach this machine by its name.
        host = socket.gethostname()
    return f"http://{f'[{host}]' if ':' in host else host}:{port}{prefix}/"


def stop_on_signals() -> None:
    """Make Ctrl-C and SIGTERM raise `SystemExit`, which ends `run` in good order."""
    for stop_signal in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop_signal, lambda *_: sys.exit(0))


def run(
    application: WSGIApplication,
    listener: socket.socket,
    prefix: str = "",
    behind_proxy: bool = False,
) -> None:
    """Serve until stopped."""
    logging.basicConfig(
        level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S"
    )
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # It warns of any queue at all.
    members: dict[int, Any] = {}
    server = create_server(
        with_request_log(application),
        map=members,
        sockets=[listener],
        url_prefix=prefix,
        threads=THREADS,
        connection_limit=_connection_limit(),
        max_request_body_size=MAX_BODY_BYTES,
        max_request_header_size=64 * 1024,
        ident="blackjack-lab",
        **_proxy_options(behind_proxy),
    )
    with suppress(SystemExit):
        Loop(members).run()
    server.task_dispatcher.shutdown()  # Lets running requests finish.


def _proxy_options(behind_proxy: bool) -> dict[str, Any]:
    """Believe forwarded headers only when told to. Otherwise waitress strips them."""
    headers = {"x-forwarded-for", "x-forwarded-host", "x-forwarded-proto"}
    return {"trusted_proxy": "*", "trusted_proxy_headers": headers} if behind_proxy else {}


def _connection_limit() -> int:
    """Raise the open-file limit as far as is needed and allowed, and stay within it."""
    if sys.platform == "win32":
        return 500  # Windows has only `select`, which watches 512 sockets.
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = MAX_CONNECTIONS + SPARE_FILES
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if soft != resource.RLIM_INFINITY and soft < allowed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return allowed - SPARE_FILES


def _explain(error: Exception, host: str, port: int) -> str:
    """Word a failure to open the port."""
    match getattr(error, "errno", None):
        case errno.EADDRINUSE:
            return f"Port {port} is already in use; stop what uses it, or pick another with --port."
        case errno.EACCES:
            return f"This user may not open port {port}; pick one above 1023 with --port."
    return (
        f"--host {host!r} is not an address of this machine; "
        "use 127.0.0.1 for this machine alone, or 0.0.0.0 for the whole network."
    )
