"""When the database fails, the real server acknowledges no move, and says why in one line."""

import re
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from types import SimpleNamespace

import psutil
import psycopg
import pytest

from tests.support.players import ClientPlayer, HttpPlayer, Page
from tests.support.servers import Server, wait_for
from webapp import create_app


@contextmanager
def playing(folder, database_url=""):
    with Server(folder, env={"BLACKJACK_DATABASE_URL": database_url}) as server:
        player = HttpPlayer(server.url)
        player.start()
        yield server, player


def assert_plain_failure(server, player, cause):
    """Many players at once get a 503, and so does the health check, but other pages answer."""
    draw, before = player.page.filled("#move", action="draw"), len(server.log)
    with ThreadPoolExecutor(31) as pool:
        moves = [pool.submit(player.request, "POST", *draw) for _ in range(30)]
        health = pool.submit(player.request, "GET", "/healthz")
        assert player.request("GET", "/rules/").status == 200
    assert {reply.result().status for reply in (*moves, health)} == {503}
    reply = moves[0].result()
    assert "not confirmed" in Page.checked(reply.body).words("main")
    assert "Location" not in reply.headers
    assert "Content-Security-Policy" in reply.headers
    wait_for(lambda: len(re.findall(r" 503 \d+ ms", server.log[before:])) >= 31)
    lines = [line for line in server.log[before:].splitlines() if not line.endswith(" ms")]
    assert len(lines) <= 2  # One from each worker.
    assert any(cause in line for line in lines)


def assert_recovers(player):
    wait_for(lambda: player.request("GET", "/healthz").status == 200)
    assert player.move("draw").cards("human") == ["7C"]


@pytest.mark.slow
def test_a_locked_sqlite(tmp_path):
    with playing(tmp_path) as (server, player):
        with closing(sqlite3.connect(tmp_path / "blackjack.sqlite3")) as other:
            other.execute("BEGIN EXCLUSIVE")
            assert_plain_failure(server, player, "locked")
        assert_recovers(player)


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux can limit a running process's files")
@pytest.mark.slow
def test_a_disk_that_takes_no_more(tmp_path):
    def limit_files(size):
        for worker in server.workers:  # Some builds of Python lack resource.prlimit.
            subprocess.run(["prlimit", f"--pid={worker.pid}", f"--fsize={size}:"], check=True)

    with playing(tmp_path) as (server, player):
        limit_files(8192)
        assert_plain_failure(server, player, "disk")
        assert player.open("/cherries/").cards("human") == []
        limit_files("unlimited")
        assert_recovers(player)


@pytest.mark.slow
def test_a_locked_a_hung_a_stopped_and_a_deleted_postgres(postgres, tmp_path):
    url = postgres.new_database()
    with playing(tmp_path, url) as (server, player):
        with psycopg.connect(url) as other:
            other.execute("LOCK blackjack_players")
            assert_plain_failure(server, player, "unavailable")
        assert_recovers(player)
        with postgres.suspended():
            assert_plain_failure(server, player, "unavailable")
        wait_for(lambda: player.request("GET", "/healthz").status == 200)
        player = HttpPlayer(server.url)  # A move that was not confirmed may count after all.
        player.start()
        postgres.stop()
        try:
            assert_plain_failure(server, player, "connection")
        finally:
            postgres.start()
        assert_recovers(player)
        postgres.drop_database(url)
        assert_plain_failure(server, player, "does not exist")


@pytest.mark.slow
def test_stopping_postgres_in_the_middle_of_requests_costs_one_line_for_each_worker(
    postgres, tmp_path
):
    url = postgres.new_database()
    with playing(tmp_path, url) as (server, player), closing(psycopg.connect(url)) as other:
        other.execute("LOCK blackjack_players")
        with ThreadPoolExecutor(8) as pool:
            replies = [pool.submit(player.request, "GET", "/healthz") for _ in range(40)]
            waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted"
            wait_for(lambda: other.execute(waiting).fetchone()[0])
            postgres.stop()
        postgres.start()
        assert {reply.result().status for reply in replies} == {503}
        wait_for(lambda: server.log.count("/healthz 503") >= 40)
        lines = server.log.partition("Ctrl-C to stop.\n")[2].splitlines()
        assert len([line for line in lines if not line.endswith(" ms")]) in (1, 2)


@pytest.mark.slow
def test_a_postgres_without_an_encoding_works(postgres, tmp_path, monkeypatch):
    url = postgres.new_database("-E", "SQL_ASCII", "-T", "template0", "-l", "C")
    monkeypatch.setenv("BLACKJACK_DATABASE_URL", url)
    assert ClientPlayer(create_app(tmp_path)).start(deal="é🍒").words("bdi") == "é🍒"


@pytest.mark.parametrize(
    ("file_system", "has_wal"),
    [("ext4", True), ("nfs4", False), ("gpfs", False), ("vboxsf", False)],
)
def test_a_network_folder_does_without_write_ahead_logging(
    tmp_path, monkeypatch, file_system, has_wal
):
    mounts = [("/", "ext4"), (str(tmp_path), "autofs"), (str(tmp_path), file_system)]
    listed = [SimpleNamespace(mountpoint=m, fstype=kind, opts="rw") for m, kind in mounts]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: listed)
    player = ClientPlayer(create_app(tmp_path))
    player.start()
    assert player.move("draw").cards("human") == ["7C"]
    assert (tmp_path / "blackjack.sqlite3-wal").exists() == has_wal
