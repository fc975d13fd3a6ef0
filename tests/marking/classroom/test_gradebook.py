"""The gradebook is a list of settled changes, and a later change on the site stays."""

import os
import time

import pytest

from tests.support import classes
from tests.support.marks import (
    SMALL_CLASS,
    SMALL_ROSTER,
    TWO_CARDS,
    changes,
    column,
    decide,
    mark,
    table,
    with_cells,
)
from tests.support.review import Tab
from tests.support.servers import invoke

pytestmark = pytest.mark.usefixtures("stored_findings")
CANVAS_ROSTER = classes.gradebook([*SMALL_CLASS, "Absent"], points="100")
UNDECIDED = {"Two Cards": "60", "One Slip": "55"}


def graded(**grades):
    return with_cells(SMALL_ROSTER, "Grade", **grades)


def test_it_has_no_blank_and_repeats_no_grade(tmp_path):
    roster = with_cells(CANVAS_ROSTER, "Blackjack (77)", s101="60.00", s105="71")
    printed = mark(tmp_path, classes.canvas(SMALL_CLASS), roster=roster)[1]
    assert (tmp_path / "out/gradebook.csv").read_text().splitlines() == [
        "Student,ID,SIS Login ID,Section,Blackjack (77)",
        "Points Possible,,,,100",
        "One Slip,102,s102,A,55",
    ]
    assert "gradebook.csv changes 1 grade." in printed
    assert column(tmp_path / "out", "mark")["Absent"] == "71"


def test_a_suggestion_stays_out_of_it(out):
    assert column(out, "suggested")["Tie Loses"] == "50"
    assert column(out, "mark")["Tie Loses"] == ""
    assert changes(out) == UNDECIDED


def test_a_resubmission_has_no_row_until_it_is_decided(out, tmp_path):
    decide(out, ("103", "10", ""))
    files = {"Tie Loses_103_assignsubmission_file/main.c": TWO_CARDS}
    mark(tmp_path, files, "--update", "--otherwise", "0")
    assert "Tie Loses" not in changes(out)
    Tab(out, 103).save()
    assert changes(out)["Tie Loses"] == "60"


def test_a_draft_does_not_get_the_mark_of_otherwise(out, tmp_path):
    roster = with_cells(SMALL_ROSTER, "Status", s104="Draft (not submitted)")
    mark(tmp_path, None, "--update", "--otherwise", "0", roster=roster)
    assert changes(out) == UNDECIDED | {"Tie Loses": "0", "Absent": "0"}
    assert "a draft" in column(out, "reason")["Missing Semicolon"]


@pytest.mark.parametrize("where", ["spreadsheet", "review pages"])
def test_a_change_on_the_site_after_a_decision_stays_until_it_is_decided_again(
    out, tmp_path, where
):
    if where == "spreadsheet":
        decide(out, ("103", "60", ""))
    else:
        Tab(out, 103).save("60")
    printed = mark(tmp_path, None, "--update", roster=graded(s103="75.00"))[1]
    assert "Tie Loses: 75. " in printed
    assert "changed to 75 since the decision of 60" in printed
    assert changes(out) == UNDECIDED
    assert Tab(out, 103).typed[0] == "keep"
    Tab(out, 103).save("60")
    assert changes(out)["Tie Loses"] == "60"


@pytest.mark.parametrize("seen", ["60.00", "75.00"], ids=["uploaded", "changed"])
def test_an_older_roster_does_not_bring_a_decision_back(out, tmp_path, seen):
    Tab(out, 103).save("60")
    mark(tmp_path, None, "--update", roster=graded(s103=seen))
    assert column(out, "status")["Tie Loses"] == ("decided" if seen == "60.00" else "review")
    mark(tmp_path, None, "--update", roster=SMALL_ROSTER)
    assert changes(out) == UNDECIDED


def test_a_decision_replaces_the_grade_that_it_was_made_on_however_that_is_spelt(out, tmp_path):
    mark(tmp_path, None, "--update", roster=graded(s104="17.00"))
    decide(out, ("104", "25", ""))
    printed = mark(tmp_path, None, "--update", roster=graded(s104="17"))[1]
    assert "Your decision of 25 for Missing Semicolon replaces the roster's 17" in printed
    assert changes(out)["Missing Semicolon"] == "25"


def test_a_grade_in_the_roster_wins_until_it_may_be_replaced(out, tmp_path):
    header, *body = graded(s101="95.00", s102="70.00", s104="17.00", s105="-2")
    roster = [[*header, "Grade can be changed"]]
    roster += [[*row, "No" if row[1] == "One Slip" else "Yes"] for row in body]
    assert mark(tmp_path, None, "--update", "--otherwise", "0", roster=roster)[0] == 0
    assert changes(out) == {"Tie Loses": "0"}
    assert column(out, "mark")["Absent"] == "-2"
    assert column(out, "status")["Two Cards"] == "review"
    assert "already holds 95" in column(out, "reason")["Two Cards"]
    printed = mark(tmp_path, None, "--update", "--replace-grades")[1]
    assert changes(out) == {"Two Cards": "60", "Tie Loses": "0"}
    assert "The computed mark of 60 for Two Cards replaces the roster's 95" in printed


