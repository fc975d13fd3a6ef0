"""The advisor's four questions, and how a typed answer is read."""

import re
import unicodedata
from dataclasses import dataclass
from typing import NamedTuple

MAX_ANSWER_LENGTH = 40  # A longer answer is rejected, and is cut in the transcript.
NO, YES = 0, 1  # The answers to "Another card" and "Another game".

# A sign and digits, plain or full-width. `int` alone would also take "1_0".
_WHOLE_NUMBER = re.compile(r"[+\-\uff0b]?[0-9\uff10-\uff19]+")
# The blanks that are trimmed. `str.strip` alone would also hide some control characters.
_BLANKS = " \t\r\n\u00a0\u202f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))


class Answer(NamedTuple):
    """An answer, together with the verdict on it."""

    text: str  # As the transcript shows it.
    number: int | None  # What it means, or None if it was rejected.


@dataclass(frozen=True)
class Question:
    """One thing that the advisor asks, in the assignment's exact words."""

    prompt: str  # Printed with one space after it, and no line break.
    retry_prompt: str  # The prompt after a rejected answer.
    lowest: int  # The lowest valid answer.
    highest: int  # The highest valid answer.
    error: str  # The line printed after a rejected answer.

    def judge(self, typed: str) -> Answer:
        """Give the verdict on an answer. On the pages, a form does this from the same bounds."""
        number = whole_number(typed)
        is_valid = number is not None and self.lowest <= number <= self.highest
        return Answer(as_shown(typed), number if is_valid else None)


CARD = Question(
    prompt="Enter card (1-13):",
    retry_prompt="Enter card:",
    lowest=1,
    highest=13,
    error="Error card must be between 1 and 13!",
)
ANOTHER_CARD = Question(
    prompt="Another card (1:Yes/0:No):",
    retry_prompt="Another card (1:Yes/0:No):",
    lowest=NO,
    highest=YES,
    error="Error! Enter 1 for yes or 0 for no.",
)
DEALER_TOTAL = Question(
    prompt="Enter dealer's total:",
    retry_prompt="Enter dealer's total:",
    lowest=17,
    highest=26,
    error="Dealer total must be between 17 and 26!",
)
ANOTHER_GAME = Question(
    prompt="Another game (1:Yes/0:No):",
    retry_prompt="Another game (1:Yes/0:No):",
    lowest=NO,
    highest=YES,
    error=ANOTHER_CARD.error,
)
QUESTIONS = (CARD, ANOTHER_CARD, DEALER_TOTAL, ANOTHER_GAME)  # In the order that a game asks.


def whole_number(typed: str) -> int | None:
    """Return the whole number that was typed, or None for anything else."""
    text = typed.strip(_BLANKS)
    if len(text) > MAX_ANSWER_LENGTH or not _WHOLE_NUMBER.fullmatch(text):
        return None
    return int(unicodedata.normalize("NFKC", text))


def as_shown(typed: str) -> str:
    """Return an answer as the transcript shows it: trimmed, visible, and cut if too long.

    No rejected answer turns into a number on the way, so a transcript replays as it was played.
    """
    text = visible(typed.strip(_BLANKS)[: MAX_ANSWER_LENGTH + 1])
    return text if len(text) <= MAX_ANSWER_LENGTH else text[:MAX_ANSWER_LENGTH] + "…"


def visible(text: str) -> str:
    """Replace each control or invisible character with something that can be seen."""
    return text if text.isprintable() else "".join(map(_visible_character, text))


def _visible_character(character: str) -> str:
    """Return a character itself, its Unicode "control picture" such as ␛, or its code."""
    if character.isprintable():
        return character
    if character < " ":
        return chr(ord("␀") + ord(character))
    return f"<U+{ord(character):04X}>"
