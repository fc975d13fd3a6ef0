"""Instance folders as version 1.0.0 left them. In each, one player had made eight moves."""

import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.servers import invoke
from webapp import create_app

ARCHIVE = Path(__file__).parents[1] / "fixtures/folders-of-1.0.0.tar.gz"  # It keeps hard links.
NAME = "blackjack.sqlite3"


@pytest.fixture
def folders(tmp_path):
    subprocess.run(["tar", "-xf", ARCHIVE, "-C", tmp_path], check=True)
    return tmp_path


def moves_after_a_start(folder):
    create_app(folder).extensions["store"].close()
    with closing(sqlite3.connect(folder / NAME)) as database:
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        return database.execute("SELECT sum(version) FROM blackjack_entries").fetchone()[0]


@pytest.mark.parametrize("name", ["stopped", "crashed"])
def test_it_opens_whole_and_its_spare_links_go(folders, caplog, name):
    assert moves_after_a_start(folders / name) == 8
    assert sorted(path.name for path in (folders / name).iterdir()) == [NAME, "secret_key"]
    assert caplog.messages == []


def test_in_a_copy_of_the_folder_the_spares_are_no_links_and_so_they_stay(folders, caplog):
    copy = shutil.copytree(folders / "crashed", folders / "copy")
    assert moves_after_a_start(copy) == 8
    assert [str(spare) in caplog.text for spare in copy.glob(".*.spare-*")] == [True] * 3


@pytest.mark.parametrize(
    "name",
    [
        "log-deleted-then-crashed",
        "deleted-then-crashed",
        "replaced-then-crashed",
        "deleted-then-stopped",
    ],
)
def test_what_an_accident_left_is_kept_and_named_and_can_be_restored(folders, caplog, name):
    folder = folders / name
    left = {
        path: path.read_bytes()
        for path in folder.iterdir()
        if path.stat().st_nlink == 1 and path.name not in (NAME, f".{NAME}.lock")
    }
    moves_after_a_start(folder)
    caplog.clear()
    moves_after_a_start(folder)
    assert left
    assert {path: path.read_bytes() for path in left} == left
    assert [path for path in left if str(path) not in caplog.text] == []
    (rescued,) = folder.glob("*.rescued-*")
    assert f"restore {rescued} --instance {folder}" in caplog.text
    assert invoke("restore", rescued, "--instance", folder)[0] == 0
    assert moves_after_a_start(folder) == 8


def test_a_backup_between_the_crash_and_the_upgrade_causes_no_rescue(folders):
    with closing(sqlite3.connect(folders / "crashed" / NAME)) as backups_source:
        backups_source.execute("SELECT * FROM blackjack_entries").fetchall()
    assert moves_after_a_start(folders / "crashed") == 8
    assert list(folders.glob("crashed/*.rescued-*")) == []
