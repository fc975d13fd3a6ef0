"""SQLite's syncs and checkpoints, the lock that keeps writes apart, and the check of its files."""

import multiprocessing
import os
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import pairwise
from types import SimpleNamespace

import psutil
import pytest

from tests.support.servers import wait_for
from webapp.common.errors import SetupError
from webapp.sessions import rescue, sqlite, sqlite_files
from webapp.sessions.database import UnavailableError
from webapp.sessions.sqlite import SqliteDatabase
from webapp.sessions.store import Entry, Store

AFTER_CHECKPOINT = "PRAGMA busy_timeout = 2000"


@pytest.fixture
def open_store(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite, "WRITES_PER_CHECKPOINT", 5)
    stores = []

    def open_store():
        stores.append(Store(SqliteDatabase(tmp_path / "games", tmp_path)))
        return stores[-1]

    yield open_store
    for store in stores:
        store.close()


def note_statements(monkeypatch, notes):
    """Make new connections note each commit and checkpoint in a file, and dawdle over it."""

    def note(statement):
        if statement.startswith(("BEGIN", "COMMIT", "PRAGMA wal_checkpoint", AFTER_CHECKPOINT)):
            with notes.open("a") as file:
                file.write(f"{os.getpid()} {statement}\n")
            time.sleep(0.002)

    def traced(*arguments, connect=sqlite3.connect, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(note)
        return connection

    monkeypatch.setattr(sqlite3, "connect", traced)


def test_no_checkpoint_overlaps_a_write_of_another_process(open_store, tmp_path, monkeypatch):
    def work():
        for number in range(15):
            store.create(f"{os.getpid()}-{number}", 0, {})
            if number % 4 == 0:
                store.delete(f"{os.getpid()}-{number}")

    store = open_store()
    note_statements(monkeypatch, tmp_path / "statements")
    workers = [multiprocessing.get_context("fork").Process(target=work) for _ in range(3)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    noted = [line.split(" ", 1) for line in (tmp_path / "statements").read_text().splitlines()]
    changes = [(last, first) for (pid, last), (other, first) in pairwise(noted) if pid != other]
    assert [worker.exitcode for worker in workers] == [0, 0, 0]
    assert sum("checkpoint" in statement for _, statement in noted) >= 15
    assert {last for last, _ in changes} <= {"COMMIT", AFTER_CHECKPOINT}
    assert changes


def test_sqlite_makes_no_checkpoint_of_its_own_and_ours_keep_the_wal_short(open_store, tmp_path):
    store = open_store()
    with store.database.writing() as execute:
        assert execute("PRAGMA wal_autocheckpoint", ()).fetchone() == (0,)
    for number in range(100):
        store.create(str(number), 0, {"game": Entry(1, "x" * 4000)})
    assert (tmp_path / "games-wal").stat().st_size < 50 * 4096


def test_a_long_read_by_another_program_holds_up_no_write(open_store, tmp_path):
    store = open_store()
    store.ping()
    with closing(sqlite3.connect(tmp_path / "games")) as backup:
        backup.execute("BEGIN").execute("SELECT * FROM blackjack_players").fetchall()
        for number in range(12):
            store.create(str(number), 0, {})
    store.ping()
    assert all(store.load(str(number)) for number in range(12))


def is_on_disk(word, folder):
    # Closing the -shm file in this process would release SQLite's locks on it.
    return any(word in (folder / name).read_bytes() for name in ("games", "games-wal"))


@pytest.mark.parametrize("then", ["a request", "no request", "a restart"])
def test_deleted_rows_that_a_reader_held_go_once_it_is_done(
    open_store, tmp_path, monkeypatch, then
):
    monkeypatch.setattr("webapp.sessions.store.WATCH_SECONDS", 0.02)
    store = open_store()
    store.create("a", 1, {"game": Entry(1, "telltale")})
    with closing(sqlite3.connect(tmp_path / "games")) as reader:
        reader.execute("BEGIN").execute("SELECT * FROM blackjack_players").fetchall()
        store.delete("a")
        assert store.load("a") is None
        if then == "a restart":
            store.close()
            store = open_store()
        if then != "a request":
            store.watch()
        assert is_on_disk(b"telltale", tmp_path)
        reader.rollback()
        if then == "a request":
            store.load("b")
        wait_for(lambda: not is_on_disk(b"telltale", tmp_path), seconds=5)


def test_idle_players_leave_no_trace_either(open_store, tmp_path):
    store = open_store()
    store.create("a", 1, {"game": Entry(1, "telltale")})
    assert store.delete_idle(before=2, most=5) == 1
    assert not is_on_disk(b"telltale", tmp_path)


def test_a_write_syncs_the_wal_after_its_commit(open_store, tmp_path, monkeypatch):
    store, other, synced = open_store(), open_store(), []
    monkeypatch.setattr(
        sqlite, "sync_file", lambda file: synced.append((os.fstat(file).st_ino, other.load("a")))
    )
    store.create("a", 7, {})
    assert synced == [((tmp_path / "games-wal").stat().st_ino, (7, {}))]


def test_several_writes_wait_for_the_disk_together(open_store, monkeypatch):
    store, together = open_store(), threading.Barrier(3)
    monkeypatch.setattr(sqlite, "sync_file", lambda _file: together.wait(10))
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda name: store.create(name, 1, {}), "abc"))
    assert all(map(store.load, "abc"))


