"""All that `mark` knows about a class, as it is stored in the results folder.

The fields of these dataclasses, and of each assignment's results, are the stored format. A new
field needs a default. Any other change needs a new FORMAT, and a step that converts the old one.
`legacy.py` opens what earlier versions stored.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from types import MappingProxyType
from typing import TypeVar

import msgspec

from webapp.common.errors import SetupError
from webapp.marking.advisor.marks import AdvisorAssignment
from webapp.marking.assignment import Assessment, Assignment, MarkingPolicy, Rubric, Status
from webapp.marking.classroom.history import StoredDecision
from webapp.marking.classroom.legacy_result import LegacyResult
from webapp.marking.classroom.owners import Owners, owners_on
from webapp.marking.classroom.roster import Roster, parse_roster
from webapp.marking.classroom.submissions import Sender
from webapp.marking.classroom.unpacking import Work
from webapp.marking.referee.evidence import CherriesAssignment

STORED = "mark-results.json"
FORMAT = 1
TESTS_VERSION = 2  # Raise it when the tests find more, so that an update runs them again.
ASSIGNMENTS = MappingProxyType[str, Assignment](
    {"advisor": AdvisorAssignment(), "cherries": CherriesAssignment()}
)

Stored = TypeVar("Stored")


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
class Record:
    """One submission."""

    sender: Sender
    work: Work
    findings: Findings | None = None  # None until it has been tested.
    legacy: LegacyResult | None = None  # In place of work and findings, from an early version.
    # The computed mark of each submission that it has replaced, by its fingerprint.
    earlier_work: dict[str, float] = field(default_factory=dict)
    is_added_by_hand: bool = False  # Whether it is late work that came from no download.
    doubt: str = ""  # Why these may not be the student's latest files, if they may not.


@dataclass
class ClassResults:
    """One results folder."""

    assignment_name: str
    policy: MarkingPolicy
    records: list[Record] = field(default_factory=list)
    roster_text: str | None = None
    roster_given_at: float = 0  # In seconds since 1970.
    roster_saved_at: float = 0  # The date of its file, by which we know the same download again.
    column: str | None = None  # The roster's column for the marks.
    allows_no_sandbox: bool = False
    os_files: list[str] = field(default_factory=list)  # Such as .DS_Store, which were passed over.
    decisions: dict[str, StoredDecision] = field(default_factory=dict)  # By their row's id.
    # By student: each grade that gradebook.csv has held, and whether a roster has shown it since.
    sent_grades: dict[str, dict[str, bool]] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)  # The SHA-256 of each file that is ours.
    format: int = FORMAT

    @property
    def assignment(self) -> Assignment:
        """What was marked."""
        return ASSIGNMENTS[self.assignment_name]

    @property
    def has_computed_marks(self) -> bool:
        """Whether the tests give marks. For cherries, the instructor gives every one."""
        return bool(self.assignment.default_rubric)

    @property
    def roster(self) -> Roster | None:
        """The list of students, if one was given."""
        return None if self.roster_text is None else _parsed_roster(self.roster_text, self.column)

    @property
    def owners(self) -> Owners:
        """The roster's index, which says whose work a submission is."""
        return owners_on(self.roster)

    def assess(self, record: Record, rubric: Rubric) -> Assessment:
        """Say what the tests show about one submission."""
        if record.legacy:
            return record.legacy.assessment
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


class LatestChanges(msgspec.Struct):
    """The fields of `ClassResults` that a decision changes. They are quick to store alone."""

    decisions: dict[str, StoredDecision]
    sent_grades: dict[str, dict[str, bool]]
    written: dict[str, str]


def decode_stored(path: Path, kind: type[Stored]) -> Stored:
    """Read a stored file, or say why that cannot be done."""
    data = path.read_bytes()
    try:
        if kind is ClassResults and msgspec.json.decode(data, type=_FormatNumber).format > FORMAT:
            raise SetupError(f"{path} was written by a later version. Upgrade Blackjack Lab.")
        return msgspec.json.decode(data, type=kind)
    except msgspec.DecodeError as error:
        raise _damage(path, error) from error


def _damage(name: object, cause: object) -> SetupError:
    """Say that the stored file cannot be read, and what to do."""
    advice = "Mark into a new folder, and then copy decisions.csv there and give --update."
    return SetupError(f"{name} is damaged ({cause}). {advice}")
