"""Layout, motion and accessibility of every state of every page."""

from itertools import combinations

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.support.games import match_after, played, stacked
from tests.support.states import GAME_STATES, LONGEST_HAND, STATES
from tests.support.tabs import SKIP_THE_GUARD

SMALLEST, PHONE, LAPTOP = (320, 568), (390, 664), (1366, 768)
TAGS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
# The markup is the same on every screen, so only these rules need a second look.
VISUAL_RULES = [
    "color-contrast",
    "link-in-text-block",
    "target-size",
    "scrollable-region-focusable",
]
AXE = """async runOnly =>
    (await axe.run({runOnly, preload: false, resultTypes: ["violations"]})).violations
    .map(found => [found.id, found.nodes[0].target, found.nodes[0].failureSummary])"""
MEASURE = """() => {
    const boxes = selector => [...document.querySelectorAll(selector)]
        .filter(each => each.checkVisibility()).map(each => each.getBoundingClientRect());
    const size = each => parseFloat(getComputedStyle(each).fontSize)
        * (each.getScreenCTM ? Math.abs(each.getScreenCTM().d) : 1);
    const written = [...document.querySelectorAll("body *")].filter(each => each.checkVisibility()
        && each.getBoundingClientRect().width > 0
        && [...each.childNodes].some(node => node.nodeType === 3 && node.data.trim()));
    const brokenWords = [];
    for (const cell of document.querySelectorAll("th, td")) {
        const texts = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT), range = new Range();
        while (texts.nextNode()) for (const word of texts.currentNode.data.matchAll(/\\w+/g)) {
            range.setStart(texts.currentNode, word.index);
            range.setEnd(texts.currentNode, word.index + word[0].length);
            if (range.getClientRects().length > 1) brokenWords.push(word[0]);
        }
    }
    const [left, right] = boxes(".side");
    const wanted = boxes(`.felt :is(.card, button, .button),
        #best-move, #round-verdict, .felt #unseen-cards`);
    return {
        brokenWords,
        width: document.documentElement.scrollWidth,
        sidesOverlap: Boolean(left) && left.right > right.left,
        bottom: Math.max(0, ...wanted.map(box => box.bottom + scrollY)),
        tiny: written.filter(each => size(each) < 11.95).map(each => each.outerHTML),
    };
}"""


def resize(tab, size):
    tab.page.set_viewport_size({"width": size[0], "height": size[1]})


@pytest.mark.parametrize("state", STATES)
@pytest.mark.slow_except("endgame")
def test_every_state_fits_every_screen_and_axe_finds_nothing(open_tab, state):
    tab = open_tab(reduced_motion="reduce")
    STATES[state](tab)
    tab.page.evaluate(SKIP_THE_GUARD)
    tab.page.evaluate(Axe().axe_script)
    for size in (LAPTOP, (1024, 768), (3840, 2160), (768, 1024), SMALLEST, PHONE):
        resize(tab, size)
        measured = tab.page.evaluate(MEASURE)
        assert measured["width"] <= size[0]
        assert not measured["sidesOverlap"], size
        assert measured["tiny"] == [], size
        assert measured["brokenWords"] == [], size
        assert state not in {*GAME_STATES, "home"} - {"linked"} or measured["bottom"] <= size[1], (
            size
        )
        if size in (PHONE, LAPTOP):
            tab.page.emulate_media(color_scheme="light" if size is LAPTOP else "dark")
            assert tab.page.evaluate(AXE, TAGS if size is LAPTOP else VISUAL_RULES) == []
    tab.page.evaluate("document.documentElement.style.fontSize = '200%'")
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= PHONE[0]


@pytest.mark.parametrize("size", [SMALLEST, PHONE, LAPTOP])
def test_the_buttons_stay_where_they_are_as_the_hands_grow(open_tab, size):
    tab = open_tab(size, reduced_motion="reduce")
    tab.sit_at(stacked(LONGEST_HAND))
    places = set()
    for _ in range(13):
        places.add(round(tab.box("#move")["top"] + tab.page.evaluate("scrollY")))
        tab.press("d")
    assert len(places) == 1
    assert len(tab.cards()) == 12


