"""The coach beside the table."""

import re

import pytest

from tests.support.games import hand, played, stacked
from tests.support.odds import figures, shown
from webapp.cherries.coach import coach
from webapp.web.preferences import Preferences


def test_the_coach_is_off_until_turned_on_and_makes_no_move(player):
    player.plant("cherries", stacked("KS 8H"))
    open_form = player.open("/cherries/").filled("#move", action="draw")
    assert player.page.value("#best-move") is None
    assert player.submit("#coach").value("#best-move") == "hit"
    assert shown(player.post(*open_form)) == figures(coach(hand("KS"), stacked("KS").deck[1:]))
    assert player.submit("#coach").value("#best-move") is None


def test_after_a_coached_round_a_mistake_is_named_with_its_cost(player):
    player.plant("cherries", stacked("KS 8H 2D JD 9C"))
    player.open("/cherries/")
    player.submit("#coach")
    stand, hit, *_ = shown(player.move("draw draw"))
    choices = player.move("draw stand").select("#review li")
    assert [float(choice["data-value"]) for choice in choices] == [stand - hit, 0]
    assert player.page.words("#round-verdict").startswith("Drawing on 18 was a mistake, because")


def coached(player, game):
    player.plant("preferences", Preferences(coach=True))
    player.plant("cherries", game)
    return player.open("/cherries/")


@pytest.mark.parametrize(
    ("deck", "words"),
    [
        ("KS 2H", "Draw, because only 15 of the 50 unseen cards take you over 21."),
        ("KS QH", "Stand, because 46 of the 50 unseen cards take you over 21."),
        ("2S 2H", "Draw, because no unseen card takes you over 21."),
    ],
)
def test_the_coach_says_what_to_do_and_why(player, deck, words):
    page = coached(player, played(stacked(deck), "draw draw"))
    assert page.words("#best-move") == words
    assert not re.search(r"\d\.\d{3}", page.words("main"))


def test_the_unseen_cards_are_counted_by_value_and_those_that_bust_are_marked(player):
    page = coached(player, played(stacked("KS 9H TS JH 3S AS AH", only=True), "draw draw"))
    assert page.select_one("#unseen-cards")["aria-label"] == (
        "Unseen cards: 2 worth 1, 1 worth 3, 2 worth 10."
    )
    assert [cell["data-points"] for cell in page.select(".over[data-points]")] == ["3", "10"]


def test_a_draw_that_could_not_go_wrong_is_not_praised(player):
    page = coached(
        player, played(stacked("KS 2H 9S 9H 9D 8S 8H", only=True), "draw " * 3 + "stand")
    )
    assert [line.text for line in page.select("#review strong")] == ["Standing on 21 was right,"]