def test_canvas_keeps_an_excusal_and_gets_no_other_assignment_back(tmp_path):
    roster = classes.gradebook(["Notes Only", "Excused", "Absent"], ["Essay (76)", "Cards (77)"])
    roster[3][5] = "EX"
    options = "--column", "Cards", "--otherwise", "0"
    mark(tmp_path, {"notesonly_101_9_a.pdf": ""}, *options, roster=roster)
    header = [*table(tmp_path / "out/gradebook.csv")[0]]
    assert header == ["Student", "ID", "SIS Login ID", "Section", "Cards (77)"]
    assert changes(tmp_path / "out") == {"Notes Only": "0", "Absent": "0"}


def test_otherwise_gives_no_zero_that_canvas_would_pass_on_to_a_whole_group(tmp_path):
    files = {"handedandpartner_101_9_a.c": TWO_CARDS}
    mark(tmp_path, files, "--otherwise", "0", roster=classes.gradebook(["Handed In", "Partner"]))
    assert changes(tmp_path / "out") == {"Handed In": "6"}
    assert "may be in a group" in column(tmp_path / "out", "reason")["Partner"]
    assert "all its members" in Tab(tmp_path / "out", 101).words("#group")


def test_a_canvas_roster_of_over_a_day_gives_everything_but_a_gradebook(tmp_path, monkeypatch):
    out, now = tmp_path / "out", time.time()
    mark(tmp_path, classes.canvas(SMALL_CLASS), roster=CANVAS_ROSTER)
    decide(out, ("103", "45", ""))
    monkeypatch.setattr(time, "time", lambda: now + 25 * 3600)
    command = "mark", "--out", out, "--update", "--roster", tmp_path / "roster.csv"
    for given in (command[:4], command):  # The very same file is no fresher the second time.
        status, printed, _ = invoke(*given)
        assert status == 0
        assert f"mark --out {out} --update --roster FILE" in printed
        assert not (out / "gradebook.csv").exists()
    assert column(out, "mark")["Tie Loses"] == "45"
    assert "over a day ago" in Tab(out).words("main")
    os.utime(tmp_path / "roster.csv", (now + 25 * 3600,) * 2)
    invoke(*command)
    assert changes(out) == UNDECIDED | {"Tie Loses": "45"}


def test_a_review_that_stays_open_for_a_day_removes_canvass_gradebook(tmp_path, monkeypatch):
    mark(tmp_path, classes.canvas(SMALL_CLASS), roster=CANVAS_ROSTER)
    tab, now = Tab(tmp_path / "out"), time.time()
    monkeypatch.setattr(time, "time", lambda: now + 25 * 3600)
    tab.open()
    assert not (tmp_path / "out/gradebook.csv").exists()


def test_a_moodle_roster_may_be_of_any_age(out, tmp_path, monkeypatch):
    monkeypatch.setattr(time, "time", lambda now=time.time(): now + 99 * 3600)  # noqa: B008
    mark(tmp_path, None, "--update")
    assert changes(out) == UNDECIDED


@pytest.mark.parametrize(("points", "is_explained"), [("1.00", True), ("10.00", False)])
def test_a_column_that_may_be_complete_or_incomplete_is_explained(tmp_path, points, is_explained):
    roster = classes.gradebook([*SMALL_CLASS], points=points)
    printed = mark(tmp_path, classes.canvas(SMALL_CLASS), roster=roster)[1]
    assert ("every grade above 0 complete" in printed) == is_explained


def test_no_number_goes_into_a_scale(out, tmp_path):
    header, *body = SMALL_ROSTER
    roster = [[*header[:4], "Scale"], *([*row[:4], "Fail\nPass"] for row in body)]
    assert "words on a scale" in mark(tmp_path, None, "--update", roster=roster)[1]
    assert not (out / "gradebook.csv").exists()


def test_work_that_we_cannot_unpack_does_not_get_the_mark_of_otherwise(out, tmp_path):
    files = {"Absent_105_assignsubmission_file/a.zip": "damaged"}
    mark(tmp_path, files, "--update", "--otherwise", "0")
    assert column(out, "status")["Absent"] == "review"
    assert "Absent" not in changes(out)


def test_enter_replaces_our_own_upload_with_the_mark_for_late_work(out, tmp_path):
    mark(tmp_path, None, "--update", "--otherwise", "0")
    late = {"Absent_105_assignsubmission_file/a.c": TWO_CARDS}
    mark(tmp_path, late, "--update", roster=graded(s105="0.00"))
    assert "Absent" not in changes(out)
    Tab(out, 105).save()
    assert changes(out)["Absent"] == "60"


def test_enter_confirms_a_decision_that_our_own_earlier_upload_has_put_in_doubt(out, tmp_path):
    Tab(out, 103).save("85").open(103).save("95")
    mark(tmp_path, None, "--update", roster=graded(s103="85.00"))
    assert "your own earlier upload" in column(out, "reason")["Tie Loses"]
    Tab(out, 103).save()
    assert changes(out)["Tie Loses"] == "95"


def test_a_grade_that_was_removed_on_the_site_does_not_come_back_unasked(out, tmp_path):
    mark(tmp_path, None, "--update", roster=graded(s101="60.00", s102="75.00"))
    Tab(out, 102).save("keep")
    mark(tmp_path, None, "--update", roster=SMALL_ROSTER)
    assert changes(out) == {}
    assert "no longer in the roster" in column(out, "reason")["Two Cards"]
