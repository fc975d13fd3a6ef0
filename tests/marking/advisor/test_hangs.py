"""A program that hangs costs little time, and is blamed only for what it was seen to do."""

import time

import pytest

from tests.support.advisors import RUNNING, compiled, textbook
from webapp.advisor.assignment import Level
from webapp.checker.cases import cases_for
from webapp.checker.comparison import Report
from webapp.marking.advisor import grading
from webapp.marking.advisor.grading import GradingOptions, grade_program
from webapp.marking.advisor.one_case import CaseResult, Remark, judge_typed
from webapp.marking.runner.runs import SLEEP_WEIGHT, Command, Ending, Run

FOREVER = float("inf")


@pytest.fixture
def simulate(monkeypatch):
    """Grade a program that needs a given time for each case. Return the grade and its cost."""

    def simulate(needs, weight=1):
        costs = []

        def judge(level, case, _, seconds):
            if needs(case) <= seconds:
                return CaseResult(case, Run(Ending.EXITED), Report(level))
            costs.append(seconds / weight)
            run = Run(Ending.TIMED_OUT, time_limit=seconds, timeout_cost=costs[-1])
            return CaseResult(case, run, Report(level))

        monkeypatch.setattr(grading, "judge_typed", judge)
        monkeypatch.setattr(grading, "judge_piped", judge)
        return grade_program(Command(()), Level.UNLIMITED, GradingOptions(seed=12)), sum(costs)

    return simulate


def ties(case):
    return "TIE" in case.output


def hangs_on_a_tie(case):
    return FOREVER if ties(case) else 0.01


@pytest.mark.parametrize("weight", [1, SLEEP_WEIGHT], ids=["working", "asleep"])
def test_a_program_that_hangs_on_everything_costs_under_ten_seconds(simulate, weight):
    graded, cost = simulate(lambda _: FOREVER, weight)
    assert graded.passed == 0
    assert graded.remarks == [Remark.CASES_SKIPPED]
    assert cost < 10


def test_a_hang_in_some_cases_does_not_cost_the_others(simulate):
    graded, _ = simulate(hangs_on_a_tie)
    assert [result.reason is None for result in graded.all_results] == [
        not ties(result.case) for result in graded.all_results
    ]


def test_a_stall_of_the_machine_changes_nothing(simulate):
    def stalls(case):
        time.sleep(0.2 if case.name == "win" else 0)
        return hangs_on_a_tie(case)

    assert simulate(stalls) == simulate(hangs_on_a_tie)


def test_a_slow_case_after_a_hang_gets_the_whole_time_limit(simulate):
    graded, _ = simulate(lambda case: FOREVER if case.name == "assignment" else 1.9)
    assert [result.case.name for result in graded.all_results if result.reason] == ["assignment"]
    assert graded.remarks == []


def test_a_hang_in_a_case_that_does_not_count_costs_nothing(simulate):
    graded, _ = simulate(lambda case: FOREVER if case.rests_on_ruling else 1.9, SLEEP_WEIGHT)
    assert graded.passed == len(graded.counted)
    assert graded.remarks == []
    assert len(graded.all_results) > len(graded.counted)


@pytest.mark.usefixtures("fewer_games")
def test_one_real_hang_is_one_mistake_and_always_had_the_whole_limit(in_worker, tmp_path):
    command = Command((compiled(textbook('printf("TIE\\n")', "for (;;)"), tmp_path),))
    graded = in_worker(grade_program, command, Level.UNLIMITED, GradingOptions(time_limit=0.2))
    stopped = "It was still running after 0.2 s, and was stopped."
    assert [found.summary for found in graded.mistakes] == [f"{stopped} Next should come `TIE`"]
    assert {result.reason for result in graded.all_results} <= {
        None,
        stopped,
        Run(Ending.SKIPPED).failure,
    }


@pytest.mark.slow
def test_all_waits_for_a_silent_program_that_never_ends_are_counted(in_worker):
    case, command = (
        cases_for(Level.UNLIMITED)[1],
        Command(("sh", "-c", "cat > /dev/null; sleep 99")),
    )
    assert (
        in_worker(judge_typed, Level.UNLIMITED, case, command, 0.2).run.timeout_cost
        > 0.2 / SLEEP_WEIGHT
    )


@pytest.mark.usefixtures("fewer_games")
@pytest.mark.slow
def test_a_program_that_waits_without_asking_is_not_sent_the_end_of_its_input(in_worker, tmp_path):
    """This one would then spin, and be blamed for a hang that no person would see."""
    command = Command((compiled(RUNNING["waits on a tie"], tmp_path),))
    graded = in_worker(grade_program, command, Level.UNLIMITED, GradingOptions())
    assert {result.reason[:23] for result in graded.all_results if result.reason} == {
        "It waits for input here"
    }
