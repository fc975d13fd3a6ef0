"""The rounds of a day's deal. Each begins near the bottom of a deck of its own.

With so few cards left, the odds can be worked out in the head. Every endgame has one clear answer,
and its sum does not give that answer away.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import count, islice
from typing import NamedTuple

from webapp.blackjack import BLACKJACK
from webapp.cherries.cards import FULL_DECK, Cards, Choose, coded_choices
from webapp.cherries.coach import coach
from webapp.cherries.rules import COMPUTER_STANDS_ON, hand_sum, is_safe
from webapp.odds.play import TOLERANCE

SUMS = range(13, 17)  # Of the human's hand.
MAX_HAND_SIZE = 4
DECK_SIZES = (5, 5, 5, 5, 5, 6, 6, 6, 6, 6)  # For each round.
# At worst the human reaches 31, and the computer still needs 16.
POINTS_NEEDED = BLACKJACK + 10 + COMPUTER_STANDS_ON
CLEAR_LEAD = 0.099  # The cherries by which the better move must beat the other, on average.


class Endgame(NamedTuple):
    """The start of one round."""

    hand: Cards
    deck: Cards  # The next card first.


@lru_cache(maxsize=256)
def endgame(deal: str, round_number: int) -> Endgame:
    """Return a round of a day's deal. Shared links depend on this, so it must never change.

    The sum and the answer are chosen first, and cards are then dealt until they fit both. The
    other way round, standing would usually be right on 16, and drawing on 13.
    """
    seed = f"{deal}:{round_number}"
    choose = coded_choices(seed, 0)
    total, should_draw = SUMS[choose(len(SUMS))], choose(2) == 1
    deals = (_dealt(coded_choices(seed, attempt), total, round_number) for attempt in count(1))
    return next(dealt for dealt in deals if dealt and _has_answer(dealt, should_draw))


def _dealt(choose: Choose, total: int, round_number: int) -> Endgame | None:
    """Deal a hand as a match does, and a small deck. Return None if they are not as needed."""
    cards, hand = _random_cards(choose), tuple[int, ...]()
    while is_safe(hand):
        hand += (next(cards),)
    if hand_sum(hand) != total or len(hand) > MAX_HAND_SIZE:
        return None
    deck = tuple(islice(cards, DECK_SIZES[round_number - 1]))
    return Endgame(hand, deck) if hand_sum(hand + deck) >= POINTS_NEEDED else None


def _random_cards(choose: Choose) -> Iterator[int]:
    """Yield the cards of a deck in random order, without shuffling those that are not needed."""
    left = sorted(FULL_DECK)
    while left:
        yield left.pop(choose(len(left)))


def _has_answer(dealt: Endgame, should_draw: bool) -> bool:
    """Say whether the wanted move is clearly the better one, and does not lose on average."""
    odds = coach(dealt.hand, dealt.deck)
    lead = odds.gain if should_draw else -odds.gain
    return lead >= CLEAR_LEAD and odds.best_expected > -TOLERANCE
