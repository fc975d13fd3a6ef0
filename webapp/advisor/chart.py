"""The hit-or-stand chart for two-card hands."""

from collections import defaultdict
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import NamedTuple

from webapp.advisor.hand import hand_of
from webapp.advisor.levels import Level
from webapp.advisor.odds import advise
from webapp.blackjack import MAX_DECKS

UP_CARDS = (*range(2, 11), 1, None)  # The chart's columns. None is an unknown up card.


class ChartRow(NamedTuple):
    """The hands of one total that are all played alike."""

    is_soft: bool
    total: int
    moves: tuple[str, ...]  # For each of `UP_CARDS`.
    hands: list[tuple[int, int]]


@lru_cache(maxsize=MAX_DECKS * len(Level))
def chart(decks: int, level: Level) -> list[ChartRow]:
    """Return the chart. A total takes several rows where its cards, not just their sum, matter."""
    alike = defaultdict(list)
    for cards in combinations_with_replacement(range(1, 11), 2):
        hand = hand_of(cards)
        moves = tuple(advise(cards, up, decks, level).best_move for up in UP_CARDS)
        alike[hand.is_soft, hand.best_total, moves].append(cards)
    return sorted(ChartRow(*key, hands) for key, hands in alike.items())
