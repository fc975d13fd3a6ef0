"""All that `mark` knows about a class, as it is stored in the results folder.

The fields of these dataclasses, and of each assignment's results, are the stored format. A new
field needs a default. Any other change needs a new FORMAT, and a step that converts the old one.
The folders of the version before format 1 had no such file; `legacy.py` converts them.
"""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from types import MappingProxyType

import msgspec

from webapp.common.errors import SetupError
from webapp.marking.advisor.marks import AdvisorAssignment
from webapp.marking.assignment import Assessment, Assignment, MarkingPolicy, Rubric, Status
from webapp.marking.classroom.decisions import Decision
from webapp.marking.classroom.roster import Roster, parse_roster
from webapp.marking.classroom.submissions import Sender
from webapp.marking.classroom.unpacking import Work
from webapp.marking.referee.evidence import CherriesAssignment

STORED = "mark-results.json"
FORMAT = 1
TESTS_VERSION = 1  # Raise it when the tests find more, so that an update runs them again.
ASSIGNMENTS = MappingProxyType[str, Assignment](
    {"advisor": AdvisorAssignment(), "cherries": CherriesAssignment()}
)


@dataclass
class Findings:
    """What testing one submission showed."""

    tested_with: tuple[int, bool]  # The seed, and whether the rulings counted.
    programs: str = ""  # The assignment's result for each program, as a JSON list.
    problem: str = ""  # Why there is no such list, in one sentence.
    may_be_our_fault: bool = False  # Then the next update tests it again.
    unused_files: list[str] = field(default_factory=list)  # Those that went into no program.
    highlighted: dict[str, str] = field(default_factory=dict)  # Each source file, as HTML.
    tests_version: int = 0


@dataclass
class LegacyResult:
    """A submission that a version without a format number has marked. Its files are not known."""

    mark: float | None
    level: str
    status: Status
    reason: str
    extra_cells: list[str]
    page: str  # The name of its feedback page.
    html: str  # That page.

    @property
    def first_mark(self) -> float | None:
        """The mark that was computed. Its page still has it, if marks.csv has been edited."""
        found = re.search(r'class="figure">\s*([\d.]+) / 100', self.html)
        return float(found[1]) if found else None if self.html else self.mark


@dataclass
class Record:
    """One submission."""

    sender: Sender
    work: Work
    findings: Findings | None = None  # None until it has been tested.
    legacy: LegacyResult | None = None


@dataclass(frozen=True)
class KnownDecision:
    """A decision as it was last seen in decisions.csv."""

    decision: Decision
    fingerprint: str  # Of the student's files at the time that it was made.
    is_from_review: bool = False  # Whether the review pages have made it since `mark` last ran.
    replaced: tuple[Decision, ...] = ()  # If so, what an older copy of the file may hold instead.


@dataclass
class ClassResults:
    """One results folder."""

    assignment_name: str
    policy: MarkingPolicy
    records: list[Record] = field(default_factory=list)
    roster_text: str | None = None
    roster_has_bom: bool = False
    column: str | None = None  # The roster's column for the marks.
    allows_no_sandbox: bool = False
    os_files: list[str] = field(default_factory=list)  # Such as .DS_Store, which were passed over.
    decisions: dict[str, KnownDecision] = field(default_factory=dict)  # By the id of their row.
    written: dict[str, str] = field(default_factory=dict)  # The SHA-256 of each file that is ours.
    format: int = FORMAT

    @property
    def assignment(self) -> Assignment:
        """What was marked."""
        return ASSIGNMENTS[self.assignment_name]

    @property
    def roster(self) -> Roster | None:
        """The list of students, if one was given."""
        return None if self.roster_text is None else _parsed_roster(self.roster_text, self.column)

    def assess(self, record: Record, rubric: Rubric) -> Assessment:
        """Say what the tests show about one submission."""
        if old := record.legacy:
            return Assessment(
                old.status, old.reason, old.mark, old.level, (), old.extra_cells, True
            )
        found = record.findings or Findings((0, False), problem="It has not been tested.")
        if found.problem:
            return Assessment(Status.REVIEW, found.problem, may_be_our_fault=found.may_be_our_fault)
        try:
            assessment = self.assignment.assess(found.programs.encode(), self.policy, rubric)
        except msgspec.DecodeError as error:
            raise _damage(STORED, error) from error
        keys = {key for program in msgspec.json.decode(found.programs) for key in program}
        if unknown := keys - vars(assessment.programs[0]).keys():
            raise _damage(STORED, f"a program has the unknown key {min(unknown)!r}")
        return assessment


_parsed_roster = lru_cache(maxsize=1)(parse_roster)


@dataclass
class _FormatNumber:
    """The one field that every format of the stored file has."""

    format: int


def decode_results(data: bytes, name: object) -> ClassResults:
    """Read the stored file, or say why that cannot be done."""
    try:
        if msgspec.json.decode(data, type=_FormatNumber).format > FORMAT:
            raise SetupError(f"{name} was written by a later version. Upgrade Blackjack Lab.")
        return msgspec.json.decode(data, type=ClassResults)
    except msgspec.DecodeError as error:
        raise _damage(name, error) from error


def _damage(name: object, cause: object) -> SetupError:
    """Say that the stored file cannot be read, and what to do."""
    advice = "Mark into a new folder, and then copy decisions.csv there and give --update."
    return SetupError(f"{name} is damaged ({cause}). {advice}")
