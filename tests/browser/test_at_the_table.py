"""The advisor with a deck in one hand: it records what was meant, and keeps it in view."""

import pytest

from tests.support.games import dialogue_after
from tests.support.states import lose_the_connection
from webapp.advisor.assignment import Level

SMALLEST, PHONE = (320, 568), (390, 664)


def transcript_of(answers):
    return dialogue_after(Level.UNLIMITED, answers).transcript


def test_digits_after_a_choice_of_decks_are_an_answer(open_tab):
    tab = open_tab()
    tab.advise("")
    tab.page.focus("#decks")
    tab.page.keyboard.type("4")
    tab.settle()
    tab.page.keyboard.type("10\n")
    tab.settle()
    assert tab.transcript() == transcript_of("10")
    assert tab.page.input_value("#decks") == "4"


def test_a_tapped_answer_clears_a_half_typed_one_and_says_so(open_tab):
    tab = open_tab()
    tab.advise("")
    tab.page.keyboard.type("1")
    tab.click("#pick button[value='10']")
    assert "“1”" in tab.page.inner_text("#ignored")
    tab.page.keyboard.type("2\n")
    tab.settle()
    assert tab.transcript() == transcript_of("10 2")


def test_a_quick_tap_far_from_the_last_one_counts(open_tab):
    tab = open_tab(PHONE)
    tab.advise("5 4")
    yes = tab.box("#pick button[value='1']")
    tab.click_at({"x": yes["left"] + 8, "y": yes["top"] + 20})
    tab.settle()
    tab.click_at(tab.spot("#pick button[value='10']"), after=0.3)
    tab.settle()
    assert tab.transcript() == transcript_of("5 4 1 10")


@pytest.mark.parametrize("script", [True, False])
def test_the_strip_is_in_view_with_the_hand_and_the_answers_and_takes_one_tap(open_tab, script):
    tab = open_tab(PHONE, **({} if script else {"java_script_enabled": False}))
    tab.advise("10 2")
    assert tab.box("#pick")["bottom"] <= PHONE[1]
    tab.click("[data-up='5']")
    assert tab.page.inner_text("#best-move").startswith("Stand against a 5.")
    assert tab.page.evaluate("scrollY") == 0


def test_after_start_over_the_way_back_is_in_view(open_tab):
    tab = open_tab(PHONE)
    tab.advise("5 4")
    tab.click("#restart button")
    assert 0 < tab.box("#status")["top"] < tab.box("#undo")["bottom"] < PHONE[1]


def test_the_same_error_twice_is_spoken_twice(open_tab):
    tab = open_tab()
    tab.advise("14")
    first = tab.page.query_selector("#error[role=alert] > *")
    tab.type("14")
    assert not first.evaluate("words => words.isConnected")


@pytest.mark.parametrize("size", [SMALLEST, PHONE])
def test_the_banner_of_an_outage_covers_no_part_of_the_game(open_tab, size):
    tab = open_tab(size, fresh=True)
    lose_the_connection(tab)
    assert tab.box("#trouble")["bottom"] <= tab.box(".tabs")["top"]
    assert tab.box("#sending")["top"] >= tab.box("#pick")["bottom"]


def test_a_click_on_the_pickers_title_leaves_it_open(open_tab):
    tab = open_tab()
    tab.advise("5 4")
    tab.click("#up-card")
    tab.click("#up-card-question")
    assert tab.page.is_visible("#table")


@pytest.mark.parametrize("page", ["/check/", "/shuffle/", "/odds/", "/cases/"])
def test_no_text_box_is_so_small_that_a_phone_zooms_in(open_tab, page):
    tab = open_tab(PHONE)
    tab.page.goto(page)
    sizes = "all => all.map(box => parseFloat(getComputedStyle(box).fontSize))"
    assert min(tab.page.eval_on_selector_all("textarea, select, [type=text]", sizes)) >= 16


def test_on_the_smallest_screen_the_calculator_is_in_line_and_shows_its_answer(open_tab):
    tab = open_tab(SMALLEST)
    tab.page.goto("/odds/?cards=10+6&up=10")
    assert tab.box("#field-cards")["top"] == tab.box("#field-up")["top"]
    assert tab.box("#best-move")["bottom"] <= SMALLEST[1]
