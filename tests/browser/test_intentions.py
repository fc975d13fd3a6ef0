"""One intention makes one move."""

import pytest

from tests.support.games import stacked
from tests.support.states import LONGEST_HAND

AT_TIME = """time => document.getAnimations()
    .filter(each => each.animationName === "ignore-pointer")
    .forEach(each => { each.pause(); each.currentTime = time; })"""
RESTART = "document.body.replaceWith(document.body.cloneNode(true))"


@pytest.mark.parametrize(("gap", "moves"), [(0, 1), (0.12, 1), (0.5, 1), (0.9, 2)])
@pytest.mark.parametrize("waits", [False, True])
def test_two_clicks_on_one_spot(open_tab, gap, moves, waits):
    tab = open_tab()
    tab.sit_at(stacked(LONGEST_HAND))
    draw = tab.spot("[value=draw]")
    tab.click_at(draw)
    if waits:
        tab.settle()
    tab.click_at(draw, after=gap)
    tab.settle()
    assert len(tab.cards()) == moves


@pytest.mark.parametrize("motion", ["reduce", "no-preference"])
def test_without_a_script_a_new_page_ignores_clicks_for_half_a_second(open_tab, motion):
    tab = open_tab(java_script_enabled=False)
    tab.page.emulate_media(reduced_motion=motion)
    tab.sit_at(stacked(LONGEST_HAND))
    tab.page.evaluate(RESTART)
    draw = tab.spot("[value=draw]")
    for milliseconds in (0, 120, 500):
        tab.page.evaluate(AT_TIME, milliseconds)
        tab.click_at(draw)
    tab.page.evaluate(AT_TIME, 600)  # Leaves 300 of the 900 ms for the page to load.
    with tab.page.expect_navigation():
        tab.click_at(draw)
    assert (tab.cards(), tab.page.locator("#note").count()) == (["AS"], 0)


def test_without_a_script_a_bounced_enter_lands_on_no_button(open_tab):
    tab = open_tab(java_script_enabled=False)
    tab.sit_at(stacked(LONGEST_HAND))
    tab.page.focus("[value=draw]")
    tab.press("Enter")
    tab.page.wait_for_selector("#status:focus")
    tab.key("Enter", after=0.25)
    tab.page.reload()
    assert tab.cards() == ["AS"]


@pytest.mark.parametrize(("gap", "moves"), [(0.25, 1), (0.5, 1), (0.9, 2)])
def test_two_presses_of_enter_in_cherries(open_tab, gap, moves):
    tab = open_tab()
    tab.sit_at(stacked(LONGEST_HAND))
    tab.press("Enter")
    tab.key("Enter", after=gap)
    tab.settle()
    assert len(tab.cards()) == moves


@pytest.mark.parametrize("key", ["d", "Enter"])
def test_a_held_key_makes_one_move(open_tab, key):
    tab = open_tab()
    tab.sit_at(stacked(LONGEST_HAND))
    tab.press(key)
    for _ in range(15):
        tab.key(key, after=0.1, is_held=True)
    tab.settle()
    assert tab.cards() == ["AS"]


def test_a_quick_tap_on_another_card_counts_but_never_answers_another_question(open_tab):
    tab = open_tab((390, 664))
    tab.advise("")
    held = []
    tab.page.route("**/advisor/**", lambda route: held.append(route), times=1)
    for spot in [tab.spot(f"#pick button[value='{card}']") for card in (13, 6, 1)]:
        tab.click_at(spot, after=0.1)
    held[0].continue_()
    tab.settle()
    assert tab.transcript().splitlines()[1:] == ["Enter card (1-13): 6", "Total(s): 16"]
    assert "not sent: A" in tab.page.inner_text("#trouble")
