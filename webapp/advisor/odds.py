"""The advisor's odds: one table for each number of decks, with every hand and up card."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from webapp.advisor.assignment import Level
from webapp.advisor.program import DEALER_LOWEST, value
from webapp.blackjack import ACE, BLACKJACK, MAX_DECKS
from webapp.odds.dealer import list_final_hands, standing_chances
from webapp.odds.hands import ONE_DECK, VALUES, Floats, Hands, Ints, all_hands, counted
from webapp.odds.play import (
    Chances,
    Odds,
    as_chances,
    bust_chance,
    hit_outcomes,
    shares,
    stand_outcomes,
)

UP_CARDS = (*range(2, 11), ACE)  # By value, in the order of a printed strategy card.
MovesByUpCard = tuple[tuple[int, str], ...]  # Each of those, with the best move against it.
_NUMBER_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_PLURALS = {1: "aces", 6: "sixes", 10: "cards worth 10"}
LOST = Odds(stand=Chances(win=0.0, tie=0.0, lose=1.0), hit=None, bust=1.0)


class ImpossibleHandError(Exception):
    """The decks do not hold these cards. The message says which."""


@dataclass(frozen=True)
class OddsTable:
    """The solution for one shoe, as [hand, opening, outcome].

    Opening 0 is an up card that the player never sees. Openings 1 to 10 hold the chance of that
    up card *and* the outcome. In that form it makes no difference whether the up card or the
    player's next card is dealt first, so one sweep serves all openings.
    """

    hands: Hands
    stand: Floats
    hit: Floats

    def last_card(self, row: int, draws: Floats) -> Floats:
        """Return what a card gives a hand that must then stand, as [opening, outcome]."""
        after = self.hands.after[row]
        is_safe = after < len(self.hands)
        return np.tensordot(draws[is_safe], self.stand[after[is_safe]], axes=1)


def advise(cards: Sequence[int], up_card: int | None, decks: int, level: Level) -> Odds:
    """Return the odds for a hand. Cards are numbered 1 to 13, as in the dialogue."""
    return _advise(tuple(sorted(map(value, cards))), value(up_card or 0), decks, level)


@lru_cache(maxsize=1024)
def moves_by_up_card(cards: tuple[int, ...], decks: int, level: Level) -> MovesByUpCard:
    """Return "hit" or "stand" for each up card, or "none" if the decks cannot supply it."""
    moves = dict.fromkeys(UP_CARDS, "none")
    for up_card in UP_CARDS:
        with suppress(ImpossibleHandError):
            moves[up_card] = advise(cards, up_card, decks, level).best_move
    return tuple(moves.items())


@lru_cache(maxsize=4096)
def _advise(values: tuple[int, ...], opening: int, decks: int, level: Level) -> Odds:
    """Look a hand up, and divide by the chance of its up card."""
    shoe = ONE_DECK * decks
    seen = counted((*values, opening) if opening else values)
    _require_in_shoe(seen, decks)
    if sum(values) > BLACKJACK:
        return LOST
    table = table_for(decks)
    row, draws = table.hands.row(values), shares(shoe - counted(values))
    given = draws[opening - 1] if opening else 1
    hit = table.hit[row] if level is Level.UNLIMITED else table.last_card(row, draws)
    return Odds(
        stand=as_chances(table.stand[row, opening] / given),
        hit=as_chances(hit[opening] / given) if len(values) < level.most_cards else None,
        bust=bust_chance(sum(values), shoe - seen),
    )


@lru_cache(maxsize=MAX_DECKS)
def table_for(decks: int) -> OddsTable:
    """Solve every hand against every up card."""
    shoe = ONE_DECK * decks
    hands = all_hands().within(shoe, BLACKJACK)
    left, scores = shoe - hands.counts, hands.best_totals
    final_hands = list_final_hands(hands, scores, DEALER_LOWEST, openings=hands.after[0].tolist())
    draws = shares(left)
    by_up_card = stand_outcomes(scores, standing_chances(left, final_hands), draws)
    stand = np.concatenate([np.einsum("huo->ho", by_up_card)[:, None], by_up_card], axis=1)
    return OddsTable(
        hands, stand, hit_outcomes(hands, draws, stand, otherwise=np.zeros_like(stand))
    )


def _require_in_shoe(wanted: Ints, decks: int) -> None:
    """Refuse cards that the decks cannot supply."""
    for points, needed, held in zip(VALUES, wanted, ONE_DECK * decks, strict=True):
        if needed > held:
            name = _PLURALS.get(int(points)) or f"{_in_words(int(points))}s"
            holds = "One deck holds" if decks == 1 else f"{decks} decks hold"
            raise ImpossibleHandError(
                f"{holds} only {_in_words(held)} {name}, but {_in_words(needed)} are in play."
            )


def _in_words(number: int) -> str:
    """Write a number below 10 as a word, and any other in digits."""
    return _NUMBER_WORDS[number] if number < len(_NUMBER_WORDS) else str(number)
