"""When the database fails, no move is acknowledged, and the server recovers by itself."""

import sqlite3
from types import SimpleNamespace

import psutil
import pytest

from tests.support.players import ClientPlayer, HttpPlayer, Page
from tests.support.servers import Server
from webapp import create_app


def assert_draw_is_refused(player):
    reply = player.request("POST", *player.page.filled("#move", action="draw"))
    assert (reply.status, reply.headers.get("Location")) == (503, None)
    assert "not confirmed" in Page.checked(reply.body).words("main")
    assert "Content-Security-Policy" in reply.headers


def test_a_locked_database(app, player):
    player.start()
    other = sqlite3.connect(app.extensions["store"].engine.url.database)
    other.execute("BEGIN EXCLUSIVE")
    assert_draw_is_refused(player)
    other.close()
    assert player.move("draw").cards("human") == ["7C"]


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux can limit a running process's files")
def test_a_disk_that_takes_no_more(tmp_path):
    with Server(tmp_path) as server:
        player, process = HttpPlayer(server.url), psutil.Process(server.process.pid)
        player.start()
        usual = process.rlimit(psutil.RLIMIT_FSIZE)
        process.rlimit(psutil.RLIMIT_FSIZE, (4096, usual[1]))
        assert_draw_is_refused(player)
        assert player.open("/cherries/").cards("human") == []
        process.rlimit(psutil.RLIMIT_FSIZE, usual)
        assert player.move("draw").cards("human") == ["7C"]


def test_a_postgres_restart(postgres, tmp_path, monkeypatch):
    monkeypatch.setenv("BLACKJACK_DATABASE_URL", postgres.new_database())
    player = ClientPlayer(create_app(tmp_path))
    player.start()
    postgres.stop()
    try:
        assert_draw_is_refused(player)
        statuses = [player.request("GET", path).status for path in ("/healthz", "/cherries/", "/")]
    finally:
        postgres.start()
    assert statuses == [503, 503, 200]
    assert player.move("draw").cards("human") == ["7C"]
    assert player.request("GET", "/healthz").status == 200


@pytest.mark.parametrize(("file_system", "has_log"), [("ext4", True), ("nfs4", False)])
def test_a_network_folder_does_without_write_ahead_logging(
    tmp_path, monkeypatch, file_system, has_log
):
    mounts = [("/", "ext4"), (str(tmp_path), "autofs"), (str(tmp_path), file_system)]
    listed = [SimpleNamespace(mountpoint=m, fstype=kind, opts="rw") for m, kind in mounts]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: listed)
    player = ClientPlayer(create_app(tmp_path))
    player.start()
    assert player.move("draw").cards("human") == ["7C"]
    assert (tmp_path / "blackjack.sqlite3-wal").exists() == has_log
