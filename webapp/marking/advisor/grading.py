"""Runs a program on all test cases of a level.

A program that hangs would cost the whole time limit in each of some thirty cases. So after its
first hang, the remaining cases first run with a short timeout, in which most right ones pass. The
others then get the whole limit, shortest first, until the hangs have used up a budget.

The long cases come last. When one fails, its place is taken by the few games that show why.
"""

from bisect import bisect_left
from dataclasses import dataclass, field
from itertools import accumulate, chain, filterfalse, islice
from typing import NamedTuple

from webapp.advisor.assignment import Level
from webapp.checker.cases import Case, case_of_games, cases_for, joined
from webapp.checker.comparison import Report, detect_level
from webapp.marking.advisor.mistakes import Mistake, MistakeKind, diagnosed, mistakes_in
from webapp.marking.advisor.one_case import CaseResult, Remark, judge_piped, judge_typed
from webapp.marking.runner.runs import DEFAULT_TIME_LIMIT, MAX_OUTPUT_BYTES, Command, Ending, Run

# These three are multiples of the time limit.
SHORT_TIMEOUT = 0.125
SHORT_TIMEOUTS_BUDGET = 1.75  # Stop trying short timeouts when they add up to this.
HANGS_BUDGET = 2  # Skip the remaining cases when the runs that were stopped add up to this.
GAMES_PER_TIME_LIMIT = 3  # Through a pipe, the limit is for a whole case, so a long one gets more.
LEVEL_TESTS = ("assignment", "card-limit")  # The cases that tell the levels apart.


class GradingOptions(NamedTuple):
    """How programs are tested."""

    seed: int | None = None  # For the random cases. Without one, there are none.
    rulings: bool = False  # Whether to count the cases that the assignment leaves open.
    time_limit: float = DEFAULT_TIME_LIMIT
    is_piped: bool = False

    def counts(self, case: Case) -> bool:
        """Say whether a case is part of the total."""
        return self.rulings or not case.rests_on_ruling


@dataclass
class Grade:
    """How a program did at one level."""

    level: Level
    counted: list[CaseResult]  # The results of the cases that count.
    mistakes: list[Mistake]
    remarks: list[Remark]
    # Only `grade_program` fills these in.
    better_level: Level | None = None
    all_results: list[CaseResult] = field(default_factory=list)

    @property
    def passed(self) -> int:
        """How many of the counted cases passed."""
        return sum(result.has_passed for result in self.counted)

    @property
    def share_diverged(self) -> float:
        """The share of the cases in which the program asked other questions than this level's."""
        return sum(result.report.has_diverged for result in self.counted) / len(self.counted)

    @property
    def has_right_logic(self) -> bool:
        """Whether every case ran, and went wrong in nothing but its wording."""
        is_wording = all(mistake.kind is MistakeKind.WORDING for mistake in self.mistakes)
        return is_wording and not any(result.run.has_failed for result in self.counted)

    @property
    def shows_prompts(self) -> bool:
        """Whether its prompts came before the answers were typed, in any case at all."""
        typed = (result for result in self.counted if result.case.is_fixed_and_short)
        return not all(result.run.output_is_buffered for result in typed)


def grade_program(command: Command, level: Level, options: GradingOptions) -> Grade:
    """Grade a program at one level, and find out whether it is written for another."""
    grader = Grader(command, options)
    grade = grader.grade(level)
    grade.better_level = grader.better_level(grade)
    grade.all_results = grader.with_uncounted(grade)
    return grade