@pytest.mark.parametrize("headers", [{}, {"Prefer": "return=representation"}])
def test_a_move_whose_sync_failed_is_not_confirmed_when_it_is_sent_again(
    player, monkeypatch, headers
):
    def fail(_file):
        raise OSError("the disk did not answer")

    draw = player.start().filled("#move", action="draw", attempt="first")
    with monkeypatch.context() as patch:
        patch.setattr(sqlite, "sync_file", fail)
        assert player.request("POST", *draw, headers).status == 503
        assert player.request("POST", *draw, headers).status == 503
    assert player.request("POST", *draw, headers).status in (200, 303)
    assert player.open("/cherries/").cards("human") == ["7C"]


def test_after_a_failed_sync_no_move_rests_on_that_wal(open_store, tmp_path, monkeypatch):
    store = open_store()
    with monkeypatch.context() as patch:
        patch.setattr(sqlite, "sync_file", lambda _file: os.fsync(999_999))
        with pytest.raises(UnavailableError):
            store.create("a", 1, {})
    store.create("b", 1, {})
    assert (tmp_path / "games-wal").stat().st_size == 0
    assert store.load("b")


def test_a_deleted_lock_is_made_again(open_store, tmp_path):
    store = open_store()
    store.ping()
    (lock,) = tmp_path.glob(".*")
    lock.unlink()
    store.ping()
    assert lock.exists()


def test_a_worker_that_connects_late_does_not_begin_a_second_wal(open_store, tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite_files, "SETTLING_SECONDS", 0)
    early, late = open_store(), open_store()
    early.create("a", 1, {})
    (tmp_path / "games-wal").unlink()
    with pytest.raises(UnavailableError, match="Restart the server"):
        late.create("b", 1, {})
    assert not (tmp_path / "games-wal").exists()


def test_a_worker_waits_for_a_backup_that_is_just_closing_the_database(open_store, tmp_path):
    store = open_store()
    backup = sqlite3.connect(tmp_path / "games", check_same_thread=False)
    backup.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
    threading.Timer(0.1, backup.close).start()
    store.create("a", 1, {})
    assert store.load("a")


def test_a_rescue_that_fails_says_to_keep_running_and_is_tried_again(
    open_store, tmp_path, monkeypatch
):
    def fail(*_):
        raise OSError("No space left on device")

    store = open_store()
    store.create("a", 1, {})
    (tmp_path / "games").unlink()
    with monkeypatch.context() as patch:
        patch.setattr(rescue, "_copy_beside", fail)
        with pytest.raises(UnavailableError, match=r"No space left.*Keep the server running"):
            store.ping()
    with pytest.raises(UnavailableError, match=r"saved in .*games\.rescued-"):
        store.ping()


def test_the_advised_command_names_a_database_that_has_another_place(open_store, tmp_path):
    store = open_store()
    store.ping()
    (tmp_path / "games").unlink()
    with pytest.raises(
        UnavailableError, match=f": BLACKJACK_DATABASE_URL=sqlite:///{tmp_path}/games "
    ):
        store.ping()


def test_a_file_that_is_mounted_without_its_folder_is_refused(open_store, tmp_path, monkeypatch):
    mounts = [SimpleNamespace(mountpoint=str(tmp_path / "games"), fstype="ext4", opts="rw")]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounts)
    with pytest.raises(SetupError, match=f"mount the whole folder {tmp_path} "):
        open_store()


def test_one_server_may_stop_while_another_goes_on(open_store):
    first, idle, busy = open_store(), open_store(), open_store()
    busy.create("a", 1, {})
    first.close()
    busy.create("b", 1, {})
    busy.close()
    idle.create("c", 1, {})
    assert all(map(idle.load, "abc"))


def test_without_a_wal_a_moved_file_is_noticed_and_is_whole(open_store, tmp_path, monkeypatch):
    mounts = [SimpleNamespace(mountpoint="/", fstype="nfs4", opts="rw")]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounts)
    store = open_store()
    store.create("a", 1, {})
    (tmp_path / "games").rename(tmp_path / "moved")
    with pytest.raises(UnavailableError, match="was deleted, moved or replaced"):
        store.ping()
    (tmp_path / "moved").rename(tmp_path / "games")
    assert store.load("a")


def test_without_a_wal_every_commit_syncs_by_itself(open_store, monkeypatch):
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: [])
    with open_store().database.writing() as execute:
        assert execute("PRAGMA synchronous", ()).fetchone() == (2,)
