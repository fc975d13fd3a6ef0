"""The advice at the table, the strip of up cards, and the tally."""

import operator

import pytest

from tests.support.games import dialogue_after
from tests.support.plain_odds import advisor_odds
from webapp.advisor.assignment import Level
from webapp.web.preferences import Preferences


def at(player, answers, level=Level.UNLIMITED, decks=6, up_card=None):
    player.plant("preferences", Preferences(decks=decks))
    player.plant(f"advisor/{level}", dialogue_after(level, answers).with_up_card(up_card))
    return player.open(f"/advisor/{level}/")


def strip(page):
    return {int(cell["data-up"]): cell["data-value"] for cell in page.select("#by-up-card > *")}


def tally(page):
    return " ".join(page.value(f"#games-{kind}") for kind in ("won", "tied", "lost"))


@pytest.mark.parametrize(
    ("answers", "up_card", "words"),
    [
        ("9 3", None, "Stand against 4 to 6. Otherwise take a card."),
        ("1 7", None, "Take a card against 9, 10 or an ace. Otherwise stand."),
        ("5 3", None, "Take a card against any up card. No card can take you over 21"),
        ("10 10", 6, "Stand against a 6. 92% of the cards would take you over 21."),
        ("10 6", 13, "Take a card against a king. That wins less often, but it ties"),
    ],
)
def test_the_advice_is_in_a_players_words(player, answers, up_card, words):
    assert at(player, answers, up_card=up_card).words("#best-move").startswith(words)


@pytest.mark.parametrize(("level", "most_cards"), [(Level.UNLIMITED, 99), (Level.THREE_CARD, 3)])
@pytest.mark.parametrize("cards", [(10, 6), (9, 3)])
def test_the_strip_agrees_with_the_plain_recursion(player, level, most_cards, cards):
    def best(up_card):
        stand, hit = advisor_odds(cards, up_card, 1, most_cards, operator.truediv)
        return "hit" if hit[0] - hit[2] > stand[0] - stand[2] else "stand"

    shown = strip(at(player, " ".join(map(str, cards)), level, decks=1))
    assert list(shown.items()) == [(up, best(up)) for up in (*range(2, 11), 1)]


def test_an_up_card_that_the_decks_cannot_supply_is_none(player):
    page = at(player, "2 2 1 2 1 2", decks=1)
    assert [up for up, move in strip(page).items() if move == "none"] == [2]


def test_one_press_on_the_strip_sets_the_up_card_and_may_turn_the_advice(player):
    assert at(player, "10 6").select_one("#pick .advised")["value"] == "0"
    page = player.submit("#strip", up="10")
    assert page.value("#up-card") == "10"
    assert page.select_one("#by-up-card [aria-current]")["data-up"] == "10"
    assert page.select_one("#pick .advised")["value"] == "1"


def test_the_strip_is_there_only_while_a_card_is_offered(player):
    assert strip(at(player, "10")) == strip(at(player, "10 6 0")) == {}


def test_a_better_move_that_wins_less_often_is_explained(player):
    assert "“Take a card” wins less often" in at(player, "10 6", up_card=10).words("#why-better")
    assert at(player, "10 10", up_card=10).words("#why-better") is None


@pytest.mark.parametrize(
    ("answers", "line"),
    [
        ("1", None),
        ("1 8", "Total(s): 9, 19"),
        ("1 8 x 0 19", "Total(s): 9, 19"),
        ("1 8 1 10", "Total(s): 19"),
        ("10 8 1 10", None),
        ("1 8 0 19 1", None),
    ],
)
def test_the_totals_line_of_the_last_card_is_on_the_table(player, answers, line):
    assert at(player, answers).words("#totals-line") == line


def test_the_tally_follows_the_transcript(player):
    assert tally(at(player, "TIE 10 9 0 19 1 10 9 0 18 1 10 9 0 17 1 10 9 1 9")) == "2 1 1"
    assert tally(player.submit("#undo")) == "2 1 0"
    assert tally(player.submit("#restart")) == "0 0 0"
    assert tally(player.submit("#undo")) == "2 1 0"


def test_each_game_keeps_its_own_up_card(player):
    at(player, "")
    for up_card in (0, 10, 0, 5):
        player.submit("#table", up=str(up_card))
        player.answer("10 6 0 20 1")
    for up_card in (5, 0, 10, 0):
        for _ in range(5):
            page = player.submit("#undo")
        assert page.value("#up-card") == str(up_card)


def test_on_a_lost_hand_totals_sets_only_lost(player):
    assert "set lost" in at(player, "1 5 1 10 1 9").words("#trace")


def test_too_many_of_a_card_is_said_in_words(player):
    words = player.open("/odds/?cards=2+2+2+2+2&decks=1").words("#odds-note")
    assert words.endswith("One deck holds only four twos, but five are in play.")


def test_a_mistyped_answer_hides_no_advice(player):
    error = at(player, "10 2 x").select_one("#error")
    page = player.submit("#strip", up="5")
    assert page.words("#best-move:not(.visually-hidden)").startswith("Stand against a 5.")
    assert page.select_one("#error") == error  # So a screen reader does not say it again.
    assert "only four aces" in at(player, "1 1 1 1 1 1 1 1 x", decks=1).words(".telling")
