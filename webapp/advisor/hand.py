"""A hand of cards with its totals, for those who show it or work out its odds."""

from collections.abc import Iterable
from typing import NamedTuple

from webapp.advisor.program import totals, value
from webapp.blackjack import ACE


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
    """Add up some cards.

    >>> hand_of([1, 12])
    Hand(cards=(1, 12), hard_total=11, best_total=21, lost=False)
    """
    held = tuple(cards)
    hard_total = sum(map(value, held))
    lost, best_total = totals(hard_total, held.count(ACE))
    return Hand(held, hard_total, best_total, lost)
