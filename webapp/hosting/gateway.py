"""Lets uvicorn (ASGI) call Flask (WSGI), with separate threads for each kind of request.

The games, the checker and all other pages each have their own threads, so a stuck database or a
heavy check holds up nothing else. A request's whole body is read before a thread is taken, and the
whole reply is collected before it is sent, so a slow client holds no thread either.
"""

import asyncio
import io
import sys
import time
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from tempfile import SpooledTemporaryFile
from typing import IO, Any, NamedTuple
from urllib.parse import unquote_to_bytes
from wsgiref.types import WSGIApplication, WSGIEnvironment

from webapp.web.errors import TIMED_OUT

Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

MAX_BODY_BYTES = 4 * 1024 * 1024  # A longer body is not read. Flask sees its length, and refuses.
GAME_THREADS = 4  # Moves that can wait for the disk together. More pay only on a slow disk.
STUCK_SECONDS = 2.8  # After so long without any answered move, a waiting request gets its 503.
BUSY_SECONDS = 9  # The longest that a move waits before its 503. The page's script waits for 10.
HOME_SECONDS = 0.3  # The longest that the home page waits for the database, to offer a game.
SHORT_CHECK_WAIT_SECONDS = 10  # Long enough for a whole class that presses Check at once.
LONG_CHECK_WAIT_SECONDS = 1  # A longer check waits only this long for its turn.
PAUSE_PER_SECOND_OF_CHECKING = 3  # After a check, pause this many times as long as it took.
SHORT_CHECK_BYTES = 16 * 1024  # An ordinary run or source is shorter. Longer ones queue apart.
IN_MEMORY_BYTES = 64 * 1024  # A longer body waits in a temporary file.


class Reply(NamedTuple):
    """All that the application answered."""

    status: int
    headers: list[tuple[bytes, bytes]]
    body: bytes


class Gateway:
    """The ASGI application that wraps the WSGI one."""

    def __init__(
        self, application: WSGIApplication, prefix: str, database_paths: tuple[str, ...]
    ) -> None:
        self._application, self._prefix = application, prefix
        self._database_paths = database_paths  # How the addresses begin that need the database.
        self._games = ThreadPoolExecutor(GAME_THREADS, "games")
        self._pages = ThreadPoolExecutor(2, "pages")
        self._checker = ThreadPoolExecutor(2, "checker")
        self._short_turn, self._long_turn = asyncio.Lock(), asyncio.Lock()
        self._last_move_at = 0.0

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        """Answer one request."""
        environ = environ_of(scope, self._prefix)
        with SpooledTemporaryFile(IN_MEMORY_BYTES) as body:
            if await read_body(environ, receive, body):
                await send_reply(await self._reply_to(environ), send)

    async def _reply_to(self, environ: WSGIEnvironment) -> Reply:
        """Choose the threads for a request."""
        if environ["PATH_INFO"].startswith(self._database_paths):
            return await self._with_database(environ, BUSY_SECONDS)
        if environ["PATH_INFO"] in ("", "/"):
            return await self._with_database(environ, HOME_SECONDS)
        if environ["PATH_INFO"].startswith("/check/") and environ["REQUEST_METHOD"] == "POST":
            return await self._with_checker(environ)
        return await self._run(self._pages, environ)

    async def _with_database(self, environ: WSGIEnvironment, most_seconds: float) -> Reply:
        """Run a request that needs the database. If that takes too long, answer without it.

        While other moves are being answered, the server is busy and not stuck, so it waits longer.
        """
        form = environ["wsgi.input"].read(IN_MEMORY_BYTES)  # The 503 needs to read it again.
        running = self._run(self._games, environ | {"wsgi.input": io.BytesIO(form)})
        began = time.monotonic()
        while not running.done():
            deadline = min(max(began, self._last_move_at) + STUCK_SECONDS, began + most_seconds)
            if time.monotonic() >= deadline:
                running.cancel()
                late = {"wsgi.input": io.BytesIO(form), TIMED_OUT: "database"}
                return await self._run(self._pages, environ | late)
            await asyncio.wait([running], timeout=deadline - time.monotonic())
        if environ["REQUEST_METHOD"] == "POST" and running.result().status < 400:
            self._last_move_at = time.monotonic()
        return running.result()

    async def _with_checker(self, environ: WSGIEnvironment) -> Reply:
        """Run one short check and one long one at a time. A pause after each spares the games."""
        is_short = int(environ.get("CONTENT_LENGTH", 0)) <= SHORT_CHECK_BYTES
        turn = self._short_turn if is_short else self._long_turn
        try:
            async with asyncio.timeout(
                SHORT_CHECK_WAIT_SECONDS if is_short else LONG_CHECK_WAIT_SECONDS
            ):
                await turn.acquire()
        except TimeoutError:
            return await self._run(self._pages, environ | {TIMED_OUT: "checker"})
        loop, seconds = asyncio.get_running_loop(), 0.0
        try:
            reply, seconds = await loop.run_in_executor(self._checker, self._timed_call, environ)
            return reply
        finally:
            loop.call_later(PAUSE_PER_SECOND_OF_CHECKING * seconds, turn.release)

    def _timed_call(self, environ: WSGIEnvironment) -> tuple[Reply, float]:
        """Call the application. Return its reply, and the processor time of this thread alone."""
        began = time.thread_time()
        return call(self._application, environ), time.thread_time() - began

    def _run(self, threads: Executor, environ: WSGIEnvironment) -> asyncio.Future[Reply]:
        """Call the application on a thread of one pool."""
        loop = asyncio.get_running_loop()
        return loop.run_in_executor(threads, call, self._application, environ)


