"""Moves without a page load: typing ahead, lost connections, other tabs, and Back."""

from contextlib import suppress

import pytest
from playwright.sync_api import Error

from tests.support.games import answers_in, assignment, dialogue_after, stacked
from tests.support.servers import wait_for
from tests.support.states import LONGEST_HAND
from webapp.advisor.assignment import Level


@pytest.mark.parametrize("level", Level)
@pytest.mark.parametrize("is_delayed", [False, True])
def test_no_key_is_lost_however_far_ahead_it_is_typed(open_tab, level, is_delayed):
    tab = open_tab()
    tab.page.goto(f"/advisor/{level}/")
    first_move = tab.hold_the_next_move() if is_delayed else None
    tab.type_ahead(answers_in(assignment(level)))
    if first_move:
        first_move().continue_()
    tab.settle()
    assert tab.transcript(level) == assignment(level)


def test_the_scroll_position_the_focus_and_a_half_typed_answer_stay(open_tab):
    tab = open_tab((390, 400))
    tab.advise("5")
    tab.page.evaluate("scrollTo(0, 200)")
    move = tab.hold_the_next_move()
    tab.type_ahead(["9"])
    tab.key("1")
    move().continue_()
    tab.settle()
    assert tab.page.inner_text("#prompt") == "Another card (1:Yes/0:No):"
    assert tab.page.input_value("#answer:focus") == "1"
    assert tab.page.evaluate("scrollY") == 200


@pytest.mark.parametrize("when", ["before", "between"])
def test_an_answer_typed_ahead_never_lands_on_another_tabs_game(open_tab, when):
    tab = open_tab()
    tab.advise("")
    theirs, move = dialogue_after(Level.UNLIMITED, "9"), tab.hold_the_next_move()
    tab.type_ahead(["9", "12"])
    if when == "between":  # Our first answer counts, and theirs comes before we see the page.
        move().fetch(max_redirects=0)
    tab.plant("advisor/unlimited", theirs)
    move().fulfill(response=move().fetch())
    tab.settle()
    assert tab.transcript() == theirs.transcript
    assert "not sent: 12" in tab.page.inner_text("#trouble")


@pytest.mark.parametrize("failure", ["never sent", "reply lost", "503"])
def test_an_unconfirmed_move_can_be_tried_again_and_counts_once(open_tab, failure):
    tab = open_tab()
    tab.advise("")
    move = tab.hold_the_next_move()
    tab.type_ahead(["9", "12"])
    if failure == "reply lost":
        move().fetch()
    move().fulfill(status=503) if failure == "503" else move().abort()
    assert "not confirmed" in tab.page.locator("#trouble:visible").inner_text()
    tab.page.dispatch_event("#retry", "click")
    tab.settle()
    assert tab.transcript() == dialogue_after(Level.UNLIMITED, "9 12").transcript
    assert tab.page.locator("#note, #trouble:visible").count() == 0


def test_another_tab_is_cleared_when_the_games_are_forgotten(open_tab):
    tab = open_tab(fresh=True)
    tab.advise("telltale")
    other = tab.page.context.new_page()
    other.goto("/forget/")
    with tab.page.expect_navigation():
        other.click("#forget button")
    assert "telltale" not in tab.page.content()
    assert tab.page.inner_text("#prompt") == "Enter card (1-13):"


def go_back(tab, path):
    """Playwright's own `go_back` waits for a load, which a page from the cache never has."""
    tab.devtools.send("Runtime.evaluate", {"expression": "history.back()"})
    here = "[location.pathname, document.documentElement.className, document.readyState].join(' ')"

    def has_arrived():
        with suppress(Error):  # While one page gives way to the other.
            place = tab.devtools.send("Runtime.evaluate", {"expression": here})["result"]
            place = place.get("value", "")
            return place.startswith(path) and place.endswith("complete") and "is-old" not in place

    wait_for(has_arrived)
    text = tab.devtools.send("Runtime.evaluate", {"expression": "document.body.innerHTML"})
    return text["result"]["value"]


def test_back_and_reload_neither_undo_nor_repeat_a_move(open_tab):
    tab = open_tab(fresh=True)
    tab.sit_at(stacked(LONGEST_HAND))
    tab.click("[value=draw]")
    tab.click("[value=draw]")
    tab.page.reload()
    tab.click("[value=draw]")
    assert tab.cards() == ["AS", "AH", "AD"]
    tab.click("header [href='/rules/']")
    assert go_back(tab, "/cherries/").count("data-card=") == 3


def test_after_forgetting_back_shows_nothing(open_tab):
    tab = open_tab(fresh=True)
    tab.advise("telltale")
    tab.click("footer a")
    tab.click("#forget button")
    go_back(tab, "/forget/")
    assert "telltale" not in go_back(tab, "/advisor/")


def test_back_from_a_report_shows_the_earlier_report_and_its_text(open_tab):
    tab = open_tab(fresh=True)
    tab.check("Enter card (1-13): 4")
    tab.click("header [href='/rules/']")
    assert "Enter card (1-13): 4</textarea>" in go_back(tab, "/check/")
