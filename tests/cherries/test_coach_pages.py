"""The coach beside the table."""

from tests.support.games import hand, stacked
from tests.support.odds import figures, shown
from webapp.cherries.coach import coach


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
    assert [float(choice["data-value"]) for choice in choices] == [0, 0, stand - hit, 0]
    assert f"Drawing on 18 was a mistake. It cost {stand - hit:.3f}" in player.page.words("#review")
