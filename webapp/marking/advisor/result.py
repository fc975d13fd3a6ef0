"""What was found out about one advisor, in the form that a results folder keeps."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from webapp.advisor.assignment import Level
from webapp.marking.advisor.functions import FunctionResult
from webapp.marking.advisor.grading import Grade
from webapp.marking.advisor.mistakes import Mistake, MistakeKind
from webapp.marking.advisor.one_case import Remark
from webapp.marking.advisor.skills import SkillOutcome, SkillResult, skills_shown, was_recited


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
        if function.usage.is_fault or was_recited(skills):
            return False
        if not function.failures:
            return True
        outcomes = {result.skill: result.outcome for result in skills}
        shown = outcomes.get(function.failures[0].skill, SkillOutcome.EARNED)
        # A function that fails every call may be empty. It earns its share only if the dialogue
        # shows the same skill wrong, and another skill right.
        if function.fails_every_call:
            return shown is SkillOutcome.WRONG and SkillOutcome.EARNED in outcomes.values()
        return shown is not SkillOutcome.EARNED


def summary_of(grade: Grade) -> GradeSummary:
    """Sum a grade up."""
    counts = grade.passed, len(grade.counted)
    facts = grade.has_right_logic, grade.shows_prompts
    skills = [] if grade.has_right_logic else skills_shown(grade.level, grade.counted)
    return GradeSummary(grade.level, *counts, grade.mistakes, grade.remarks, *facts, skills)
