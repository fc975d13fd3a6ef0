"""Results folders that an earlier version wrote open whole, and can be updated."""

import json
import re
import shutil
from pathlib import Path

import msgspec
import pytest

from tests.support.advisors import edited
from tests.support.marks import (
    TWO_CARDS,
    column,
    decide,
    mark,
    page_of,
    saved,
    table,
)
from webapp.marking.advisor.one_case import Remark

FIXTURES = Path(__file__).parents[2] / "fixtures"


@pytest.fixture(params=["results-without-format", "results-format-1"])
def stored(request, tmp_path):
    """A Canvas class, marked with --column 77 --seed 42 --slip-cost 10."""
    return shutil.copytree(FIXTURES / request.param, tmp_path / "out")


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


def test_a_folder_of_every_format_is_overwritten(stored, tmp_path):
    assert mark(tmp_path, {"a.pdf": ""}, "--overwrite")[0] == 0
    assert [path.name for path in stored.glob("feedback/*")] == ["a.html"]
    assert not (stored / "gradebook.csv").exists()


def test_marks_that_were_typed_into_a_folder_without_format_are_kept(tmp_path):
    out = shutil.copytree(FIXTURES / "results-without-format", tmp_path / "out")
    rows = [[*row.values()] for row in table(out / "gradebook.csv")]
    rows[3][-2] = "4.5"
    typed = saved(out / "gradebook.csv", [table(out / "gradebook.csv")[0], *rows]).read_bytes()
    assert "gradebook.csv had been edited" in mark(tmp_path, None, "--update")[1]
    assert column(out, "Blackjack (77)", "gradebook.csv")["Wrong Logic"] == "4.5"
    assert [path.read_bytes() for path in out.glob("edited/*/*")] == [typed]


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
    out = shutil.copytree(FIXTURES / "results-without-format", tmp_path / "out")
    rows = table(out / "marks.csv")
    next(row for row in rows if row["name"] == "Two Cards")["mark"] = "50"
    saved(out / "marks.csv", [rows[0], *(row.values() for row in rows)])
    mark(tmp_path, None, "--update")
    assert column(out, "Blackjack (77)", "gradebook.csv")["Two Cards"] == "5"
    assert page_of(out, "twocards").select_one(".figure").text == "50 / 100"


def test_a_remark_that_version_1_stored_as_a_sentence_is_still_read():
    stored = '"It prints part of the dialogue on standard error. A terminal shows that."'
    assert msgspec.json.decode(stored, type=Remark) is Remark.ON_STANDARD_ERROR
