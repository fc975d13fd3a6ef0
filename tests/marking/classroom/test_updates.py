"""`--update` and `--overwrite` lose nothing of the instructor's, whatever happens meanwhile."""

import errno
import os
import subprocess
from pathlib import Path

import pytest

from tests.support.classes import zipped
from tests.support.marks import (
    SMALL_ROSTER,
    TIE_LOSES,
    TWO_CARDS,
    column,
    contents_of,
    decide,
    mark,
    page_of,
    saved,
    table,
)
from tests.support.requirements import need_sandbox
from tests.support.servers import COMMAND, invoke
from webapp.marking.classroom import pipeline

LATE = {"Absent_105_assignsubmission_file/a.c": TWO_CARDS}
COMMENT = 'Tr\u00e8s bien; "nearly" <b>right</b>,\nso try again'


def test_a_suggestion_stays_out_of_the_gradebook(out):
    assert column(out, "suggested")["Tie Loses"] == "50"
    assert column(out, "mark")["Tie Loses"] == ""
    assert column(out, "suggested")["Missing Semicolon"] == ""
    assert [*column(out, "Grade", "gradebook.csv").values()] == ["60", "55", "", "", ""]


def test_only_late_or_changed_work_is_run(out, tmp_path, monkeypatch):
    tested, run_tests = [], pipeline.run_tests

    def noting(results, records, *others):
        tested.extend(record.sender.name for record in records)
        return run_tests(results, records, *others)

    monkeypatch.setattr(pipeline, "run_tests", noting)
    decide(out, ("103", "45", "Look at the tie."), ("104", "10", ""))
    again = {
        "Two Cards_101_assignsubmission_file/main.c": TWO_CARDS,
        "Tie Loses_103_assignsubmission_file/main.c": TWO_CARDS,
    }
    assert mark(tmp_path, LATE | again, "--update")[0] == 0
    assert sorted(tested) == ["Absent", "Tie Loses"]
    assert [*column(out, "Grade", "gradebook.csv").values()] == ["60", "55", "45", "10", "60"]
    statuses = column(out, "status")
    assert statuses["Tie Loses"] == "review"
    assert statuses["Missing Semicolon"] == "decided"
    assert "files have changed" in column(out, "reason")["Tie Loses"]


@pytest.mark.parametrize("given", ["One Slip", "One Slip/advisor.c", "late.zip"])
@pytest.mark.slow_except("One Slip")
def test_one_students_folder_is_their_late_work(tmp_path, given):
    mark(tmp_path, {"One Slip/a.pdf": "", "No Source/a.pdf": ""})
    (tmp_path / "One Slip").mkdir()
    (tmp_path / "One Slip/advisor.c").write_text("")
    (tmp_path / "late.zip").write_bytes(zipped({"One Slip/advisor.c": ""}))
    assert invoke("mark", tmp_path / given, "--out", tmp_path / "out", "--update")[0] == 0
    reasons = column(tmp_path / "out", "reason")
    assert {name: "a.pdf" in reason for name, reason in reasons.items()} == {
        "No Source": True,
        "One Slip": False,
    }


