"""The advisor's odds, against plain recursion in exact fractions."""

import pytest

from tests.support.plain_odds import advisor_odds
from webapp.advisor.assignment import Level
from webapp.advisor.odds import ImpossibleHandError, advise


@pytest.mark.parametrize(
    ("cards", "up", "decks", "level"),
    [
        ((10, 6), 1, 6, Level.UNLIMITED),
        ((10, 6), 10, 1, Level.UNLIMITED),
        ((1, 6), 10, 8, Level.UNLIMITED),
        ((1, 1, 1, 9), 1, 1, Level.UNLIMITED),
        ((1, 4, 6), 10, 2, Level.UNLIMITED),
        ((10, 4), None, 2, Level.UNLIMITED),
        ((2, 3), 10, 6, Level.THREE_CARD),
        ((1, 2), 1, 1, Level.THREE_CARD),
        ((4, 4), None, 1, Level.THREE_CARD),
    ],
)
def test_every_chance_equals_the_exact_fraction(cards, up, decks, level):
    stand, hit = advisor_odds(cards, up or 0, decks, level.most_cards)
    odds = advise(cards, up, decks, level)
    assert (*odds.stand, *odds.hit) == pytest.approx((*map(float, (*stand, *hit)),), abs=1e-13)


def test_a_figure_from_eric_farmers_analyser():
    odds = advise((2, 2), 5, 1, Level.UNLIMITED)
    assert odds.stand.expected == pytest.approx(-0.1070139886, abs=1e-9)
    assert odds.hit.expected == pytest.approx(0.0359443474, abs=1e-9)


@pytest.mark.parametrize(("up", "chance"), [(None, 30 / 50), (13, 29 / 49), (2, 30 / 49)])
def test_the_chance_of_going_over_counts_the_cards_in_play(up, chance):
    assert advise((12, 6), up, 1, Level.UNLIMITED).bust == pytest.approx(chance)


@pytest.mark.parametrize(("cards", "level"), [((2, 3), "2-card"), ((2, 3, 4), "3-card")])
def test_at_the_levels_limit_there_is_only_standing(cards, level):
    odds = advise(cards, None, 6, Level(level))
    assert odds.hit is None
    assert odds.best_move == "stand"


@pytest.mark.parametrize(("cards", "up"), [((1,) * 5, None), ((1,) * 4, 1)])
def test_a_hand_that_the_decks_cannot_hold_is_named(cards, up):
    with pytest.raises(
        ImpossibleHandError, match="One deck holds only four aces, but five are in play"
    ):
        advise(cards, up, 1, Level.UNLIMITED)
    assert sum(advise(cards, up, 2, Level.UNLIMITED).hit) == pytest.approx(1)
