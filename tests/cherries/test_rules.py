"""The rules of cherries, on stacked decks and as properties."""

import itertools
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.games import after_rounds, hand, played, stacked
from webapp.blackjack import IllegalMoveError
from webapp.cherries import cards, rules
from webapp.cherries.rules import Move, Phase, hand_sum, legal_moves, new_game, play, score


def test_a_cards_number_gives_its_suit_and_rank():
    assert [cards.code(card) for card in (0, 9, 16, 38, 51)] == ["AS", "TS", "4H", "KD", "KC"]


def test_an_ace_is_always_one():
    assert score(hand("AS KH")) == 11


@pytest.mark.parametrize(
    ("deck", "moves", "winner", "pots"),
    [
        pytest.param("KS QS JS 9S", "draw draw stand", "human", (11, 9), id="higher score"),
        pytest.param("KS 8S JS 9S", "draw draw stand", "computer", (9, 11), id="lower score"),
        pytest.param("KS 9H JS 9S", "draw draw stand", "tie", (10, 10), id="equal scores"),
        pytest.param("KS QS 2S JS 5S 7S", "draw draw draw", "tie", (10, 10), id="both over"),
        pytest.param("KS QS 2S JS 6S", "draw draw draw", "computer", (9, 11), id="human over"),
        pytest.param("AS JS 5S 7S", "draw stand", "human", (11, 9), id="computer over"),
        pytest.param("JS 5S 7S", "stand", "tie", (10, 10), id="no cards ties a bust"),
        pytest.param("KS QS AS AH JS 6S", "draw " * 4, "computer", (9, 11), id="draw on 21"),
    ],
)
def test_a_round_goes_to_the_higher_score(deck, moves, winner, pots):
    game = played(stacked(deck), moves)
    assert game.table == hand(deck)
    assert game.round_winner == winner
    assert (game.human_pot, game.computer_pot) == pots


def test_the_deck_carries_over_to_a_cleared_table():
    game = played(stacked("KS 6S 4H"), "stand continue draw")
    assert game.table == hand("4H")
    assert len(game.deck) == 49


@pytest.mark.parametrize("moves", ["draw draw", "stand"], ids=["human", "computer"])
def test_the_deck_is_reshuffled_in_mid_turn_without_the_table(moves):
    game = played(stacked("4H", only=True), moves)
    assert game.reshuffled_at == 1
    assert sorted(game.table + game.deck) == list(range(52))


def test_an_empty_deck_is_not_reshuffled_until_a_card_is_needed():
    game = played(stacked("KS 6S", only=True), "stand continue")
    assert game.deck == ()
    assert game.reshuffles == 0
    assert len(played(game, "draw").deck) == 51


@pytest.mark.parametrize(
    ("moves", "winner"),
    [("quit", "tie"), ("stand quit", "computer"), ("draw draw stand continue quit", "human")],
)
def test_on_quitting_the_larger_pot_wins(moves, winner):
    assert played(stacked("KS QS JS 9S"), moves).winner == winner


def test_an_empty_pot_ends_the_game():
    game = played(stacked("KS QS", pot=1), "stand")
    assert game.winner == "computer"
    assert legal_moves(game) == (Move.START,)


@pytest.mark.parametrize("moves", ["draw quit", "continue", "stand draw", "start", "quit start"])
def test_an_illegal_move_is_refused(moves):
    with pytest.raises(IllegalMoveError):
        played(stacked("KS QS"), moves)


@pytest.mark.parametrize("size", range(6))
def test_every_order_of_a_small_deck_comes_from_exactly_one_sequence_of_choices(size):
    def shuffle_with(choices):
        asked = dict(zip(range(size, 1, -1), choices, strict=True))
        return cards.shuffled(range(size), asked.pop)

    sequences = itertools.product(*(range(n) for n in range(size, 1, -1)))
    assert sorted(map(shuffle_with, sequences)) == list(itertools.permutations(range(size)))


def test_the_shuffle_starts_sorted_and_works_from_the_last_position_down():
    assert cards.shuffled([3, 1, 0, 2], lambda n: 0) == (1, 2, 3, 0)


def test_a_deal_code_gives_the_same_deck_on_every_machine():
    assert new_game(10, "week3", None).deck[:6] == hand("7C 3D 6D 2C 2S 5H")


def test_letter_case_and_outer_spaces_of_a_deal_code_do_not_count():
    assert new_game(10, " CAFE\u0301 3 ", None) == new_game(10, "café 3", None)
    assert new_game(10, "café 3", None).deck != new_game(10, "café3", None).deck


def test_a_deal_code_fixes_every_reshuffle_and_no_two_are_alike():
    assert after_rounds(30) == after_rounds(30)
    assert after_rounds(30).reshuffles > 1
    first, second = (cards.coded_choices("a", number) for number in (0, 1))
    assert cards.shuffled(range(52), first) != cards.shuffled(range(52), second)


@given(st.integers(0, 2**32), st.integers(1, 12))
def test_cherries_are_conserved_and_all_52_cards_accounted_for(seed, pot):
    rng = random.Random(seed)
    game, discards = new_game(pot, "", rng.randrange), ()
    while game.phase is not Phase.GAME_OVER and game.rounds_played < 40:
        move = rng.choice([move for move in legal_moves(game) if move is not Move.QUIT])
        before, game = game, play(game, move, rng.randrange)
        discards += before.table if move is Move.CONTINUE else ()
        discards = discards if game.reshuffles == before.reshuffles else ()
        assert sorted(game.deck + game.table + discards) == list(range(52))
        assert game.human_pot + game.computer_pot == 2 * pot
        assert min(game.human_pot, game.computer_pot) >= 0
        assert not game.computer or hand_sum(game.computer[:-1]) <= 15 < hand_sum(game.computer)


def test_the_history_stays_bounded_and_true():
    kept = rules.PotHistory((0,))
    for number in range(1, 5000):
        kept = rules.record_pot(kept, number, pot=number)
        assert len(kept.pots) <= rules.MAX_HISTORY
        assert kept.pots == tuple(range(0, number + 1, kept.stride))
