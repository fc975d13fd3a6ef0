"""Whole games in Chromium: by mouse, finger and keyboard, with and without JavaScript."""

import pytest

from tests.support.games import answers_in, assignment, stacked
from tests.support.states import LONGEST_HAND
from tests.support.tabs import SKIP_THE_GUARD

EITHER_WAY = pytest.mark.parametrize(
    "script", [{}, {"java_script_enabled": False}], ids=["script", "no script"]
)
TOUCH = {"has_touch": True, "is_mobile": True}


@EITHER_WAY
@pytest.mark.slow_except("script")
def test_a_whole_dialogue_is_typed_without_the_mouse(open_tab, script):
    tab = open_tab(**script)
    tab.page.goto("/advisor/2-card/")
    errors = set()
    for typed in answers_in(assignment("2-card")):
        tab.type(typed)
        errors.update(tab.page.locator("#error:visible").all_inner_texts())
    assert errors == {
        "Error card must be between 1 and 13!",
        "Error! Enter 1 for yes or 0 for no.",
        "Dealer total must be between 17 and 26!",
    }
    text, screen = tab.box("#transcript"), tab.box(".screen")
    assert text["top"] < screen["top"] < text["bottom"] <= screen["bottom"]
    with tab.page.expect_download() as download:
        tab.page.locator("text=Download the transcript").press("Enter")
    assert download.value.path().read_bytes().decode() == assignment("2-card")


@EITHER_WAY
@pytest.mark.slow_except("script")
def test_on_a_touch_screen_answers_are_tapped_and_no_keyboard_rises(open_tab, script):
    tab = open_tab((390, 664), fresh=True, **TOUCH, **script)
    tab.page.goto("/advisor/unlimited/")
    for number in (13, 4, 1, 6, 0, 19):
        tab.page.wait_for_selector("#answer:visible")
        assert tab.page.locator("#answer:focus").count() == 0
        tab.click(f"#pick button[value='{number}']")
    assert tab.page.inner_text("#result") == "YOU WON!!"
    assert tab.page.locator("#status:focus").count() == tab.has_script
    if tab.has_script:  # Someone who types keeps the keyboard.
        tab.page.tap("#answer")
        tab.type("1 10 9 0 19")
        assert tab.page.inner_text("#result") == "TIE"


@EITHER_WAY
@pytest.mark.slow_except("script")
def test_a_whole_game_of_cherries(open_tab, script):
    tab = open_tab(**script, reduced_motion="reduce")
    tab.page.goto("/cherries/?deal=week3")
    tab.page.click("#options summary")
    tab.click("[name=quick]")
    tab.click("[value=draw]")
    while not tab.page.locator("#game-result").count():
        tab.click("#move [value=continue], #move [value=stand]")
    pots = {tab.page.get_attribute(f"#{side}-pot", "data-value") for side in ("human", "computer")}
    assert pots == {"0", "6"}
    assert "Goodbye" in tab.page.inner_text("#status")


@EITHER_WAY
@pytest.mark.slow_except("script")
def test_a_whole_match_is_played_by_keyboard(open_tab, script):
    tab = open_tab(**script, reduced_motion="reduce")
    tab.page.goto("/cherries/")
    tab.click("[value=new]")
    for _ in range(19):
        tab.page.focus("#move [value=continue], #move [value=stand]")
        tab.press("Enter")
    assert tab.page.is_visible("#game-result")
    assert tab.page.locator("#game-review #luck").count() == 1


@EITHER_WAY
def test_the_up_card_is_chosen_on_the_felt(open_tab, script):
    tab = open_tab((390, 664), **script)
    tab.advise("13 6")
    tab.page.evaluate(SKIP_THE_GUARD)
    tab.click_at(tab.spot("#up-card"))
    tab.click("#table [value='13']")
    assert tab.page.get_attribute("#up-card", "data-value") == "10"
    assert tab.page.locator("#best-move:visible").inner_text().count("against a king")


@EITHER_WAY
def test_what_is_typed_in_the_start_form_outlasts_a_switch_of_the_coach(open_tab, script):
    tab = open_tab(**script)
    tab.page.goto("/cherries/")
    tab.page.click("#options summary")
    tab.page.fill("[name=deal]", "half typ")
    tab.click("#coach button")
    assert tab.page.inner_text("#coach button") == "Turn the coach off"
    assert tab.page.input_value("[name=deal]") == "half typ"


def test_the_keyboard_plays_cherries(open_tab):
    tab = open_tab()
    tab.page.goto("/cherries/")
    tab.page.click("#options summary")
    tab.page.focus("[name=deal]")
    tab.page.keyboard.type("nweek3")
    tab.page.fill("[name=deal]", tab.page.input_value("[name=deal]")[1:])
    tab.press("Enter")
    assert tab.page.locator("#move kbd:visible").all_inner_texts() == ["D", "S", "Q"]
    for key in "dDs":
        tab.key(key, after=0.05)
    tab.settle()
    assert tab.cards() == ["7C", "3D"]
    assert tab.cards("computer")[0] == "6D"
    for key in "cqn":
        tab.page.evaluate(SKIP_THE_GUARD)
        tab.press(key)
    assert tab.page.get_attribute("#cards-left", "data-value") == "52"


