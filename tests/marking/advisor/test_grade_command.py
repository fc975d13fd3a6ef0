"""The `grade` command, its report and its JSON."""

import json
import sys

import pytest

from tests.support.advisors import PYTHON as SOLUTION
from tests.support.advisors import RIGHT, WORDING, at_level, compiled
from tests.support.servers import COMMAND, invoke
from webapp.advisor.assignment import Level
from webapp.checker.cases import cases_for
from webapp.marking.advisor.one_case import judge_piped, judge_typed
from webapp.marking.runner.runs import Command

START = "import sys\n"
MISTAKES = {
    "tie loses": ('"TIE" if mine == dealer else ', "", "tie"),
    "dealer bust ignored": ("dealer > 21 or ", "", "dealer-bust"),
    "courts keep their number": ('"Enter card: "), 10)', '"Enter card: "), 13)', "court-cards"),
    "ace never high": ("low + 10 if", "low if", "soft-total"),
    "every ace high": ("low + 10 if", "low + 10 * cards.count(1) if", "two-aces"),
    "ace never drops": (" and low <= 11", "", "ace-drops"),
    "card offered on 21": ("high >= 21", "high > 21", "soft-21"),
    "totals of a lost hand": ("if low < 21", "if low != 21", "bust"),
    "only one retry": ("while number <", "if number <", "repeated-errors"),
    "same prompt after an error": ("again or prompt", "prompt", "card-bounds"),
    "dealer bound off by one": ("17, 26,", "17, 25,", "dealer-bounds"),
    "three cards at most": ("len(cards) == limit", "len(cards) == 3", "long-hand"),
    "no space after the prompt": ('total: "', 'total:"', "win"),
    "one exclamation mark": ("WON!!", "WON!", "win"),
    "a greeting": (START, START + 'print("Welcome!")\n', "win"),
    "a blank line first": (START, START + "print()\n", "win"),
    "a goodbye": (START, START + 'import atexit; atexit.register(print, "Bye")\n', "win"),
    "echoes its input": ("    while number <", "    print(number)\n    while number <", "win"),
}


def python(source, most_cards=99):
    return sys.executable, "-S", "-c", source, str(most_cards)


def grade(level, program, *options):
    status, printed, _ = invoke("grade", level, "--json", *options, "--", *program)
    return status, json.loads(printed)


@pytest.mark.parametrize("level", Level)
@pytest.mark.slow_except("unlimited")
def test_the_reference_program_and_separate_solutions_pass(in_worker, tmp_path, level):
    reference = Command((*COMMAND, "dialogue", level))
    assert in_worker(judge_typed, level, cases_for(level)[0], reference, 9).reason is None
    for program, way in (
        (python(SOLUTION, level.most_cards), ()),
        ([compiled(at_level(level), tmp_path)], ["--pipe"]),
    ):
        status, result = grade(level, program, "--rulings", "--seed", "3", *way)
        assert status == 0
        assert result["passed"] == len(cases_for(level, 3))
        assert result["notes"] == []


@pytest.mark.parametrize("judge", [judge_typed, judge_piped])
@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_typical_mistake_fails_the_case_that_is_meant_for_it(in_worker, mistake, judge):
    right, wrong, case_name = MISTAKES[mistake]
    (case,) = (case for case in cases_for(Level.UNLIMITED) if case.name == case_name)
    result = in_worker(
        judge, Level.UNLIMITED, case, Command(python(SOLUTION.replace(right, wrong))), 9
    )
    assert result.reason
    assert result.report.differences


@pytest.mark.usefixtures("fewer_games")
def test_the_json_has_each_mistake_once_and_the_released_keys(tmp_path):
    status, result = grade("unlimited", [compiled(WORDING["one exclamation mark"], tmp_path)])
    (mistake,) = result["mistakes"]
    assert status == 1
    assert mistake["kind"] == "wording"
    assert mistake["summary"] == "`YOU WON!` lacks a `!`."
    assert mistake["cases"].count("win") == 1
    assert result["cases"][1]["differences"][0] | {"rule": ""} == {
        "line": 6,
        "problem": "The text differs.",
        "expected": "YOU WON!!\n",
        "actual": "YOU WON!\n",
        "rule": "",
        "ruling": None,
        "answers": "10 9 0 18",
    }
    assert result["better_level"] is None


@pytest.mark.parametrize(("real", "chosen"), [(a, b) for a in Level for b in Level if a != b])
@pytest.mark.slow_except("2-card-3-card")
@pytest.mark.usefixtures("fewer_games")
def test_a_program_of_another_level_gets_a_hint(tmp_path, real, chosen):
    assert grade(chosen, [compiled(at_level(real), tmp_path)])[1]["better_level"] == real


@pytest.mark.slow
def test_nobody_fails_on_the_hard_21_ruling_unless_asked(tmp_path):
    program = [compiled(RIGHT["totals on a hard 21"], tmp_path)]
    assert grade("unlimited", program, "--seed", "1")[0] == 0
    assert grade("unlimited", program, "--rulings")[0] == 1


def test_the_report_has_a_line_per_case_the_differences_and_a_total():
    program = python(SOLUTION.replace('"TIE"', '"Tie"'), 2)
    printed = invoke("grade", "2-card", "--", *program)[1]
    assert "\npass  win\n" in printed
    assert "\nFAIL  tie " in printed
    assert (
        "1 mistake, in 7 cases: `Tie` differs from `TIE` in letter case. Otherwise right."
        in printed
    )
    assert printed.count("expected:") == 1
    assert "The letter case differs.\n  expected: TIE\n" in printed
    assert printed.endswith("\n12 of 19 cases passed.\n")


def test_a_program_that_cannot_start_exits_2(tmp_path):
    status, _, stderr = invoke("grade", "2-card", "--", tmp_path / "a.out")
    assert status == 2
    assert "Cannot run" in stderr
