"""If SQLite's files are taken from a real server, no acknowledged move is lost in silence."""

import os
import re
import shlex
import shutil
import signal
import sqlite3
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

from tests.support.players import ClientPlayer, HttpPlayer, Page
from tests.support.servers import Server, invoke, wait_for
from webapp import create_app
from webapp.common.errors import SetupError
from webapp.sessions import sqlite_files

NAME = "blackjack.sqlite3"


class CountingPlayer:
    """A player who counts the answers that the server acknowledged."""

    def __init__(self, server):
        self.browser, self.acknowledged = HttpPlayer(server.url), 0
        self.form = self.browser.open("/advisor/2-card/").filled("#ask", answer="x")

    def play(self, moves=8):
        """Return the statuses. Each request has a new connection, so it may reach any worker."""
        statuses, (address, fields) = set(), self.form
        for _ in range(moves):
            reply = self.browser.request("POST", address, fields | {"step": self.acknowledged})
            assert "STALE" not in reply.headers.get("Set-Cookie", "")
            self.acknowledged += reply.status == 303
            statuses.add(reply.status)
        return statuses

    def health(self):
        return self.browser.request("GET", "/healthz").status

    def assert_finds_every_move(self, folder):
        """Start the application again, on a folder."""
        app = create_app(folder)
        stored = self.browser.joined_by(ClientPlayer(app)).transcript("2-card").count(": x\n")
        app.extensions["store"].close()
        assert stored == self.acknowledged > 0
        assert query(folder / NAME, "PRAGMA integrity_check") == "ok"

    def assert_every_move_is_in(self, file, folder):
        """Start the application on a copy of one file, without any others of the database."""
        other = folder / "other instance"
        other.mkdir()
        shutil.copy(file, other / NAME)
        self.assert_finds_every_move(other)


def query(database, sql):
    with closing(sqlite3.connect(database)) as connection, connection:
        return (connection.execute(sql).fetchone() or [None])[0]


@contextmanager
def playing(folder, workers=2, stop=signal.SIGTERM):
    with Server(folder, "--workers", str(workers), start_new_session=True) as server:
        player = CountingPlayer(server)
        assert player.play() == {303}
        yield server, player
        if server.process.poll() is None:
            os.killpg(server.process.pid, stop)
        server.process.wait(20)
        assert "Traceback" not in server.log


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "the games"


def delete_the_wal(folder):
    for suffix in ("-wal", "-shm"):
        (folder / f"{NAME}{suffix}").unlink()


def replace_the_database(folder):
    create_app(folder.parent / "other").extensions["store"].close()
    (folder.parent / "other" / NAME).replace(folder / NAME)


def move_to_another_disk_and_back(folder):
    shutil.copytree(folder, folder.parent / "disk")
    shutil.rmtree(folder)
    shutil.copytree(folder.parent / "disk", folder, dirs_exist_ok=True)


ACCIDENTS = {
    "WAL deleted": delete_the_wal,
    "database deleted": lambda folder: (folder / NAME).unlink(),
    "database moved": lambda folder: (folder / NAME).rename(folder / "moved"),
    "database replaced": replace_the_database,
    "folder deleted": shutil.rmtree,
    "folder moved": lambda folder: folder.rename(folder.parent / "moved"),
    "folder moved to another disk and back": move_to_another_disk_and_back,
}


def advised_command(server):
    return wait_for(lambda: re.findall(r"and then restart it: (.*)\n", server.log))[-1]


def rescued_file(server):
    return shlex.split(advised_command(server))[2]


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("accident", ACCIDENTS)
@pytest.mark.slow_except("WAL deleted-2", "database replaced-2", "folder deleted-2")
def test_the_games_answer_503_and_the_logs_command_brings_every_move_back(
    folder, accident, workers
):
    with playing(folder, workers) as (server, player):
        ACCIDENTS[accident](folder)
        assert player.play() == {503}
        assert player.health() == 503
        assert player.browser.request("GET", "/rules/").status == 200
        server.process.terminate()
        server.process.wait(20)
        command = shlex.split(advised_command(server))
    assert invoke(*command[1:])[0] == 0
    assert [*folder.parent.rglob("*.rescued-*"), *folder.glob("*.replaced-*")] == []
    player.assert_finds_every_move(folder)


