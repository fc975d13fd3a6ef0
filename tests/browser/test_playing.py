"""Whole games in Chromium: by mouse, finger and keyboard, with and without JavaScript."""

import time

import pytest

from tests.support.games import answers_in, assignment, stacked
from tests.support.tabs import LONGEST_HAND

EITHER_WAY = pytest.mark.parametrize("script", [True, False], ids=["script", "no script"])


@EITHER_WAY
def test_a_whole_dialogue_is_typed_without_the_mouse(open_tab, script):
    tab = open_tab(java_script_enabled=script)
    tab.page.goto("/advisor/3-card/")
    errors = set()
    for typed in answers_in(assignment("3-card")):
        tab.type(typed)
        errors.update(tab.page.locator("#error:visible").all_inner_texts())
    assert errors == {
        "Error card must be between 1 and 13!",
        "Error! Enter 1 for yes or 0 for no.",
        "Dealer total must be between 17 and 26!",
    }
    with tab.page.expect_download() as download:
        tab.page.click("text=Download the transcript")
    assert download.value.path().read_bytes().decode() == assignment("3-card")
    text, screen = (tab.page.locator(s).bounding_box() for s in ("#transcript", ".screen"))
    assert text["y"] < screen["y"] < text["y"] + text["height"] <= screen["y"] + screen["height"]


@EITHER_WAY
def test_on_a_touch_screen_answers_are_tapped_and_no_keyboard_rises(open_tab, script):
    tab = open_tab((390, 844), has_touch=True, is_mobile=True, java_script_enabled=script)
    tab.page.goto("/advisor/unlimited/")
    for number in (13, 4, 1, 6, 0, 19):
        time.sleep(0.4)
        assert tab.page.locator("#answer:focus").count() == 0
        with tab.page.expect_navigation():
            tab.page.tap(f"#pick [value='{number}']")
    assert tab.page.inner_text("#result") == "YOU WON!!"
    assert tab.page.locator("#status:focus").count() == script


def test_on_a_touch_screen_someone_who_types_keeps_the_keyboard(open_tab):
    tab = open_tab((390, 844), has_touch=True, is_mobile=True)
    tab.page.goto("/advisor/2-card/")
    tab.page.tap("#answer")
    tab.type("10 9 18")
    assert tab.page.inner_text("#result") == "YOU WON!!"


@EITHER_WAY
def test_a_whole_game_of_cherries(open_tab, script):
    tab = open_tab(java_script_enabled=script)
    tab.page.goto("/cherries/?deal=week3")
    tab.click("text=Quick game")
    while not tab.page.locator("#game-result").count():
        score = int(tab.page.get_attribute("#human-score", "data-value"))
        tab.click(f"#move [value=continue], #move [value={'draw' if score < 12 else 'stand'}]")
    pots = {tab.page.get_attribute(f"#{side}-pot", "data-value") for side in ("human", "computer")}
    assert pots == {"0", "6"}
    assert "Goodbye" in tab.page.inner_text("#status")


@EITHER_WAY
@pytest.mark.parametrize("motion", ["reduce", "no-preference"])
@pytest.mark.parametrize("pause", [0, 0.12])
def test_a_double_click_makes_one_move(open_tab, script, motion, pause):
    tab = open_tab(java_script_enabled=script, reduced_motion=motion)
    draw = place_of_draw(tab)
    for wait in (pause, 0.5):
        tab.page.mouse.click(*draw)
        time.sleep(wait)
    tab.page.goto("/cherries/")
    assert tab.cards() == ["AS"]


@EITHER_WAY
def test_two_clicks_600_ms_apart_make_two_moves(open_tab, script):
    tab = open_tab(java_script_enabled=script)
    draw = place_of_draw(tab)
    for _ in range(2):
        next_click = time.monotonic() + 0.6
        with tab.page.expect_navigation():
            tab.page.mouse.click(*draw)
        time.sleep(max(next_click - time.monotonic(), 0.4))  # Longer only if the machine stalled.
    assert tab.cards() == ["AS", "AH"]


def place_of_draw(tab):
    tab.sit_at(stacked(LONGEST_HAND))
    box = tab.page.locator("[value=draw]").bounding_box()
    time.sleep(0.5)
    return box["x"] + 20, box["y"] + 20


def test_back_and_reload_neither_undo_nor_repeat_a_move(open_tab):
    tab = open_tab()
    tab.sit_at(stacked(LONGEST_HAND))
    tab.click("[value=draw]")
    tab.click("[value=draw]")
    tab.page.reload()
    tab.page.go_back()
    assert tab.cards() == ["AS", "AH"]
    tab.click("[value=draw]")
    assert tab.cards() == ["AS", "AH", "AD"]


def test_the_keyboard_plays_cherries(open_tab):
    tab = open_tab()
    tab.page.goto("/cherries/")
    tab.page.focus("[name=deal]")
    tab.page.keyboard.type("nweek3")
    tab.page.fill("[name=deal]", tab.page.input_value("[name=deal]")[1:])
    tab.press("Enter")
    assert tab.page.locator("#move kbd:visible").all_inner_texts() == ["D", "S", "Q"]
    for key in "dDs":
        tab.press(key)
    assert tab.cards() == ["7C", "3D"]
    for key in "cqn":
        tab.press(key)
    assert tab.page.get_attribute("#cards-left", "data-value") == "52"


@pytest.mark.parametrize("key", ["d", "Enter"])
def test_a_held_key_makes_one_move(open_tab, key):
    tab = open_tab()
    tab.sit_at(stacked(LONGEST_HAND))
    for _ in range(15):
        tab.page.keyboard.down(key)
        time.sleep(0.05)
    tab.page.keyboard.up(key)
    tab.page.wait_for_selector("[data-card]")
    assert tab.cards() == ["AS"]


def test_shortcuts_can_be_switched_off_and_stay_off(open_tab):
    tab = open_tab()
    tab.sit_at(stacked(LONGEST_HAND))
    tab.page.uncheck("#shortcuts")
    tab.page.reload()
    tab.page.keyboard.press("d")
    time.sleep(0.3)
    assert tab.cards() == []
    assert tab.page.locator("kbd:visible, [aria-keyshortcuts], #shortcuts:checked").count() == 0


@EITHER_WAY
def test_after_a_move_the_focus_tells_the_card_the_score_and_the_result(open_tab, script):
    def told():
        tab.page.wait_for_selector("#status:focus, [aria-describedby~=status]:focus")
        return " ".join(tab.page.text_content("#status").split())

    tab = open_tab(java_script_enabled=script)
    tab.sit_at(stacked("4H KS 9D"))
    tab.click("[value=draw]")
    assert told().startswith("You drew the 4 of hearts. Your score is 4.")
    assert tab.page.get_by_role("img", name="4 of hearts").count() == 1
    tab.click("[value=stand]")
    assert "the king of spades, the 9 of diamonds. It scores 19. The computer won" in told()


@pytest.mark.parametrize("game", ["/cherries/", "/advisor/unlimited/"])
def test_a_first_visit_is_light_and_a_move_fetches_only_the_page(open_tab, site, game):
    fetched = """() => [...performance.getEntriesByType("navigation"),
        ...performance.getEntriesByType("resource")].map(e => [e.name, e.transferSize])"""
    tab = open_tab()
    tab.page.goto(game, wait_until="networkidle")
    first = dict(tab.page.evaluate(fetched))
    assert 10_000 < sum(first.values()) < 100_000
    assert all(address.startswith(site[0]) for address in first)
    tab.click("#move .primary, #pick button")
    assert [address for address, size in tab.page.evaluate(fetched) if size] == [site[0] + game]
