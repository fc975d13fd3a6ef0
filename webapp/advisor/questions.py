"""The model answer's four questions, as data for the pages and the checker."""

from dataclasses import dataclass
from typing import NamedTuple

from webapp.advisor import program
from webapp.blackjack import ACE, KING
from webapp.text.typed import as_shown, whole_number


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
