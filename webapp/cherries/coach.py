"""The coach for cherries. It knows which cards are unseen, but never their order."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from webapp.blackjack import BLACKJACK
from webapp.cherries.cards import FULL_DECK, Cards, points
from webapp.cherries.rules import COMPUTER_STANDS_ON, hand_sum
from webapp.odds.dealer import FinalHands, list_final_hands, standing_chances
from webapp.odds.hands import ONE_DECK, VALUES, Floats, Hands, Ints, all_hands
from webapp.odds.play import (
    TIE,
    Odds,
    as_chances,
    bust_chance,
    hit_outcomes,
    shares,
    stand_outcomes,
)

_POINTS = tuple(map(points, sorted(FULL_DECK)))  # Every page counts the whole deck.

Counts = tuple[int, ...]  # How many aces, twos and so on there are, up to the cards worth 10.


class Position(NamedTuple):
    """A moment at which the human can draw or stand."""

    hand: Cards
    next_cards: Counts  # The unseen cards, or the discards if the deck is about to be reshuffled.
    odds: Odds

    @property
    def total(self) -> int:
        """The sum of the hand."""
        return hand_sum(self.hand)

    @property
    def busting_cards(self) -> int:
        """How many of the next cards would take the hand over 21."""
        return sum(self.next_cards[BLACKJACK - self.total :])


def by_value(cards: Cards) -> Counts:
    """Count the cards of each value.

    >>> by_value((0, 13, 12))  # Two aces and a king.
    (2, 0, 0, 0, 0, 0, 0, 0, 0, 1)
    """
    values = [_POINTS[card] for card in cards]
    return tuple(map(values.count, range(1, len(VALUES) + 1)))


def coach(hand: Cards, unseen: Cards) -> Odds:
    """Return the odds for the human's hand, given the cards that are left in the deck."""
    return position_of(hand, by_value(unseen)).odds


def position_of(hand: Cards, unseen: Counts) -> Position:
    """Work out the odds from the counts of the unseen cards."""
    discards = tuple((ONE_DECK - unseen - by_value(hand)).tolist())
    odds = _solve(hand_sum(hand), unseen, discards)
    return Position(hand, unseen if any(unseen) else discards, odds)


def position_after(position: Position, value: int) -> Position:
    """Return the position after the human has drawn a safe card of some value, in any suit."""
    unseen = tuple(count - (each == value) for each, count in enumerate(position.next_cards, 1))
    return position_of((*position.hand, value - 1), unseen)


@lru_cache(maxsize=8192)  # A few decisions for each player, until their round is reviewed.
def _solve(total: int, unseen: Counts, discards: Counts) -> Odds:
    """Solve a decision. The listed hands are the cards that the human may yet add."""
    shoe, reserve = np.array(unseen), np.array(discards)
    hands = all_hands().within(shoe, BLACKJACK - total)
    left = shoe - hands.counts
    finals = _computer_finals(left, reserve)
    stand = stand_outcomes(total + hands.totals, finals)
    otherwise = np.zeros_like(stand)
    otherwise[:, 0, TIE] = _both_bust(hands, left, reserve, finals)
    if not left[-1].any():  # The human can use up the deck, and then goes on with the discards.
        beyond = _solve(total + int(hands.totals[-1]), discards, (0,) * len(VALUES))
        assert beyond.hit is not None
        otherwise[-1] = beyond.hit.win, beyond.hit.tie
    hit = hit_outcomes(hands, shares(left), stand, otherwise)
    bust = bust_chance(total, shoe if shoe.any() else reserve)
    return Odds(as_chances(stand[0, 0]), as_chances(hit[0, 0]), bust)


def _computer_finals(shoes: Ints, reserve: Ints) -> Floats:
    """Return the chance of each total that the computer stands on, as [shoe, 1, total].

    A shoe that adds up to 16 or more lasts the turn. A smaller one is sure to be used up, so the
    computer then goes on from that known sum, drawing from the discards.
    """
    finals = standing_chances(shoes, _final_hands_from(0).within(shoes.max(axis=0)))
    sums = shoes @ VALUES
    for start in set(sums[sums < COMPUTER_STANDS_ON].tolist()):
        finals[sums == start] = _finals_after_reshuffle(start, tuple(reserve.tolist()))
    return finals


@lru_cache(maxsize=1024)
def _finals_after_reshuffle(start: int, discards: Counts) -> Floats:
    """Return how the computer finishes from a sum, once the discards are its deck."""
    return standing_chances(np.array([discards]), _final_hands_from(start))


@lru_cache(maxsize=COMPUTER_STANDS_ON)
def _final_hands_from(start: int) -> FinalHands:
    """List the cards with which the computer can get from a sum to a standing total."""
    hands = all_hands().within(ONE_DECK, BLACKJACK - start)
    return list_final_hands(hands, start + hands.totals, COMPUTER_STANDS_ON, openings=[0])


def _both_bust(hands: Hands, left: Ints, reserve: Ints, finals: Floats) -> Floats:
    """Return the chance that a hand's next card goes over 21, and that the computer then does too.

    Averaged over every card that the human might draw, the computer stands as often as if none
    were drawn. Take away the safe cards' part of that, and the busting cards' part remains. This
    fails only where one card fewer could make the deck run out, so there each card is tried.
    """
    draws, stands = shares(left), finals.sum(axis=(1, 2))
    is_safe = hands.after < len(hands)
    safe_part = (draws * np.append(stands, 0)[hands.after]).sum(axis=1)
    after_any_card = stands.copy()
    is_short = left @ VALUES < COMPUTER_STANDS_ON + VALUES[-1]
    if is_short.any():
        after_any_card[is_short] = _stands_after_a_card(left[is_short], reserve)
    ties: Floats = (draws * ~is_safe).sum(axis=1) - (after_any_card - safe_part)
    return ties


def _stands_after_a_card(shoes: Ints, reserve: Ints) -> Floats:
    """Return how often the computer stands if one card leaves each shoe first."""
    smaller = (shoes[:, None] - np.eye(len(VALUES), dtype=np.int64)).clip(min=0)
    finals = _computer_finals(smaller.reshape(-1, len(VALUES)), reserve)
    stands: Floats = (shares(shoes) * finals.sum(axis=(1, 2)).reshape(shoes.shape)).sum(axis=1)
    return stands
