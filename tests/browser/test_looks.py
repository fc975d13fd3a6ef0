"""Layout, motion and accessibility of every state of every page."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.support.games import played, stacked
from tests.support.states import GAME_STATES, LONGEST_HAND, STATES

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
    const [left, right] = boxes(".side");
    const wanted = boxes(".felt :is(.card, button, .button, #best-move, #cost)");
    return {
        width: document.documentElement.scrollWidth,
        sidesOverlap: Boolean(left) && left.right > right.left,
        bottom: Math.max(0, ...wanted.map(box => box.bottom + scrollY)),
        tiny: written.filter(each => size(each) < 11.95).map(each => each.outerHTML),
    };
}"""


def resize(tab, size):
    tab.page.set_viewport_size({"width": size[0], "height": size[1]})


@pytest.mark.parametrize("state", STATES)
def test_every_state_fits_every_screen_and_axe_finds_nothing(open_tab, state):
    tab = open_tab(reduced_motion="reduce")
    STATES[state](tab)
    tab.page.evaluate(Axe().axe_script)
    for size in (LAPTOP, (1024, 768), (3840, 2160), (768, 1024), SMALLEST, PHONE):
        resize(tab, size)
        measured = tab.page.evaluate(MEASURE)
        assert measured["width"] <= size[0]
        assert (measured["sidesOverlap"], measured["tiny"]) == (False, []), size
        if size in (PHONE, LAPTOP):
            assert state not in GAME_STATES or measured["bottom"] <= size[1]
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
    assert (len(places), len(tab.cards())) == (1, 12)


@pytest.mark.parametrize("size", [SMALLEST, PHONE, LAPTOP])
def test_no_button_takes_the_place_of_the_one_that_led_to_it(open_tab, size):
    buttons = """all => all.map(each => {
        const {left, right, top, bottom} = each.getBoundingClientRect();
        return [each.value, left, right, top + scrollY, bottom + scrollY];
    })"""
    tab = open_tab(size, reduced_motion="reduce")
    tab.page.goto("/cherries/?deal=week3&cherries=2")
    seen = []
    for key in "-nscsnq":  # The greeting, a round that goes on, the last round, and quitting.
        tab.press(key)
        seen += tab.page.eval_on_selector_all("#move button", buttons)
    assert {"start", "1", "draw", "stand", "continue", "quit"} == {button[0] for button in seen}
    sharing = {
        frozenset((a[0], b[0]))
        for a in seen
        for b in seen
        if a[0] != b[0] and a[1] < b[2] and b[1] < a[2] and a[3] < b[4] and b[3] < a[4]
    }
    assert sharing <= {frozenset(("continue", "start")), frozenset(("continue", "1"))}


def test_on_the_smallest_screen_a_mistakes_cost_is_in_view(open_tab):
    tab = open_tab(SMALLEST, reduced_motion="reduce")
    tab.coach(played(stacked("KS 8H 9D JD 9C"), "draw draw"))
    tab.click("[value=draw]")
    assert 0 < tab.box("#cost")["top"] < tab.box("#cost")["bottom"] < SMALLEST[1]


def test_the_charts_header_stays_in_view(open_tab):
    tab = open_tab(SMALLEST, reduced_motion="reduce")
    tab.page.goto("/odds/")
    tab.spot("#chart tbody tr:last-child")
    assert tab.box("#chart")["top"] < -50 < tab.box("#chart thead th")["top"]


def motions(tab):
    """Return when each animation begins and ends, in milliseconds."""
    return tab.page.evaluate("""() => {
        document.body.replaceWith(document.body.cloneNode(true));  // Starts them afresh.
        return document.getAnimations().map(each => {
            const {delay, endTime} = each.effect.getComputedTiming();
            return {card: each.effect.target.dataset.card, from: delay, to: endTime};
        });
    }""")


@pytest.mark.parametrize("deck", ["KS 9H", "2S 3S 4S 5S 6S", LONGEST_HAND])
def test_the_computers_cards_come_one_after_another_and_then_the_result(open_tab, deck):
    tab = open_tab()
    tab.coach(played(stacked(deck), "stand"))
    timed = motions(tab)
    starts = {motion.get("card"): motion["from"] for motion in timed}
    in_order = [starts[card] for card in tab.cards("computer")]
    assert in_order == sorted(set(in_order))
    assert max(motion["to"] for motion in timed) <= 1100
    shown_by_the_last_card = """time => {
        for (const each of document.getAnimations()) { each.pause(); each.currentTime = time; }
        return ["#human-pot", "#round-result", "#review", "#rounds-lost", "#cost", ".earlier"]
            .filter(name => document.querySelector(name).checkVisibility({opacityProperty: true}));
    }"""
    assert tab.page.evaluate(shown_by_the_last_card, in_order[-1]) == [".earlier"]


def test_reduced_motion_is_honoured(open_tab):
    tab = open_tab(reduced_motion="reduce")
    tab.sit_at(played(stacked("KS QS 4H"), "draw draw draw"))
    assert motions(tab) == []
