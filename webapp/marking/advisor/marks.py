"""The marking policy for the advisor.

A program gets a mark by machine only if it compiles, its functions are declared, called and
working, and its only mistakes are wording slips. The mark is then its level's top mark, less the
cost of each slip. Any other program goes to review, with a suggested mark. The functions of Python
and Java programs cannot be tested, so those get their level's mark, and go to review as well. So
does a program in which our parser cannot read a function.
"""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

import msgspec

from webapp.advisor.assignment import Level
from webapp.checker.comparison import wording
from webapp.checker.comparison.alignment import WAITS_WITHOUT_PROMPT
from webapp.checker.source.functions import ParsedProgram, SourceReport, Usage
from webapp.common.text import counted
from webapp.handout.function_tests import Skill
from webapp.marking.advisor import functions
from webapp.marking.advisor.grading import Grade, Grader, GradingOptions
from webapp.marking.advisor.one_case import CaseResult
from webapp.marking.advisor.result import AdvisorResult, summary_of
from webapp.marking.advisor.skills import SkillOutcome, SkillResult, skills_shown
from webapp.marking.advisor.suggestion import DEFAULT_RUBRIC, skill_scores, suggested_mark
from webapp.marking.assignment import Assessment, BuiltProgram, MarkingPolicy, Rubric, Status
from webapp.marking.runner.runs import Command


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
        summary = summary_of(grade)
        if all(_waits_without_prompt(each) for each in grade.counted):
            summary = summary._replace(skills=_skills_when_piped(build.command, grade, policy))
        result = AdvisorResult(file, language, grade.level, grade=summary)
        if language == "C":
            result.functions = functions.call_functions(build.command, reports[grade.level])
        return result

    def assess(self, results: bytes, policy: MarkingPolicy, rubric: Rubric) -> Assessment:
        """Give the mark of a student's best program, or else suggest one."""

        def rank(result: AdvisorResult) -> tuple[int, int, bool, int]:
            mark, suggested = result.mark(policy.slip_cost), suggested_mark(result, policy, rubric)
            height = result.level.top_mark if result.level else 0
            return -1 if mark is None else mark, suggested or 0, bool(result.functions), height

        ranked = sorted(msgspec.json.decode(results, type=list[AdvisorResult]), key=rank)[::-1]
        best, mark = ranked[0], ranked[0].mark(policy.slip_cost)
        found = Assessment(Status.REVIEW, best.why_no_mark or "", mark, best.level or "", ranked)
        if mark is None:
            return replace(
                found,
                may_be_our_fault=any(result.may_compile_elsewhere for result in ranked),
                suggested=suggested_mark(best, policy, rubric),
                scores=skill_scores(best, rubric),
            )
        reason = f"It is right at the {best.level} level"
        if slips := len(best.wording_mistakes):
            reason += f", except for {counted(slips, 'wording slip')}"
        if doubt := _reason_for_review(best, ranked[1:]):
            found = replace(found, reason=f"{reason}; {doubt}.", suggested=mark)
            return _with_best_suggestion(found, ranked, policy, rubric)
        return replace(found, status=Status.MARKED, reason=f"{reason}.")


def _with_best_suggestion(
    found: Assessment, ranked: list[AdvisorResult], policy: MarkingPolicy, rubric: Rubric
) -> Assessment:
    """Suggest a faulty program's mark, and list it first, if that is above the right one's."""
    for result in (result for result in ranked if result.why_no_mark):
        suggested = suggested_mark(result, policy, rubric) or 0
        if suggested > (found.suggested or 0):
            programs = [result, *(other for other in ranked if other is not result)]
            scores = skill_scores(result, rubric)
            found = replace(found, suggested=suggested, scores=scores, programs=programs)
    return found


def _waits_without_prompt(result: CaseResult) -> bool:
    r"""Say whether a program waited for input without a prompt, as `scanf("%d\n")` makes it."""
    return result.failure is not None and result.failure.cause == WAITS_WITHOUT_PROMPT.cause


def _skills_when_piped(command: Command, grade: Grade, policy: MarkingPolicy) -> list[SkillResult]:
    """Judge a program that prompts too late by piping its input. That mistake costs one skill."""
    piped = Grader(command, GradingOptions(policy.seed, policy.rulings, is_piped=True))
    late = SkillResult(Skill.FLOW, SkillOutcome.WRONG, grade.mistakes[0].summary)
    skills = skills_shown(grade.level, piped.grade(grade.level).counted)
    return [late if shown.skill is Skill.FLOW else shown for shown in skills]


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
    if unread := [each.signature for each in best.functions if each.usage is Usage.UNKNOWN]:
        return f"our parser cannot tell whether `{unread[0]}` is declared and called"
    return None
