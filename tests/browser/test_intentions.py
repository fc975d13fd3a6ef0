"""One intention makes one move."""

import pytest

from tests.support.games import stacked
from tests.support.states import LONGEST_HAND

AT_TIME = """time => document.getAnimations()
    .filter(each => each.animationName === "ignore-pointer")
    .forEach(each => { each.pause(); each.currentTime = time; })"""
RESTART = "document.body.replaceWith(document.body.cloneNode(true))"


@pytest.mark.parametrize(("gap", "moves"), [(0, 1), (0.5, 1), (0.55, 2)])
@pytest.mark.parametrize("waits", [False, True])
@pytest.mark.slow_except("True-0-1")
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


def test_a_double_tap_that_drifts_within_the_button_counts_once_and_says_so(open_tab):
    tab = open_tab((390, 664))
    tab.sit_at(stacked(LONGEST_HAND))
    draw = tab.spot("[value=draw]")
    tab.click_at(draw | {"x": draw["x"] - 40})
    tab.click_at(draw | {"x": draw["x"] + 40}, after=0.2)
    assert tab.page.inner_text("#ignored") == "A double click counts once."
    tab.settle()
    assert tab.cards() == ["AS"]


@pytest.mark.parametrize("by", ["click", "Enter"])
def test_a_press_elsewhere_counts_at_once(open_tab, by):
    tab = open_tab()
    tab.sit_at(stacked("KS 9H 8D"))
    if by == "click":
        for spot in [tab.spot(f"[value={move}]") for move in ("draw", "stand")]:
            tab.click_at(spot, after=0.05)
    else:
        tab.press("Enter")
        tab.page.keyboard.press("Tab")
        tab.key("Enter", after=0.05)
    tab.settle()
    assert tab.cards() == ["KS"]
    assert tab.cards("computer") == ["9H", "8D"]


@pytest.mark.parametrize("by", ["click", "Enter"])
def test_each_undo_counts_at_once(open_tab, by):
    tab = open_tab()
    tab.advise("2 3 1 4 1")
    tab.page.focus("#undo button")
    undo = tab.spot("#undo button")
    for _ in range(4):
        tab.click_at(undo, after=0.1) if by == "click" else tab.key("Enter", after=0.1)
    tab.settle()
    assert tab.transcript() == "Enter card (1-13): 2\n"


def test_a_second_enter_after_an_answer_sends_no_empty_one(open_tab):
    tab = open_tab()
    tab.advise("")
    tab.type("5")
    tab.key("Enter", after=0.2)
    tab.settle()
    assert tab.transcript() == "Enter card (1-13): 5\n"


@pytest.mark.parametrize("motion", ["reduce", "no-preference"])
@pytest.mark.parametrize("script", [True, False])
def test_no_hurried_press_erases_the_result_of_a_game(open_tab, motion, script):
    tab = open_tab(**({} if script else {"java_script_enabled": False}))
    tab.page.emulate_media(reduced_motion=motion)
    tab.sit_at(stacked("KS 9H", pot=1))
    tab.click("[value=stand]")
    tab.key("x")  # It skips the computer's turn.
    tab.page.evaluate(RESTART)
    tab.page.evaluate(
        "document.getAnimations().forEach(it => { it.pause(); it.currentTime = 900; })"
    )
    tab.click_at(tab.spot("[value=start]"))
    tab.key("n")
    tab.key("Enter")
    assert tab.page.locator("#move :is(button, input, a):visible").count() == 0
    tab.page.reload()
    assert tab.page.get_attribute("#game-result", "data-value") == "computer"


@pytest.mark.parametrize("motion", ["reduce", "no-preference"])
def test_without_a_script_a_new_page_ignores_a_second_click_for_a_moment(open_tab, motion):
    tab = open_tab(java_script_enabled=False)
    tab.page.emulate_media(reduced_motion=motion)
    tab.sit_at(stacked(LONGEST_HAND))
    tab.page.evaluate(RESTART)
    draw = tab.spot("[value=draw]")
    for milliseconds in (0, 120, 250):
        tab.page.evaluate(AT_TIME, milliseconds)
        tab.click_at(draw)
    tab.page.evaluate(AT_TIME, 300)  # Leaves 250 of the 550 ms for the page to load.
    with tab.page.expect_navigation():
        tab.click_at(draw)
    assert tab.cards() == ["AS"]
    assert tab.page.locator("#note").count() == 0


def test_without_a_script_a_bounced_enter_lands_on_no_button(open_tab):
    tab = open_tab(java_script_enabled=False)
    tab.sit_at(stacked(LONGEST_HAND))
    tab.page.focus("[value=draw]")
    tab.press("Enter")
    tab.page.wait_for_selector("#status:focus")
    tab.key("Enter", after=0.25)
    tab.page.reload()
    assert tab.cards() == ["AS"]


@pytest.mark.parametrize(("gap", "moves"), [(0.25, 1), (0.5, 1), (0.55, 2)])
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
    move = tab.hold_the_next_move()
    for spot in [tab.spot(f"#pick button[value='{card}']") for card in (13, 6, 1)]:
        tab.click_at(spot, after=0.1)
    move().continue_()
    tab.settle()
    assert tab.transcript().splitlines()[1:] == ["Enter card (1-13): 6", "Total(s): 16"]
    assert "not sent: A" in tab.page.inner_text("#trouble")
