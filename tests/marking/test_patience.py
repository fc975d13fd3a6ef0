"""A program that hangs costs little time, and is blamed only for what it was seen to do."""

import time

import pytest

from tests.support.advisors import RUNNING, compiled, textbook
from webapp.advisor.levels import Level
from webapp.checker.cases import cases_for
from webapp.checker.report import Report
from webapp.marking import grading
from webapp.marking.grading import GIVEN_UP, SOME_GIVEN_UP, GradingOptions, grade_program
from webapp.marking.judging import CaseResult, judge_typed
from webapp.marking.limits import SLEEP_WEIGHT
from webapp.marking.processes import Command

FOREVER = float("inf")


@pytest.fixture
def simulate(monkeypatch):
    """Grade a program that needs a given time for each case. Return the grade and its cost."""

    def simulate(needs, weight=1):
        costs = []

        def judge(level, case, _, seconds):
            if needs(case) <= seconds:
                return CaseResult(case, Report(level))
            costs.append(seconds / weight)
            failure = f"Still running after {seconds} s."
            return CaseResult(case, Report(level), failure=failure, waited_out=costs[-1])

        monkeypatch.setattr(grading, "judge_typed", judge)
        return grade_program(Command(()), Level.UNLIMITED, GradingOptions(seed=12)), sum(costs)

    return simulate


def ties(case):
    return "TIE" in case.output


def hangs_on_a_tie(case):
    return FOREVER if ties(case) else 0.01


@pytest.mark.parametrize("weight", [1, SLEEP_WEIGHT], ids=["working", "asleep"])
def test_a_program_that_hangs_on_everything_costs_under_ten_seconds(simulate, weight):
    graded, cost = simulate(lambda _: FOREVER, weight)
    assert (graded.passed, graded.notes) == (0, [SOME_GIVEN_UP])
    assert cost < 10


def test_a_hang_in_some_cases_does_not_cost_the_others(simulate):
    graded, _ = simulate(hangs_on_a_tie)
    assert [it.reason is None for it in graded.results] == [
        not ties(it.case) for it in graded.results
    ]


def test_a_stall_of_the_machine_changes_nothing(simulate):
    def stalls(case):
        time.sleep(0.2 if case.name == "win" else 0)
        return hangs_on_a_tie(case)

    assert simulate(stalls) == simulate(hangs_on_a_tie)


def test_a_slow_case_after_a_hang_gets_the_whole_time_limit(simulate):
    graded, _ = simulate(lambda case: FOREVER if case.name == "assignment" else 1.9)
    assert [it.case.name for it in graded.results if it.reason] == ["assignment"]
    assert graded.notes == []


def test_a_hang_in_a_case_that_does_not_count_costs_nothing(simulate):
    graded, _ = simulate(lambda case: FOREVER if case.rests_on_ruling else 1.9, SLEEP_WEIGHT)
    assert (graded.passed, graded.notes) == (len(graded.counted), [])
    assert len(graded.results) > len(graded.counted)


def test_one_real_hang_is_one_mistake_and_always_had_the_whole_limit(keep, tmp_path):
    command = Command((compiled(textbook('printf("TIE\\n")', "for (;;)"), tmp_path),))
    graded = keep(grade_program, command, Level.UNLIMITED, GradingOptions(seconds=0.2))
    stopped = "It was still running after 0.2 s, and was stopped."
    assert [it.summary for it in graded.mistakes] == [f"{stopped} Next should come `TIE`"]
    assert {it.reason for it in graded.results} <= {None, stopped, GIVEN_UP}


def test_all_waits_for_a_silent_program_that_never_ends_are_counted(keep):
    case, command = (
        cases_for(Level.UNLIMITED)[1],
        Command(("sh", "-c", "cat > /dev/null; sleep 99")),
    )
    assert keep(judge_typed, Level.UNLIMITED, case, command, 0.2).waited_out > 0.2 / SLEEP_WEIGHT


def test_a_program_that_waits_without_asking_is_not_sent_the_end_of_its_input(keep, tmp_path):
    """This one would then spin, and be blamed for a hang that no person would see."""
    command = Command((compiled(RUNNING["waits on a tie"], tmp_path),))
    graded = keep(grade_program, command, Level.UNLIMITED, GradingOptions())
    assert {it.reason[:23] for it in graded.results if it.reason} == {"It waits for input here"}
