"""Recognises which prompt or line of the dialogue some text is meant to be, misspelt or not."""

from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from webapp.advisor.program import LOST, TIE, TOTALS_LABEL, WON
from webapp.advisor.questions import QUESTIONS, Question

_RECOGNISED = 0.5  # The least likeness at which text counts as an attempt at a known one.
_AS_GOOD = 0.1  # Within this of the best, a prompt could be either of two questions.
_LONGEST = 80  # No line of the dialogue is longer, so no more is compared.


class LineKind(Enum):
    """The lines that the dialogue prints, other than prompts."""

    TOTALS = auto()
    RESULT = auto()
    ERROR = auto()


class Guess(NamedTuple):
    """What some text seems to be: a prompt, a printed line, or neither."""

    likeness: float = 0.0
    asks: tuple[Question, ...] = ()
    says: LineKind | None = None


@lru_cache(maxsize=256)
def _letter_pairs(text: str) -> frozenset[tuple[str, str]]:
    """Return the pairs of neighbouring letters. A typo changes only a few of them."""
    return frozenset(pairwise(["^", *filter(str.isalpha, text.lower()), "$"]))


_PROMPTS = tuple((question, _letter_pairs(question.prompt)) for question in QUESTIONS)
_LINES = (
    (LineKind.TOTALS, _letter_pairs(TOTALS_LABEL)),
    *((LineKind.RESULT, _letter_pairs(result)) for result in (WON, TIE, LOST)),
    *((LineKind.ERROR, _letter_pairs(question.error)) for question in QUESTIONS),
)


def as_prompt(text: str) -> Guess:
    """Guess which question some text asks."""
    pairs = _letter_pairs(text[:_LONGEST])
    scores = [(_likeness(pairs, known), question) for question, known in _PROMPTS]
    best = max(score for score, _ in scores)
    asks = tuple(question for score, question in scores if score >= best - _AS_GOOD)
    return Guess(best, asks) if best >= _RECOGNISED else Guess()


def as_line(text: str) -> Guess:
    """Guess which kind of printed line some text is."""
    pairs = _letter_pairs(text[:_LONGEST])
    guesses = (Guess(_likeness(pairs, known), says=kind) for kind, known in _LINES)
    best = max(guesses, key=lambda guess: guess.likeness)
    return best if best.likeness >= _RECOGNISED else Guess()


def _likeness(some: frozenset[tuple[str, str]], other: frozenset[tuple[str, str]]) -> float:
    """Return the share of letter pairs in common, from 0 to 1 (Dice's coefficient)."""
    return 2 * len(some & other) / (len(some) + len(other))
