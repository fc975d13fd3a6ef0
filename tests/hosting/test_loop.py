"""The loop that waits on connections: many of them, slow ones, and ones that vanish."""

import socket
import sys
import time
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest

from tests.support.players import HttpPlayer
from tests.support.servers import Server

# A server whose limits are small enough to reach, and whose page is larger than any buffer.
SMALL_SERVER = """
from waitress.adjustments import Adjustments
from webapp.hosting import server
Adjustments.channel_timeout, Adjustments.cleanup_interval, server.MAX_CONNECTIONS = 1, 1, 12

def application(environ, start_response):
    pieces = [b"x" * 1_000_000] * int(environ["PATH_INFO"][1:])
    start_response("200 OK", [("Content-Length", str(sum(map(len, pieces))))])
    return pieces

listener = server.listen("127.0.0.1", "0")
print(server.address_of(listener, ""), flush=True)
server.run(application, listener)
"""


def connect(server):
    return socket.create_connection(("127.0.0.1", urlsplit(server.url).port), timeout=20)


@pytest.fixture
def small(tmp_path):
    with Server(tmp_path, command=(sys.executable, "-c", SMALL_SERVER)) as server:
        yield server


def test_a_game_goes_on_beside_idle_and_vanishing_connections(tmp_path):
    with Server(tmp_path) as server, ExitStack() as stack:
        idle = [stack.enter_context(connect(server)) for _ in range(200)]
        for _ in range(50):
            with connect(server) as hasty:
                hasty.sendall(b"GET /rules/ HTTP/1.1\r\nHost: a\r\n\r\n")
        player = HttpPlayer(server.url)
        player.start()
        assert player.move("draw").cards("human") == ["7C"]
        idle[0].sendall(b"GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n")
        assert idle[0].recv(12) == b"HTTP/1.1 200"


@pytest.mark.parametrize("megabytes", [8, 30])
def test_a_slow_reader_gets_all_of_two_large_pipelined_replies(small, megabytes):
    request = b"GET /%d HTTP/1.1\r\nHost: a\r\n" % megabytes
    with connect(small) as client:
        client.sendall(request + b"\r\n" + request + b"Connection: close\r\n\r\n")
        time.sleep(0.3)
        assert client.makefile("rb").read().count(b"x") == 2 * megabytes * 1_000_000


def test_at_the_limit_a_newcomer_waits_until_idle_connections_time_out(small):
    with ExitStack() as stack:
        idle = [stack.enter_context(connect(small)) for _ in range(15)]
        assert HttpPlayer(small.url).request("GET", "/0").status == 200
        assert idle[0].recv(1) == b""
