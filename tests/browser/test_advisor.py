"""The advisor and the calculator after a detour: Decks, Back, the rules, or a turn of the phone."""

from contextlib import suppress

import pytest
from playwright.sync_api import Error

from tests.support.servers import wait_for
from webapp.advisor.assignment import Level
from webapp.web.preferences import Preferences


@pytest.mark.parametrize(
    ("steps", "decks"),
    [
        ("click Escape", "6"),
        ("click Enter", "6"),
        ("click 4 Enter", "4"),
        ("focus Space Escape", "6"),
        ("focus Alt+ArrowDown Escape", "6"),
        ("focus 6", "6"),
        ("focus Shift 4", "4"),
    ],
)
def test_digits_after_any_use_of_decks_are_an_answer(open_tab, steps, decks):
    tab = open_tab()
    tab.advise("")
    reach, *keys = steps.split()
    getattr(tab.page, reach)("#decks")
    for key in keys:
        tab.page.keyboard.press(key, delay=100)  # The browser's own menu takes a moment.
    tab.settle()
    tab.page.keyboard.type("3\n")
    tab.settle()
    assert tab.transcript() == "Enter card (1-13): 3\n"
    assert tab.page.input_value("#decks") == decks


def values_after_back(tab, address, fields):
    """Go back until an address is shown, and return what some of its fields hold."""

    def evaluate(expression):
        with suppress(Error):  # While one page gives way to the other.
            return tab.devtools.send("Runtime.evaluate", {"expression": expression})["result"]
        return {}

    # Playwright's own `go_back` waits for a load, which a page from the cache never has.
    place = f"""location.href.endsWith("{address}") && document.readyState == "complete"
        && !document.querySelector(".is-old")"""
    history = tab.devtools.send("Page.getNavigationHistory")["entries"]
    entry = next(entry for entry in history if entry["url"].endswith(address))
    tab.devtools.send("Page.navigateToHistoryEntry", {"entryId": entry["id"]})
    wait_for(lambda: evaluate(place).get("value"))
    return [evaluate(f"document.querySelector('{field}').value")["value"] for field in fields]


@pytest.mark.parametrize("options", [{}, {"java_script_enabled": False}], ids=["script", "plain"])
@pytest.mark.parametrize(("detour", "decks"), [("another level", "2"), ("forget", "6")])
def test_after_back_decks_shows_what_the_odds_assume(open_tab, options, detour, decks):
    tab = open_tab(fresh=True, **options)
    tab.advise("10 6")
    tab.page.select_option("#decks", "1")
    tab.page.press("#shoe button", "Enter") if options else tab.settle()
    tab.page.wait_for_selector("#decks [selected]:text('1')", state="attached")
    if detour == "forget":
        tab.click("footer a")
        tab.click("#forget button")
    else:
        tab.page.goto("/advisor/3-card/")
        tab.plant("preferences", Preferences(decks=2))
    assert values_after_back(tab, "/advisor/unlimited/", ["#decks"]) == [decks]


def test_after_back_the_calculator_shows_the_hand_that_its_odds_are_for(open_tab):
    tab = open_tab(fresh=True)
    first = "/odds/?cards=10+6&up=10&decks=2"
    tab.page.goto(first)
    tab.page.fill("#field-cards", "A 7")
    tab.page.fill("#field-up", "9")
    tab.click("#calculator button")
    fields = ["#field-cards", "#field-up", "#field-decks"]
    assert values_after_back(tab, first, fields) == ["10 6", "10", "2"]


def test_advisor_in_the_navigation_leads_back_to_a_game_that_was_begun_in_place(open_tab):
    tab = open_tab()
    tab.page.goto("/advisor/3-card/")
    tab.type("10 6")
    tab.click("header [href='/rules/']")
    tab.click("header [href^='/advisor/']")
    assert tab.page.url.endswith("/advisor/3-card/")
    assert tab.page.inner_text("#totals-line") == "Total(s): 16"


def test_a_tap_on_an_up_card_after_a_mistyped_answer_shows_the_advice(open_tab):
    tab = open_tab((390, 664))
    tab.advise("10 2", Level.THREE_CARD)
    tab.type("7")
    tab.click("[data-up='5']")
    assert tab.page.inner_text("#best-move").startswith("Stand against a 5.")
    assert tab.box("#best-move")["height"] > 20


@pytest.mark.parametrize("answers", ["", "1 7 x", "10 6", "10 6 0", "10 6 0 19", "10 6 0 19 0"])
def test_on_a_phone_on_its_side_the_whole_table_is_in_view(open_tab, answers):
    tab = open_tab(reduced_motion="reduce")
    tab.advise(answers)
    lowest = """all => Math.max(...all.filter(each => each.checkVisibility())
        .map(each => each.getBoundingClientRect().bottom + scrollY))"""
    for has_picker in (False, True):
        if has_picker:
            tab.click("#up-card")
        for width, height in ((844, 390), (844, 340), (932, 430), (667, 375), (568, 320)):
            tab.page.set_viewport_size({"width": width, "height": height})
            assert tab.page.eval_on_selector_all(".felt :is(.card, button)", lowest) <= height
            assert tab.page.evaluate("document.documentElement.scrollWidth") <= width
