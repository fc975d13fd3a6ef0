"""Every hand with a hard total up to 21. The same list serves the player and the dealer.

Neither the order of a hand nor its suits matter, so a hand is ten counts: its aces, twos and so on,
up to the cards worth 10. A shoe is ten counts too.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from webapp.blackjack import ACE_BONUS, BLACKJACK

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

VALUES = np.arange(1, 11)
ONE_DECK = np.array([4] * 9 + [16])
# A hand's key reads its counts as the digits of one number, so a card adds its digit's weight.
_DIGITS = (BLACKJACK + 2) ** np.arange(len(VALUES))


@dataclass(frozen=True)
class Hands:
    """Hands in rising order of hard total, so row 0 is the empty hand."""

    counts: Ints  # [hand, value]
    totals: Ints  # [hand]
    after: Ints  # [hand, value]: the row with that card added, or `len(self)` if there is none.

    def __len__(self) -> int:
        return len(self.totals)

    @property
    def best_totals(self) -> Ints:
        """Each hand's total with one ace as 11, where that fits."""
        is_soft = (self.counts[:, 0] > 0) & (self.totals + ACE_BONUS <= BLACKJACK)
        return self.totals + ACE_BONUS * is_soft

    def row(self, values: Iterable[int]) -> int:
        """Return the row of the hand with these card values."""
        row = 0
        for value in values:
            row = int(self.after[row, value - 1])
        return row

    def by_total(self) -> Iterator[slice]:
        """Yield the rows of each hard total, from the lowest up."""
        changes = np.flatnonzero(np.diff(self.totals)) + 1
        return (slice(start, end) for start, end in pairwise([0, *changes.tolist(), len(self)]))

    def within(self, shoe: Ints, highest_total: int) -> "Hands":
        """Keep the hands that a shoe can supply, up to a total."""
        end = np.searchsorted(self.totals, highest_total, side="right")
        kept = np.flatnonzero((self.counts[:end] <= shoe).all(axis=1))
        new_rows = np.full(len(self) + 1, len(kept))
        new_rows[kept] = np.arange(len(kept))
        return Hands(self.counts[kept], self.totals[kept], new_rows[self.after[kept]])


def counted(values: Iterable[int]) -> Ints:
    """Turn card values into ten counts."""
    return np.bincount(np.fromiter(values, np.int64) - 1, minlength=len(VALUES))


@cache
def all_hands() -> Hands:
    """List the hands by extending each with every number of aces, then of twos, and so on."""
    keys = totals = np.zeros(1, np.int64)
    for value, digit in zip(VALUES, _DIGITS, strict=True):
        hand, copies = np.nonzero(totals[:, None] + value * np.arange(BLACKJACK + 1) <= BLACKJACK)
        keys, totals = keys[hand] + digit * copies, totals[hand] + value * copies
    order = np.argsort(totals, kind="stable")
    keys, totals = keys[order], totals[order]
    fits = totals[:, None] + VALUES <= BLACKJACK
    by_key = np.argsort(keys)
    after = np.full(fits.shape, len(keys))
    after[fits] = by_key[np.searchsorted(keys[by_key], (keys[:, None] + _DIGITS)[fits])]
    return Hands(keys[:, None] // _DIGITS % (BLACKJACK + 2), totals, after)
