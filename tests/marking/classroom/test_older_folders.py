"""Results folders that an earlier version wrote open whole, and can be updated."""

import json
import os
import re
import shutil
import time
import zipfile
from pathlib import Path

import pytest

from tests.support.advisors import edited
from tests.support.marks import (
    TWO_CARDS,
    changes,
    column,
    decide,
    mark,
    page_of,
    saved,
    table,
)
from tests.support.review import Tab
from webapp.marking.advisor.one_case import Remark

FIXTURES = Path(__file__).parents[2] / "fixtures"


def copied(name, tmp_path):
    """Copy a sample, with today's date on its files."""
    return shutil.copytree(FIXTURES / name, tmp_path / "out", copy_function=shutil.copyfile)


@pytest.fixture(params=["results-without-format", "results-format-1"])
def stored(request, tmp_path):
    """A Canvas class, marked with --column 77 --seed 42 --slip-cost 10."""
    return copied(request.param, tmp_path)


@pytest.mark.usefixtures("fewer_games", "shared_builder")
@pytest.mark.slow_except("results-without-format")
def test_a_folder_of_every_format_is_updated_whole(stored, tmp_path):
    before = table(stored / "marks.csv")
    reasons = {
        name: page_of(stored, name).select_one("h2").text for name in ("oneslip", "twocards")
    }
    decide(stored, ("103", "40", "Look again."))
    status, printed, _ = mark(tmp_path, {"absent_104_9104_a.c": TWO_CARDS}, "--update")
    assert status == 0
    assert "--seed 42" in printed
    assert all("kept no sources" in line for line in printed.splitlines() if "Note" in line)
    after = table(stored / "marks.csv")
    assert all(before[place].items() <= after[place].items() for place in (1, 2))
    assert [row["Blackjack (77)"] for row in table(stored / "gradebook.csv")[1:]] == [
        "6",
        "9",
        "4",
        "6",
    ]
    assert {name: page_of(stored, name).select_one("h2").text for name in reasons} == reasons
    decided = page_of(stored, "wronglogic")
    assert decided.select_one(".figure").text == "40 / 100"
    assert decided.select(".finding")
    with zipfile.ZipFile(stored / "feedback.zip") as archive:
        texts = {name.rpartition("_")[0]: archive.read(name) for name in archive.namelist()}
    assert b"40 / 100\n" in texts["wronglogic_103_9103"]
    assert len(texts) == 4


def test_the_age_of_a_folders_files_stands_for_that_of_its_roster(stored, tmp_path):
    for path in stored.iterdir():
        os.utime(path, (time.time() - 25 * 3600,) * 2)
    for _ in range(2):
        Tab(stored).finish_files()
        assert not (stored / "gradebook.csv").exists()


@pytest.mark.usefixtures("fewer_games", "shared_builder")
def test_the_groups_and_decisions_of_version_1_1_open_whole(tmp_path):
    out = copied("results-format-1-later", tmp_path)
    before = table(out / "marks.csv")
    decide(out, ("101", "40", "First thought"))  # An older copy.
    assert mark(tmp_path, None, "--update")[0] == 0
    assert table(out / "marks.csv") == before
    assert [*changes(out).values()] == ["45", "45", "25", "60"]
    page = page_of(out, "Tie Loses")
    assert page.select_one(".figure").text == "45 / 100"
    assert page.select_one(".comment").text == "Tr\u00e8s bien, but a tie loses."


@pytest.mark.usefixtures("stored_findings")
def test_a_folder_of_every_format_is_overwritten(stored, tmp_path):
    assert mark(tmp_path, {"a.pdf": ""}, "--overwrite")[0] == 0
    assert [path.name for path in stored.glob("feedback/*")] == ["a.html"]
    assert not (stored / "gradebook.csv").exists()


def test_marks_that_were_typed_into_a_folder_without_format_are_kept(tmp_path):
    out = copied("results-without-format", tmp_path)
    rows = [[*row.values()] for row in table(out / "gradebook.csv")]
    rows[3][-2] = "4.5"
    typed = saved(out / "gradebook.csv", [table(out / "gradebook.csv")[0], *rows]).read_bytes()
    assert "gradebook.csv had been edited" in mark(tmp_path, None, "--update")[1]
    assert column(out, "mark")["Wrong Logic"] == "45"
    assert [path.read_bytes() for path in out.glob("edited/*/*")] == [typed]


@pytest.mark.usefixtures("shared_builder")
@pytest.mark.slow
def test_an_update_runs_todays_tests_on_an_older_folder_and_names_each_change(out, tmp_path):
    stored = json.loads((out / "mark-results.json").read_text())
    for record in stored["records"]:
        del record["findings"]["tests_version"]
        if record["sender"]["name"] == "Two Cards":  # Wrong only where no short case looks.
            record["work"]["sources"]["main.c"] = edited(
                TWO_CARDS, "dealer > 21", "dealer > 21 && dealer != 24"
            )
    (out / "mark-results.json").write_text(json.dumps(stored))
    decide(out, ("103", "45", ""))
    printed = mark(tmp_path, None, "--update")[1]
    assert re.findall("The computed mark.*", printed) == [
        "The computed mark of Two Cards was 60, and is none."
    ]
    assert column(out, "mark")["Tie Loses"] == "45"


def test_an_edited_mark_of_a_folder_without_format_reaches_the_page_too(tmp_path):
    out = copied("results-without-format", tmp_path)
    rows = table(out / "marks.csv")
    next(row for row in rows if row["name"] == "Two Cards")["mark"] = "50"
    saved(out / "marks.csv", [rows[0], *(row.values() for row in rows)])
    mark(tmp_path, None, "--update")
    assert changes(out)["Two Cards"] == "5"
    assert page_of(out, "twocards").select_one(".figure").text == "50 / 100"


def test_a_remark_that_version_1_stored_as_a_sentence_is_still_shown(tmp_path):
    out = copied("results-format-1", tmp_path)
    stored = json.loads((out / "mark-results.json").read_text())
    for findings in (record["findings"] for record in stored["records"]):
        (program,) = json.loads(findings["programs"])
        program["grade"][4] = ["Its prompts came late.", "It prints errors.", "The program hung."]
        findings["programs"] = json.dumps([program])
    (out / "mark-results.json").write_text(json.dumps(stored))
    Tab(out).finish_files()
    notes = [note.text for note in page_of(out, "twocards").select(".note")]
    assert notes == [remark.sentence for remark in Remark]
