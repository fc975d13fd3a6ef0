"""`grade` passes every right program and fails every wrong one, and `check` agrees with it."""

import re

import pytest

from tests.support.advisors import (
    LOGIC,
    RIGHT,
    RUNNING,
    TEXTBOOK,
    WORDING,
    compiled,
    edited,
    textbook,
)
from tests.support.marks import column, mark
from tests.support.servers import invoke
from webapp.advisor.assignment import Level
from webapp.checker.paste.runs import check_paste as check
from webapp.marking.advisor.grading import GradingOptions, grade_program
from webapp.marking.advisor.one_case import Remark
from webapp.marking.runner.runs import Command


@pytest.fixture
def grade(in_worker, tmp_path):
    def grade(source):
        command, options = Command((compiled(source, tmp_path),)), GradingOptions(seed=12)
        graded = in_worker(grade_program, command, Level.UNLIMITED, options)
        for result in (result for result in graded.counted if result.case.is_fixed_and_short):
            report = check(Level.UNLIMITED, f"$ ./a.out\n{result.screen}\n$ ")
            is_green = report.verdict == "match" and not report.doubts
            assert is_green == (result.reason is None), result.screen
        return graded

    return grade


@pytest.mark.parametrize("habit", RIGHT)
@pytest.mark.slow_except("textbook", "by lines", "pause", "a card offered on a hard 21")
def test_a_right_program_passes_whatever_its_habits(grade, habit):
    graded = grade(RIGHT[habit])
    assert graded.mistakes == []
    assert graded.passed == len(graded.counted)
    assert graded.remarks == [Remark.ON_STANDARD_ERROR] * (habit == "errors on stderr")


@pytest.mark.parametrize("slip", WORDING)
@pytest.mark.slow_except("a greeting", "you lose")
@pytest.mark.usefixtures("fewer_games")
def test_a_slip_is_one_mistake_of_wording(grade, slip):
    graded = grade(WORDING[slip])
    assert [(found.kind, found.is_slip) for found in graded.mistakes] == [("wording", True)]
    assert graded.passed < len(graded.counted)


# These show only in a few games of the long cases.
RARELY_SHOWN = (
    "aces carry over from a bust",
    "a card kept in one byte",
    "a total kept in one byte",
    "a yes kept in one byte",
    "a 30th game is always lost",
)


@pytest.mark.parametrize("mistake", LOGIC)
@pytest.mark.slow_except("tie loses", "a hard 21 loses")
def test_wrong_logic_is_never_called_wording(request, grade, mistake):
    if mistake not in RARELY_SHOWN:
        request.getfixturevalue("fewer_games")
    graded = grade(LOGIC[mistake])
    assert "logic" in {found.kind for found in graded.mistakes}
    assert graded.passed < len(graded.counted)


BREAKS = {
    "a line break in scanf": (2, "waits for input here.*Next should come `Enter card"),
    "no ampersand": (5, "Segmentation fault.*Next should come"),
    "aborts on a tie": (5, "Aborted.*Next should come `TIE`"),
    "waits on a tie": (5, "waits for input here.*Next should come `TIE`"),
    "floods on a tie": (5, "more than 64 KB.*Next should come `TIE`"),
    "one game only": (8, "stops early.*Next should come `Enter card"),
}


@pytest.mark.parametrize("mistake", BREAKS)
@pytest.mark.slow_except("a line break in scanf", "aborts on a tie", "one game only")
@pytest.mark.usefixtures("fewer_games")
def test_a_crash_or_a_hang_is_one_mistake_shown_where_it_happened(grade, mistake):
    line, words = BREAKS[mistake]
    (found,) = grade(RUNNING[mistake]).mistakes
    assert found.kind == "run"
    assert found.explanation.line == line
    assert re.search(words, found.summary)


@pytest.mark.parametrize("mistake", ["no bust with two aces", "a dealer's 24 is not over"])
@pytest.mark.slow_except("a dealer's 24 is not over")
def test_a_mistake_that_only_a_long_case_finds_is_shown_by_one_game(grade, mistake):
    (found,) = grade(LOGIC[mistake]).mistakes
    assert any(name.startswith("every-") for name in found.cases)
    assert len(found.answers.split()) <= 10


def test_what_one_game_leaves_behind_is_shown_by_two_games(grade):
    (found,) = grade(LOGIC["aces carry over from a bust"]).mistakes
    assert "every-restart" in found.cases
    assert found.summary == "It prints `Total(s): 8, 18` where `Total(s): 8` belongs."
    assert found.answers.startswith("1 5 1 6 1 10 1 5 3")


@pytest.mark.parametrize("encoding", ["gbk", "cp932", "cp950", "cp1251", "cp949"])
@pytest.mark.slow_except("cp932")
@pytest.mark.usefixtures("shared_builder")
def test_comments_in_any_language_leave_the_code_whole(tmp_path, encoding):
    comment = {"cp1251": "\u0441\u0443\u043c\u043c\u0430", "cp949": "\ud569\uacc4"}.get(
        encoding, "\u5408\u8a08\u6a5f\u80fd\u6210\u529f"
    )
    source = TEXTBOOK.replace(";\n", f"; // {comment * 4}\n")
    (tmp_path / "a.c").write_bytes(source.encode(encoding))
    assert invoke("check", "unlimited", tmp_path / "a.c")[0] == 0
    assert mark(tmp_path, {"a.c": source.encode(encoding)})[0] == 0
    assert column(tmp_path / "out", "mark") == {"a": "100"}


@pytest.mark.usefixtures("fewer_games")
def test_a_missing_bust_is_shown_at_its_line_on_the_screen(grade):
    found = grade(LOGIC["never handles a bust"]).mistakes[0]
    assert found.summary == "It prints `Enter dealer's total:` where `YOU LOST!!` belongs."
    assert found.answers == "2 11 1 13 0"
    assert found.explanation.line == 6


@pytest.mark.parametrize(
    "change",
    [
        ("(1:Yes/0:No)", "(0:Yes/1:No)"),
        ("(1:Yes/0:No)", "(1:No/0:Yes)"),
        ("1 and 13", "1 and 12"),
        ('"TIE', '"Push'),
        ("YOU WON", "YOU NOT WON"),
        ("Enter dealer's total: ", "Bank? "),
    ],
    ids=str,
)
@pytest.mark.slow_except("('\"TIE', '\"Push')")
@pytest.mark.usefixtures("fewer_games")
def test_when_in_doubt_it_is_not_a_slip(grade, change):
    assert [found.is_slip for found in grade(textbook(*change)).mistakes] in (
        [False],
        [False, False],
    )


@pytest.mark.parametrize("mistake", ["a dealer's 24 is not over", "a 30th game is always lost"])
@pytest.mark.slow_except("a 30th game is always lost")
def test_a_slip_in_every_game_does_not_hide_what_only_a_long_case_finds(grade, mistake):
    graded = grade(edited(LOGIC[mistake], "(s): %d", "(s):  %d"))
    assert {found.kind for found in graded.mistakes} == {"wording", "logic"}
