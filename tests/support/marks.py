"""Runs `mark` on a download, and reads what it writes."""

import csv
import io
import shutil

import pytest
from bs4 import BeautifulSoup

from tests.support import classes
from tests.support.advisors import at_level, edited
from tests.support.classes import one, zipped
from tests.support.requirements import need_sandbox
from tests.support.servers import invoke

TWO_CARDS = at_level("2-card")
TIE_LOSES = edited(TWO_CARDS, '"TIE', '"YOU LOST!!')
# Their ids are 101 to 104. The roster also has Absent, who is 105.
SMALL_CLASS = {
    "Two Cards": one(TWO_CARDS),
    "One Slip": one(edited(TWO_CARDS, "WON!!", "WON!")),
    "Tie Loses": one(f"/* <script>alert(1)</script> */\n{TIE_LOSES}"),
    "Missing Semicolon": one("int main() { return 0 }"),
}
SMALL_ROSTER = classes.worksheet([*SMALL_CLASS, "Absent"])


def table(path):
    return list(csv.DictReader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


def saved(path, rows, delimiter=",", encoding="utf-8"):
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    return path


def decide(out, *rows, **how):
    saved(out / "decisions.csv", [("id", "mark", "comment"), *rows], **how)


def mark(folder, files, *options, roster=None):
    """Mark into `folder/out`. Without files, there is no download."""
    need_sandbox()
    if files:
        (folder / "in.zip").write_bytes(zipped(files))
        options += (folder / "in.zip",)
    if roster:
        options += ("--roster", saved(folder / "roster.csv", roster))
    return invoke("mark", "--out", folder / "out", *options)


def column(out, heading, file="marks.csv"):
    """Return one column of a table, by each student's name."""
    names = {"name", "Full name", "Student"}
    return {row[(names & set(row)).pop()]: row[heading] for row in table(out / file)}


def page_of(out, name):
    (path,) = out.glob(f"feedback/{name}[_.]*")
    return BeautifulSoup(path.read_text(), "html.parser")


def contents_of(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


@pytest.fixture(scope="session")
def small_class_results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    assert mark(folder, classes.moodle(SMALL_CLASS), "--seed", "1", roster=SMALL_ROSTER)[0] == 0
    return folder / "out"


@pytest.fixture
def out(small_class_results, tmp_path):
    """A copy of the small class's results, in `tmp_path/out`."""
    return shutil.copytree(small_class_results, tmp_path / "out")
