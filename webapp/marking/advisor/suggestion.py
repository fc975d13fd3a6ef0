"""Adds up a faulty program's points, skill by skill, to suggest a mark to the instructor."""

import math
from types import MappingProxyType

from webapp.handout.function_tests import Skill
from webapp.marking.advisor.result import AdvisorResult
from webapp.marking.advisor.skills import SkillOutcome, SkillResult, dialogue_skills
from webapp.marking.assignment import MarkingPolicy, Rubric, SkillScore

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


def suggested_mark(result: AdvisorResult, policy: MarkingPolicy, rubric: Rubric) -> int | None:
    """Return the top mark times the share of the points that were earned, less the slips."""
    scores = skill_scores(result, rubric)
    points = sum(score.points for score in scores)
    if result.level is None or not points:
        return None
    earned = result.level.top_mark * sum(score.earned for score in scores) / points
    return max(0, math.floor(earned - policy.slip_cost * len(result.wording_mistakes) + 0.5))


def skill_scores(result: AdvisorResult, rubric: Rubric) -> list[SkillScore]:
    """Give each skill its points. A program that does not compile has shown none."""
    if result.grade is None:
        return []
    skills = result.grade.skills or [
        SkillResult(skill, SkillOutcome.EARNED, "It went right in every case.")
        for skill in dialogue_skills(result.grade.level)
    ]
    scores = []
    for skill, outcome, why in skills:
        earned = rubric[skill] if outcome is SkillOutcome.EARNED else 0
        scores.append(SkillScore(skill, earned, rubric[skill], outcome, why))
    return [*scores, _score_of_functions(result, rubric[Skill.FUNCTIONS])]


def _score_of_functions(result: AdvisorResult, points: float) -> SkillScore:
    """Give each function an equal share of some points."""
    if not result.functions:
        why = f"Functions in {result.language} are not checked."
        return SkillScore(Skill.FUNCTIONS, 0, points, SkillOutcome.NOT_TRIED, why)
    lost = [function for function in result.functions if not result.earns_share(function)]
    count, total = len(result.functions) - len(lost), len(result.functions)
    why = f"{count} of the {total} earn their share."
    for function in lost:
        # One with no problem of its own loses its share if the program only recites a dialogue.
        recited = f"`{function.signature}` earns nothing, since the output ignores what is typed"
        why += f" {function.problem or recited}."
    if any(function.failures and function not in lost for function in result.functions):
        why += " A call that fails because of a mistake listed above is not charged again."
    outcome = (
        "partly earned" if lost and count else SkillOutcome.WRONG if lost else SkillOutcome.EARNED
    )
    return SkillScore(Skill.FUNCTIONS, points * count / total, points, outcome, why)