@pytest.mark.parametrize("size", [SMALLEST, PHONE, LAPTOP])
def test_no_move_takes_the_place_of_another(open_tab, size):
    buttons = """all => all.map(each => {
        const {left, right, top, bottom} = each.getBoundingClientRect();
        return [each.value, left, right, top + scrollY, bottom + scrollY];
    })"""
    tab = open_tab(size, reduced_motion="reduce")
    tab.page.goto("/cherries/?deal=week3&cherries=2")
    seen = []
    for key in "-nscsnq":  # The greeting, a round that goes on, the last round, and quitting.
        tab.press(key)
        tab.page.evaluate(SKIP_THE_GUARD)
        seen += tab.page.eval_on_selector_all("#move button:visible", buttons)
    moves = {button[0] for button in seen} - {"start", "new", "daily"}
    assert moves == {"draw", "stand", "continue", "quit"}
    assert not [
        (a[0], b[0])
        for a, b in combinations(seen, 2)
        if a[0] != b[0] and {a[0], b[0]} <= moves
        if a[1] < b[2] and b[1] < a[2] and a[3] < b[4] and b[3] < a[4]
    ]


@pytest.mark.parametrize("size", [SMALLEST, PHONE, LAPTOP])
def test_the_advisors_buttons_stay_where_they_are(open_tab, size):
    tab = open_tab(size, reduced_motion="reduce")
    tab.advise("")
    places = set()
    for typed in ["1", "x", "6", "7", "0", "3", "18", "#restart button"]:
        tab.click(typed) if typed.startswith("#") else tab.type(typed)
        boxes = tab.box("#undo"), tab.box("#pick")
        places.add(tuple(round(box["top"] + tab.page.evaluate("scrollY")) for box in boxes))
    assert len(places) == 1


def test_cards_grow_with_the_screen_and_need_no_container_units(open_tab):
    tab = open_tab(reduced_motion="reduce")
    tab.sit_at(played(stacked(LONGEST_HAND), "draw " * 6))
    widths = []
    for size in (SMALLEST, LAPTOP, (1920, 1080)):
        resize(tab, size)
        widths.append(tab.box("#human-hand .card")["width"])
    assert widths[0] < 100 < widths[1] < widths[2]
    assert "cqw" not in tab.page.request.get("/assets/site.css").text()


def test_on_the_smallest_screen_the_verdict_is_in_view(open_tab):
    tab = open_tab(SMALLEST, reduced_motion="reduce")
    tab.coach(played(stacked("KS 8H 9D JD 9C"), "draw draw"))
    tab.click("[value=draw]")
    assert 0 < tab.box("#round-verdict")["top"] < tab.box("#round-verdict")["bottom"] < SMALLEST[1]


def test_the_charts_header_stays_in_view(open_tab):
    tab = open_tab(SMALLEST, reduced_motion="reduce")
    tab.page.goto("/odds/")
    tab.spot("#chart tbody tr:last-child")
    assert tab.box("#chart")["top"] < -50 < tab.box("#chart thead th")["top"]


@pytest.mark.parametrize("size", [SMALLEST, PHONE, LAPTOP])
def test_nothing_moves_during_a_match_not_even_at_a_reshuffle(open_tab, size):
    tab = open_tab(size, reduced_motion="reduce")
    tab.coach(match_after(7, moves="continue"))
    places, has_reshuffled = set(), False
    for key in "scsc":
        places.add((round(tab.box(".sides")["top"]), round(tab.box("#move")["bottom"])))
        tab.press(key)
        has_reshuffled |= "reshuffled" in tab.page.inner_text(".deck")
    assert has_reshuffled
    assert len(places) == 1
