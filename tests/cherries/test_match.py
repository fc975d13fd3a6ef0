"""The match and its review, beside the assignment's game and the plain recursion."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.games import best_move, match_after, plain_values, played, sensible_move
from webapp.cherries import match, rules, saved_game
from webapp.cherries.review import verdict_on
from webapp.cherries.rules import Move, Phase, hand_sum
from webapp.web.stored_games import decode, encode


def careless_move(game, rng):
    if game.phase is Phase.ROUND_OVER:
        return Move.CONTINUE
    return Move.DRAW if hand_sum(game.human) < rng.randint(12, 19) else Move.STAND


def drawn_to_12(game):
    while game.phase is Phase.HUMAN_TURN and hand_sum(game.human) < 12:
        game = played(game, "draw")
    return game


@settings(max_examples=40)
@given(st.integers(0, 10**6))
def test_a_match_is_the_assignments_game_for_one_who_draws_to_12(seed):
    rng, short = random.Random(seed), match.new_match(str(seed), has_endgames=False)
    full = drawn_to_12(rules.new_game(10, str(seed), None))
    while short.phase is not Phase.GAME_OVER:
        assert short == full
        move = careless_move(short, rng)
        short = match.play(short, move, has_endgames=False)
        full = drawn_to_12(rules.play(full, move, None))
    assert short.rounds_played == 10
    assert vars(short) == vars(full) | {"phase": Phase.GAME_OVER}


def plain_review(deal, moves, is_match):
    """Replay some choices on the assignment's game. Return their costs, and each round's start."""
    game, costs, starts = rules.new_game(10, deal, None), [], []
    for move in moves:
        if game.phase is Phase.HUMAN_TURN:
            if not game.human:
                starts.append(game)
            game = drawn_to_12(game) if is_match else game
            if move is Move.DRAW and hand_sum(game.human) < 9 and len(game.deck) > 20:
                game = rules.play(game, move, None)  # Plainly right, and slow to work out.
                continue
            values = plain_values(game)
            cost = max(values) - values[move is Move.DRAW]
            if cost > 1e-9 or hand_sum(game.human) >= 12:
                costs.append(cost)
        game = rules.play(game, move, None)
    return costs, starts, game.won - game.lost


@pytest.mark.slow  # The plain recursion takes seconds for each empty hand.
@pytest.mark.parametrize(("seed", "is_match"), [(1, True), (2, True), (3, False)])
def test_the_review_agrees_with_the_plain_recursion(seed, is_match):
    rng, deal, moves = random.Random(seed), f"seed {seed}", []
    game = match_after(0, deal) if is_match else saved_game.start_game(10, deal, None)
    while not game.is_over:
        moves.append(Move.QUIT if game.rounds_played == 10 else careless_move(game, rng))
        if not is_match and game.rounds_played == 3 and moves[-1] is Move.DRAW:
            moves[-1] = Move.STAND  # On the empty hand.
        game = saved_game.play(game, moves[-1], None, saw_advice=False)
    costs, starts, gained = plain_review(deal, moves, is_match)
    worth = [verdict_on(each, is_match=is_match, is_endgame=False).expected for each in game.rounds]
    for place in range(seed - 1, 10, 3):  # The three seeds share the rounds.
        assert worth[place] == pytest.approx(max(plain_values(starts[place])))
    mistakes = sorted((cost for cost in costs if cost > 1e-9), reverse=True)
    assert game.review.choices == len(costs)
    assert [mistake.cost for mistake in game.review.mistakes] == pytest.approx(mistakes)
    assert game.review.expected == pytest.approx(sum(worth))
    assert game.review.luck == pytest.approx(gained - sum(worth) + sum(costs))


@pytest.mark.parametrize("deal", ["a", "b", "c", "d"])
@pytest.mark.slow
def test_a_player_who_follows_the_plain_recursion_makes_no_mistake_and_equals_the_coach(deal):
    game = match_after(10, deal, choose_move=best_move)
    assert game.review.mistakes == ()
    assert game.review.coach_result == game.won - game.lost


def test_what_is_stored_stays_bounded_and_reads_back_the_same():
    game = saved_game.start_game(999, "long", None)
    while game.rounds_played < 300:
        game = saved_game.play(game, sensible_move(game), None, saw_advice=False)
    game = saved_game.play(game, Move.QUIT, None, saw_advice=False)
    stored = json.dumps(encode(game))
    assert [finished.number for finished in game.rounds] == [*range(291, 301)]
    assert len(stored) < 4000
    assert decode(json.loads(stored), saved_game.SavedGame) == game
