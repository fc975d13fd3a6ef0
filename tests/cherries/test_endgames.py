"""A day's ten endgames, held to their rules by the plain recursion."""

import re
from collections import Counter
from dataclasses import replace
from datetime import date
from fractions import Fraction
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.games import best_move, match_after, plain_values, played, stacked
from webapp.cherries import coach_wording, days, explanation, match
from webapp.cherries.cards import code, points
from webapp.cherries.coach import by_value, position_of
from webapp.cherries.endgames import endgame
from webapp.cherries.rules import Move, Phase, hand_sum

DAY = "day-2027-03-01"
PINNED = [  # Each round's hand, and its deck.
    "TH 3C / TS TD 8D 7S 5S",
    "5S 3H 6C / KC 9C 3S TS 3C",
    "2D 6H 6C / 2S 3H JH TH TS",
    "4D KC / 7D 3S TD QS 7H",
    "JS 5D / 3D 6D 8D 6H QS",
    "KS 4S / QC AD TH JC 3H 2C",
    "JH 6S / 2C TH 5H 4H JD 2H",
    "4H 9S / JD QH QC 2D 3S KS",
    "6H 7D / JC AC 3S 9H KD AS",
    "3S KH / 6S AD QS 8C 8D 7H",
]
ANY_ENDGAME = st.dates(date(2025, 1, 1), date(2035, 1, 1)).map(days.code_of), st.integers(1, 10)


def laid_out(deal, round_number):
    hand, deck = endgame(deal, round_number)
    return replace(stacked(""), human=hand, deck=deck)


def values(cards):
    return sorted(map(points, cards))


@settings(max_examples=40)
@given(*ANY_ENDGAME)
def test_an_endgame_keeps_its_rules(deal, round_number):
    game = laid_out(deal, round_number)
    assert hand_sum(game.human[:-1]) < 12 < hand_sum(game.human) <= 16
    assert len(game.human) <= 4
    assert len(game.deck) == (5 if round_number <= 5 else 6)
    assert hand_sum(game.deck) >= 47 - hand_sum(game.human)
    worse, better = sorted(plain_values(game))
    assert better - worse >= Fraction(99, 1000)
    assert better >= 0


@pytest.mark.slow
def test_no_sum_gives_the_answer_away():
    games = [laid_out(f"day-2027-01-{day:02}", n) for day in range(1, 31) for n in range(1, 11)]
    answers = Counter((hand_sum(game.human), best_move(game)) for game in games)
    assert len(answers) == 8
    assert min(answers.values()) > len(games) / 16


def test_one_days_endgames_never_change():
    """Links that were shared depend on them."""
    assert [
        " / ".join(" ".join(map(code, cards)) for cards in endgame(DAY, n)) for n in range(1, 11)
    ] == PINNED


def test_everyone_gets_the_same_ten_whatever_they_chose():
    def starts(move):
        game = match.new_match(DAY, has_endgames=True)
        while game.phase is not Phase.GAME_OVER:
            yield game.human, game.deck
            while game.phase is Phase.HUMAN_TURN:
                game = match.play(game, move, has_endgames=True)
            assert not game.reshuffles
            if game.phase is Phase.ROUND_OVER:
                game = match.play(game, Move.CONTINUE, has_endgames=True)

    assert [*starts(Move.DRAW)] == [*starts(Move.STAND)] == [endgame(DAY, n) for n in range(1, 11)]


def test_thought_gets_ten_rounds_right_and_is_expected_to_gain_the_better_moves_worth():
    thinker, habit = match_after(10, DAY, choose_move=best_move), match_after(10, DAY)
    assert thinker.rounds_right == (True,) * 10
    assert thinker.review.coach_result == habit.review.coach_result == thinker.won - thinker.lost
    assert sum(habit.rounds_right) < 8
    worth = sum(max(plain_values(laid_out(DAY, n))) for n in range(1, 11))
    assert habit.review.expected == pytest.approx(float(worth))


@settings(max_examples=15)
@given(*ANY_ENDGAME)
def test_the_spelt_out_reasons_are_what_every_order_of_the_deck_gives(deal, round_number):
    game = laid_out(deal, round_number)
    ends = [played(replace(game, deck=deck), "stand") for deck in permutations(game.deck)]
    hands = Counter(tuple(values(end.computer)) for end in ends)
    listed = explanation.computer_hands(tuple(values(game.deck)))
    assert listed == pytest.approx({hand: count / len(ends) for hand, count in hands.items()})
    position = position_of(game.human, by_value(game.deck))
    shares = {line.what: int(line.chance[:-1]) for line in explanation.if_you_stand(position)}
    wins = sum(end.round_winner == "human" for end in ends) / len(ends)
    assert shares.get("You win", 0) == pytest.approx(100 * wins, abs=0.51)
    example = re.search(r"say, with ([A\d+]+)", " ".join(coach_wording.advice(position)))
    assert not example or tuple(map(int, example[1].replace("A", "1").split("+"))) in hands


@pytest.mark.parametrize(
    ("deck", "sentence"),
    [
        (
            "KS 3H 2S 2H TS TH TD",
            "Stand, because 3 of the 5 unseen cards take you over 21, and the computer may go "
            "over (say, with 2+10+10), so standing wins more often: 70% instead of",
        ),
        (
            "KS 5H 5S 6H 6S TH TD",
            "Draw, because only 2 of the 5 unseen cards take you over 21, while standing wins only "
            "if the computer goes over, which is 13% of the time.",
        ),
        (
            "KS 6H 5S 5H 8S TH TD",
            "Draw, because standing loses 60% of the time, and drawing only 40%: 3 of the 5 unseen "
            "cards take you over 21, but it is a tie if the computer goes over too.",
        ),
        (
            "KS 2H 7S 7H 8S",
            "Stand, because the computer is sure to go over if you leave it these cards, so "
            "standing wins more often: 100% instead of",
        ),
        ("KS 3H 2S 8S 8H 8D TH", "standing cannot win, since the computer cannot go over."),
        ("KS 8H AS 5S 9S TH TD", "4 of the 5 unseen cards take you over 21, so standing"),
        ("KS 5H 8S TH", "every unseen card takes you over 21, but it is a tie if the computer"),
    ],
)
def test_the_reason_is_the_real_one(deck, sentence):
    game = played(stacked(deck, only=True), "draw draw")
    assert sentence in " ".join(coach_wording.advice(position_of(game.human, by_value(game.deck))))
