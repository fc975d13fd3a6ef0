"""What `mark` gathers on a cherries program. It gives evidence, and no mark."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from webapp.marking.classroom.assessment import Assessment, Assessor, BuiltProgram, Status
from webapp.marking.referee.findings import CannotPlayError, RuleFinding, RuleResult
from webapp.marking.referee.match import referee
from webapp.marking.source_facts import SourceFacts, facts_of


@dataclass
class CherriesFindings:
    """What one program does, and how its source is written."""

    file: str
    complaint: str = ""  # The compiler's.
    obstacle: str = ""  # Why the referee could not play it.
    rules: list[RuleFinding] = field(default_factory=list)
    facts: list[SourceFacts] = field(default_factory=list)  # For each file of C or C++.

    def named(self, result: str) -> list[str]:
        """Return the names of the rules that have one result."""
        return [finding.name for finding in self.rules if finding.result == result]

    def faults(self) -> Iterator[tuple[object, str]]:
        """Yield what is wrong, for counting across the class."""
        yield from (
            (name, f"The rule `{name}` is broken.") for name in self.named(RuleResult.BROKEN)
        )
        if self.complaint:
            yield "compile", "It does not compile."


def cherries_assessor() -> Assessor:
    """Return the steps that examine a game of cherries."""
    return Assessor(_examine, _conclude)


def _examine(program: BuiltProgram) -> CherriesFindings:
    """Read a program's source, and let the referee play it."""
    findings = CherriesFindings(str(program.project.main), program.build.complaint)
    if program.project.language == "C":
        findings.facts = [facts_of(str(path), text) for path, text in program.sources.items()]
    try:
        findings.rules = referee(program.build.command) if program.build.command else []
    except CannotPlayError as error:
        findings.obstacle = error.reason
    return findings


def _conclude(programs: list[CherriesFindings]) -> Assessment:
    """Sum up the program in which most rules held."""
    programs = sorted(programs, key=lambda it: -len(it.named(RuleResult.HELD)))
    best = programs[0]
    parts = [f"{len(best.named(RuleResult.HELD))} of {len(best.rules)} rules held"]
    for result in (RuleResult.BROKEN, RuleResult.UNKNOWN):
        if names := best.named(result):
            parts.append(f"{result}: {', '.join(names)}")
    broken = len(best.named(RuleResult.BROKEN))
    reason = "It does not compile." if best.complaint else best.obstacle or f"{'; '.join(parts)}."
    return Assessment(Status.REVIEW, reason, programs=programs, broken_rules=broken)
