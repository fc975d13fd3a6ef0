"""What `mark` needs of an assignment, and what it finds out about one student."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, Protocol

from webapp.marking.runner.building import Build
from webapp.marking.runner.projects import Project, Sources

Rubric = Mapping[str, float]  # The points for each skill.


@dataclass(frozen=True)
class MarkingPolicy:
    """The instructor's options that decide the marks."""

    seed: int  # For the random cases, and for the clock that a cherries program sees.
    rulings: bool = False  # Whether to count the cases that the assignment leaves open.
    slip_cost: int = 5  # What each wording slip takes off.
    otherwise: int | None = None  # The mark for those who get none in any other way.
    replace_grades: bool = False  # Whether a computed mark replaces a grade in the roster.

    def as_options(self) -> str:
        """Write this as options of `mark`."""
        options = (
            f"--seed {self.seed}",
            "--rulings" if self.rulings else "",
            f"--slip-cost {self.slip_cost}",
            "" if self.otherwise is None else f"--otherwise {self.otherwise}",
            "--replace-grades" if self.replace_grades else "",
        )
        return " ".join(filter(None, options))


class BuiltProgram(NamedTuple):
    """One of a student's programs, after an attempt to build it."""

    project: Project
    build: Build
    sources: Sources  # Just those that went into it.


class ProgramResult(Protocol):
    """What was found out about one program. Its assignment's templates show the details."""

    file: str  # The one with its `main`.
    compiler_error: str

    def faults(self) -> Iterable[tuple[str, str]]:
        """List what is wrong: a key that is the same for all who made a mistake, and a sentence."""


class Status(StrEnum):
    """Whether the instructor needs to look."""

    MARKED = "marked"
    REVIEW = "review"
    MISSING = "missing"
    DECIDED = "decided"


class SkillScore(NamedTuple):
    """One line of a suggested mark."""

    skill: str
    earned: float
    points: float
    outcome: str  # Such as "earned" or "not tried".
    evidence: str


@dataclass(frozen=True)
class Assessment:
    """What the tests say about one submission, before the roster and any decision are applied."""

    status: Status
    reason: str  # One plain sentence.
    mark: float | None = None
    level: str = ""  # The one attempted, if the assignment has levels.
    programs: Sequence[ProgramResult] = ()  # The best one first.
    extra_cells: Sequence[str] = ()  # For the assignment's `extra_columns`.
    may_be_our_fault: bool = False  # Then not even the `--otherwise` mark is given.
    suggested: float | None = None  # For the instructor only.
    scores: Sequence[SkillScore] = ()  # What the suggestion rests on.


class Assignment(Protocol):
    """How one assignment is marked. `classroom/results.py` lists those that there are.

    Testing is slow, so its results are stored. Assessing them is quick, and is done afresh each
    time that the policy or the rubric may have changed.
    """

    @property
    def name(self) -> str:
        """Its pages are in templates/marking/NAME/."""

    @property
    def default_rubric(self) -> Rubric:
        """The points of a suggested mark. Without any, the assignment gets no computed marks."""

    @property
    def extra_columns(self) -> Sequence[str]:
        """The columns that it adds to marks.csv."""

    @property
    def template_values(self) -> Mapping[str, object]:
        """Anything else that its templates need."""

    def linked_source(self) -> str:
        """Return C source to link with every C program."""

    def endings_for(self, sources: Sources) -> Sources:
        """Return lines of C to append to some of a program's files."""

    def test(self, program: BuiltProgram, policy: MarkingPolicy) -> ProgramResult:
        """Test one program. The result is a dataclass, whose fields are stored."""

    def assess(self, results: bytes, policy: MarkingPolicy, rubric: Rubric) -> Assessment:
        """Sum up one student's results, which come as a JSON list of at least one."""
