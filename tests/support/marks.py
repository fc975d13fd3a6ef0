"""Runs `mark` on a download, and reads what it writes."""

import csv
import io
import json
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from tests.support import classes
from tests.support.advisors import at_level, edited
from tests.support.classes import one, zipped
from tests.support.requirements import need_sandbox
from tests.support.servers import invoke
from webapp.marking.classroom import findings, pipeline

TWO_CARDS = at_level("2-card")
TIE_LOSES = edited(TWO_CARDS, '"TIE', '"YOU LOST!!')
ONE_SLIP = edited(TWO_CARDS, "WON!!", "WON!")
# Their ids are 101 to 104. The roster also has Absent, who is 105.
SMALL_CLASS = {
    "Two Cards": one(TWO_CARDS),
    "One Slip": one(ONE_SLIP),
    "Tie Loses": one(f"{TIE_LOSES}/* <script>alert(1)</script> */\n"),
    "Missing Semicolon": one("int main() { return 0 }"),
}
# What the tests find in those four programs. A slow test keeps this file true.
STORED_FINDINGS = Path(__file__).with_name("findings.json")
SMALL_ROSTER = classes.worksheet([*SMALL_CLASS, "Absent"])


def table(path):
    return list(csv.DictReader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


def saved(path, rows, delimiter=",", encoding="utf-8"):
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    return path


def with_cells(roster, heading, **by_id):
    """Return a roster with some cells changed, such as `with_cells(roster, "Grade", s103="75")`."""
    place, rows = roster[0].index(heading), [[*row] for row in roster]
    for key, cell in by_id.items():
        (row,) = (row for row in rows if {key[1:], f"Participant {key[1:]}"} & {*row[:2]})
        row[place] = cell
    return rows


def decide(out, *rows, **how):
    saved(out / "decisions.csv", [("id", "mark", "comment"), *rows], **how)


def mark(folder, files, *options, roster=None):
    """Mark into `folder/out`. Without files, there is no download."""
    if pipeline.run_tests is findings.run_tests:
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


def changes(out):
    """Return the grades in gradebook.csv, by each student's name."""
    header, *rows = csv.reader(io.StringIO((out / "gradebook.csv").read_text()))
    if "Grade" in header:
        return {row[1]: row[header.index("Grade")] for row in rows}
    return {row[0]: row[-1] for row in rows if row[1]}


def page_of(out, name):
    (path,) = out.glob(f"feedback/{name}[_.]*")
    return BeautifulSoup(path.read_text(), "html.parser")


def contents_of(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


@contextmanager
def compiling_nothing():
    """Look up the results of the small class's programs. A comment after the end is ignored."""
    by_name = json.loads(STORED_FINDINGS.read_text())
    stored = {_code(SMALL_CLASS[name].files["main.c"]): by_name[name] for name in by_name}

    def look_up(project, sources, *_):
        return stored[_code(sources[project.main])] | {"file": str(project.main)}, [project.main]

    def run_tests(results, records, _skips_sandbox, progress):
        for done, record in enumerate(records, 1):
            arguments = results.assignment, results.policy, None
            record.findings = findings.findings_for(record.work, *arguments)
            progress(done, len(records))
        return []

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(findings, "_test", look_up)
        patch.setattr(pipeline, "run_tests", run_tests)
        yield


def _code(source):
    return source.rpartition("}")[0]


@pytest.fixture
def stored_findings():
    with compiling_nothing():
        yield


@pytest.fixture(scope="session")
def small_class_results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    with compiling_nothing():
        assert mark(folder, classes.moodle(SMALL_CLASS), "--seed", "1", roster=SMALL_ROSTER)[0] == 0
    return folder / "out"


@pytest.fixture
def out(small_class_results, tmp_path):
    """A copy of the small class's results, in `tmp_path/out`."""
    return shutil.copytree(small_class_results, tmp_path / "out")
