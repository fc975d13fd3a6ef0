"""Many connections, slow ones, oversized ones, and ones that vanish."""

import asyncio
import io
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from urllib.parse import urlencode, urlsplit

import psutil
import pytest

from tests.support.players import HttpPlayer, Page
from tests.support.servers import Server, wait_for
from webapp.hosting import gateway

# A server whose limits are small enough to reach, whose page is larger than any buffer, and whose
# checker works until it is told to stop.
SMALL_SERVER = """
import os, threading
from webapp.hosting import connections, listener, server
from webapp.hosting import gateway
from webapp.web.errors import TIMED_OUT
connections.CONNECTION_SECONDS, connections.MAX_CONNECTIONS = int(os.environ["SECONDS"]), 12
gateway.SHORT_CHECK_WAIT_SECONDS = 1
told = threading.Event()

def application(environ, start_response):
    path = environ["PATH_INFO"]
    if path == "/check/" and TIMED_OUT not in environ and environ["QUERY_STRING"] != "quick":
        told.wait()
    if path == "/stop":
        told.set()
    pieces = [b"x" * 1_000_000] * (int(path[1:]) if path[1:].isdigit() else 0)
    status = "503 Busy" if TIMED_OUT in environ else "200 OK"
    start_response(status, [("Content-Length", str(sum(map(len, pieces))))])
    return pieces

socket = listener.listen("127.0.0.1", "0")
print(listener.address_of(socket, ""), flush=True)
server.run(application, socket, workers=1)
"""


def connect(server):
    return socket.create_connection(("127.0.0.1", urlsplit(server.url).port), timeout=20)


def small_server(folder, seconds=60):
    command = sys.executable, "-c", SMALL_SERVER
    return Server(folder, command=command, env={"SECONDS": str(seconds)})


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    with small_server(tmp_path_factory.mktemp("instance")) as server:
        yield server


@pytest.mark.slow
def test_a_game_goes_on_beside_idle_stalled_and_vanishing_connections(server):
    with ExitStack() as stack:
        idle = [stack.enter_context(connect(server)) for _ in range(200)]
        for stalled, path in zip(idle[1:], [b"check", b"cherries"] * 30, strict=False):
            stalled.sendall(b"POST /%s/ HTTP/1.1\r\nHost: a\r\nContent-Length: 99\r\n\r\n1" % path)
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
        client.recv(1, socket.MSG_PEEK)
        assert HttpPlayer(small.url).request("GET", "/0").status == 200
        assert client.makefile("rb").read().count(b"x") == 2 * megabytes * 1_000_000


def test_at_the_limit_the_longest_idle_connection_makes_room(small):
    with ExitStack() as stack:
        idle = [stack.enter_context(connect(small)) for _ in range(15)]
        assert HttpPlayer(small.url).request("GET", "/0").status == 200
        assert idle[0].recv(1) == b""


@pytest.mark.slow
def test_a_silent_client_and_one_that_never_reads_are_dropped_in_time(tmp_path):
    with small_server(tmp_path, 1) as server, connect(server) as silent, connect(server) as deaf:
        deaf.sendall(b"GET /30 HTTP/1.1\r\nHost: a\r\n\r\n")
        assert silent.recv(1) == b""
        (worker,) = server.workers
        wait_for(lambda: {c.status for c in worker.net_connections()} == {psutil.CONN_LISTEN})


@pytest.mark.parametrize(("length", "short_check"), [(9, 503), (99_000, 200)])
@pytest.mark.slow
def test_a_busy_checker_answers_503_and_a_long_check_holds_up_nothing_else(
    tmp_path, length, short_check
):
    with ThreadPoolExecutor(3) as pool, small_server(tmp_path) as server:
        player, form = HttpPlayer(server.url), {"a": "b" * length}
        checks = [pool.submit(player.request, "POST", "/check/", form) for _ in range(3)]
        wait_for(lambda: sum(check.done() for check in checks) == 2)
        assert player.request("POST", "/check/?quick", {"a": "b"}).status == short_check
        assert player.request("GET", "/stop").status == 200
        assert sorted(check.result().status for check in checks) == [200, 503, 503]


def test_an_oversized_request_is_refused_before_it_is_sent(server):
    with connect(server) as client:
        client.sendall(b"POST /cherries/ HTTP/1.1\r\nHost: a\r\nContent-Length: 99000000\r\n\r\n")
        assert client.recv(12) == b"HTTP/1.1 413"


def exchange(server, *pieces):
    """Send some bytes, and return all that comes back until the server closes the connection."""
    with connect(server) as client:
        for piece in pieces:
            client.sendall(piece)
        return client.makefile("rb").read()


@pytest.mark.parametrize(
    "head",
    [
        b"GET / HTTP/1.1\r\nHost: ".ljust(64 * 1024, b"a"),
        b"GET /%s HTTP/1.1\r\n\r\n" % (b"a" * 900_000),
    ],
    ids=["headers", "address"],
)
def test_an_endless_head_is_refused_with_the_limit_and_logged(server, head):
    before, reply = len(server.log), exchange(server, head)
    assert reply[:12] == b"HTTP/1.1 431"
    assert reply.endswith(b"the limit of 64 KB.")
    wait_for(lambda: "127.0.0.1 431 The address and the headers" in server.log[before:])


