"""`backup` and `restore` cannot hurt."""

import os
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from tests.support.players import ClientPlayer, HttpPlayer
from tests.support.requirements import need, need_sandbox
from tests.support.servers import COMMAND, Server, invoke
from webapp import create_app
from webapp.sessions import sqlite_files


@pytest.fixture
def live(app, player, tmp_path):
    """Return the path of a database that holds one game, and that nobody has open."""
    player.start()
    app.extensions["store"].close()
    return tmp_path / "instance/blackjack.sqlite3"


def run(verb, file, live):
    return invoke(verb, file, "--instance", live.parent)


def moves_after_a_start(player, live):
    app = create_app(live.parent)
    with closing(app.extensions["store"]):
        return player.joined_by(ClientPlayer(app)).open("/cherries/").moves()


def test_a_backup_made_while_serving_is_restored_only_once_the_server_stops(tmp_path):
    live, backup = tmp_path / "instance/blackjack.sqlite3", tmp_path / "games"
    with Server(live.parent) as server:
        assert server.url
        assert run("backup", backup, live)[0] == 0
        assert "stop it" in run("restore", backup, live)[2]
        player = HttpPlayer(server.url)
        player.start()
        assert "Players in it: 1.\n" in run("backup", backup, live)[1]
        player.move("draw")
    status, printed, _ = run("restore", backup, live)
    assert status == 0
    assert backup.stat().st_mode & 0o777 == 0o600
    assert live.stat().st_mode & 0o777 == 0o600
    for kept, cards in ((None, []), (printed.split()[-1], ["7C"])):
        assert kept is None or run("restore", kept, live)[0] == 0
        app = create_app(live.parent)
        assert player.joined_by(ClientPlayer(app)).open("/cherries/").cards("human") == cards
        app.extensions["store"].close()


def test_a_worker_that_connects_while_a_backup_begins_is_no_accident(
    app, live, tmp_path, monkeypatch
):
    def once_a_worker_has_connected(database, is_open=sqlite_files.is_open_elsewhere):
        monkeypatch.undo()
        app.extensions["store"].ping()
        return is_open(database)

    monkeypatch.setattr(sqlite_files, "is_open_elsewhere", once_a_worker_has_connected)
    assert run("backup", tmp_path / "games", live)[0] == 0


def test_a_restore_mends_a_damaged_database_and_keeps_it(live, player, tmp_path):
    run("backup", tmp_path / "games", live)
    live.write_text("damaged" * 999)
    assert run("restore", tmp_path / "games", live)[0] == 0
    assert [path.read_text()[:7] for path in live.parent.glob("*.replaced-*")] == ["damaged"]
    assert "draw" in moves_after_a_start(player, live)


@pytest.mark.parametrize("source", ["absent", "empty", "text", "cut short", "scribbled", "foreign"])
def test_a_bad_source_is_refused_and_nothing_changes(live, tmp_path, source):
    whole, path = live.read_bytes(), tmp_path / "source"
    contents = {"empty": b"", "text": b"hello" * 999, "cut short": whole[:9000]}
    contents["scribbled"] = whole[:8192] + b"\xff" * (len(whole) - 8192)
    if source in contents:
        path.write_bytes(contents[source])
    if source == "foreign":
        with closing(sqlite3.connect(path)) as other:
            other.execute("CREATE TABLE pupils (name)")
    status, _, stderr = run("restore", path, live)
    assert status == 1
    assert stderr.count("\n") == 1
    assert "Nothing was changed" in stderr
    assert live.read_bytes() == whole
    assert len(list(live.parent.iterdir())) == 2


def test_a_restore_is_refused_under_another_wsgi_server(live, player, tmp_path):
    run("backup", tmp_path / "games", live)
    player.move("draw")
    assert "stop it" in run("restore", tmp_path / "games", live)[2]


def test_a_backup_replaces_no_other_file_and_no_good_backup_with_a_bad_one(live, tmp_path):
    (tmp_path / "thesis").write_text("precious")
    assert "not a backup" in run("backup", tmp_path / "thesis", live)[2]
    assert "itself" in run("backup", live, live)[2]
    run("backup", tmp_path / "games", live)
    good = (tmp_path / "games").read_bytes()
    live.write_text("damaged" * 999)
    assert run("backup", tmp_path / "games", live)[0] == 1
    assert (tmp_path / "games").read_bytes() == good


def test_postgres_is_left_to_its_own_tools(live, tmp_path, monkeypatch):
    monkeypatch.setenv("BLACKJACK_DATABASE_URL", "postgresql://127.0.0.1/unused")
    assert "pg_dump" in run("backup", tmp_path / "games", live)[2]