@pytest.mark.parametrize(
    "how", [{}, {"delimiter": ";", "encoding": "cp1252"}, {"delimiter": "\t", "encoding": "utf-16"}]
)
def test_a_decision_from_a_spreadsheet_reaches_every_file(out, tmp_path, how):
    decide(out, ("103", "47,5", COMMENT), ("999", "1", ""), **how)
    status, printed, _ = mark(tmp_path, None, "--update")
    assert status == 0
    assert "match no id: 999" in printed
    assert column(out, "Grade", "gradebook.csv")["Tie Loses"] == "47.5"
    page = page_of(out, "Tie Loses")
    assert page.select_one(".figure").text == "47.5 / 100"
    assert page.select_one(".comment").text == COMMENT
    assert "47.5" in (out / "class.html").read_text()


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("decisions.csv", "id,mark,comment\n103,101,\n", "row of 103"),
        ("decisions.csv", "id,mark,comment\n103,1,\n103,2,\n", "two different rows"),
        ("decisions.csv", "id,comment\n", "id, mark, comment"),
        ("rubric.csv", "skill,points\nCard values,ten\n", "Use a number"),
        ("rubric.csv", "skill,points\nCard values,10\n", "no row for"),
        ("mark-results.json", "{}", "damaged"),
        ("mark-results.json", '{"format": 2}', "later version"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_and_nothing_changes(out, tmp_path, name, text, words):
    (out / name).write_text(text)
    before = contents_of(out)
    status, _, stderr = mark(tmp_path, LATE, "--update")
    assert status == 2
    assert name in stderr
    assert words in stderr
    assert contents_of(out) == before


def test_overwrite_keeps_the_rubric_the_decisions_and_the_instructors_files(out, tmp_path):
    rubric = [
        [row["skill"], 0 if "tie" in row["skill"] else 1] for row in table(out / "rubric.csv")
    ]
    saved(out / "rubric.csv", [["skill", "points"], *rubric], ";")
    decide(out, ("101", "61", ""))
    (out / "feedback/mine.html").write_text("mine")
    (out / "marks.csv").write_text("my own edit")
    files = {"Tie Loses_103_assignsubmission_file/a.c": TIE_LOSES}
    files |= {"Two Cards_101_assignsubmission_file/main.c": TWO_CARDS}
    assert mark(tmp_path, files, "--overwrite")[0] == 0
    assert column(out, "suggested")["Tie Loses"] == "60"
    assert column(out, "mark")["Two Cards"] == "61"
    assert sorted(path.name[:9] for path in out.glob("feedback/*")) == [
        "Tie Loses",
        "Two Cards",
        "mine.html",
    ]
    assert [path.read_text() for path in out.glob("edited/*/marks.csv")] == ["my own edit"]


def test_overwrite_deletes_nothing_in_a_folder_that_mark_never_wrote(tmp_path):
    (tmp_path / "out/feedback").mkdir(parents=True)
    for name in ("gradebook.csv", "feedback/a.html"):
        (tmp_path / "out" / name).write_text("mine")
    mine = contents_of(tmp_path / "out")
    assert mark(tmp_path, {"a.pdf": ""}, "--overwrite")[0] == 0
    assert mine.items() <= contents_of(tmp_path / "out").items()
    roster = [["Identifier", "Full name", "Grade"], ["Participant 1", "a", ""]]
    status, _, stderr = mark(tmp_path, {"a.pdf": ""}, "--overwrite", roster=roster)
    assert status == 2
    assert "gradebook.csv was not written by mark" in stderr


def failing_once(function, error, call):
    calls = iter(range(1, 1000))

    def failing(*arguments):
        if next(calls) == call:
            raise error
        return function(*arguments)

    return failing


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space"), SystemExit()], ids=repr)
def test_a_full_disk_or_ctrl_c_leaves_the_earlier_results_whole(out, tmp_path, monkeypatch, error):
    decide(out, ("103", "45", ""))
    before = contents_of(out)
    monkeypatch.setattr(os, "fsync", failing_once(os.fsync, error, 3))
    assert mark(tmp_path, None, "--update")[0] == 2
    assert contents_of(out) == before


def test_a_crash_while_files_are_moved_is_finished_by_the_next_run(out, tmp_path):
    decide(out, ("103", "45", ""))
    if (child := os.fork()) == 0:
        moves, move = iter(range(2)), Path.replace
        Path.replace = lambda *paths: os._exit(0) if next(moves, None) is None else move(*paths)
        try:
            mark(tmp_path, None, "--update")
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0
    assert (out / ".mark-pending").exists()
    assert "Note" not in mark(tmp_path, None, "--update")[1]
    assert column(out, "Grade", "gradebook.csv")["Tie Loses"] == "45"


def test_late_work_in_a_plain_folder_keeps_the_sites_name_and_is_announced(out, tmp_path):
    printed = mark(tmp_path, {"Two Cards/a.pdf": "", "Absent/a.pdf": ""}, "--update")[1]
    assert "Two Cards were replaced. The computed mark was 60, and is none" in printed
    assert len([*out.glob("feedback/*_10?_assignsubmission_file_feedback.html")]) == 5


def test_a_comment_that_a_comma_has_cut_short_is_pointed_out(out, tmp_path):
    (out / "decisions.csv").write_text("id,mark,comment\n103,70%,good, but a tie loses\n")
    assert "text under no heading, in the rows of 103" in mark(tmp_path, None, "--update")[1]
    assert column(out, "mark")["Tie Loses"] == "70"


def test_numbers_that_a_spreadsheet_has_formatted_and_its_total_row_do_no_harm(out, tmp_path):
    decide(out, ("103.0", "8.75E+01", ""), ("104", "40.00", ""), ("Total", "127.5", ""))
    assert "Note" not in mark(tmp_path, None, "--update")[1]
    assert [*column(out, "Grade", "gradebook.csv").values()] == ["60", "55", "87.5", "40", ""]


@pytest.mark.parametrize("next_row", ["104,10,Fine", '104,10,"Fine, really"'])
def test_an_unclosed_quote_is_refused_with_its_line(out, tmp_path, next_row):
    (out / "decisions.csv").write_text(f'id,mark,comment\n103,85,"Never closed\n{next_row}\n')
    before = contents_of(out)
    assert "quotation mark on line 2" in mark(tmp_path, None, "--update")[2]
    assert contents_of(out) == before


def test_a_run_keeps_what_another_has_added_while_it_was_testing(out, tmp_path):
    (other := tmp_path / "other.zip").write_bytes(zipped({"One Slip/a.c": TWO_CARDS}))
    (own := tmp_path / "own.zip").write_bytes(zipped(LATE))

    def meanwhile(done, _total):
        if done == 1:
            subprocess.run([*COMMAND, "mark", other, "--out", out, "--update"], check=True)

    need_sandbox()
    pipeline.mark_class(pipeline.MarkingJob(own, out, update=True), meanwhile)
    assert column(out, "mark")["Absent"] == "60"
    assert column(out, "mark")["One Slip"] == "60"


def test_decisions_follow_their_students_to_a_later_roster(tmp_path):
    out = tmp_path / "out"
    mark(tmp_path, {"Tie Loses/a.pdf": "", "Two Cards/a.pdf": ""})
    decide(out, ("Tie Loses", "45", "Mine"))
    printed = mark(tmp_path, None, "--update", roster=SMALL_ROSTER)[1]
    assert "The decision on Tie Loses is now under the id 103" in printed
    assert column(out, "Grade", "gradebook.csv")["Tie Loses"] == "45"
    assert column(out, "status")["Tie Loses"] == "decided"
    assert [row["id"] for row in table(out / "decisions.csv")] == ["103"]


def test_a_comment_for_a_student_without_a_page_is_pointed_out(out, tmp_path):
    decide(out, ("105", "0", "Please see me"))
    assert "Absent has no feedback page" in mark(tmp_path, None, "--update")[1]


@pytest.mark.parametrize("key", ["language", "grade"])
def test_a_misspelt_key_in_the_stored_results_is_called_damage(out, tmp_path, key):
    stored = out / "mark-results.json"
    stored.write_text(stored.read_text().replace(f'\\"{key}\\"', '\\"oops\\"'))
    assert "is damaged" in mark(tmp_path, None, "--update")[2]


def test_two_submissions_of_one_student_do_not_multiply(tmp_path):
    files = {"Tie Loses/a.pdf": "", "Loses Tie/b.pdf": ""}
    mark(tmp_path, files, roster=SMALL_ROSTER)
    before = table(tmp_path / "out/marks.csv")
    assert mark(tmp_path, files, "--update")[0] == 0
    assert table(tmp_path / "out/marks.csv") == before


def test_an_id_that_a_spreadsheet_has_shortened_still_follows_its_student(tmp_path):
    out = tmp_path / "out"
    mark(tmp_path, {"007/a.pdf": "", "008/a.pdf": ""})
    decide(out, ("7", "45", ""))
    roster = [
        ["Student", "ID", "SIS User ID", "Blackjack (77)"],
        ["Points Possible", "", "", "100"],
    ]
    roster += [["Cards, Two", "101", "007", ""], ["Loses, Tie", "103", "008", ""]]
    assert mark(tmp_path, None, "--update", roster=roster)[0] == 0
    assert {row["id"]: row["mark"] for row in table(out / "marks.csv")}["101"] == "45"


def test_editing_a_comment_does_not_confirm_the_mark_for_a_resubmission(out, tmp_path):
    decide(out, ("103", "45", "Look at teh tie."))
    mark(tmp_path, {"Tie Loses_103_assignsubmission_file/main.c": TWO_CARDS}, "--update")
    decide(out, ("103", "45", "Look at the tie."))
    mark(tmp_path, None, "--update")
    assert "files have changed" in column(out, "reason")["Tie Loses"]
    assert page_of(out, "Tie Loses").select_one(".comment").text == "Look at the tie."