def test_shortcuts_and_the_trace_can_be_switched_off_and_stay_off(open_tab):
    tab = open_tab(fresh=True)
    tab.sit_at(stacked(LONGEST_HAND), "?teach=1")
    tab.page.goto("/cherries/")
    tab.page.uncheck("#shortcuts")
    tab.click("#trace summary")
    tab.page.reload()
    tab.press("d")
    assert tab.cards() == []
    tab.click("[value=draw]")
    switched_on = "kbd:visible, [aria-keyshortcuts], #shortcuts:checked, #trace[open]"
    assert tab.page.locator(switched_on).count() == 0


@pytest.mark.parametrize(("draw", "stand"), [("в", "ы"), ("δ", "σ")], ids=["Cyrillic", "Greek"])
def test_keys_go_by_their_position_where_the_layout_is_not_latin(open_tab, draw, stand):
    tab = open_tab()
    tab.sit_at(stacked("KS 9H 8D"))
    for key, place in [("e", "KeyD"), ("'", "KeyQ"), (draw, "KeyD"), (stand, "KeyS")]:
        tab.key(key, place=place)
    tab.settle()
    assert tab.cards() == ["KS"]
    assert tab.cards("computer") == ["9H", "8D"]


@pytest.mark.parametrize(
    ("lacking", "has_script"),
    [("AbortSignal.timeout", 1), ("Element.prototype.replaceChildren", 0)],
)
def test_an_older_browser_plays_by_plain_forms_if_need_be(open_tab, lacking, has_script):
    tab = open_tab(fresh=True)
    tab.page.add_init_script(f"delete {lacking}")
    tab.has_script = has_script
    tab.sit_at(stacked(LONGEST_HAND))
    tab.click("[value=draw]")
    assert tab.cards() == ["AS"]
    assert tab.page.locator(".has-script").count() == has_script


def test_the_up_cards_picker_behaves_like_a_dialog(open_tab):
    tab = open_tab()
    tab.advise("13 6")
    for close in (lambda: tab.page.keyboard.press("Escape"), lambda: tab.click("#close-picker")):
        tab.click("#up-card")
        for _ in range(16):
            tab.page.keyboard.press("Tab")
        assert tab.page.locator("[role=dialog]:visible :focus").count() == 1
        close()
        assert tab.page.locator("[role=dialog]:visible").count() == 0
    tab.click("#up-card")
    tab.page.keyboard.type("12\n")
    tab.settle()
    assert "against a queen" in tab.page.inner_text("#best-move")
    assert tab.page.input_value("#answer:focus") == ""
    assert tab.transcript().count("\n") == 3


def test_on_the_calculator_a_choice_applies_at_once(open_tab):
    tab = open_tab()
    tab.page.goto("/odds/?cards=10+6&up=10")
    tab.page.select_option("[name=decks]", "1")
    tab.page.wait_for_selector("text=Two-card hands, 1 deck,")
    assert "decks=1" in tab.page.url


def test_undo_is_two_tabs_from_the_input(open_tab):
    tab = open_tab()
    tab.advise("5")
    tab.page.keyboard.press("Tab")
    tab.page.keyboard.press("Tab")
    assert tab.page.locator("#undo button:focus").count() == 1


@EITHER_WAY
def test_after_a_move_a_screen_reader_hears_the_card_the_score_and_the_result(open_tab, script):
    def told():
        place = "#announcer[aria-live]" if tab.has_script else "#status:focus"
        return " ".join(tab.page.text_content(place).split())

    tab = open_tab(**script, reduced_motion="reduce")
    tab.sit_at(stacked("4H KS 9D"))
    tab.click("[value=draw]")
    assert told().startswith("You drew the 4 of hearts. Your score is 4.")
    assert tab.page.get_by_role("img", name="4 of hearts").count() == 1
    tab.click("[value=stand]")
    assert "the king of spades, the 9 of diamonds. It scores 19. The computer won" in told()


@pytest.mark.parametrize("game", ["/cherries/", "/advisor/unlimited/"])
def test_a_first_visit_is_light_and_a_move_fetches_only_the_page(open_tab, site, game):
    fetched = """() => [...performance.getEntriesByType("navigation"),
        ...performance.getEntriesByType("resource")].map(e => [e.name, e.decodedBodySize])"""
    tab = open_tab()
    tab.page.goto(game)
    first = dict(tab.page.evaluate(fetched))
    assert 10_000 < sum(first.values()) < 110_000
    assert all(address.startswith(site[0]) for address in first)
    tab.page.evaluate("performance.clearResourceTimings()")
    tab.click("#move .primary, #pick button")
    assert [name for name, _ in tab.page.evaluate(fetched)[1:] if "svg" not in name] == [
        site[0] + game
    ]
