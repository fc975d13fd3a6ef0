"""What a comparison finds."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from webapp.advisor.levels import Level
from webapp.advisor.playback import Turn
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
    failure: str | None = None  # How the program crashed, hung or was stopped here.
    typed: str = ""  # The answer, if `expected` and `actual` are prompts that end with it.
    run_start: int = 0  # How many of the report's answers belong to earlier runs.


class Doubt(NamedTuple):
    """A line that may or may not be the program's."""

    line: int
    text: str
    why: str


@dataclass
class Report:
    """The result of checking one text, which may hold several runs. It is filled in as it goes."""

    level: Level
    answers: list[str] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)  # The model answer's, for those answers.
    differences: list[Difference] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    runs: int = 0
    unfinished: str | None = None  # What should have come next, if a run stops early.
    better_level: Level | None = None

    @property
    def verdict(self) -> Verdict:
        """The outcome in one word."""
        if self.differences:
            return Verdict.DIFFERS
        return Verdict.INCOMPLETE if self.unfinished else Verdict.MATCH

    @property
    def has_stopped(self) -> bool:
        """Whether the rest of a run could not be compared."""
        return any(difference.is_out_of_step for difference in self.differences)

    def answers_before(self, difference: Difference) -> str:
        """Return the answers that led to a difference, ready to be piped into the program."""
        answers = [*map(as_shown, self.answers[difference.run_start : difference.answers_used])]
        fits_one_line = all(whole_number(answer) is not None for answer in answers)
        return (" " if fits_one_line else "\n").join(answers)