@pytest.mark.parametrize("is_chunked", [False, True])
def test_a_post_that_offers_http_2_and_has_two_cookie_headers_is_served(server, is_chunked):
    player = HttpPlayer(server.url)
    body = urlencode(player.start().filled("#move", action="draw")[1]).encode()
    ((name, value),) = player.cookies.items()
    head = (
        "POST /cherries/ HTTP/1.1\r\nHost: a\r\nConnection: Upgrade, HTTP2-Settings\r\n"
        f"Upgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\nCookie: a=b\r\nCookie: {name}={value}\r\n"
        "Content-Type: application/x-www-form-urlencoded\r\n"
        + ("Transfer-Encoding: chunked" if is_chunked else f"Content-Length: {len(body)}")
    )
    body = b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body) if is_chunked else body
    following = b"GET /healthz HTTP/1.1\r\nConnection: close, upgrade\r\nUpgrade: h2c\r\n\r\n"
    reply = exchange(server, head.encode() + b"\r\n\r\n" + body[:9], body[9:] + following)
    assert reply[:12] == b"HTTP/1.1 303"
    assert reply[-3:] == b"ok\n"
    assert player.open("/cherries/").cards("human") == ["7C"]
    assert "pgrade" not in server.log


@pytest.mark.parametrize(
    "request_",
    [
        b"POST / HTTP/1.1\r\nContent-Length: %s\r\n\r\n" % (b"0" * 5001),
        b"POST / HTTP/1.1\r\nContent-Length: %s\r\n\r\n" % (b"9" * 5001),
        b"POST / HTTP/1.1\r\nContent-Length: 1\r\nContent-Length: 1\r\n\r\na",
        b"POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nxyz\r\n",
        b"CONNECT / HTTP/1.1\r\n\r\n",
        b"GET /\xff HTTP/1.1\r\n\r\n",
        b"\x16\x03\x01 a TLS greeting",
        b"GET / HTTP/1.1\r\nHost: [\r\n\r\n",
        b"GET / HTTP/1.1\r\nHost: a\r\nHost: b\r\n\r\n",
    ],
    ids=range(9),
)
def test_a_malformed_request_gets_a_plain_400_and_no_traceback(server, request_):
    before = len(server.log)
    assert exchange(server, request_)[:12] == b"HTTP/1.1 400"
    wait_for(lambda: "Invalid HTTP request" in server.log[before:])
    assert "Traceback" not in server.log[before:]


def test_the_checker_pauses_for_its_own_work_and_not_for_that_of_the_games(monkeypatch):
    def work(seconds):
        end = time.thread_time() + seconds
        while time.thread_time() < end:
            pass

    def application(_environ, start_response):
        with ThreadPoolExecutor(1) as games:
            games.submit(work, 0.3)
        work(0.01)
        start_response("200 OK", [])
        return []

    async def check():
        loop, pauses = asyncio.get_running_loop(), []
        monkeypatch.setattr(loop, "call_later", lambda seconds, _: pauses.append(seconds))
        environ = {"PATH_INFO": "/check/", "REQUEST_METHOD": "POST"}
        await gateway.Gateway(application, "", ("/cherries/",))._reply_to(environ)
        monkeypatch.undo()
        return pauses

    (pause,) = asyncio.run(check())
    assert 0.01 <= pause / gateway.PAUSE_PER_SECOND_OF_CHECKING < 0.3


@pytest.mark.parametrize(("status", "is_given_up"), [("200 OK", False), ("503 Down", True)])
@pytest.mark.slow
def test_a_request_waits_longer_only_while_moves_are_being_saved(monkeypatch, status, is_given_up):
    monkeypatch.setattr(gateway, "STUCK_SECONDS", 1)
    monkeypatch.setattr(gateway, "GAME_THREADS", 1)

    def application(environ, start_response):
        is_late = gateway.TIMED_OUT in environ
        time.sleep(0 if is_late else 0.1)
        start_response(status, [])
        return [b"late" if is_late else b""]

    async def crowd():
        move, busy = (
            {"PATH_INFO": "/cherries/", "REQUEST_METHOD": "POST"},
            gateway.Gateway(application, "", ("/cherries/",)),
        )
        return await asyncio.gather(
            *(busy._reply_to(move | {"wsgi.input": io.BytesIO()}) for _ in range(15))
        )

    assert any(reply.body for reply in asyncio.run(crowd())) == is_given_up


@pytest.mark.parametrize(
    "body",
    [b"x" * 33_000_000, b"&a" * 1_000_000, b"transcript=" + b'"' * 4_000_000, [b"x" * 999_999] * 5],
    ids=["33 MB", "empty fields", "quotes", "chunked"],
)
def test_a_large_request_gets_a_short_page(server, body):
    kind = {"Content-Type": "application/x-www-form-urlencoded"}
    reply = HttpPlayer(server.url).send("POST", "/check/", body, kind)
    assert reply.status == 413
    assert len(reply.body) < 20_000
    assert "1 MB" in Page.checked(reply.body).words(".error")
