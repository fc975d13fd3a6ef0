"""`--update` and `--overwrite` lose nothing of the instructor's, whatever happens meanwhile."""

import errno
import os
from pathlib import Path

import pytest

from tests.support.classes import moodle, zipped
from tests.support.marks import (
    ONE_SLIP,
    SMALL_CLASS,
    SMALL_ROSTER,
    TIE_LOSES,
    TWO_CARDS,
    changes,
    column,
    contents_of,
    decide,
    mark,
    saved,
    table,
)
from tests.support.servers import invoke
from webapp.marking.classroom import pipeline

pytestmark = pytest.mark.usefixtures("stored_findings")
LATE = {"Absent_105_assignsubmission_file/a.c": TWO_CARDS}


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
    assert [*column(out, "mark").values()] == ["60", "10", "55", "45", "60"]
    statuses = column(out, "status")
    assert statuses["Tie Loses"] == "review"
    assert statuses["Missing Semicolon"] == "decided"
    assert "files have changed" in column(out, "reason")["Tie Loses"]


@pytest.mark.parametrize("given", ["One Slip", "One Slip/advisor.c", "late.zip"])
def test_one_students_folder_is_their_late_work(tmp_path, given):
    mark(tmp_path, {"One Slip/a.pdf": "", "No Source/a.pdf": ""})
    (tmp_path / "One Slip").mkdir()
    (tmp_path / "One Slip/advisor.c").write_text(ONE_SLIP)
    (tmp_path / "late.zip").write_bytes(zipped({"One Slip/advisor.c": ONE_SLIP}))
    assert invoke("mark", tmp_path / given, "--out", tmp_path / "out", "--update")[0] == 0
    reasons = column(tmp_path / "out", "reason")
    assert {name: "a.pdf" in reason for name, reason in reasons.items()} == {
        "No Source": True,
        "One Slip": False,
    }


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
    assert changes(out)["Tie Loses"] == "45"


def test_late_work_in_a_plain_folder_keeps_the_sites_name_and_is_announced(out, tmp_path):
    printed = mark(tmp_path, {"Two Cards/a.pdf": "", "Absent/a.pdf": ""}, "--update")[1]
    assert "Two Cards were replaced. The computed mark was 60, and is none" in printed
    assert len([*out.glob("feedback/*_10?_assignsubmission_file_feedback.html")]) == 5


def test_a_run_keeps_what_another_has_added_while_it_was_testing(out, tmp_path):
    (other := tmp_path / "other.zip").write_bytes(zipped({"One Slip/a.c": TWO_CARDS}))
    (own := tmp_path / "own.zip").write_bytes(zipped(LATE))

    def meanwhile(done, _total):
        if done == 1:
            assert invoke("mark", other, "--out", out, "--update")[0] == 0

    pipeline.mark_class(pipeline.MarkingJob(own, out, update=True), meanwhile)
    assert column(out, "mark")["Absent"] == "60"
    assert column(out, "mark")["One Slip"] == "60"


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


def test_a_download_does_not_bring_back_files_that_were_replaced_by_hand(out, tmp_path):
    mark(tmp_path, {"One Slip/main.c": TWO_CARDS}, "--update")
    printed = mark(tmp_path, moodle(SMALL_CLASS), "--update")[1]
    assert "files of One Slip that newer ones have replaced" in printed
    assert changes(out)["One Slip"] == "60"
    mark(tmp_path, {"One Slip/main.c": ONE_SLIP}, "--update")
    assert changes(out)["One Slip"] == "55"


def test_unseen_files_from_the_site_in_place_of_ones_added_by_hand_wait_for_review(out, tmp_path):
    mark(tmp_path, {"Absent/main.c": TWO_CARDS}, "--update")
    for _ in range(2):
        mark(tmp_path, {"Absent_105_assignsubmission_file/main.c": ONE_SLIP}, "--update")
        assert "added by hand" in column(out, "reason")["Absent"]
        assert "Absent" not in changes(out)


@pytest.mark.parametrize(
    ("first", "second", "status"),
    [(TWO_CARDS, ONE_SLIP, "review"), (ONE_SLIP, TWO_CARDS, "marked")],
    ids=["were better", "were worse"],
)
def test_earlier_files_that_come_back_are_reviewed_if_they_were_better(
    out, tmp_path, first, second, status
):
    for source in (first, second, first):
        mark(tmp_path, {"Absent_105_assignsubmission_file/a.c": source}, "--update")
    assert column(out, "status")["Absent"] == status


def test_an_archive_that_cannot_be_opened_may_hold_the_real_work(out, tmp_path):
    files = {"Absent/test.c": TIE_LOSES, "Absent/final.rar": ""}
    mark(tmp_path, files, "--update", "--otherwise", "0")
    assert "final.rar may hold a better program" in column(out, "reason")["Absent"]
    assert "Absent" not in changes(out)


def test_a_resubmission_is_noticed_even_if_it_is_unreadable_for_the_same_reason(out, tmp_path):
    mark(tmp_path, {"Absent/a.c": " " * 300_000}, "--update")
    decide(out, ("105", "10", ""))
    mark(tmp_path, {"Absent/a.c": " " * 300_001}, "--update")
    assert "files have changed" in column(out, "reason")["Absent"]