def environ_of(scope: Message, prefix: str) -> WSGIEnvironment:
    """Return a request's WSGI environment, still without its body. The prefix is optional."""
    path = unquote_to_bytes(scope["raw_path"]).decode("latin-1")
    environ = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": prefix,
        "PATH_INFO": path.removeprefix(prefix) if f"{path}/".startswith(f"{prefix}/") else path,
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": (scope["server"] or ("",))[0],
        "SERVER_PORT": str((scope["server"] or ("",))[-1]),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "REMOTE_ADDR": (scope["client"] or ("",))[0],
        "wsgi.version": (1, 0),
        "wsgi.url_scheme": "http",
        "wsgi.input": io.BytesIO(),
        "wsgi.errors": sys.stderr,
        "wsgi.multithread": True,
        "wsgi.multiprocess": True,
        "wsgi.run_once": False,
    }
    for name, value in scope["headers"]:
        # WSGI writes `X_Forwarded_For` like `X-Forwarded-For`, so it could forge the proxy's.
        # Uvicorn has already joined a chunked body, so Flask must not see `Transfer-Encoding`.
        if b"_" not in name and name != b"transfer-encoding":
            key = name.decode("latin-1").upper().replace("-", "_")
            key = key if key in ("CONTENT_TYPE", "CONTENT_LENGTH") else f"HTTP_{key}"
            text, separator = value.decode("latin-1"), "; " if name == b"cookie" else ", "
            environ[key] = environ[key] + separator + text if key in environ else text
    return environ


async def read_body(environ: WSGIEnvironment, receive: Receive, body: IO[bytes]) -> bool:
    """Add the body to a request, unless it is too large. Return False if the client has gone."""
    if int(environ.get("CONTENT_LENGTH", 0)) > MAX_BODY_BYTES:
        return True
    has_more = True
    while has_more and body.tell() <= MAX_BODY_BYTES:
        message = await receive()
        if message["type"] == "http.disconnect":
            return False
        body.write(message["body"])
        has_more = message["more_body"]
    environ.update({"CONTENT_LENGTH": str(body.tell()), "wsgi.input": body})
    body.seek(0)
    return True


def call(application: WSGIApplication, environ: WSGIEnvironment) -> Reply:
    """Run the application to the end of its reply."""
    started: list[Any] = []
    parts: list[bytes] = []

    def start_response(status: str, headers: Any, _error: Any = None) -> Callable[[bytes], None]:
        started[:] = int(status[:3]), [(k.encode(), v.encode("latin-1")) for k, v in headers]
        return parts.append

    chunks = application(environ, start_response)
    try:
        parts.extend(chunks)
    finally:
        getattr(chunks, "close", lambda: None)()
    return Reply(started[0], started[1], b"".join(parts))


async def send_reply(reply: Reply, send: Send) -> None:
    """Hand a reply to the server, which writes it as fast as the client reads."""
    await send({"type": "http.response.start", "status": reply.status, "headers": reply.headers})
    await send({"type": "http.response.body", "body": reply.body})
