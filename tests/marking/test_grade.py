"""`grade` passes right programs, and fails wrong and unruly ones with the reason."""

import json
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.support.servers import COMMAND, command, is_gone, wait_for
from webapp.advisor.levels import Level
from webapp.checker.cases import cases_for
from webapp.marking.grade import mark

SOLUTION = (Path(__file__).parent / "solution.py").read_text()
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
    status, printed, _ = command("grade", level, "--json", *options, "--", *program)
    return status, json.loads(printed)


def reason_for(source):
    return mark(Level.UNLIMITED, cases_for(Level.UNLIMITED)[1], python(source), 1).reason


@pytest.mark.parametrize("level", Level)
def test_the_reference_program_and_a_separate_solution_pass(level):
    assert grade(level, (*COMMAND, "dialogue", level), "--rulings")[0] == 0
    status, result = grade(level, python(SOLUTION, level.most_cards), "--rulings", "--seed", "3")
    assert (status, result["passed"]) == (0, len(cases_for(level, 3)))


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_typical_mistake_fails_the_case_that_is_meant_for_it(mistake):
    right, wrong, case_name = MISTAKES[mistake]
    status, result = grade("unlimited", python(SOLUTION.replace(right, wrong)))
    (case,) = (case for case in result["cases"] if case["name"] == case_name)
    assert (status, case["passed"]) == (1, False)
    assert case["differences"]


def test_nobody_fails_on_the_hard_21_ruling_unless_asked():
    program = python(SOLUTION.replace("if low < 21", "if low <= 21"))
    assert grade("unlimited", program, "--seed", "1")[0] == 0
    assert grade("unlimited", program, "--rulings")[0] == 1


def test_the_report_has_a_line_per_case_the_differences_and_a_total():
    program = python(SOLUTION.replace('"TIE"', '"Tie"'), 2)
    printed = command("grade", "2-card", "--", *program)[1]
    assert "\npass  win\n" in printed
    assert "\nFAIL  tie " in printed
    assert "The letter case differs.\n  expected: TIE\n" in printed
    assert printed.endswith("\n10 of 14 cases passed.\n")


def test_a_program_that_cannot_start_exits_2(tmp_path):
    status, _, complaint = command("grade", "2-card", "--", tmp_path / "a.out")
    assert status == 2
    assert "Cannot run" in complaint


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("while True: pass", "still running after 1 s"),
        ("while True: print('Enter card: ', end='')", "more than 64 KB"),
        ("while True: print()", "more than 64 KB"),
        ("import sys\nwhile True: print(1, file=sys.stderr)", "more than 64 KB"),
        ("import os; os.kill(os.getpid(), 11)", "Segmentation fault"),
        (SOLUTION + "1 / 0", "exit status 1. ZeroDivisionError"),
        ("pass", "stops early"),
    ],
    ids=range(7),
)
def test_an_unruly_program_fails_with_the_reason(source, reason):
    assert reason in reason_for(source)


def test_an_exit_status_alone_fails_nobody():
    assert reason_for(SOLUTION + "sys.exit(17)") is None


@pytest.mark.parametrize("leaves_group", [False, True])
@pytest.mark.parametrize("then", ["pass", "child.wait()"])
def test_no_process_is_left_behind(tmp_path, leaves_group, then):
    assert reason_for(
        "import subprocess\n"
        f"child = subprocess.Popen(['sleep', '60'], start_new_session={leaves_group})\n"
        f"print(child.pid, file=open({str(tmp_path / 'pid')!r}, 'w'), flush=True)\n{then}"
    )
    assert wait_for(lambda: is_gone(int((tmp_path / "pid").read_text())), seconds=5)


def test_stopping_the_grader_stops_the_program():
    grading = [*COMMAND, "grade", "2-card", "--timeout", "60", "--", "sleep", "60"]
    with subprocess.Popen(grading) as grader:
        (program,) = wait_for(psutil.Process(grader.pid).children)
        wait_for(lambda: program.name() == "sleep" and psutil.Process(grader.pid).num_threads() > 2)
        grader.terminate()
    assert is_gone(program.pid)
