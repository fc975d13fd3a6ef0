"""The advisor assignment as data: its levels, the functions that each needs, and its questions.

The limits and the exact words come from the model answer in `program.py`.
"""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from webapp.advisor import program
from webapp.blackjack import ACE, BLACKJACK, KING
from webapp.common.text import as_shown, whole_number


class Level(StrEnum):
    """How many cards a program lets the player take."""

    TWO_CARD = "2-card"
    THREE_CARD = "3-card"
    UNLIMITED = "unlimited"

    @property
    def most_cards(self) -> int:
        """How many cards a hand may have. Without a limit, the 22nd card is sure to lose."""
        return {Level.TWO_CARD: 2, Level.THREE_CARD: 3}.get(self, BLACKJACK + 1)

    @property
    def top_mark(self) -> int:
        """What the assignment gives for a right program of this level."""
        return {Level.TWO_CARD: 60, Level.THREE_CARD: 80}.get(self, 100)

    @property
    def functions(self) -> list["RequiredFunction"]:
        """The functions that a program of this level must define and use."""
        return [function for function in REQUIRED_FUNCTIONS if self in function.levels]


ALL_LEVELS = tuple(Level)
DRAWING_LEVELS = (Level.THREE_CARD, Level.UNLIMITED)  # Those that offer another card.


class RequiredFunction(NamedTuple):
    """A C function that the assignment prescribes."""

    prototype: str  # As the assignment writes it.
    python_name: str  # Of the function that does its job in the model answer.
    levels: tuple[Level, ...]
    job: str

    @property
    def name(self) -> str:
        """Its name in C."""
        return re.split(r"[ (]", self.prototype)[1]

    @property
    def parameters(self) -> list[str]:
        """Its parameters' names, such as `pLost`."""
        return re.findall(r"\w+(?=[,)])", self.prototype)

    @property
    def pointers(self) -> list[str]:
        """The variables that its pointers are for: `lost` for `int *pLost`."""
        return [name[0].lower() + name[1:] for name in re.findall(r"\*p(\w+)", self.prototype)]

    @property
    def signature(self) -> str:
        """Its prototype without the parameters' names, such as `int value(int)`."""
        return re.sub(r" ?\w+(?=[,)])", "", self.prototype)


REQUIRED_FUNCTIONS = (
    RequiredFunction(
        "int validateCard()",
        "validate_card",
        ALL_LEVELS,
        "Asks for a card until the answer is 1 to 13, and returns that.",
    ),
    RequiredFunction(
        "int value(int card)", "value", ALL_LEVELS, "Returns a card's points, with an ace as 1."
    ),
    RequiredFunction(
        "int anotherCard()",
        "another_card_or_game",
        (Level.THREE_CARD,),
        "Offers another card until the answer is 1 or 0, and returns that.",
    ),
    RequiredFunction(
        "void totals(int total, int numAces, int *pLost, int *pHighestTotal)",
        "totals",
        DRAWING_LEVELS,
        "Is given the hard total and the number of aces. Over 21 it sets `*pLost` to 1. "
        "Otherwise it sets `*pLost` to 0, and `*pHighestTotal` to the best total.",
    ),
    RequiredFunction(
        "void endResult(int highestTotal)",
        "end_result",
        (Level.TWO_CARD,),
        "Asks for the dealer's total, and prints the result.",
    ),
    RequiredFunction(
        "void endResult(int Lost, int highestTotal)",
        "end_result",
        DRAWING_LEVELS,
        "Prints the result. Unless `Lost` is 1, it first asks for the dealer's total.",
    ),
    RequiredFunction(
        "int getCard(int num, int *pTotal, int *pNumAces)",
        "get_card",
        (Level.UNLIMITED,),
        "Uses `validateCard` and `value` to take card number `num` of the hand, counting from 1. "
        "Adds its points to `*pTotal`, counts an ace in `*pNumAces`, and returns its points.",
    ),
    RequiredFunction(
        "int anotherCardOrGame(int value)",
        "another_card_or_game",
        (Level.UNLIMITED,),
        "Offers another card (given 1) or another game (given 0), and returns the valid answer.",
    ),
)


class Answer(NamedTuple):
    """An answer that has been validated."""

    text: str  # As the transcript shows it.
    number: int | None  # What it means, or None if it was rejected.


@dataclass(frozen=True)
class Question:
    """One thing that the advisor asks."""

    prompt: str  # Printed with one space after it, and no line break.
    retry_prompt: str  # The prompt after a rejected answer.
    valid: range  # The answers that it accepts.
    error: str  # The line printed after a rejected answer.

    def read(self, typed: str) -> Answer:
        """Validate an answer. On the pages, a form does this.

        >>> CARD.read(" 12 "), CARD.read("14")
        (Answer(text='12', number=12), Answer(text='14', number=None))
        """
        number = whole_number(typed)
        return Answer(as_shown(typed), number if number in self.valid else None)


def _yes_or_no(prompt: str) -> Question:
    """Describe a question that takes 1 or 0."""
    return Question(prompt, prompt, range(program.NO, program.YES + 1), program.YES_OR_NO_ERROR)


CARD = Question(
    program.CARD_PROMPT, program.CARD_RETRY_PROMPT, range(ACE, KING + 1), program.CARD_ERROR
)
ANOTHER_CARD = _yes_or_no(program.ANOTHER_CARD_PROMPT)
DEALER_TOTAL = Question(
    program.DEALER_PROMPT,
    program.DEALER_PROMPT,
    range(program.DEALER_LOWEST, program.DEALER_HIGHEST + 1),
    program.DEALER_ERROR,
)
ANOTHER_GAME = _yes_or_no(program.ANOTHER_GAME_PROMPT)
QUESTIONS = (CARD, ANOTHER_CARD, DEALER_TOTAL, ANOTHER_GAME)  # In the order that a game asks.


def question_of(prompt: str) -> Question:
    """Return the question that one of the model answer's prompts asks."""
    return next(each for each in QUESTIONS if prompt in (each.prompt, each.retry_prompt))


def read_line(line: str) -> tuple[Question, Answer] | None:
    """Return the question and the answer on a line of a transcript, if it has them."""
    for question in QUESTIONS:
        for prompt in (question.prompt, question.retry_prompt):
            if line.startswith(f"{prompt} "):
                return question, question.read(line.removeprefix(prompt))
    return None
