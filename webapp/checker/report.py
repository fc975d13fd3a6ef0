"""What a comparison finds."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from webapp.advisor.levels import Level
from webapp.text.typed import as_shown, whole_number


class Verdict(StrEnum):
    """The outcome of a comparison."""

    MATCH = "match"
    INCOMPLETE = "incomplete"
    DIFFERS = "differs"


class Difference(NamedTuple):
    """One place where a program departs from the dialogue."""

    line: int
    expected: str | None  # None if the program printed something extra.
    actual: str | None  # None if the program left something out.
    rule: str
    answers_used: int  # How many of the report's answers came before it.
    ruling: str | None = None
    is_out_of_step: bool = False  # A prompt is missing or extra, so the comparison stopped.


@dataclass
class Report:
    """The result of one comparison, filled in as it goes."""

    level: Level
    answers: list[str] = field(default_factory=list)
    differences: list[Difference] = field(default_factory=list)
    set_aside: dict[int, str] = field(default_factory=dict)  # By line number.
    unfinished: str | None = None  # What should have come next, if the output stops early.
    better_level: Level | None = None

    @property
    def verdict(self) -> Verdict:
        """The outcome in one word."""
        if self.differences:
            return Verdict.DIFFERS
        return Verdict.INCOMPLETE if self.unfinished else Verdict.MATCH

    @property
    def has_stopped(self) -> bool:
        """Whether the rest of the output could not be compared."""
        return bool(self.differences) and self.differences[-1].is_out_of_step

    def answers_before(self, difference: Difference) -> str:
        """Return the answers that led to a difference, ready to be piped into the program."""
        answers = [as_shown(answer) for answer in self.answers[: difference.answers_used]]
        fits_one_line = all(whole_number(answer) is not None for answer in answers)
        return (" " if fits_one_line else "\n").join(answers)