@pytest.mark.slow
def test_with_no_request_the_rescue_comes_before_a_crash_and_the_next_start_names_it(
    folder, caplog
):
    with playing(folder, stop=signal.SIGKILL) as (server, player):
        for path in folder.glob(f"{NAME}*"):
            path.unlink()
        command = advised_command(server)
        assert "not confirmed" in Page.checked(
            player.browser.request("GET", "/cherries/").body
        ).words("main")
    assert len(list(folder.glob("*.rescued-*"))) == 1
    create_app(folder).extensions["store"].close()
    assert command in caplog.text
    subprocess.run(command, shell=True, check=True)
    player.assert_finds_every_move(folder)


@pytest.mark.parametrize("stop", ["terminate", "kill"])
@pytest.mark.slow
def test_a_stop_checks_the_files_once_more(folder, stop):
    with playing(folder) as (server, player):
        (folder / NAME).rename(folder / "moved")
        getattr(server.process, stop)()
        server.process.wait(20)
        wait_for(lambda: not list(folder.glob("*-wal")))  # Workers outlive a kill by a moment.
    player.assert_every_move_is_in(folder / "moved", folder)


@pytest.mark.slow
def test_the_games_of_earlier_days_are_rescued_before_any_request(folder):
    with playing(folder) as (_, player):
        pass
    with Server(folder) as server:
        assert HttpPlayer(server.url).request("GET", "/rules/").status == 200
        (folder / NAME).unlink()
        player.assert_every_move_is_in(rescued_file(server), folder)


@pytest.mark.slow
def test_a_database_that_took_the_place_of_ours_is_left_whole(folder):
    with playing(folder, stop=signal.SIGKILL) as (server, _):
        replace_the_database(folder)
        advised_command(server)
    assert query(folder / NAME, "PRAGMA integrity_check") == "ok"
    assert query(folder / NAME, "SELECT count(*) FROM blackjack_players") == 0


def test_a_backup_is_refused_while_the_wal_is_missing(app, player, tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite_files, "SETTLING_SECONDS", 0)
    folder = tmp_path / "instance"
    player.start()
    delete_the_wal(folder)
    assert "No backup was made" in invoke("backup", tmp_path / "copy", "--instance", folder)[2]
    app.extensions["store"].close()
    assert query(folder / NAME, "SELECT count(*) FROM blackjack_players") == 1


@pytest.mark.slow
def test_after_a_crash_a_wal_without_its_database_stops_the_start(folder, tmp_path):
    with playing(folder, stop=signal.SIGKILL) as (_, player):
        pass
    player.assert_finds_every_move(shutil.copytree(folder, tmp_path / "copy"))
    (folder / NAME).rename(folder / "moved")
    with pytest.raises(SetupError, match="Put it back"):
        create_app(folder)
    (folder / "moved").rename(folder / NAME)
    player.assert_finds_every_move(folder)


@pytest.mark.slow
def test_accidents_in_the_middle_of_moves_lose_none(folder):
    def keep_playing(player):
        while not is_done.is_set():
            player.play(1)

    def wait_for_more_moves():
        before = [player.acknowledged for player in players]
        wait_for(lambda: all(p.acknowledged > n for p, n in zip(players, before, strict=True)))

    is_done = threading.Event()
    with playing(folder, 3) as (server, first), ThreadPoolExecutor(4) as pool:
        players = [CountingPlayer(server) for _ in range(4)]
        games = pool.map(keep_playing, players)
        try:
            for _ in range(5):
                wait_for_more_moves()
                (folder / NAME).rename(folder / "moved")
                assert first.health() == 503
                (folder / "moved").rename(folder / NAME)
            wait_for_more_moves()
            delete_the_wal(folder)
            assert first.health() == 503
        finally:
            is_done.set()
        list(games)
    for player in players:
        player.assert_finds_every_move(folder)
