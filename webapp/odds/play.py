"""The player's side: what standing gives, and what a card gives with best play afterwards.

An outcome is the chances of winning and of tying, along an array's last axis. The rest is losing.
"""

from typing import NamedTuple

import numpy as np

from webapp.blackjack import BLACKJACK
from webapp.odds.hands import VALUES, Floats, Hands, Ints

WIN, TIE = 0, 1  # The places of the two chances in an outcome.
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
    def best_expected(self) -> float:
        """The average result of the better move."""
        return self.stand.expected + max(0.0, self.gain)

    @property
    def better_move_wins_less(self) -> bool:
        """Whether the better move is better only because it ties more often."""
        if not (self.hit and self.gain):
            return False
        extra_wins = self.hit.win - self.stand.win
        return (extra_wins if self.gain > 0 else -extra_wins) < -TOLERANCE

    @property
    def best_move(self) -> str:
        """Either "hit" or "stand"."""
        return "hit" if self.gain > 0 else "stand"


def stand_outcomes(scores: Ints, finals: Floats, openings: Floats | float = 1.0) -> Floats:
    """Compare each hand's score with the dealer's, as [hand, opening, outcome].

    `finals` is [hand, opening, score], up to 21. What it leaves of an opening's own chance is the
    dealer going over, which scores 0.
    """
    mine = scores[:, None]
    theirs = np.arange(BLACKJACK + 1 - finals.shape[-1], BLACKJACK + 1)
    over = openings - finals.sum(axis=-1)
    wins = np.einsum("hos,hs->ho", finals, 1.0 * (mine > theirs)) + over * (mine > 0)
    ties = np.einsum("hos,hs->ho", finals, 1.0 * (mine == theirs)) + over * (mine == 0)
    return np.stack([wins, ties], axis=-1)


def hit_outcomes(hands: Hands, draws: Floats, stand: Floats, otherwise: Floats) -> Floats:
    """Return what a card gives each hand, as [hand, opening, outcome].

    `draws` is [hand, value], the chance of each next card. `otherwise` is what the cards that lead
    to no listed hand contribute. A card always raises the hard total, so a sweep from the highest
    total downwards finds every later decision already made.
    """
    best = np.zeros((len(hands) + 1, *stand.shape[1:]))
    hit = otherwise.copy()
    for rows in reversed(list(hands.by_total())):
        room = hands.totals[-1] - hands.totals[rows.start]  # Higher cards lead to no listed hand.
        hit[rows] += np.einsum("hv,hvoc->hoc", draws[rows, :room], best[hands.after[rows, :room]])
        gain = hit[rows] - stand[rows]
        # Against a loss, a win is two steps better and a tie is one.
        is_better = 2 * gain[..., WIN] + gain[..., TIE] > TOLERANCE
        best[rows] = np.where(is_better[..., None], hit[rows], stand[rows])
    return hit


def shares(shoes: Ints) -> Floats:
    """Return the chance of drawing each value from each shoe; for an empty shoe, zeros."""
    chances: Floats = shoes / np.maximum(shoes.sum(axis=-1, keepdims=True), 1)
    return chances


def bust_chance(total: int, shoe: Ints) -> float:
    """Return the chance that the next card takes a hard total over 21."""
    return float(shoe[total + VALUES > BLACKJACK].sum() / shoe.sum())


def as_chances(outcome: Floats) -> Chances:
    """Turn one outcome into plain numbers, without the rounding dust around 0 and 1."""
    win, tie = outcome.tolist()
    return Chances(
        *(0.0 if p < TOLERANCE / 100 else min(p, 1.0) for p in (win, tie, 1 - win - tie))
    )
