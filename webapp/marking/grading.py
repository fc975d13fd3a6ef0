"""Runs a program on all cases of a level."""

from dataclasses import dataclass, field
from itertools import filterfalse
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

# These three are in time limits.
PATIENCE = 2  # A program is given up on when the cases in which it was stopped have cost this.
BRIEF_TRY = 0.125  # Once it has been stopped, each case is first tried for this long.
BRIEF_PATIENCE = 1.75  # Brief tries end when those that ran out have cost this.
GIVEN_UP = "It was not run to its end, because the program had to be stopped too often."
SOME_GIVEN_UP = (
    "The program had to be stopped so often that some cases were not run to their end. They are "
    "not counted as passed, and may hide other mistakes."
)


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
    counted: list[CaseResult]
    mistakes: list[Mistake]
    notes: list[str] = field(default_factory=list)
    better_level: Level | None = None
    results: list[CaseResult] = field(default_factory=list)  # With the cases that do not count.

    @property
    def passed(self) -> int:
        """How many of the counted cases passed."""
        return sum(result.reason is None for result in self.counted)

    @property
    def has_right_logic(self) -> bool:
        """Whether every case ran, and went wrong in nothing but its wording."""
        is_wording = all(mistake.kind is MistakeKind.WORDING for mistake in self.mistakes)
        return is_wording and not any(result.failure for result in self.counted)

    @property
    def shows_prompts(self) -> bool:
        """Whether its prompts came before the answers were typed, in any case at all."""
        return any(HELD_BACK not in result.notes for result in self.counted)


class Grader:
    """Tests one program, and keeps count of the time that its hangs have cost.

    That time is worked out from the limits, and not read off a clock, so that a busy machine gives
    the same result as an idle one.
    """

    def __init__(self, command: Command, options: GradingOptions) -> None:
        self._command, self._options = command, options
        self._run = judge_piped if options.is_piped else judge_typed
        self._lost = self._lost_briefly = 0.0

    def grade(self, level: Level) -> Grade:
        """Run the cases of a level that count."""
        cases = [*filter(self._options.counts, cases_for(level, self._options.seed))]
        counted = self._run_all(level, cases)
        return Grade(level, counted, mistakes_in(counted), self._notes(level, counted))

    def with_uncounted(self, grade: Grade) -> list[CaseResult]:
        """Run the other cases too. They come last, so that a hang in them costs nothing."""
        cases = cases_for(grade.level, self._options.seed)
        others = self._run_all(grade.level, [*filterfalse(self._options.counts, cases)])
        return sorted(grade.counted + others, key=lambda result: cases.index(result.case))

    def follows(self, level: Level) -> bool:
        """Say whether the program keeps to a level's path in the cases that tell levels apart."""
        cases = [case for case in cases_for(level) if case.name in ("assignment", "card-limit")]
        results = (self._judge(level, case) for case in cases)
        return all(not (result.report.has_stopped or result.failure) for result in results)

    def _run_all(self, level: Level, cases: list[Case]) -> list[CaseResult]:
        """Run cases. After a hang, the quick ones go first, and then the rest, shortest first."""
        tried = {
            case: self._try_briefly(level, case) if self._lost else self._judge(level, case)
            for case in cases
        }
        for case in sorted(cases, key=lambda case: len(case.answers)):
            tried[case] = tried[case] or self._judge(level, case)
        return [result for result in tried.values() if result]

    def _judge(self, level: Level, case: Case) -> CaseResult:
        """Run a case with the whole time limit, unless the program has used up our patience."""
        seconds = self._options.seconds
        if self._lost >= PATIENCE * seconds:
            return CaseResult(case, Report(level), failure=GIVEN_UP)
        result = self._run(level, case, self._command, seconds)
        if result.reason and (result.waited_out or result.reason.endswith("was stopped.")):
            self._lost += result.waited_out or seconds
        return result

    def _try_briefly(self, level: Level, case: Case) -> CaseResult | None:
        """Run a case with a short time limit. If that runs out, nothing is known."""
        if self._lost_briefly >= BRIEF_PATIENCE * self._options.seconds:
            return None
        result = self._run(level, case, self._command, BRIEF_TRY * self._options.seconds)
        self._lost_briefly += result.waited_out
        return None if result.waited_out else result

    def _notes(self, level: Level, results: list[CaseResult]) -> list[str]:
        """Collect the notes. Python prompts on standard error too, but only on a terminal."""
        notes = {note: result for result in results for note in result.notes if not result.reason}
        shown, seconds = notes.get(ON_STANDARD_ERROR), self._options.seconds
        if shown and not judge_piped(level, shown.case, self._command, seconds).reason:
            del notes[ON_STANDARD_ERROR]
        is_incomplete = any(result.failure == GIVEN_UP for result in results)
        return [*notes, SOME_GIVEN_UP] if is_incomplete else [*notes]


def grade_program(command: Command, level: Level, options: GradingOptions) -> Grade:
    """Grade a program at one level. If it goes another way there, see which level it follows."""
    grader = Grader(command, options)
    grade = grader.grade(level)
    if any(result.report.has_stopped for result in grade.counted):
        others = (other for other in Level if other is not level)
        grade.better_level = next(filter(grader.follows, others), None)
    grade.results = grader.with_uncounted(grade)
    return grade
