"""The answers that the odds give."""

from typing import NamedTuple

# Two moves this close are equally good: the gap is rounding error, and standing is preferred.
TOLERANCE = 1e-12


class Chances(NamedTuple):
    """How a move ends, with best play afterwards. The three add up to 1."""

    win: float
    tie: float
    lose: float

    @property
    def expected(self) -> float:
        """The average result, counting a win as 1 and a loss as -1."""
        return self.win - self.lose


class Odds(NamedTuple):
    """The figures for one decision."""

    stand: Chances
    hit: Chances | None  # None if the level allows no more cards.
    bust: float  # The chance that the next card takes the hand over 21.

    @property
    def gain(self) -> float:
        """How much more a card is worth than standing. Exactly 0 if the two are equally good."""
        gain = self.hit.expected - self.stand.expected if self.hit else 0.0
        return gain if abs(gain) > TOLERANCE else 0.0

    @property
    def best_move(self) -> str:
        """Either "hit" or "stand"."""
        return "hit" if self.gain > 0 else "stand"
