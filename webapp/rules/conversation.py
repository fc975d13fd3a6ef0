"""Runs the advisor's dialogue one answer at a time, and keeps track of where it stands."""

from collections.abc import Iterable
from typing import NamedTuple

from webapp.rules.advisor import Ask, Lay, Level, Result, Say, dialogue, showdown, totals
from webapp.rules.blackjack import ACE, IllegalMoveError, value
from webapp.rules.questions import ANOTHER_GAME, DEALER_TOTAL, YES, Answer, Question


class Hand(NamedTuple):
    """The player's cards, with their totals."""

    cards: tuple[int, ...]  # Card numbers, 1 to 13, in the order entered.
    hard_total: int  # With every ace as 1.
    best_total: int  # The highest total that is at most 21; for a lost hand, the hard total.
    lost: bool  # Whether the hard total is over 21.

    @property
    def is_soft(self) -> bool:
        """Whether an ace counts 11."""
        return self.best_total != self.hard_total


def hand_of(cards: Iterable[int]) -> Hand:
    """Add up some cards."""
    held = tuple(cards)
    hard_total = sum(map(value, held))
    lost, best_total = totals(hard_total, held.count(ACE))
    return Hand(held, hard_total, best_total, lost)


class Conversation:
    """A dialogue that is waiting for its next answer, or has ended."""

    def __init__(self, level: Level) -> None:
        self.asking: Ask | None = None  # The waiting prompt; None once the dialogue has ended.
        self.printed: list[str] = []  # The lines printed since the last answer.
        self.cards: list[int] = []  # The hand of the current game.
        self.has_new_card = False  # Whether the last answer added a card to it.
        self.dealer_total: int | None = None  # The current game's, once it is given.
        self._dialogue = dialogue(level)
        self._run_to_next_prompt(None)

    @property
    def question(self) -> Question | None:
        """The question that is waiting for an answer."""
        return self.asking.question if self.asking else None

    @property
    def was_rejected(self) -> bool:
        """Whether the last answer got an error line."""
        return self.question is not None and self.question.error in self.printed

    @property
    def hand(self) -> Hand:
        """The hand of the current game."""
        return hand_of(self.cards)

    @property
    def result(self) -> Result | None:
        """How the current game ended, if it has."""
        if self.dealer_total is not None:
            return showdown(self.hand.best_total, self.dealer_total)
        return Result.LOST if self.hand.lost else None

    def waiting(self) -> Ask:
        """Return the waiting prompt, for someone who means to answer it."""
        if self.asking is None:
            raise IllegalMoveError("the dialogue has ended")
        return self.asking

    def reply(self, answer: Answer) -> list[str]:
        """Answer the waiting prompt. Return the lines that this adds to the transcript."""
        question, prompt = self.waiting()
        if question is DEALER_TOTAL:
            self.dealer_total = answer.number
        elif question is ANOTHER_GAME and answer.number == YES:
            self.cards, self.dealer_total = [], None
        self._run_to_next_prompt(answer.number)
        return [f"{prompt} {answer.text}", *self.printed]

    def reply_typed(self, typed: str) -> list[str]:
        """Like `reply`, for an answer that has not been judged yet."""
        return self.reply(self.waiting().question.judge(typed))

    def _run_to_next_prompt(self, number: int | None) -> None:
        """Send the dialogue a number, and follow it until it asks again or ends."""
        self.asking, self.printed, self.has_new_card = None, [], False
        while self.asking is None:
            try:
                event = self._dialogue.send(number)
            except StopIteration:
                return
            match event:
                case Ask():
                    self.asking = event
                case Say(line):
                    self.printed.append(line)
                case Lay(num, card):
                    self.cards.insert(num - 1, card)
                    self.has_new_card = True
