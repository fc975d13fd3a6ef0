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
    assert player.page.words("#cost") == (
        "You drew on 18. Standing was better, by 0.6 cherries on average."
    )


def coached(player, game):
    player.plant("preferences", Preferences(coach=True))
    player.plant("cherries", game)
    return player.open("/cherries/")


@pytest.mark.parametrize(
    ("deck", "words"),
    [
        ("KS 2H TS 3S 4S 5S 6S", "Draw. Only 1 of the 5 unseen cards would take you over 21."),
        ("KS 9H TS TH 9S AS", "Draw. 3 of the 4 unseen cards would take you over 21, but drawing"),
        ("KS QH TS 9H 9S AS", "Stand. 3 of the 4 unseen cards would take you over 21."),
        ("KS 2H 9S 9H 9D 8S", "Draw. No unseen card would take you over 21."),
        ("KS QH TS TH 9S 9D", "Stand. Every unseen card would take you over 21."),
        (
            "KS 3H TS TH TD 8S TC",
            "Draw. 4 of the 5 unseen cards would take you over 21, but drawing",
        ),
    ],
)
def test_the_coach_says_what_to_do_and_why(player, deck, words):
    page = coached(player, played(stacked(deck, only=True), "draw draw"))
    assert page.words("#best-move").startswith(words)
    assert not re.search(r"\d\.\d{3}", page.words("main"))


def test_the_unseen_cards_are_counted_by_value_and_those_that_bust_are_marked(player):
    page = coached(player, played(stacked("KS 9H TS JH 3S AS AH", only=True), "draw draw"))
    assert " ".join(cell.text for cell in page.select("#unseen-cards td")) == "2 0 1 0 0 0 0 0 0 2"
    assert page.words("#unseen-cards th.over") == "3 (over 21)"


def test_a_draw_that_could_not_go_wrong_is_not_praised(player):
    page = coached(
        player, played(stacked("KS 2H 9S 9H 9D 8S 8H", only=True), "draw " * 3 + "stand")
    )
    assert [line.text for line in page.select("#review strong")] == ["You stood on 21."]
