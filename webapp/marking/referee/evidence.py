"""What `mark` gathers on a cherries program. It gives evidence, and no mark."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count
from types import MappingProxyType

import msgspec

from webapp.handout.tasks import REFEREE_RULES
from webapp.marking.assignment import Assessment, BuiltProgram, MarkingPolicy, Rubric, Status
from webapp.marking.referee.discovery import NamedKeys
from webapp.marking.referee.judge import referee
from webapp.marking.referee.playing import ProgramUnderTest
from webapp.marking.referee.source_facts import SourceFacts, facts_of
from webapp.marking.referee.verdicts import (
    NOT_CHECKED,
    CannotPlayError,
    RuleResult,
    RuleVerdict,
    headline,
)
from webapp.marking.runner.projects import Sources

FIRST_SECOND = 10**9  # Plus the seed, this is what the clock says at a program's first start.
SECONDS_BETWEEN_STARTS = 7  # Any step will do that gives `time(NULL)` a new value for each run.


@dataclass
class CherriesResult:
    """What one program does, and how its source is written."""

    file: str
    compiler_error: str = ""
    why_not_played: str = ""
    rules: list[RuleVerdict] = field(default_factory=list)  # Empty if it was not played.
    facts: list[SourceFacts] = field(default_factory=list)  # For each file of C or C++.
    screens: list[tuple[str, str]] = field(default_factory=list)  # Each after its key.

    def rules_that_are(self, result: RuleResult) -> list[str]:
        """Return the names of the rules that have one result."""
        return [verdict.name for verdict in self.rules if verdict.result is result]

    @property
    def summary(self) -> str:
        """The outcome in brief."""
        if not self.rules:
            return "It does not compile." if self.compiler_error else self.why_not_played
        return headline(self.rules)

    def faults(self) -> Iterator[tuple[str, str]]:
        """Yield what is wrong, for counting across the class."""
        for name in self.rules_that_are(RuleResult.BROKEN):
            yield name, f"The rule `{name}` is broken."


class CherriesAssignment:
    """Cherries, as an `Assignment`."""

    name = "cherries"
    default_rubric: Rubric = MappingProxyType({})
    extra_columns = ("broken", *REFEREE_RULES)

    @property
    def template_values(self) -> Mapping[str, object]:
        """The rules, in words."""
        return {"rules": REFEREE_RULES, "not_checked": NOT_CHECKED}

    def linked_source(self) -> str:
        """Add nothing to a program."""
        return ""

    def endings_for(self, sources: Sources) -> Sources:
        """Add nothing to its files."""
        return {}

    def test(self, program: BuiltProgram, policy: MarkingPolicy) -> CherriesResult:
        """Read a program's source, and let the referee play it."""
        result = CherriesResult(str(program.project.main), program.build.compiler_error)
        clock = None
        if program.project.language == "C":
            result.facts = [facts_of(str(path), text) for path, text in program.sources.items()]
            clock = count(FIRST_SECOND + policy.seed, SECONDS_BETWEEN_STARTS)
        if command := program.build.command:
            played = ProgramUnderTest(command, clock=clock, screens=result.screens)
            try:
                result.rules = referee(played, NamedKeys())
            except CannotPlayError as error:
                result.why_not_played = f"The referee could not play it. {error.reason}"
        return result

    def assess(self, results: bytes, policy: MarkingPolicy, rubric: Rubric) -> Assessment:
        """Sum up the program in which most rules held."""
        ranked = msgspec.json.decode(results, type=list[CherriesResult])
        ranked.sort(key=lambda result: -len(result.rules_that_are(RuleResult.HELD)))
        best = ranked[0]
        broken = len(best.rules_that_are(RuleResult.BROKEN))
        cells = [str(broken), *(verdict.result for verdict in best.rules)] if best.rules else []
        return Assessment(Status.REVIEW, best.summary, programs=ranked, extra_cells=cells)
