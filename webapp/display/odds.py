"""The odds in words and figures."""

from collections.abc import Sequence
from dataclasses import dataclass

from flask import Flask

from webapp.odds.advisor import ImpossibleHandError, advise
from webapp.odds.cherries import Choice, coach, review
from webapp.odds.figures import TOLERANCE, Odds
from webapp.rules.advisor import Level
from webapp.rules.cherries import Game, Phase
from webapp.rules.conversation import Conversation
from webapp.rules.questions import ANOTHER_CARD, DEALER_TOTAL
from webapp.rules.sitting import Sitting


@dataclass(frozen=True)
class Advice:
    """The odds of a hand, or the reason why it has none, or neither if it is too early."""

    odds: Odds | None = None
    obstacle: str | None = None


@dataclass(frozen=True)
class Coaching:
    """What the coach has to say."""

    is_on: bool
    odds: Odds | None = None
    review: tuple[Choice, ...] = ()


def advice_on(cards: Sequence[int], up_card: int | None, decks: int, level: Level) -> Advice:
    """Return the odds of a hand, if the decks can hold it."""
    try:
        return Advice(advise(cards, up_card, decks, level))
    except ImpossibleHandError as error:
        return Advice(obstacle=str(error))


def advice_for(sitting: Sitting, conversation: Conversation, decks: int) -> Advice:
    """Return the odds that belong beside the advisor's waiting question."""
    if conversation.question not in (ANOTHER_CARD, DEALER_TOTAL):
        return Advice()
    advice = advice_on(conversation.cards, sitting.up_card, decks, sitting.level)
    if advice.odds and conversation.question is DEALER_TOTAL:  # It is too late for a card.
        return Advice(advice.odds._replace(hit=None))
    return advice


def coaching_for(game: Game | None, is_on: bool) -> Coaching:
    """Return the coach's advice during the human's turn, and its review after the round."""
    if not (is_on and game):
        return Coaching(is_on)
    if game.phase is Phase.HUMAN_TURN:
        return Coaching(is_on, odds=coach(game.human, game.deck))
    return Coaching(is_on, review=tuple(review(game)) if game.computer else ())


def percent(chance: float) -> str:
    """Write a chance so that only the impossible is 0% and only the certain is 100%."""
    if 0 < chance < 0.0005:
        return "<0.1%"
    if 0.9995 <= chance < 1 - TOLERANCE:
        return ">99.9%"
    return f"{chance:.1%}"


def signed(amount: float) -> str:
    """Write an expected result with its sign."""
    return f"{amount:+z.3f}".replace("-", "\N{MINUS SIGN}")


def init_app(app: Flask) -> None:
    """Give the templates the filters `percent` and `signed`."""
    app.add_template_filter(percent)
    app.add_template_filter(signed)
