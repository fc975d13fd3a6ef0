"""A match on a phone: today's deal, its ending, sharing it, and joining a class."""

import pytest

from tests.support.games import match_after
from tests.support.states import DAY, STATES
from tests.support.tabs import SKIP_THE_GUARD

SMALLEST, PHONE = (320, 568), (390, 664)


@pytest.mark.parametrize("day", range(1, 4))
@pytest.mark.parametrize("size", [SMALLEST, (360, 640), (375, 667), PHONE, (390, 844), (1366, 768)])
@pytest.mark.slow_except("size0-1")
def test_a_day_fits_the_screen_and_taps_on_continues_place_leave_its_result(open_tab, size, day):
    tab = open_tab(size, reduced_motion="reduce")
    tab.sit_at(match_after(0, f"day-2026-03-{day:02}"))
    for number in range(10):
        assert tab.box("#unseen-cards b")["width"] >= 36
        tab.press("sd"[number % 2])
        tab.press("s")
        assert tab.box("#felt")["bottom"] <= size[1], number
        if number < 9:
            place = tab.box("#move-continue")
            tab.press("c")
    tab.page.evaluate(SKIP_THE_GUARD)
    for x in range(round(place["left"]) + 5, round(place["right"]), 40):
        for y in (place["top"] + 8, place["bottom"] - 8):
            under = tab.page.evaluate("([x, y]) => document.elementFromPoint(x, y).id", [x, y])
            assert not under.startswith("move-")
    assert tab.page.locator("#game-result, #round-verdict, #share-button, .ways").count() == 4


def test_of_steady_taps_the_first_skips_the_computers_turn_and_the_third_continues(open_tab):
    tab = open_tab(PHONE, fresh=True)
    tab.page.clock.install(time=0)
    tab.page.clock.pause_at(1000)
    tab.sit_at(match_after(0))
    tab.key("s")
    tab.page.wait_for_selector(".revealing", state="attached")
    spot = tab.spot("#move-continue")
    for _ in range(3):
        tab.click_at(spot, after=0.4)
    tab.page.wait_for_selector("#round[data-value='2']")


def test_draw_and_stand_look_alike(open_tab):
    tab = open_tab(PHONE, reduced_motion="reduce")
    tab.sit_at(match_after(1, DAY))
    tab.press("Enter")
    look = "b => ['background', 'color', 'outline', 'width'].map(p => getComputedStyle(b)[p])"
    assert tab.page.eval_on_selector("#move-draw", look) == tab.page.eval_on_selector(
        "#move-stand", look
    )
    assert "Unseen cards:" in tab.page.text_content("#announcer")


def test_the_text_to_share_is_copied(open_tab):
    tab = open_tab(fresh=True, permissions=["clipboard-read", "clipboard-write"])
    tab.sit_at(match_after(10))
    tab.click("#share-button")
    tab.page.wait_for_selector("text=Copied.")
    assert tab.page.evaluate("navigator.clipboard.readText()") == tab.page.text_content("#share")


@pytest.mark.parametrize("refusal", ["Promise.reject(new Error())", "{ throw new Error(); }"])
def test_if_the_browser_refuses_to_copy_the_text_is_selected_and_the_page_says_so(
    open_tab, refusal
):
    tab = open_tab(PHONE)
    tab.sit_at(match_after(10))
    tab.page.evaluate(f"() => {{ navigator.clipboard.writeText = () => {refusal}; }}")
    tab.click("#share-button")
    tab.page.wait_for_selector("#not-copied")
    assert tab.box("#not-copied")["bottom"] <= PHONE[1]
    assert tab.page.evaluate("getSelection().toString()") == tab.page.text_content("#share")


def test_enter_in_the_pots_box_starts_a_full_game_after_a_link_to_a_match(open_tab):
    tab = open_tab()
    tab.page.goto("/cherries/?deal=week3&match=1")
    tab.page.click("#options summary")
    tab.page.fill("[name=cherries]", "4")
    tab.press("Enter")
    assert tab.page.get_attribute("#human-pot", "data-value") == "4"


def test_a_links_offer_leaves_the_navigation_free(open_tab):
    tab = open_tab(SMALLEST)
    tab.sit_at(match_after(1), "?deal=" + "W" * 40)
    assert tab.box("#linked")["top"] >= tab.box("header")["bottom"]


def test_todays_page_is_loaded_again_when_the_day_has_turned(open_tab):
    tab = open_tab(fresh=True)
    tab.page.clock.install(time=0)
    tab.page.goto("/cherries/today/")
    with tab.page.expect_navigation():
        tab.page.clock.fast_forward("26:00:00")


@pytest.mark.parametrize("has_script", [True, False])
@pytest.mark.slow_except("True")
def test_a_phone_joins_a_class_by_the_servers_name(open_tab, server, has_script):
    """Such an address is no secure context, so the browser offers less than on localhost."""
    projector = open_tab(fresh=True)
    phone = open_tab(PHONE, fresh=True, reduced_motion="reduce", java_script_enabled=has_script)
    address = server.url.replace("127.0.0.1", "lab.test")
    projector.page.goto(f"{address}/cherries/class/?deal=joined-{has_script}&match=1")
    assert not projector.page.evaluate("isSecureContext")
    assert projector.page.locator("#address-warning").count() == 0
    phone.page.goto(projector.page.get_attribute("a#join", "href"))
    for button in ("#move .primary", "#move-stand"):
        phone.click(button)
    assert phone.page.is_visible("#round-verdict")
    projector.page.reload()
    assert projector.page.get_attribute("#players", "data-value") == "1"
    assert projector.page.get_attribute("#first-round li", "data-value") == "1"


@pytest.mark.parametrize("state", ["today", "won", "endgame", "endgame-round-over", "endgame-over"])
def test_on_a_phone_on_its_side_the_moves_are_in_view(open_tab, state):
    tab = open_tab((844, 390), reduced_motion="reduce")
    STATES[state](tab)
    lowest = "all => Math.max(...all.map(each => each.getBoundingClientRect().bottom + scrollY))"
    assert tab.page.eval_on_selector_all("#felt :is([data-key], b)", lowest) <= 390
