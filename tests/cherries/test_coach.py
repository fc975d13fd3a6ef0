"""The coach, against plain recursion in exact fractions and against the real rules."""

import math
import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.games import hand, played, stacked
from tests.support.plain_odds import cherries_odds
from webapp.cherries import rules as cherries
from webapp.cherries.cards import FULL_DECK, points
from webapp.cherries.coach import coach
from webapp.cherries.review import choices_in, round_on_table
from webapp.cherries.rules import Move, Phase


def assert_exact(held, unseen):
    stand, draw = cherries_odds([*map(points, held)], [*map(points, unseen)])
    odds = coach(held, unseen)
    assert (*odds.stand, *odds.hit) == pytest.approx((*map(float, (*stand, *draw)),), abs=1e-13)


@pytest.mark.parametrize(
    ("held", "unseen"),
    [
        ("KS 5H", ""),
        ("KS 4H", "2C"),
        ("KS 6H", "QC"),
        ("KS 2H", "AC 3D"),
        ("", "9C 7D"),
        ("KS AH", "AC AD 2C 2D 3S"),
        ("4H", "KC QD 5S 6S 9H"),
        ("", "KC AD 5S 6S 2H"),
        ("KS QS AS", "KC 4D 5S 6S AH"),
    ],
)
@pytest.mark.slow_except("-9C 7D", "KS 6H-QC", "KS AH-AC AD 2C 2D 3S")
def test_a_deck_that_may_run_out_gives_the_exact_fractions(held, unseen):
    assert_exact(hand(held), hand(unseen))


def test_a_nearly_full_deck_gives_the_exact_fractions():
    held = hand("KS 6H")
    assert_exact(held, tuple(FULL_DECK - set(held)))


@settings(max_examples=40)
@given(st.permutations(range(52)), st.integers(3, 12))
def test_any_small_deck_gives_the_exact_fractions(cards, size):
    assert_exact(tuple(cards[:2]), tuple(cards[2 : 2 + size]))


def test_with_an_empty_deck_the_next_card_comes_from_the_discards():
    assert coach(hand("KS 2H"), ()).bust == pytest.approx(15 / 50)


def test_with_few_cards_left_standing_on_a_low_score_can_be_best():
    odds = coach(hand("2H"), hand("7S 7H 8D"))
    assert odds.best_move == "stand"
    assert odds.stand.expected == pytest.approx(1)


@pytest.mark.parametrize("deck", ["", "2H", "2H 3H", "2H 3H AS", "2H 3H AS 9C 9D", "KS QS JS 5H"])
def test_the_review_judges_by_what_was_known_at_each_choice(deck):
    game, costs = stacked(deck, only=True), []
    for move in ("draw", "draw", "draw", "stand"):
        if game.phase is Phase.HUMAN_TURN:
            gain = coach(game.human, game.deck).gain
            cost = max(0, gain if move == "stand" else -gain)
            if cost or cherries.hand_sum(game.human) >= 12:
                costs.append(cost)
            game = played(game, move)
    assert [choice.cost for choice in choices_in(round_on_table(game), is_match=False)] == costs


@pytest.mark.parametrize("size", [1, 4, 52])
@pytest.mark.slow_except("4")
def test_following_the_coach_wins_what_it_expects(size):
    rng, rounds, won = random.Random(size), 4000, 0
    unseen = tuple(rng.sample(range(52), size))
    for _ in range(rounds):
        game = replace(stacked(""), deck=tuple(rng.sample(unseen, size)))
        while game.phase is Phase.HUMAN_TURN:
            draws = coach(game.human, game.deck).best_move == "hit"
            game = cherries.play(game, Move.DRAW if draws else Move.STAND, rng.randrange)
        won += game.won - game.lost
    odds = coach((), unseen)
    expected = max(odds.hit.expected, odds.stand.expected)
    assert won / rounds == pytest.approx(expected, abs=3 / math.sqrt(rounds))
