"""The marking policy for the advisor. A number is given only where the facts settle it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from webapp.advisor.levels import Level
from webapp.checker.findings import counted
from webapp.checker.functions import FunctionCheck, ParsedProgram, Usage
from webapp.marking.classroom.assessment import Assessment, Assessor, BuiltProgram, Status
from webapp.marking.grading import Grade, Grader, GradingOptions
from webapp.marking.mistakes import Mistake, MistakeKind

TOP_MARKS = dict(zip(Level, (60, 80, 100), strict=True))


@dataclass
class AdvisorFindings:
    """What one program does."""

    file: str
    language: str
    level: Level | None  # The one attempted, if anything shows it.
    complaint: str = ""  # The compiler's.
    functions: list[FunctionCheck] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    passed: int = 0
    total: int = 0
    has_right_logic: bool = False
    shows_prompts: bool = True

    @property
    def obstacle(self) -> str | None:
        """Why it gets no mark, or None if it gets one."""
        if self.complaint:
            return "It does not compile."
        for mistake in self.mistakes:
            if not mistake.is_slip:
                is_in_doubt = mistake.kind is MistakeKind.WORDING
                doubt = "This may be more than a slip: " if is_in_doubt else ""
                return doubt + mistake.sentence
        if not self.has_right_logic:
            return "It could not be run to the end of every case."
        wrong = [check for check in self.functions if check.usage is not Usage.RIGHT]
        listed = ", ".join(f"`{check.signature}` is {check.usage}" for check in wrong)
        return f"Its dialogue is that of the {self.level} level, but {listed}." if wrong else None

    def faults(self) -> Iterator[tuple[object, str]]:
        """Yield what is wrong, for counting across the class."""
        yield from ((mistake.key, mistake.summary) for mistake in self.mistakes)
        for check in self.functions:
            if check.usage is not Usage.RIGHT:
                yield (check.signature, check.usage), f"`{check.signature}` is {check.usage}."
        if self.complaint:
            yield "compile", "It does not compile."

    def mark(self, slip_cost: int) -> int | None:
        """Return its mark, if the facts settle one."""
        if self.obstacle or self.level is None:
            return None
        return max(0, TOP_MARKS[self.level] - slip_cost * len(self.mistakes))


def advisor_assessor(options: GradingOptions, slip_cost: int) -> Assessor:
    """Return the steps that mark an advisor."""
    return Assessor(partial(_examine, options), partial(_conclude, slip_cost))


def _examine(options: GradingOptions, program: BuiltProgram) -> AdvisorFindings:
    """Find a program's level, run that level's cases, and check its functions."""
    is_c = program.project.language == "C"
    parsed = ParsedProgram(program.sources.values() if is_c else ())
    checks = {level: parsed.check(level) for level in Level}
    # The functions suggest a level, so that usually only one is run.
    likeliest = sorted(
        Level, key=lambda level: (_share_of_faults(checks[level]), -TOP_MARKS[level])
    )
    findings = AdvisorFindings(str(program.project.main), program.project.language, None)
    if program.build.command is None:
        findings.complaint = program.build.complaint
        findings.level = likeliest[0] if _share_of_faults(checks[likeliest[0]]) < 1 else None
        return findings
    grade = _best_grade(Grader(program.build.command, options), likeliest)
    findings.level, findings.mistakes, findings.notes = grade.level, grade.mistakes, grade.notes
    findings.passed, findings.total = grade.passed, len(grade.counted)
    findings.has_right_logic, findings.shows_prompts = grade.has_right_logic, grade.shows_prompts
    findings.functions = checks[grade.level] if is_c else []
    return findings


def _share_of_faults(checks: list[FunctionCheck]) -> float:
    """Say how far a program is from having a level's functions, from 0 to 1."""
    return sum(it.usage in (Usage.MISSING, Usage.WRONGLY_DECLARED) for it in checks) / len(checks)


def _best_grade(grader: Grader, levels: list[Level]) -> Grade:
    """Grade at the likeliest level. If the program goes another way, try those that it follows."""
    best = grader.grade(levels[0])
    for level in levels[1:]:
        if any(result.report.has_stopped for result in best.counted) and grader.follows(level):
            best = min(best, grader.grade(level), key=_share_astray)
    return best


def _share_astray(grade: Grade) -> float:
    """Return the share of cases in which a program left the level's path."""
    return sum(result.report.has_stopped for result in grade.counted) / len(grade.counted)


def _conclude(slip_cost: int, programs: list[AdvisorFindings]) -> Assessment:
    """Give the best program's mark."""

    def merit(it: AdvisorFindings) -> tuple[int, bool, int]:
        mark = it.mark(slip_cost)
        return -1 if mark is None else mark, bool(it.functions), _height(it.level, unknown=0)

    best, *others = programs = sorted(programs, key=merit, reverse=True)
    mark, level = best.mark(slip_cost), best.level or ""
    if mark is None:
        return Assessment(Status.REVIEW, best.obstacle or "", None, level, programs)
    slips = f", but for {counted(len(best.mistakes), 'wording slip')}" if best.mistakes else ""
    reason, status = f"It is right at the {level} level{slips}", Status.REVIEW
    failed = [
        it for it in others if it.obstacle and _height(it.level, 999) > _height(best.level, 0)
    ]
    if failed:
        attempt = f"the {failed[0].level}" if failed[0].level else "what may be a higher"
        reason += f"; {failed[0].file} tries {attempt} level and fails"
    elif not best.shows_prompts:
        reason += "; at a keyboard, its prompts do not appear until after they are answered"
    elif not best.functions:
        reason += f"; its functions were not checked, as it is in {best.language}"
    else:
        status = Status.MARKED
    return Assessment(status, f"{reason}.", mark, level, programs)


def _height(level: Level | None, unknown: int) -> int:
    """Rank a level by its mark."""
    return TOP_MARKS[level] if level else unknown
