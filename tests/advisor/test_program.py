"""The model answer, and dialogues that are saved between its prompts."""

import ast
import inspect
from unittest.mock import Mock, call

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.games import answered, answers_in, assignment, talk
from webapp.advisor import program
from webapp.advisor.assignment import ANOTHER_CARD, CARD, DEALER_TOTAL, QUESTIONS, Level
from webapp.advisor.playback import hand_of
from webapp.advisor.program import totals, value
from webapp.advisor.saved_dialogue import SavedDialogue
from webapp.blackjack import IllegalMoveError
from webapp.common.text import as_shown

ANSWERS = st.lists(st.sampled_from(["1", "1", "1", "0", "2", "6", "10", "13", "17", "22", "x"]))


@pytest.mark.parametrize("level", Level)
def test_the_assignments_answers_give_the_assignments_dialogue(level):
    lines, turn = talk(level, answers_in(assignment(level)))
    assert "\n".join(lines) + "\n" == assignment(level)
    assert turn.question is None


@pytest.mark.parametrize(
    ("typed", "returned"), [([12], (10, 15, 1)), ([1], (1, 6, 2)), ([0, 14, 7], (7, 12, 1))]
)
def test_get_card_returns_the_value_the_total_and_the_aces(typed, returned):
    console = Mock(**{"ask.side_effect": typed})
    assert program.get_card(console, 3, total=5, num_aces=1) == returned
    assert console.show_card.mock_calls == [call(3, typed[-1])]


def test_the_model_answer_needs_only_ten_weeks_of_programming():
    tree = ast.parse(inspect.getsource(program))
    advanced = (ast.Yield, ast.YieldFrom, ast.comprehension, ast.Lambda, ast.ClassDef, ast.Try)
    assert [node for node in ast.walk(tree) if isinstance(node, advanced)] == []


def test_court_cards_count_ten():
    assert [value(card) for card in range(1, 14)] == [*range(1, 11), 10, 10, 10]


@given(st.lists(st.integers(1, 13), min_size=1, max_size=12))
def test_the_best_total_is_the_highest_way_to_count_the_aces(cards):
    hard = sum(min(card, 10) for card in cards)
    ways = [hard + 10 * high for high in range(cards.count(1) + 1)]
    best = max((total for total in ways if total <= 21), default=hard)
    assert totals(hard, cards.count(1)) == (hard > 21, best)
    assert hand_of(cards).best_total == best


@pytest.mark.parametrize("level", ["3-card", "unlimited"])
def test_a_hard_21_prints_no_totals_and_goes_to_the_dealer(level):
    lines, turn = talk(level, "10 5 1 6")
    assert lines[-1] == "Enter card (1-13): 6"
    assert turn.question is DEALER_TOTAL


def test_any_21_ties_any_21():
    assert talk("unlimited", "1 13 21")[0][-1] == "TIE"
    assert talk("unlimited", "7 7 1 7 21")[0][-1] == "TIE"


def test_the_unlimited_level_goes_on_past_any_usual_hand():
    _, turn = talk("unlimited", "2 1" + " 1 1" * 7 + " 1 2" + " 1 1" * 8)
    assert turn.hand.hard_total == 20
    assert turn.question == ANOTHER_CARD


@pytest.mark.parametrize("typed", [" 7 ", "+7", "007", "７", "\u30007\t", "0" * 39 + "7"])
def test_other_spellings_of_a_whole_number_are_accepted(typed):
    assert CARD.read(typed).number == 7


@pytest.mark.parametrize(
    "typed", ["abc", "K", "1.5", "1_0", "²", "", "1 2", "\x1f7", "0" * 40 + "7", "9" * 5000]
)
def test_what_is_not_a_whole_number_is_rejected(typed):
    assert CARD.read(typed).number is None


@pytest.mark.parametrize(
    ("typed", "shown"),
    [(" +7 ", "+7"), ("a\nb\x1b", "a␊b␛"), ("\u202e7", "<U+202E>7"), ("9" * 41, "9" * 40 + "…")],
)
def test_an_answer_is_shown_trimmed_visible_and_cut(typed, shown):
    assert as_shown(typed) == shown


@given(st.text() | st.text("01 7+\u00a0\u2003\x1c\n", max_size=45), st.sampled_from(QUESTIONS))
def test_an_answer_as_shown_gets_the_same_verdict_again(typed, question):
    answer = question.read(typed)
    assert question.read(answer.text) == answer
    assert answer.text.isprintable()


def each_step(level, answers):
    saved = SavedDialogue(level)
    for typed in answers:
        question = saved.resume().question
        if question is None:
            return
        before, saved = saved, answered(saved, typed)
        yield before, typed, saved


@given(st.sampled_from(Level), ANSWERS)
def test_a_dialogue_resumed_after_every_answer_equals_an_unbroken_dialogue(level, answers):
    so_far = []
    for _, typed, saved in each_step(level, answers):
        so_far.append(typed)
        lines, turn = talk(level, so_far)
        assert saved.transcript.splitlines() == lines
        assert saved.newest_lines(3) == lines[-3:]
        assert saved.resume().prompt == turn.prompt


@given(st.sampled_from(Level), ANSWERS)
def test_undo_restores_the_dialogue_as_it_was_before_any_answer(level, answers):
    for before, _, saved in each_step(level, answers):
        assert saved.undo() == before
        assert saved.restart().undo() == saved
    with pytest.raises(IllegalMoveError):
        SavedDialogue(level).undo()
