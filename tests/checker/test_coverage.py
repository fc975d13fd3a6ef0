"""The long cases reach every hand and result, and `check` knows what a hard 21 leaves open."""

from itertools import product

import pytest

from tests.support.games import talk
from webapp.advisor import playback
from webapp.advisor.assignment import Level
from webapp.checker.cases import cases_for
from webapp.checker.comparison import wording
from webapp.checker.paste.runs import check_paste

HARD_21 = "Enter card (1-13): 10\nEnter card (1-13): 5\nTotal(s): 15\n"
HARD_21 += "Another card (1:Yes/0:No): 1\nEnter card (1-13): 6\n"
OFFER, DEALER = "Another card (1:Yes/0:No): 0\n", "Enter dealer's total: 17\n"
END = "Another game (1:Yes/0:No): 0\n"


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
def test_every_question_gets_a_wrong_answer_that_one_byte_would_make_right(level):
    answered = [turn for turn in turns_in(level) if turn.answer]
    wrapped = [turn for turn in answered if int(turn.answer.text) - 256 in turn.question.valid]
    assert {turn.question for turn in wrapped} == {turn.question for turn in answered}


@pytest.mark.parametrize(
    ("rest", "are_free"),
    [
        (f"Total(s): 21\n{DEALER}YOU WON!!\n", [True]),
        (f"Total(s): 21\n{OFFER}{DEALER}YOU WON!!\n", [True, True]),
        (f"{OFFER}{DEALER}YOU LOST!!\n", [True, False]),
        (f"Total(s): 21, 31\n{DEALER}YOU WON!!\n", [False]),
        ("YOU LOST!!\n", [False]),
    ],
)
def test_on_a_hard_21_only_the_totals_and_the_offer_rest_on_our_ruling(rest, are_free):
    report = check_paste(Level.UNLIMITED, HARD_21 + rest + END)
    assert [bool(difference.ruling) for difference in report.differences] == are_free
    assert ("leaves a choice" in wording.headline(report)) == all(are_free)


def test_totals_that_are_all_one_too_high_are_one_mistake():
    text = "\n".join(talk("2-card", "5 4 17 1 12 4 17 0")[0])
    report = check_paste(Level.TWO_CARD, text.replace("): 9", "): 10").replace("): 14", "): 15"))
    (mistake,), _ = wording.mistakes(report, 10)
    assert len(mistake.lines) == 2


def test_a_line_break_after_every_first_card_prompt_differs():
    text = "\n".join(talk("2-card", "14 5 4 17 0")[0])
    assert check_paste(Level.TWO_CARD, text.replace("(1-13): ", "(1-13): \n")).verdict == "differs"
