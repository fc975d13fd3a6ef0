"""The advisor's dialogue, written once and from the top down.

Where a C program would call `printf`, this code yields a `Say`. Where it would call `scanf`, this
code yields an `Ask` and is sent the answer. So the pages, the console, the checker and the test
cases can all run the same dialogue, each with its own idea of input and output.
"""

from collections.abc import Generator
from enum import StrEnum
from typing import NamedTuple, TypeVar

from webapp.rules.blackjack import ACE, BLACKJACK, value
from webapp.rules.questions import ANOTHER_CARD, ANOTHER_GAME, CARD, DEALER_TOTAL, YES, Question

ACE_BONUS = 10  # What an ace adds by counting 11 in place of 1.
OPENING_CARDS = 2  # Every hand starts with this many cards.
FOR_GAME, FOR_CARD = 0, 1  # What `another_card_or_game` is to ask about.
TOTALS_LABEL = "Total(s):"  # How the line with a hand's totals begins.
MAX_DECKS = 8  # The most decks that the cards may come from. Only the odds depend on this.


class Level(StrEnum):
    """The three versions of the assignment."""

    TWO_CARD = "2-card"
    THREE_CARD = "3-card"
    UNLIMITED = "unlimited"

    @property
    def most_cards(self) -> int:
        """How many cards a hand may have. Without a limit, the 22nd card is sure to lose."""
        return {Level.TWO_CARD: 2, Level.THREE_CARD: 3}.get(self, BLACKJACK + 1)


class Result(StrEnum):
    """The line that ends a game."""

    WON = "YOU WON!!"
    TIE = "TIE"
    LOST = "YOU LOST!!"


class Ask(NamedTuple):
    """Wait for an answer. The reply is a valid number, or None for a rejected answer."""

    question: Question  # What is being asked.
    prompt: str  # Its first prompt or its retry prompt.


class Say(NamedTuple):
    """Print a line."""

    line: str  # Without its line break.


class Lay(NamedTuple):
    """Lay a card on the table, for those who draw the hand. Nothing is printed."""

    num: int  # Its position in the hand, from 1.
    card: int  # Its number, 1 to 13.


T = TypeVar("T")
Talk = Generator[Ask | Say | Lay, int | None, T]  # A part of the dialogue that returns a T.


def dialogue(level: Level) -> Talk[None]:
    """Play games until the player has had enough."""
    playing = True
    while playing:
        lost, highest_total = yield from play_hand(level)
        yield from end_result(lost, highest_total)
        playing = (yield from another_card_or_game(FOR_GAME)) == YES


def play_hand(level: Level) -> Talk[tuple[bool, int]]:
    """Take cards until the hand is finished. Return whether it is lost, and its best total."""
    num = 1
    _, total, num_aces = yield from get_card(num, total=0, num_aces=0)
    drawing = True
    while drawing:
        num += 1
        _, total, num_aces = yield from get_card(num, total, num_aces)
        lost, highest_total = totals(total, num_aces)
        if total < BLACKJACK:  # Neither a lost hand nor a hard 21 prints its totals.
            yield Say(totals_line(total, highest_total))
        may_draw = highest_total < BLACKJACK and num < level.most_cards
        drawing = may_draw and (yield from another_card_or_game(FOR_CARD)) == YES
    return lost, highest_total


def get_card(num: int, total: int, num_aces: int) -> Talk[tuple[int, int, int]]:
    """Take the hand's card at position `num`. Return its value, the hard total and the aces."""
    card = yield from validate_card()
    yield Lay(num, card)
    points = value(card)
    return points, total + points, num_aces + (card == ACE)


def validate_card() -> Talk[int]:
    """Ask until the answer is a card number, and return it."""
    return (yield from ask(CARD))


def totals(total: int, num_aces: int) -> tuple[bool, int]:
    """From the hard total and the count of aces: whether the hand is lost, and its best total."""
    # Two aces at 11 would make 22, so at most one of them ever counts high.
    is_soft = num_aces > 0 and total + ACE_BONUS <= BLACKJACK
    return total > BLACKJACK, total + ACE_BONUS if is_soft else total


def totals_line(total: int, highest_total: int) -> str:
    """Word the hard total, and the best total too if an ace makes it higher."""
    if highest_total == total:
        return f"{TOTALS_LABEL} {total}"
    return f"{TOTALS_LABEL} {total}, {highest_total}"


def another_card_or_game(about: int) -> Talk[int]:
    """Ask for another card (given 1) or another game (given 0), and return the valid answer."""
    return (yield from ask(ANOTHER_CARD if about == FOR_CARD else ANOTHER_GAME))


def end_result(lost: bool, highest_total: int) -> Talk[None]:
    """Ask for the dealer's total unless the hand is lost, then give the result."""
    if lost:
        yield Say(Result.LOST.value)
    else:
        dealer_total = yield from ask(DEALER_TOTAL)
        yield Say(showdown(highest_total, dealer_total).value)


def showdown(highest_total: int, dealer_total: int) -> Result:
    """Compare a hand that is still in play with the dealer's."""
    if dealer_total > BLACKJACK or dealer_total < highest_total:
        return Result.WON
    return Result.TIE if dealer_total == highest_total else Result.LOST


def ask(question: Question) -> Talk[int]:
    """Ask a question until it gets a valid answer, and return that."""
    number = yield Ask(question, question.prompt)
    while number is None:
        yield Say(question.error)
        number = yield Ask(question, question.retry_prompt)
    return number
