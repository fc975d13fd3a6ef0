"""Opens the server's port, and says at which address it can be reached."""

import errno
import ipaddress
import re
import socket
import sys

import psutil

from webapp.common.errors import SetupError
from webapp.common.text import whole_number

BACKLOG = 2048  # Connections that may wait to be accepted: a whole class can arrive at once.
EVERY_INTERFACE = ("0.0.0.0", "::")


def clean_prefix(prefix: str) -> str:
    """Return a sub-path as "/cs101", or "" for none."""
    parts = [part for part in prefix.split("/") if part]
    if not all(re.fullmatch(r"[\w~@+=-][\w.~@+=:,-]*", part, re.ASCII) for part in parts):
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
        return socket.create_server((host, port), family=family, backlog=BACKLOG)
    except (OSError, TypeError, ValueError) as error:
        raise SetupError(_explain(error, host, port)) from error


def address_of(listener: socket.socket, prefix: str) -> str:
    """Return the address to open in a browser."""
    host = listener.getsockname()[0]
    return _url(socket.gethostname() if host in EVERY_INTERFACE else host, listener, prefix)


def network_addresses(listener: socket.socket, prefix: str) -> list[str]:
    """Return the server's addresses by IP number, for phones, which seldom know a host's name."""
    if listener.getsockname()[0] not in EVERY_INTERFACE:
        return []
    connected = {name for name, state in psutil.net_if_stats().items() if state.isup}
    numbers = [
        ipaddress.ip_address(address.address)
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if name in connected and address.family == listener.family
    ]
    reachable = [number for number in numbers if not (number.is_loopback or number.is_link_local)]
    return [_url(str(number), listener, prefix) for number in reachable]


def _url(host: str, listener: socket.socket, prefix: str) -> str:
    """Write an address. An IPv6 number needs brackets."""
    if ":" in host:
        host = f"[{host}]"
    return f"http://{host}:{listener.getsockname()[1]}{prefix}/"


def _explain(error: Exception, host: str, port: int) -> str:
    """Word a failure to open the port."""
    match getattr(error, "errno", None):
        case errno.EADDRINUSE:
            return f"Port {port} is already in use; stop what uses it, or pick another with --port."
        case errno.EACCES if sys.platform == "win32":
            return f"Windows has reserved port {port}; pick another with --port."
        case errno.EACCES:
            return f"This user may not open port {port}; pick one above 1023 with --port."
    return (
        f"--host {host!r} is not an address of this machine; "
        "use 127.0.0.1 for this machine alone, or 0.0.0.0 for the whole network."
    )
