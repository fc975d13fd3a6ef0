"""The marking policy for the advisor.

A program gets a mark by machine only if it compiles, its functions are declared, called and
working, and its only mistakes are wording slips. The mark is then its level's top mark, less the
cost of each slip. Any other program goes to review, with a suggested mark. The functions of Python
and Java programs cannot be tested, so those get their level's mark, and go to review as well.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from types import MappingProxyType
from typing import NamedTuple

import msgspec

from webapp.advisor.assignment import Level
from webapp.checker.comparison import wording
from webapp.checker.comparison.alignment import WAITS_WITHOUT_PROMPT
from webapp.checker.source.functions import ParsedProgram, SourceReport, Usage
from webapp.common.text import counted
from webapp.handout.function_tests import Skill
from webapp.marking.advisor import functions
from webapp.marking.advisor.functions import FunctionResult
from webapp.marking.advisor.grading import Grade, Grader, GradingOptions
from webapp.marking.advisor.mistakes import Mistake, MistakeKind
from webapp.marking.advisor.one_case import CaseResult, Remark
from webapp.marking.advisor.skills import (
    SkillOutcome,
    SkillResult,
    dialogue_skills,
    skills_shown,
    was_recited,
)
from webapp.marking.assignment import (
    Assessment,
    BuiltProgram,
    MarkingPolicy,
    Rubric,
    SkillScore,
    Status,
)
from webapp.marking.runner.runs import Command

# The assignment gives no points for its parts, so these are our own. rubric.csv can change them.
DEFAULT_RUBRIC: Rubric = MappingProxyType(
    {
        Skill.VALUES: 10,
        Skill.ACES: 15,
        Skill.BUST: 10,
        Skill.RESULTS: 15,
        Skill.REJECTING: 10,
        Skill.FLOW: 10,
        Skill.FUNCTIONS: 30,
    }
)


class GradeSummary(NamedTuple):
    """What is kept of a `Grade`. The output of every case would fill the memory for a class."""

    level: Level
    passed: int
    total: int
    mistakes: list[Mistake]
    remarks: list[Remark]
    has_right_logic: bool
    shows_prompts: bool
    skills: list[SkillResult]  # Empty if its logic is right, since then it has them all.


@dataclass
class AdvisorResult:
    """What was found out about one program."""

    file: str
    language: str
    level: Level | None  # The one attempted, if anything shows it.
    compiler_error: str = ""
    may_compile_elsewhere: bool = False
    grade: GradeSummary | None = None  # None if it does not compile.
    functions: list[FunctionResult] = field(default_factory=list)  # Only for C and C++.

    @property
    def why_no_mark(self) -> str | None:
        """Why it gets no mark by machine, or None if it gets one."""
        if self.grade is None:
            if self.may_compile_elsewhere:
                return "It does not compile here, but it may with the student's own compiler."
            return "It does not compile."
        for mistake in self.grade.mistakes:
            if not mistake.is_slip:
                is_wording = mistake.kind is MistakeKind.WORDING
                return ("This may be more than a slip: " if is_wording else "") + mistake.sentence
        if not self.grade.has_right_logic:
            return "It could not be run to the end of every case."
        if problems := [function.problem for function in self.functions if function.problem]:
            return f"Its dialogue is that of the {self.level} level, but {'. '.join(problems)}."
        return None

    @property
    def may_be_our_fault(self) -> bool:
        """Whether our compiler, or our reading of the source, may be all that fails."""
        is_unread = any(function.usage is Usage.UNKNOWN for function in self.functions)
        return self.may_compile_elsewhere or is_unread

    @property
    def wording_mistakes(self) -> list[Mistake]:
        """Its mistakes of wording, each of which has the slip cost."""
        mistakes = self.grade.mistakes if self.grade else []
        return [mistake for mistake in mistakes if mistake.kind is MistakeKind.WORDING]

    def mark(self, slip_cost: int) -> int | None:
        """Return its mark by machine, if it gets one."""
        if self.grade is None or self.why_no_mark:
            return None
        return max(0, self.grade.level.top_mark - slip_cost * len(self.wording_mistakes))

    def faults(self) -> Iterator[tuple[str, str]]:
        """Yield what is wrong, for counting across the class. Logic is counted by skill."""
        for skill, outcome, evidence in self.grade.skills if self.grade else ():
            if outcome is SkillOutcome.WRONG:
                yield skill, f"{skill}. {evidence}"
        for slip in self.wording_mistakes:
            yield slip.key, slip.summary
        for function in self.functions:
            if not self.earns_share(function) and function.problem:
                yield f"{function.signature} {function.usage}", f"{function.problem}."

    def earns_share(self, function: FunctionResult) -> bool:
        """Say whether a function earns its points.

        One that fails only by a mistake which the dialogue shows too, such as a jack worth 11,
        still does: that mistake has already cost its own skill.
        """
        skills = self.grade.skills if self.grade else []
        if function.usage is not Usage.RIGHT or was_recited(skills):
            return False
        if not function.failures:
            return True
        outcomes = {shown.skill: shown.outcome for shown in skills}
        shown = outcomes.get(function.failures[0].skill, SkillOutcome.EARNED)
        # A function that fails every call may be empty. It earns its share only if the dialogue
        # shows the same skill wrong, and another skill right.
        if function.fails_every_call:
            return shown is SkillOutcome.WRONG and SkillOutcome.EARNED in outcomes.values()
        return shown is not SkillOutcome.EARNED


class AdvisorAssignment:
    """The advisor, as an `Assignment`."""

    name = "advisor"
    default_rubric = DEFAULT_RUBRIC
    extra_columns = ()
    linked_source = staticmethod(functions.linked_source)
    endings_for = staticmethod(functions.endings_for)

    @property
    def template_values(self) -> Mapping[str, object]:
        """The legend of a difference, and a map from each level to the next."""
        return {"legend": wording.LEGEND, "next_level": dict(pairwise(Level))}

    def test(self, program: BuiltProgram, policy: MarkingPolicy) -> AdvisorResult:
        """Find a program's level, run that level's cases, and call its functions."""
        file, language, build = str(program.project.main), program.project.language, program.build
        parsed = ParsedProgram(program.sources.values() if language == "C" else ())
        reports = {level: parsed.check(level) for level in Level}
        # Start with the level whose functions it has. Then usually only one level is run.
        likeliest = min(
            Level, key=lambda level: (_share_not_defined(reports[level]), -level.top_mark)
        )
        if build.command is None:
            level = likeliest if _share_not_defined(reports[likeliest]) < 1 else None
            return AdvisorResult(
                file, language, level, build.compiler_error, build.may_compile_elsewhere
            )
        grader = Grader(build.command, GradingOptions(policy.seed, policy.rulings))
        grade = grader.grade(likeliest)
        if other := grader.better_level(grade):
            grade = min(grade, grader.grade(other), key=lambda each: each.share_diverged)
        summary = _summary(grade)
        if all(_waits_without_prompt(each) for each in grade.counted):
            summary = summary._replace(skills=_skills_when_piped(build.command, grade, policy))
        result = AdvisorResult(file, language, grade.level, grade=summary)
        if language == "C":
            result.functions = functions.call_functions(build.command, reports[grade.level])
        return result

    def assess(self, results: bytes, policy: MarkingPolicy, rubric: Rubric) -> Assessment:
        """Give the mark of a student's best program, or else suggest one."""

        def rank(result: AdvisorResult) -> tuple[int, int, bool, int]:
            mark, suggested = result.mark(policy.slip_cost), _suggested(result, policy, rubric)
            height = result.level.top_mark if result.level else 0
            return -1 if mark is None else mark, suggested or 0, bool(result.functions), height

        ranked = sorted(msgspec.json.decode(results, type=list[AdvisorResult]), key=rank)[::-1]
        best, mark = ranked[0], ranked[0].mark(policy.slip_cost)
        found = Assessment(Status.REVIEW, best.why_no_mark or "", mark, best.level or "", ranked)
        if mark is None:
            return replace(
                found,
                may_be_our_fault=any(result.may_be_our_fault for result in ranked),
                suggested=_suggested(best, policy, rubric),
                scores=_scores(best, rubric),
            )
        reason = f"It is right at the {best.level} level"
        reason += (
            f", except for {counted(len(best.wording_mistakes), 'wording slip')}"
            if best.wording_mistakes
            else ""
        )
        if doubt := _reason_for_review(best, ranked[1:]):
            found = replace(found, reason=f"{reason}; {doubt}.", suggested=mark)
            return _with_best_suggestion(found, ranked, policy, rubric)
        return replace(found, status=Status.MARKED, reason=f"{reason}.")


