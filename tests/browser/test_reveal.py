"""The computer's turn, card by card. The page's clock is stopped, and the tests move it on."""

import pytest

from tests.support.games import match_after, played, stacked
from tests.support.states import LONGEST_HAND

SPOILERS = """#round-result, #game-result, #move button, #review, #rounds-lost, #round-verdict,
    .gain, #game-review, #share, #record, #trace ol"""


@pytest.fixture
def tab(open_tab):
    tab = open_tab((390, 664), fresh=True)
    tab.page.clock.install(time=0)
    tab.page.clock.pause_at(1000)
    return tab


def stand(tab):
    tab.key("s")
    wait_for_page(tab, ".revealing")


def wait_for_page(tab, selector):
    tab.page.wait_for_selector(selector, state="attached")


def shown(tab, selector):
    return tab.page.locator(selector).locator("visible=true").count()


def test_the_cards_come_half_a_second_apart_and_only_then_the_result(tab):
    tab.coach(played(stacked("KS QH 2S 3S 4S 5S KH"), "draw draw"))
    stand(tab)
    tab.page.clock.run_for(300)
    for count, score in enumerate([2, 5, 9, 14, 0], 1):
        assert shown(tab, "#computer-hand [data-card]") == count
        assert tab.page.inner_text("#computer-score") == f"Score: {score}"
        assert tab.page.inner_text("#cards-left") == str(50 - count)
        assert shown(tab, ".stamp") == (score == 0)
        assert shown(tab, SPOILERS) == 0
        assert "10" in tab.page.inner_text("#human-pot")
        assert "won" not in tab.page.text_content("#announcer")
        tab.page.clock.run_for(500)
    assert shown(tab, "#round-result, #move-continue:focus") == 2
    assert "11" in tab.page.inner_text("#human-pot")
    assert "The human won" in tab.page.text_content("#announcer")


def test_the_last_round_does_not_give_the_match_away(tab):
    tab.sit_at(match_after(9, moves="continue"))
    sides = tab.box(".sides")
    stand(tab)
    assert tab.page.inner_text("#round") == "Round 10 of 10"
    assert shown(tab, SPOILERS) == 0
    assert tab.box(".sides") == sides
    assert shown(tab, "#rounds .newest") == shown(tab, "#rounds .newest:last-child") == 1
    tab.page.clock.run_for(5000)
    assert tab.page.inner_text("#round") == "Game over"
    assert shown(tab, "#game-result, #game-review") == 2


@pytest.mark.parametrize("press", ["tap", "Enter", "x"])
def test_any_press_skips_to_the_result_and_does_no_more(tab, press):
    tab.sit_at(stacked(LONGEST_HAND))
    stand(tab)
    tab.click_at(tab.spot("#move-continue")) if press == "tap" else tab.key(press)
    assert tab.sending() == 0
    assert shown(tab, "#round-result, #move-continue") == 2
    assert shown(tab, "#computer-hand [data-card]") == len(tab.cards("computer"))


def test_impatient_taps_never_land_on_quit(tab):
    tab.sit_at(match_after(0))
    stand(tab)
    for _ in range(6):
        tab.click_at(tab.spot("#move-quit"), after=0.33)
    tab.settle()
    assert shown(tab, "#move-quit") == 1


def test_a_new_match_scrolls_its_table_into_view(open_tab):
    tab = open_tab((390, 664), reduced_motion="reduce")
    tab.sit_at(match_after(10))
    tab.page.evaluate("scrollTo(0, 300)")
    tab.page.click("[value=new]")
    assert tab.page.evaluate("scrollY") == 0


@pytest.mark.parametrize("is_queued", [True, False])
def test_a_key_for_the_next_move_neither_waits_nor_is_lost(tab, is_queued):
    tab.sit_at(stacked(LONGEST_HAND))
    tab.key("s") if is_queued else stand(tab)
    tab.key("c")
    wait_for_page(tab, "h1:has-text('Round 2')")
    assert shown(tab, "#move-draw") == 1


def test_the_winner_takes_both_stakes(tab):
    tab.sit_at(played(stacked("KS QH JD 4C 5D"), "draw draw"))
    stand(tab)
    tab.key("x")
    at = "ms => document.getAnimations().forEach(each => { each.pause(); each.currentTime = ms; })"
    tab.page.evaluate(at, 590)
    assert tab.box("#stakes svg + svg")["right"] < tab.box("#human-side")["right"]


@pytest.mark.parametrize("options", [{"reduced_motion": "reduce"}, {"java_script_enabled": False}])
def test_without_motion_or_a_script_the_result_is_there_at_once(open_tab, options):
    tab = open_tab(**options)
    tab.sit_at(played(stacked("KS QS 4H"), "draw draw"))
    tab.click("[value=draw]")
    assert shown(tab, "#round-result, #move-continue, #human-side .stamp") == 3
    moving = "document.getAnimations().map(each => each.animationName)"
    assert set(tab.page.evaluate(moving)) <= {"ignore-pointer"}


def test_after_a_double_click_on_quit_the_result_has_the_focus(open_tab):
    tab = open_tab(reduced_motion="reduce")
    tab.sit_at(stacked(""))
    spot = tab.spot("[value=quit]")
    tab.click_at(spot)
    tab.settle()
    tab.page.evaluate("document.getAnimations().forEach(each => each.pause())")
    tab.click_at(spot, after=0.2)
    assert tab.page.evaluate("document.activeElement.id") == "status"
