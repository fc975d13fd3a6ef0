"""Every press is sent in order, however slow or broken the connection is."""

import random

import pytest

from tests.support.games import answers_in, assignment, dialogue_after, stacked
from tests.support.states import LONGEST_HAND
from webapp.advisor.assignment import Level
from webapp.cherries.rules import new_game


@pytest.fixture
def tab(open_tab):
    tab = open_tab(reduced_motion="reduce")
    yield tab
    tab.page.context.set_offline(False)


def test_a_press_shows_at_once_and_the_buttons_stay_where_they_are(tab):
    tab.sit_at(stacked(LONGEST_HAND))
    move, place = tab.hold_the_next_move(), tab.box("[value=draw]")["top"]
    tab.click_at(tab.spot("[value=draw]"))
    tab.key("d")
    assert tab.sending() == 2
    assert tab.page.get_attribute("[value=draw]", "data-waiting") == "2"
    before = tab.box("#move")
    move().abort()
    tab.page.wait_for_selector("#trouble:visible")
    assert tab.box("#move") == before
    tab.page.wait_for_selector("#sending", state="hidden")  # It tries again by itself.
    assert tab.cards() == ["AS", "AH"]
    assert tab.box("[value=draw]")["top"] == place


def test_presses_made_offline_are_sent_in_order_when_the_connection_returns(tab):
    tab.sit_at(stacked("KS QH JD 4C 5D"))
    tab.page.context.set_offline(True)
    for key in "dds":
        tab.press(key)
    assert tab.sending() == 3
    assert tab.cards() == []
    tab.page.context.set_offline(False)
    assert tab.page.get_attribute("#round-result", "data-value") == "human"
    assert tab.cards() == ["KS", "QH"]
    assert tab.page.locator("#trouble:visible").count() == 0


def test_in_the_advisor_enter_tries_again_and_a_tap_joins_the_typed_answers(tab):
    tab.advise("")
    tab.page.route("**/*", lambda route: route.abort())
    tab.type("9")
    tab.click("#pick [value='12']")
    tab.page.focus("#answer")
    tab.press("Enter")
    assert tab.sending() == 2
    tab.page.unroute_all()
    tab.press("Enter")
    assert tab.transcript() == dialogue_after(Level.UNLIMITED, "9 12").transcript


def test_presses_that_cannot_be_sent_can_be_discarded(tab):
    tab.sit_at(stacked(LONGEST_HAND))
    tab.page.route("**/*", lambda route: route.abort())
    tab.press("d")
    tab.click("#dismiss")
    tab.page.unroute_all()
    tab.press("d")
    assert tab.cards() == ["AS"]
    assert tab.sending() == 0


def test_after_discarding_a_move_that_had_counted_the_page_catches_up(tab):
    def lose_the_reply(route):
        route.fetch()
        route.abort()

    tab.sit_at(stacked(LONGEST_HAND))
    tab.page.route("**/cherries/", lose_the_reply)
    tab.press("d")
    tab.click("#dismiss")
    assert "may be out of date" in tab.page.inner_text("#trouble")
    tab.page.unroute_all(behavior="wait")
    tab.page.wait_for_selector("#trouble", state="hidden")
    assert tab.cards() == ["AS"]


def test_a_download_and_a_link_wait_for_the_answers(tab):
    tab.advise("", Level.TWO_CARD)
    move = tab.hold_the_next_move()
    tab.type_ahead(answers_in(assignment("2-card"))[:-1])
    with tab.page.expect_download() as download:
        tab.page.click("text=Download")
        move().continue_()
    assert download.value.path().read_text().splitlines() == assignment("2-card").splitlines()[:-1]
    move = tab.hold_the_next_move()
    tab.page.focus("#answer")
    tab.type_ahead(["0"])
    with tab.page.expect_navigation(url="**/3-card/"):
        tab.click_at(tab.spot(".tabs [href*='3-card']"))
        move().continue_()
    assert tab.transcript("2-card") == assignment("2-card")


def test_the_coach_and_a_move_go_through_one_queue(tab):
    tab.sit_at(stacked(LONGEST_HAND))
    move = tab.hold_the_next_move()
    tab.click_at(tab.spot("#coach button"))
    tab.key("d", after=0.01)
    move().continue_()
    tab.settle()
    assert tab.cards() == ["AS"]
    assert tab.page.locator("#move .primary").inner_text()[:4] == "Draw"


def test_a_press_that_has_become_impossible_is_dropped_with_a_reason(tab):
    tab.sit_at(stacked("KS QH JD 9C 8C", pot=1))
    move = tab.hold_the_next_move()
    for key in "ddddn":
        tab.key(key)
    move().continue_()
    tab.settle()
    assert tab.page.inner_text("#trouble-text").endswith("was not sent: Draw, Full game.")
    assert tab.page.get_attribute("#game-result", "data-value") == "computer"


def test_the_decks_apply_at_once_and_the_picker_stays_open_when_a_reply_arrives(tab):
    tab.advise("10 6")
    before, move = tab.page.get_attribute("#hit-ev", "data-value"), tab.hold_the_next_move()
    tab.page.select_option("#decks", "1")
    tab.click_at(tab.spot("#up-card"))
    move().continue_()
    tab.settle()
    assert tab.page.get_attribute("#hit-ev", "data-value") != before
    assert tab.page.locator("[role=dialog]:visible :focus").count() == 1


def press(tab, what):
    """Click a button, type an answer, or press a letter."""
    if what.startswith("#"):
        tab.click_at(tab.spot(what))
    else:
        tab.page.keyboard.type(what) if what.endswith("\n") else tab.key(what)


def lose_some(route, rng):
    """Let most requests through. Of the others, lose the request or else its reply."""
    if rng.random() < 0.85:
        return route.fallback()
    if rng.random() < 0.5:
        route.fetch()
    return route.abort()


PRESSES = {
    "cherries": [*"dddscc", "#coach-switch"],
    "advisor": [*(f"{n}\n" for n in (1, 1, 0, 5, 12, 18, "-")), "#undo button", "#restart button"],
}


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("game", PRESSES)
def test_random_presses_come_out_the_same_as_when_made_slowly(tab, game, seed):
    """In the quick run, every press is made before the first reply, and replies get lost."""

    def begin():
        tab.become_a_stranger()
        tab.sit_at(new_game(99, str(seed), None)) if game == "cherries" else tab.advise("7")

    rng = random.Random(seed)
    presses = [PRESSES[game][0], *rng.choices(PRESSES[game], k=30)]
    begin()
    for what in presses:
        press(tab, what)
        tab.settle()
    slowly = tab.page.text_content("#game")

    begin()
    tab.page.route("**/*", lambda route: lose_some(route, rng))
    move = tab.hold_the_next_move()
    for what in presses:
        press(tab, what)
    assert tab.sending() == len(presses)
    move().continue_()
    while tab.sending():
        tab.page.evaluate("dispatchEvent(new Event('online'))")
        tab.settle()
    assert tab.page.text_content("#game") == slowly
