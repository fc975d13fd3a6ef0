"""The long cases reach every hand and result."""

from itertools import product

import pytest

from webapp.advisor import playback
from webapp.advisor.assignment import Level
from webapp.checker.cases import cases_for


def turns_in(level):
    """Return every turn of the cases that count."""
    turns = []
    for case in (case for case in cases_for(level) if not case.rests_on_ruling):
        answers = list(case.answers)
        turns += playback.run(level, lambda turn, left=answers: turn.question.read(left.pop(0)))
    return turns


def reachable(level):
    """Return each hard total and number of aces on which a game can end."""
    found, hands = set(), {(card, int(card == 1)) for card in range(1, 11)}
    for _ in range(level.most_cards - 1):
        hands = {
            (total + card, aces + (card == 1)) for total, aces in hands for card in range(1, 11)
        }
        found |= hands
        hands = {
            (total, aces) for total, aces in hands if total < 21 and not (aces and total == 11)
        }
    return {(total, aces) for total, aces in found if aces <= 4}


@pytest.mark.parametrize("level", Level)
def test_the_cases_that_count_cover_every_card_total_and_result(level):
    ends = [turn for turn in turns_in(level) if turn.result]
    assert {card for turn in ends for card in turn.cards} == set(range(1, 14))
    assert reachable(level) <= {(turn.hand.hard_total, turn.cards.count(1)) for turn in ends}
    played = {(turn.hand.best_total, turn.dealer_total) for turn in ends}
    assert set(product(range(16, 22), range(17, 27))) <= played


@pytest.mark.parametrize("level", Level)
def test_every_question_gets_a_valid_answer_plus_256(level):
    answered = [turn for turn in turns_in(level) if turn.answer]
    wrapped = [turn for turn in answered if int(turn.answer.text) - 256 in turn.question.valid]
    assert {turn.question for turn in wrapped} == {turn.question for turn in answered}


@pytest.mark.parametrize(("level", "most_cards"), [*zip(Level, (2, 3, 20), strict=True)])
def test_the_longest_possible_hand_is_played(level, most_cards):
    assert max(len(turn.cards) for turn in turns_in(level)) == most_cards
