"""How a dealer who follows a fixed rule finishes, for many shoes at once."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from webapp.blackjack import BLACKJACK, MAX_DECKS
from webapp.odds.hands import ONE_DECK, Floats, Hands, Ints

_BLOCK = 64  # Shoes handled at a time, so that the work stays in the processor's cache.
_LOW, _HIGH = slice(0, 3), slice(3, None)  # Aces to threes, and the rest.
# _FALLING[n, k] is n * (n - 1) * ... with k factors: the ways to draw k cards from n, in order.
_FACTORS = (np.arange(MAX_DECKS * ONE_DECK.sum() + 1.0)[:, None] - np.arange(BLACKJACK)).clip(min=0)
_FALLING = np.insert(_FACTORS, 0, 1, axis=1).cumprod(axis=1)


@dataclass(frozen=True)
class FinalHands:
    """The hands on which a dealer stands, in rising order of score."""

    stands_on: int
    scores: Ints  # [final hand]
    counts: Ints  # [final hand, value]
    orders: Floats  # [final hand, opening]: in how many orders the dealer gets there.

    def within(self, shoe: Ints) -> "FinalHands":
        """Keep the hands that a shoe can supply."""
        kept = (self.counts <= shoe).all(axis=1)
        return FinalHands(self.stands_on, self.scores[kept], self.counts[kept], self.orders[kept])

    def by_score(self) -> list[slice]:
        """Return the rows of each score, from the lowest that stands up to 21."""
        edges = np.searchsorted(self.scores, np.arange(self.stands_on, BLACKJACK + 2))
        return [slice(start, end) for start, end in pairwise(edges.tolist())]


def list_final_hands(hands: Hands, scores: Ints, stands_on: int, openings: list[int]) -> FinalHands:
    """Count in how many orders the dealer reaches each standing hand, from each opening row.

    Going up by hard total, a hand that must draw hands its count on to the ten that follow it.
    """
    stands = scores >= stands_on
    orders = np.zeros((len(hands) + 1, len(openings)))
    orders[openings, range(len(openings))] = 1
    for rows in hands.by_total():
        drawing = np.flatnonzero(~stands[rows]) + rows.start
        np.add.at(orders, hands.after[drawing], orders[drawing, None])
    reached = np.flatnonzero(stands & orders[:-1].any(axis=1))
    reached = reached[np.argsort(scores[reached], kind="stable")]
    return FinalHands(stands_on, scores[reached], hands.counts[reached], orders[reached])


def standing_chances(shoes: Ints, final_hands: FinalHands) -> Floats:
    """Return the chance of each standing score, as [shoe, opening, score]. The rest is a bust.

    Every order of the same cards is equally likely. For two twos and a nine, it is
    twos * (twos - 1) * nines / (cards * (cards - 1) * (cards - 2)). Thousands of shoes share a few
    hundred values of the low cards' part and of the high cards' part, so those are worked out
    once. Shoes of one size share the divisor, so they take one matrix product together.
    """
    low, low_row = _ways(shoes[:, _LOW], final_hands.counts[:, _LOW])
    high, high_row = _ways(shoes[:, _HIGH], final_hands.counts[:, _HIGH])
    sizes, lengths, scores = (
        shoes.sum(axis=1),
        final_hands.counts.sum(axis=1),
        final_hands.by_score(),
    )
    chances = np.empty((len(scores), len(shoes), final_hands.orders.shape[1]))
    for size in range(sizes.min(), sizes.max() + 1):
        weights = final_hands.orders / np.maximum(_FALLING[size, lengths, None], 1)
        rows = np.flatnonzero(sizes == size)
        for start in range(0, len(rows), _BLOCK):
            block = rows[start : start + _BLOCK]
            ways = low[low_row[block]]
            ways *= high[high_row[block]]
            chances[:, block] = [ways[:, same] @ weights[same] for same in scores]
    return chances.transpose(1, 2, 0)


def _ways(shoes: Ints, taken: Ints) -> tuple[Floats, Ints]:
    """Count the ways to draw each final hand, in a given order, from some piles of each shoe.

    Returns [distinct shoe, final hand], and each shoe's row in that.
    """
    keys = np.ravel_multi_index(tuple(shoes.T), tuple(shoes.max(axis=0) + 1))
    _, distinct, row = np.unique(keys, return_index=True, return_inverse=True)
    ways = np.ones((len(distinct), len(taken)))
    for left, wanted in zip(shoes[distinct].T, taken.T, strict=True):
        fewest = left.min()
        ways *= _FALLING[fewest : left.max() + 1].take(wanted, axis=1)[left - fewest]
    return ways, row