def _with_best_suggestion(
    found: Assessment, ranked: list[AdvisorResult], policy: MarkingPolicy, rubric: Rubric
) -> Assessment:
    """Suggest a faulty program's mark, and list it first, if that is above the right one's."""
    for result in (result for result in ranked if result.why_no_mark):
        suggested = _suggested(result, policy, rubric) or 0
        if suggested > (found.suggested or 0):
            programs = [result, *(other for other in ranked if other is not result)]
            scores = _scores(result, rubric)
            found = replace(found, suggested=suggested, scores=scores, programs=programs)
    return found


def _summary(grade: Grade) -> GradeSummary:
    """Sum a grade up."""
    counts = grade.passed, len(grade.counted)
    facts = grade.has_right_logic, grade.shows_prompts
    skills = [] if grade.has_right_logic else skills_shown(grade.level, grade.counted)
    return GradeSummary(grade.level, *counts, grade.mistakes, grade.remarks, *facts, skills)


def _waits_without_prompt(result: CaseResult) -> bool:
    r"""Say whether a program waited for input without a prompt, as `scanf("%d\n")` makes it."""
    return result.failure is not None and result.failure.cause == WAITS_WITHOUT_PROMPT.cause


def _skills_when_piped(command: Command, grade: Grade, policy: MarkingPolicy) -> list[SkillResult]:
    """Judge a program that prompts too late by piping its input. That mistake costs one skill."""
    piped = Grader(command, GradingOptions(policy.seed, policy.rulings, is_piped=True))
    late = SkillResult(Skill.FLOW, SkillOutcome.WRONG, grade.mistakes[0].summary)
    skills = skills_shown(grade.level, piped.grade(grade.level).counted)
    return [late if shown.skill is Skill.FLOW else shown for shown in skills]


