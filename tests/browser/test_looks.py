"""Layout, motion and accessibility of every state of every page."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.support.games import played, stacked
from tests.support.tabs import GAME_STATES, LONGEST_HAND, STATES

PHONE, LAPTOP = (390, 844), (1366, 768)
TAGS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]


def resize(tab, size):
    tab.page.set_viewport_size({"width": size[0], "height": size[1]})


def boxes(tab, selector):
    return [item.bounding_box() for item in tab.page.locator(selector).all()]


@pytest.mark.parametrize("state", STATES)
def test_axe_finds_nothing_in_either_scheme(open_tab, state):
    tab = open_tab(reduced_motion="reduce")
    STATES[state](tab)
    for scheme, size in (("light", LAPTOP), ("dark", PHONE)):
        tab.page.emulate_media(color_scheme=scheme)
        resize(tab, size)
        found = Axe().run(tab.page, options={"runOnly": TAGS, "resultTypes": ["violations"]})
        assert found.violations_count == 0, found.generate_report()


@pytest.mark.parametrize("state", STATES)
def test_nothing_scrolls_sideways_and_the_next_action_is_in_view(open_tab, state):
    tab = open_tab(reduced_motion="reduce")
    STATES[state](tab)
    for size in ((320, 568), PHONE, (768, 1024), (1024, 768), LAPTOP, (3840, 2160)):
        resize(tab, size)
        assert tab.page.evaluate("document.documentElement.scrollWidth") <= size[0]
        if sides := boxes(tab, ".side"):
            assert sides[0]["x"] + sides[0]["width"] <= sides[1]["x"]
        if state in GAME_STATES and size in (PHONE, LAPTOP):
            wanted = boxes(tab, ".felt .card, .felt button, .felt .button")
            assert max(box["y"] + box["height"] for box in wanted) <= size[1]


@pytest.mark.parametrize("size", [(320, 568), PHONE, LAPTOP])
def test_the_buttons_stay_where_they_are_as_the_hands_grow(open_tab, size):
    tab = open_tab(size)
    places = set()
    for draws in range(13):
        tab.sit_at(played(stacked(LONGEST_HAND), "draw " * draws))
        box = boxes(tab, "#move .primary")[0]
        places.add((round(box["x"]), round(box["y"])))
    assert len(places) == 1


def arrivals(tab):
    """Return when each animation that moves something begins and ends, in milliseconds."""
    return tab.page.evaluate("""() => {
        document.body.replaceWith(document.body.cloneNode(true));  // Starts them afresh.
        return document.getAnimations().filter(a => a.animationName !== "ignore-pointer").map(a => {
            const timing = a.effect.getComputedTiming();
            return {card: a.effect.target.dataset.card, from: timing.delay, to: timing.endTime};
        });
    }""")


@pytest.mark.parametrize("deck", ["KS 9H", "2S 3S 4S 5S 6S", LONGEST_HAND])
def test_the_computers_cards_come_one_after_another_in_about_a_second(open_tab, deck):
    tab = open_tab()
    tab.sit_at(played(stacked(deck), "stand"))
    motions = arrivals(tab)
    starts = {motion["card"]: motion["from"] for motion in motions}
    in_order = [starts[card] for card in tab.cards("computer")]
    assert in_order == sorted(set(in_order))
    assert max(motion["to"] for motion in motions) <= 1100


def test_reduced_motion_is_honoured(open_tab):
    tab = open_tab(reduced_motion="reduce")
    tab.sit_at(played(stacked("KS QS 4H"), "draw draw draw"))
    assert arrivals(tab) == []