class Grader:
    """Tests one program, and adds up the time that its hangs have cost.

    That time is worked out from the limits, and not read off a clock, so that a busy machine gives
    the same result as an idle one.
    """

    def __init__(self, command: Command, options: GradingOptions) -> None:
        self._command, self._options = command, options
        self._judge = judge_piped if options.is_piped else judge_typed
        self._cost_of_hangs = self._cost_of_short_timeouts = 0.0

    def grade(self, level: Level) -> Grade:
        """Run the cases of a level that count."""
        cases = [*filter(self._options.counts, cases_for(level, self._options.seed))]
        counted = self._run_all(level, [case for case in cases if case.is_fixed_and_short])
        others = sorted((case for case in cases if not case.is_fixed_and_short), key=_is_long)
        for batch in _in_batches(others):
            if passed := self._pass_through_pipe(level, joined(level, batch), counted):
                counted += [passed._replace(case=case) for case in batch]
                continue
            counted += self._run_all(level, [*filterfalse(_is_long, batch)])
            for case in filter(_is_long, batch):
                passed = self._pass_through_pipe(level, case, counted)
                counted.append(passed or self._run_long(level, case, counted))
        return Grade(level, counted, mistakes_in(counted), self._remarks(level, counted))

    def with_uncounted(self, grade: Grade) -> list[CaseResult]:
        """Run the other cases too. They come last, so that a hang in them costs nothing."""
        cases = cases_for(grade.level, self._options.seed)
        others = self._run_all(grade.level, [*filterfalse(self._options.counts, cases)])
        names = [case.name for case in cases]
        return sorted(grade.counted + others, key=lambda result: names.index(result.case.name))

    def better_level(self, grade: Grade) -> Level | None:
        """If the program diverged at the level that was graded, return another that it follows."""
        others = [level for level in Level if level is not grade.level]
        return detect_level(others, self._try_level) if grade.share_diverged else None

    def _try_level(self, level: Level) -> Report | None:
        """Run the cases that tell a level from the others. Return None if one goes wrong."""
        report = None
        for case in (case for case in cases_for(level) if case.name in LEVEL_TESTS):
            result = self._run(level, case)
            if result.run.has_failed or result.report.has_diverged:
                return None
            report = result.report
        return report

    def _run_all(self, level: Level, cases: list[Case]) -> list[CaseResult]:
        """Run cases as the top of this file describes, and return their results in order."""
        results: dict[Case, CaseResult] = {}
        for case in cases:
            if not self._cost_of_hangs:
                results[case] = self._run(level, case)
            elif quick_result := self._run_briefly(level, case):
                results[case] = quick_result
        unsettled = [case for case in cases if case not in results]
        for case in sorted(unsettled, key=lambda case: len(case.answers)):
            results[case] = self._run(level, case)
        return [results[case] for case in cases]

    def _pass_through_pipe(
        self, level: Level, case: Case, earlier: list[CaseResult]
    ) -> CaseResult | None:
        """Spare a right program the slow terminal. Some need one, so a failure proves nothing."""
        if not all(result.has_passed for result in earlier):
            return None
        result = judge_piped(level, case, self._command, SHORT_TIMEOUT * self._options.time_limit)
        return result if result.has_passed else None

    def _run_long(self, level: Level, case: Case, earlier: list[CaseResult]) -> CaseResult:
        """Run a long case. If it fails, return a shorter one that fails in the same way."""
        (result,) = self._run_all(level, [case])
        shown = _games_that_show(result, {mistake.key for mistake in mistakes_in(earlier)})
        for context in (0, 1, len(case.games)) if shown else ():  # Earlier games may play a part.
            spans = (range(max(0, index - context), index + 1) for index in shown.values())
            games = [case.games[index] for index in sorted(set(chain(*spans)))]
            shorter = self._run(level, case_of_games(level, case.name, case.about, games))
            if shown.keys() <= {diagnosis.key for _, diagnosis in diagnosed(shorter)}:
                return shorter
        return result

    def _run(self, level: Level, case: Case) -> CaseResult:
        """Run a case with the whole time limit, or skip it if the budget for hangs is used up."""
        time_limit = self._options.time_limit
        if self._cost_of_hangs >= HANGS_BUDGET * time_limit:
            return CaseResult(case, Run(Ending.SKIPPED), Report(level))
        factor = max(1, len(case.games) // GAMES_PER_TIME_LIMIT) if self._options.is_piped else 1
        result = self._judge(level, case, self._command, factor * time_limit)
        if not result.has_passed and (result.run.timeout_cost or result.run.was_stopped):
            self._cost_of_hangs += result.run.timeout_cost or time_limit
        return result

    def _run_briefly(self, level: Level, case: Case) -> CaseResult | None:
        """Run a case with the short timeout. Return None if that runs out, which proves nothing."""
        time_limit = self._options.time_limit
        if self._cost_of_short_timeouts >= SHORT_TIMEOUTS_BUDGET * time_limit:
            return None
        result = self._judge(level, case, self._command, SHORT_TIMEOUT * time_limit)
        self._cost_of_short_timeouts += result.run.timeout_cost
        return None if result.run.timeout_cost else result

    def _remarks(self, level: Level, results: list[CaseResult]) -> list[Remark]:
        """Collect the remarks on the cases that passed, each once."""
        examples = {
            result.remark: result.case for result in results if result.remark and result.has_passed
        }
        # Python's `input` prompts on standard error, but only on a terminal. A pipe shows that.
        case = examples.get(Remark.ON_STANDARD_ERROR)
        if case and judge_piped(level, case, self._command, self._options.time_limit).has_passed:
            del examples[Remark.ON_STANDARD_ERROR]
        has_skipped = any(result.run.ending is Ending.SKIPPED for result in results)
        return [*examples, Remark.CASES_SKIPPED] if has_skipped else [*examples]


def _is_long(case: Case) -> bool:
    """Say whether a case is one of those that try many games."""
    return bool(case.games)


def _in_batches(cases: list[Case]) -> list[tuple[Case, ...]]:
    """Group cases whose output fits into one run. Starting the sandbox is most of a run's cost."""
    batches: list[tuple[Case, ...]] = []
    for case in cases:
        fits = batches and sum(len(each.output) for each in (*batches[-1], case)) < MAX_OUTPUT_BYTES
        batches.append((*batches.pop(), case) if fits else (case,))
    return batches


def _games_that_show(result: CaseResult, known: set[str]) -> dict[str, int]:
    """Choose the mistakes to show, and return the index of each one's first game, by its key.

    They are the first new mistake of logic, or else all new slips, or else the first known mistake.
    """
    ends = [*accumulate(len(game) + 1 for game in result.case.games)]
    first_games: dict[str, int] = {}
    for difference, diagnosis in diagnosed(result):
        first_games.setdefault(diagnosis.key, bisect_left(ends, len(difference.answer_indexes)))
        if diagnosis.kind is not MistakeKind.WORDING and diagnosis.key not in known:
            return {diagnosis.key: first_games[diagnosis.key]}
    new = {key: index for key, index in first_games.items() if key not in known}
    return new or dict(islice(first_games.items(), 1))