def _suggested(result: AdvisorResult, policy: MarkingPolicy, rubric: Rubric) -> int | None:
    """Return the top mark times the share of the points that were earned, less the slips."""
    scores = _scores(result, rubric)
    points = sum(score.points for score in scores)
    if result.level is None or not points:
        return None
    earned = result.level.top_mark * sum(score.earned for score in scores) / points
    return max(0, math.floor(earned - policy.slip_cost * len(result.wording_mistakes) + 0.5))


def _scores(result: AdvisorResult, rubric: Rubric) -> list[SkillScore]:
    """Give each skill its points. A program that does not compile has shown none."""
    if result.grade is None:
        return []
    skills = result.grade.skills or [
        SkillResult(skill, SkillOutcome.EARNED, "It went right in every case.")
        for skill in dialogue_skills(result.grade.level)
    ]
    scores = [
        SkillScore(
            skill,
            rubric[skill] if outcome is SkillOutcome.EARNED else 0,
            rubric[skill],
            outcome,
            why,
        )
        for skill, outcome, why in skills
    ]
    return [*scores, _score_of_functions(result, rubric[Skill.FUNCTIONS])]


def _score_of_functions(result: AdvisorResult, points: float) -> SkillScore:
    """Give each function an equal share of some points."""
    if not result.functions:
        why = f"Functions in {result.language} are not checked."
        return SkillScore(Skill.FUNCTIONS, 0, points, SkillOutcome.NOT_TRIED, why)
    lost = [function for function in result.functions if not result.earns_share(function)]
    count, total = len(result.functions) - len(lost), len(result.functions)
    why = f"{count} of the {total} earn their share."
    why += "".join(
        f" {function.problem or f'`{function.signature}` has no part in a fixed dialogue'}."
        for function in lost
    )
    if any(function.failures and function not in lost for function in result.functions):
        why += " A call that fails because of a mistake listed above is not charged again."
    outcome = (
        "partly earned" if lost and count else SkillOutcome.WRONG if lost else SkillOutcome.EARNED
    )
    return SkillScore(Skill.FUNCTIONS, points * count / total, points, outcome, why)


def _share_not_defined(report: SourceReport) -> float:
    """Return the share of a level's functions that are missing or have other types."""
    usages = [check.usage for check in report.checks]
    return (usages.count(Usage.MISSING) + usages.count(Usage.WRONGLY_DECLARED)) / len(usages)


def _reason_for_review(best: AdvisorResult, others: list[AdvisorResult]) -> str | None:
    """Say why the instructor should look at a submission whose best program has a mark."""
    assert best.grade is not None
    for other in (other for other in others if other.why_no_mark):
        if other.level is None or other.level.top_mark > best.grade.level.top_mark:
            attempt = f"the {other.level}" if other.level else "what may be a higher"
            return f"{other.file} tries {attempt} level and fails"
    if not best.grade.shows_prompts:
        return "at a keyboard, its prompts do not appear until after they are answered"
    if not best.functions:
        return f"its functions were not checked, as it is in {best.language}"
    return None
