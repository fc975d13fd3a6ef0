"""Runs the application on uvicorn, in worker processes that share one port."""

import gc
import logging
import multiprocessing
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from wsgiref.types import WSGIApplication

import uvicorn
from flask import Flask
from werkzeug.middleware.proxy_fix import ProxyFix

from webapp.common.system import ParentPipe, cores
from webapp.hosting.connections import CONNECTION_SECONDS, bounded_protocol
from webapp.hosting.gateway import Gateway
from webapp.hosting.listener import BACKLOG
from webapp.hosting.log import BackgroundLog, with_request_log
from webapp.sessions.store import Store

MOST_DEFAULT_WORKERS = 4  # A lab server has other work too, and SQLite takes one writer at a time.
REQUEST_GRACE_SECONDS = 3  # How long running requests get when the server stops.
CLOSING_SECONDS = 20  # How long a worker then gets to close the database, or to rescue its games.
RESTART_PAUSE_SECONDS = 0.2  # So that a worker that cannot start does not fill the processor.


def default_workers() -> int:
    """Return one worker for each core that this process may use, up to a few."""
    return min(cores(), MOST_DEFAULT_WORKERS)


def stop_on_signals() -> None:
    """Make Ctrl-C and SIGTERM raise `SystemExit`, which ends `run` in good order."""
    for stop_signal in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop_signal, lambda *_: sys.exit(0))


def run(
    application: WSGIApplication,
    listener: socket.socket,
    workers: int,
    prefix: str = "",
    behind_proxy: bool = False,
    store: Store | None = None,
) -> None:
    """Serve until stopped. Windows cannot fork, so there this process is the one worker."""
    work = partial(_serve, application, listener, prefix, behind_proxy, store)
    gc.freeze()  # Otherwise the garbage collector makes each worker copy the shared memory.
    with suppress(SystemExit):
        if sys.platform == "win32":
            work("")
        else:
            _supervise(work, workers, store)


def _serve(
    application: WSGIApplication,
    listener: socket.socket,
    prefix: str,
    is_proxied: bool,
    store: Store | None,
    first_log_line: str,
) -> None:
    """Serve requests in this process. `first_log_line` says why it was started, if not empty."""
    log = BackgroundLog()
    logging.basicConfig(handlers=[log], format="%(message)s", force=True)
    if first_log_line:
        log.write(first_log_line)
    database_paths = application.config["DATABASE_PATHS"] if isinstance(application, Flask) else ()
    application = with_request_log(application, log)
    config = uvicorn.Config(
        Gateway(
            ProxyFix(application, x_host=1) if is_proxied else application, prefix, database_paths
        ),
        http=bounded_protocol(),
        interface="asgi3",
        lifespan="off",
        ws="none",
        backlog=BACKLOG,
        timeout_keep_alive=CONNECTION_SECONDS,
        timeout_graceful_shutdown=REQUEST_GRACE_SECONDS,
        proxy_headers=False,
        headers=[("server", "blackjack-lab")],
        log_config=None,
        access_log=False,
    )
    try:
        if store:
            store.watch()
        uvicorn.Server(config).run([listener])
    finally:
        _finish(store)


def _finish(store: Store | None) -> None:
    """Close this worker's database, unless it hangs, and write the last lines of the log."""
    if store:
        closing = threading.Thread(target=store.close, daemon=True)
        closing.start()
        closing.join(CLOSING_SECONDS)
    logging.shutdown()


def _supervise(work: Callable[[str], None], count: int, store: Store | None) -> None:
    """Keep some workers running. This process writes no log, so a blocked one cannot stop it."""
    if sys.platform == "win32":
        raise NotImplementedError  # Never reached on Windows, but mypy cannot know.
    parent_pipe = ParentPipe()

    def start(first_log_line: str = "") -> BaseProcess:
        worker = multiprocessing.get_context("fork").Process(
            target=_work_while_parent_lives,
            args=(partial(work, first_log_line), parent_pipe, store),
        )
        worker.start()
        return worker

    workers: list[BaseProcess] = []
    try:
        workers.extend(start() for _ in range(count))
        while wait([worker.sentinel for worker in workers]):
            time.sleep(RESTART_PAUSE_SECONDS)
            for place, worker in enumerate(workers):
                if not worker.is_alive():
                    first_log_line = (
                        f"Worker {worker.pid} ended with status {worker.exitcode}; replaced it."
                    )
                    workers[place] = start(first_log_line)
    finally:
        _stop(workers)


def _work_while_parent_lives(
    work: Callable[[], None], parent_pipe: ParentPipe, store: Store | None
) -> None:
    """Be a worker until told to stop, or until the parent is gone."""
    parent_pipe.watch(clean_up=partial(_finish, store))
    with suppress(SystemExit):
        work()
    os._exit(0)  # Without waiting for a thread that a hung database holds.


def _stop(workers: list[BaseProcess]) -> None:
    """Let running requests finish, and then end the workers for sure."""
    deadline = time.monotonic() + REQUEST_GRACE_SECONDS + CLOSING_SECONDS
    for worker in workers:
        worker.terminate()
    for worker in workers:
        worker.join(max(0, deadline - time.monotonic()))
        worker.kill()
        worker.join()