def test_a_backup_does_not_replace_another_sites_database(live, tmp_path):
    create_app(tmp_path / "other").extensions["store"].close()
    assert "not a backup" in run("backup", tmp_path / "other/blackjack.sqlite3", live)[2]


def test_a_restore_into_an_empty_folder_leaves_one_file_for_the_folders_owner(live, tmp_path):
    (live.parent / "secret_key").unlink()
    run("backup", tmp_path / "games", live)
    assert list(live.parent.iterdir()) == [live]
    service = tmp_path / "service"
    service.mkdir()
    owner = os.geteuid() or 65534  # Only root can give a folder away.
    os.chown(service, owner, -1)
    assert run("restore", tmp_path / "games", service / live.name)[0] == 0
    assert {path.name: path.stat().st_uid for path in service.iterdir()} == {live.name: owner}


def test_the_backup_that_is_replaced_is_kept_one_deep(live, player, tmp_path):
    backup, previous = tmp_path / "games", tmp_path / "games.previous"
    assert "kept" not in run("backup", backup, live)[1]
    live.unlink()
    assert moves_after_a_start(player, live) == ["start"]
    assert run("backup", backup, live)[1].endswith(f"kept as {previous}\n")
    assert run("restore", previous, live)[0] == 0
    assert "draw" in moves_after_a_start(player, live)
    second = backup.read_bytes()
    run("backup", backup, live)
    assert sorted(tmp_path.glob("games*")) == [backup, previous]
    assert previous.read_bytes() == second


def test_only_a_backup_takes_the_place_of_the_previous_one(live, tmp_path):
    backup, previous = tmp_path / "games", tmp_path / "games.previous"
    previous.write_text("precious")
    backup.touch()
    assert run("backup", backup, live)[0] == 0
    assert f"{previous} exists and is not a backup" in run("backup", backup, live)[2]
    assert previous.read_text() == "precious"


def test_a_backup_does_not_replace_a_special_file(live, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert "not a backup" in run("backup", tmp_path / "pipe", live)[2]
    assert (tmp_path / "pipe").is_fifo()


@pytest.mark.parametrize("has_played_since", [False, True])
def test_restoring_a_rescued_file_leaves_a_copy_only_of_games_that_it_lacks(
    app, live, player, has_played_since
):
    rescued = shutil.copy(live, f"{live}.rescued-20270301-201000")
    if has_played_since:
        player.move("draw")
        app.extensions["store"].close()
    printed = run("restore", rescued, live)[1]
    assert "has been deleted" in printed
    left = [path.suffix.partition("-")[0] for path in live.parent.glob(f"{live.name}?*")]
    assert left == [".replaced"] * has_played_since
    assert ("is kept as" in printed) == has_played_since
    assert "draw" in moves_after_a_start(player, live)


def test_a_hosts_own_backup_is_never_deleted(live, tmp_path):
    run("backup", tmp_path / "games.rescued-by-me", live)
    run("restore", tmp_path / "games.rescued-by-me", live)
    assert (tmp_path / "games.rescued-by-me").exists()


@pytest.mark.parametrize("latest_moves", ["in the file", "in its WAL"])
@pytest.mark.slow_except("in its WAL")
def test_a_restore_from_a_read_only_mount(app, live, player, tmp_path, latest_moves):
    need_sandbox()
    source = tmp_path / "mount/games.rescued-20270301-201000"
    source.parent.mkdir()
    player.move("stand")
    if latest_moves == "in its WAL":
        shutil.copy(f"{live}-wal", f"{source}-wal")
    else:
        app.extensions["store"].close()
    shutil.copy(live, source)
    new = tmp_path / "new" / live.name
    mount = [need("bwrap"), "--dev-bind", "/", "/", "--ro-bind", source.parent, source.parent]
    restore = [*COMMAND, "restore", source, "--instance", new.parent]
    assert "could not be deleted" in subprocess.check_output([*mount, *restore], text=True)
    assert list(new.parent.iterdir()) == [new]
    assert "continue" in moves_after_a_start(player, new)


def test_a_full_disk_is_not_blamed_on_the_database(live, tmp_path, monkeypatch):
    def connect(path, connect=sqlite3.connect, **options):
        connection = connect(path, **options)
        if path != live:
            connection.execute("PRAGMA max_page_count = 2")
        return connection

    monkeypatch.setattr(sqlite3, "connect", connect)
    stderr = run("backup", tmp_path / "games", live)[2]
    assert f"cannot be copied to {tmp_path} (database or disk is full)" in stderr
