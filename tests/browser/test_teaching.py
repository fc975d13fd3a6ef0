"""The pages for a projector: the advisor's panel, the shuffle and the class page."""

import io

import pytest
import zxingcpp
from PIL import Image

from tests.support.games import on_deal
from tests.support.players import plant
from tests.support.states import STATES

PROJECTORS = [(1280, 720), (1280, 640)]
ARROW_ENDS = """() => [...document.querySelectorAll(".arrows path")].map(path =>
    [0, path.getTotalLength()].map(at =>
        path.getPointAtLength(at).matrixTransform(path.getScreenCTM()).y))"""


@pytest.mark.parametrize("size", PROJECTORS)
def test_the_hand_the_question_and_the_panel_are_in_one_steady_view(open_tab, size):
    tab = open_tab(size, fresh=True, reduced_motion="reduce")
    tab.advise("", query="?teach=1")
    places = set()
    for typed in ["1", "14", "6", "1", "13", "1", "9", "1", "10", "12", "0", "20"]:
        tab.type(typed)
        boxes = [
            tab.box(part)
            for part in ("#hand", "#prompt", "#pick", "#trace", ".calls > :last-child")
        ]
        assert max(box["bottom"] for box in boxes) <= size[1]
        assert boxes[4]["bottom"] <= boxes[3]["bottom"]
        places.add(
            (tab.page.evaluate("scrollY"), boxes[0]["top"], boxes[2]["top"], boxes[3]["bottom"])
        )
    assert len(places) == 1
    assert (
        tab.page.evaluate("parseFloat(getComputedStyle(trace.querySelector('code')).fontSize)")
        >= 20
    )


@pytest.mark.parametrize("answers", ["10", "10 12", "10 5 1"])
def test_each_arrow_leads_from_its_argument_to_that_variables_box(open_tab, answers):
    tab = open_tab(PROJECTORS[0], fresh=True)
    tab.advise(answers, query="?teach=1")
    pointers = tab.page.locator(".pointer").all()
    for pointer, (start, end) in zip(pointers, tab.page.evaluate(ARROW_ENDS), strict=True):
        name, argument = pointer.inner_text().strip("&,)"), pointer.bounding_box()
        box = tab.box(f"[data-variable={name}] dd")
        assert start == pytest.approx(argument["y"] + argument["height"] / 2, abs=2)
        assert end == pytest.approx(box["top"] + box["height"] / 2, abs=2)
    assert len(pointers) >= 2


def test_the_panel_starts_folded(open_tab):
    tab = open_tab(fresh=True)
    tab.advise("10")
    tab.type("12")
    assert tab.page.locator("#trace[open]").count() == 0


@pytest.mark.parametrize("script", [{}, {"java_script_enabled": False}], ids=["script", "none"])
@pytest.mark.slow_except("script")
def test_the_shuffle_steps_forwards_and_back(open_tab, script):
    tab = open_tab(PROJECTORS[1], **script)
    tab.page.goto("/shuffle/")
    for button, heading in [("next", "Swap 1 of"), ("next", "Swap 2 of"), ("back", "Swap 1 of")]:
        tab.page.click(f"#step-{button}")
        tab.page.wait_for_selector(f"#stepper h2:has-text('{heading}')")
    assert tab.page.locator("#deck :is(.at-p, .at-other) b").all_inner_texts() == ["KC", "3C"]
    assert tab.box("#deck")["bottom"] <= PROJECTORS[1][1]
    if tab.has_script:
        for key in ["End", "ArrowLeft", "ArrowLeft", "ArrowLeft", "ArrowRight"]:
            tab.page.keyboard.press(key)
        tab.page.wait_for_selector("#stepper h2:has-text('Swap 49 of 51')")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_qr_code_on_the_screen_holds_the_link(open_tab, scheme):
    tab = open_tab(PROJECTORS[1])
    tab.page.emulate_media(color_scheme=scheme)
    tab.page.goto("/cherries/class/?deal=caf%C3%A9+%26+3")
    (found,) = zxingcpp.read_barcodes(Image.open(io.BytesIO(tab.page.screenshot())))
    assert found.text == tab.page.get_attribute("#join", "href") == tab.page.inner_text("#join")
    assert max(tab.box("#pots")["bottom"], tab.box(".join")["bottom"]) <= PROJECTORS[1][1]
    tab.page.goto(found.text)
    assert tab.page.input_value("[name=deal]") == "café & 3"


@pytest.mark.parametrize("state", ["class", "class-revealed", "class-match"])
def test_the_class_page_fits_a_projector(open_tab, state):
    tab = open_tab()
    STATES[state](tab)
    for width, height in PROJECTORS:
        tab.page.set_viewport_size({"width": width, "height": height})
        assert tab.page.evaluate("document.documentElement.scrollHeight") <= height


def test_the_class_page_refreshes_by_itself_and_says_when_it_cannot(open_tab):
    tab = open_tab(fresh=True)
    tab.page.clock.install()
    tab.page.goto("/cherries/class/?deal=refreshing")
    plant(tab.app, "a late player", "cherries", on_deal("refreshing", 2))
    tab.page.clock.run_for(3000)
    tab.page.wait_for_selector("#players[data-value='1']")
    tab.page.context.set_offline(True)
    tab.page.clock.run_for(3000)
    assert "out of date" in tab.page.wait_for_selector("#out-of-date").inner_text()
