"""What a comparison finds."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from webapp.advisor.assignment import Level
from webapp.advisor.playback import Turn
from webapp.common.text import as_shown, whole_number


class Verdict(StrEnum):
    """The outcome of a comparison."""

    MATCH = "match"
    INCOMPLETE = "incomplete"  # Right so far, but the run stops before the dialogue's end.
    DIFFERS = "differs"


class Failure(NamedTuple):
    """Why a run broke off, such as a crash or a hang."""

    cause: Hashable  # Equal for two runs that broke off in the same way.
    summary: str  # One sentence.
    error_message: str = ""  # The program's own, if it printed one.
    hint: str = ""  # A common cause.

    def __str__(self) -> str:
        return " ".join(filter(None, (self.summary, self.error_message, self.hint)))


class Difference(NamedTuple):
    """One place where a program's output is not the model answer's."""

    line: int
    expected: str | None  # None if the program printed something extra.
    actual: str | None  # None if the program left something out.
    rule: str  # The rule that says what belongs here.
    ruling: str | None = None  # Our ruling, if the assignment itself does not settle this.
    diverges: bool = False  # A prompt is missing or extra, so later answers no longer line up.
    failure: Failure | None = None  # Set if the run broke off here.
    typed: str = ""  # The answer, if `expected` and `actual` are prompts that end with it.
    answer_indexes: range = range(0)  # Into `Report.answers`: this run's answers up to here.
    is_knock_on: bool = False  # Whether it follows from a wrong total earlier in the same game.
    is_about_aces: bool = False  # Whether it is a wrong total that has the right sum of the cards.
    is_free: bool = False  # Whether it is the total or the offer of a card, on an open hard 21.


class LineInDoubt(NamedTuple):
    """A line of a paste that may or may not have been printed by the program."""

    line: int
    text: str
    why: str


@dataclass
class Report:
    """The result of checking one text, which may hold several runs. It is filled in as it goes."""

    level: Level
    answers: list[str] = field(default_factory=list)  # Those of all runs, in order.
    turns: list[Turn] = field(default_factory=list)  # What the model answer does with them.
    differences: list[Difference] = field(default_factory=list)
    doubts: list[LineInDoubt] = field(default_factory=list)
    runs: int = 0
    unfinished: str | None = None  # If a run stops early, what should have come next.
    better_level: Level | None = None  # Another level, if the program follows that one.

    @property
    def verdict(self) -> Verdict:
        """The outcome in one word."""
        if self.differences:
            return Verdict.DIFFERS
        return Verdict.INCOMPLETE if self.unfinished else Verdict.MATCH

    @property
    def has_diverged(self) -> bool:
        """Whether a run asked other questions than the model answer, so its rest went unchecked."""
        return any(difference.diverges for difference in self.differences)

    def answers_before(self, difference: Difference) -> str:
        """Return the answers that led to a difference, ready to be piped into the program."""
        answers = [as_shown(self.answers[place]) for place in difference.answer_indexes]
        fits_one_line = all(whole_number(answer) is not None for answer in answers)
        return (" " if fits_one_line else "\n").join(answers)
