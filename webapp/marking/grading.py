"""Runs a program on all cases of a level."""

import time
from dataclasses import dataclass, field
from typing import NamedTuple

from webapp.advisor.levels import Level
from webapp.checker.cases import Case, cases_for
from webapp.checker.report import Report
from webapp.marking import limits
from webapp.marking.judging import (
    HELD_BACK,
    ON_STANDARD_ERROR,
    CaseResult,
    judge_piped,
    judge_typed,
)
from webapp.marking.mistakes import Mistake, MistakeKind, mistakes_in
from webapp.marking.processes import Command

PATIENCE = 4  # A program is given up on when it has been stopped for this many time limits in all.
GIVEN_UP = "It was not run, because the program had to be stopped too often."


class GradingOptions(NamedTuple):
    """How programs are tested."""

    seed: int | None = None
    rulings: bool = False  # Whether the cases that rest on our rulings count.
    seconds: float = limits.DEFAULT_SECONDS
    is_piped: bool = False

    def counts(self, case: Case) -> bool:
        """Say whether a case is part of the total."""
        return self.rulings or not case.rests_on_ruling


@dataclass
class Grade:
    """How a program did at one level."""

    level: Level
    results: list[CaseResult]
    counted: list[CaseResult]
    mistakes: list[Mistake]
    notes: list[str] = field(default_factory=list)
    better_level: Level | None = None

    @property
    def passed(self) -> int:
        """How many of the counted cases passed."""
        return sum(result.reason is None for result in self.counted)

    @property
    def has_right_logic(self) -> bool:
        """Whether every case ran, and went wrong in nothing but its wording."""
        is_wording = all(mistake.kind is MistakeKind.WORDING for mistake in self.mistakes)
        return is_wording and not any(result.failure for result in self.counted)


class Grader:
    """Tests one program, and keeps count of the time that its hangs have cost."""

    def __init__(self, command: Command, options: GradingOptions) -> None:
        self._command, self._options = command, options
        self._wasted = 0.0
        self._slowest_finish: float | None = None

    def grade(self, level: Level) -> Grade:
        """Run every case of a level."""
        results = [self.judge(level, case) for case in cases_for(level, self._options.seed)]
        counted = [result for result in results if self._options.counts(result.case)]
        return Grade(level, results, counted, mistakes_in(counted), self._notes(level, results))

    def follows(self, level: Level) -> bool:
        """Say whether the program keeps to a level's path in the cases that tell levels apart."""
        cases = [case for case in cases_for(level) if case.name in ("assignment", "card-limit")]
        results = (self.judge(level, case) for case in cases)
        return all(not (result.report.has_stopped or result.failure) for result in results)

    def judge(self, level: Level, case: Case) -> CaseResult:
        """Run one case. After a hang, a program that is known to be quick is waited for less."""
        seconds = self._options.seconds
        if self._wasted >= PATIENCE * seconds:
            return CaseResult(case, Report(level), failure=GIVEN_UP)
        if self._wasted and self._slowest_finish is not None:
            seconds = min(seconds, round(0.3 + 10 * self._slowest_finish, 1))
        began, judge = time.monotonic(), judge_piped if self._options.is_piped else judge_typed
        result = judge(level, case, self._command, seconds)
        took = time.monotonic() - began
        was_waited_out = result.reason and HELD_BACK in result.notes and took > seconds
        if was_waited_out or (result.failure or "").endswith("was stopped."):
            self._wasted += took
        else:
            self._slowest_finish = max(took, self._slowest_finish or 0)
        return result

    def _notes(self, level: Level, results: list[CaseResult]) -> list[str]:
        """Collect the notes. Python prompts on standard error too, but only on a terminal."""
        notes = {note: result for result in results for note in result.notes if not result.reason}
        shown, seconds = notes.get(ON_STANDARD_ERROR), self._options.seconds
        if shown and not judge_piped(level, shown.case, self._command, seconds).reason:
            del notes[ON_STANDARD_ERROR]
        return [*notes]


def grade_program(command: Command, level: Level, options: GradingOptions) -> Grade:
    """Grade a program at one level. If it goes another way there, see which level it follows."""
    grader = Grader(command, options)
    grade = grader.grade(level)
    if any(result.report.has_stopped for result in grade.counted):
        others = (other for other in Level if other is not level)
        grade.better_level = next(filter(grader.follows, others), None)
    return grade
