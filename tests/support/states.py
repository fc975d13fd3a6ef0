"""The ways to bring a browser tab to each state of each page."""

from dataclasses import replace
from unittest.mock import Mock
from urllib.parse import urlencode

from tests.support.advisors import at_level
from tests.support.games import after_rounds, assignment, match_after, on_deal, played, stacked
from tests.support.players import plant
from webapp import create_app
from webapp.advisor.assignment import Level
from webapp.cherries.days import todays_code
from webapp.cherries.record import MatchRecord
from webapp.cherries.shuffle.mistakes import WRONG_SHUFFLES
from webapp.cherries.shuffle.swaps import example_numbers
from webapp.sessions.database import UnavailableError
from webapp.web.preferences import Preferences


def send_with(tab, name, value):
    """Send the advisor's form with one field changed, as a stale or forged one would be."""
    tab.advise("5")
    tab.page.eval_on_selector(f"#ask [name={name}]", "(e, value) => { e.value = value; }", value)
    tab.type("6")


def lose_the_connection(tab):
    tab.advise("5")
    tab.page.route("**/advisor/**", lambda route: route.abort())
    tab.type("6 7")


def fail(tab, error, status):
    """Show the page that the application makes of an error."""
    app = create_app(tab.app.instance_path)
    app.view_functions["cherries.page"] = Mock(side_effect=error, __name__="page")
    reply = app.test_client().get("/cherries/")
    assert reply.status_code == status
    answer = {"status": reply.status_code, "headers": dict(reply.headers), "body": reply.data}
    tab.page.route("**/cherries/", lambda route: route.fulfill(**answer), times=1)
    tab.page.goto("/cherries/")


def show_a_class(tab, query):
    for number in range(24):
        plant(tab.app, f"player {number}", "cherries", on_deal("room", number % 4, number % 6))
    tab.page.goto(f"/cherries/class/?deal=room{query}")


def finish_a_match(tab, deal="week3"):
    tab.plant("cherries-record", MatchRecord(3, 1, 2, 130, 117))
    tab.sit_at(match_after(9, deal, "continue"))
    tab.click("[value=stand]")


WRONG_MODULUS = urlencode(
    {
        "rand": " ".join(map(str, example_numbers())),
        "deck": " ".join(map(str, WRONG_SHUFFLES[0].decks(example_numbers())[-1])),
    }
)
DAY = "day-2026-03-01"
LONGEST_HAND = "AS AH AD AC 2S 2H 2D 2C 3S 3H 3D KS"
GAME_STATES = {
    "greeting": lambda tab: tab.page.goto("/cherries/"),
    "bad-start": lambda tab: tab.page.goto("/cherries/?cherries=0"),
    "match-link": lambda tab: tab.page.goto("/cherries/?match=1&deal=" + "W" * 40),
    "todays-link": lambda tab: tab.page.goto(f"/cherries/?match=1&deal={todays_code()}"),
    "match": lambda tab: tab.sit_at(match_after(6, moves="continue")),
    "match-round-over": lambda tab: tab.sit_at(match_after(9)),
    "match-coach": lambda tab: tab.coach(match_after(9, moves="continue")),
    "today": lambda tab: tab.page.goto("/cherries/today/"),
    "today-played": lambda tab: (
        finish_a_match(tab, todays_code()),
        tab.page.goto("/cherries/today/"),
    ),
    "endgame": lambda tab: tab.sit_at(match_after(0, DAY)),
    "endgame-coach": lambda tab: tab.coach(match_after(6, DAY, "continue")),
    "endgame-round-over": lambda tab: tab.sit_at(match_after(7, DAY)),
    "endgame-over": lambda tab: finish_a_match(tab, DAY),
    "long-advice": lambda tab: tab.coach(played(stacked("KS 5H"), "draw draw")),
    "match-over": finish_a_match,
    "match-quit": lambda tab: tab.sit_at(match_after(3, moves="quit")),
    "empty-table": lambda tab: tab.sit_at(stacked("")),
    "turn": lambda tab: tab.sit_at(played(after_rounds(24, 12), "continue draw draw")),
    "won": lambda tab: tab.sit_at(played(stacked("KS QH JD 4C 5D"), "draw draw stand")),
    "both-over": lambda tab: tab.sit_at(played(stacked("KS QH 4D 9C 6C TC"), "draw " * 3)),
    "eleven-cards": lambda tab: tab.sit_at(played(stacked(LONGEST_HAND, 999), "draw " * 11)),
    "twelve-cards": lambda tab: tab.sit_at(played(stacked(LONGEST_HAND), "draw " * 12)),
    "reshuffled": lambda tab: tab.sit_at(played(stacked("4H", only=True), "draw stand")),
    "stale": lambda tab: send_with(tab, "step", "0"),
    "unconfirmed": lose_the_connection,
    "linked": lambda tab: tab.sit_at(played(stacked("8H"), "draw"), "?deal=week5"),
    "up-card": lambda tab: tab.advise("13 6", up_card=12),
    "up-card-picker": lambda tab: (tab.advise("13 6"), tab.click("#up-card")),
    "started-over": lambda tab: (tab.advise("13 6"), tab.click("#restart button")),
    "game-over": lambda tab: tab.sit_at(played(replace(stacked("KS 8H", 3), lost=2), "stand")),
    "game-won": lambda tab: tab.coach(played(stacked("KS QH JD 4C 5D", 1), "draw draw stand")),
    "six-cards": lambda tab: tab.sit_at(played(stacked(LONGEST_HAND), "draw " * 6)),
    "coach-greeting": lambda tab: (
        tab.plant("preferences", Preferences(coach=True)),
        tab.page.goto("/cherries/"),
    ),
    "quit": lambda tab: tab.sit_at(played(stacked(""), "quit")),
    "coach": lambda tab: tab.coach(played(after_rounds(20, 12), "continue draw draw")),
    "review": lambda tab: tab.coach(played(stacked("KS 8H 2D JD 9C"), "draw draw draw stand")),
    "first-card": lambda tab: tab.advise(""),
    "card-error": lambda tab: tab.advise("12 14"),
    "another-card": lambda tab: tab.advise("1 6"),
    "depends": lambda tab: tab.advise("1 7"),
    "ties-more": lambda tab: tab.advise("10 6", up_card=10),
    "long-hand": lambda tab: tab.advise("2 1" + " 1 1" * 7 + " 1 2" + " 1 1" * 8),
    "no-odds": lambda tab: tab.advise("1 1" + " 1 1" * 3, decks=1),
    "dealer": lambda tab: tab.advise("13 9 27", Level.TWO_CARD),
    "result": lambda tab: tab.advise("13 4 1 6 19", Level.THREE_CARD),
    "over-21": lambda tab: tab.advise("1 6 1 13 1 9"),
    "choice-error": lambda tab: tab.advise("13 6 2"),
    "ended": lambda tab: tab.advise("13 4 1 11 0"),
    "full": lambda tab: tab.advise("", transcript="TIE\n" * 5000),
}
OTHER_STATES = {
    "home": lambda tab: tab.page.goto("/"),
    "rules": lambda tab: tab.page.goto("/rules/"),
    "odds": lambda tab: tab.page.goto("/odds/?cards=10+6&up=10"),
    "odds-errors": lambda tab: tab.page.goto("/odds/?cards=10+X&up=0&decks=9&level=x"),
    "check": lambda tab: tab.page.goto("/check/"),
    "check-match": lambda tab: tab.check("$ ./a.out\n" + assignment("unlimited")),
    "check-differs": lambda tab: tab.check(assignment("3-card").replace("): 18", "):  18")),
    "check-unsure": lambda tab: tab.check("Welcome\n" + assignment("unlimited")),
    "check-source": lambda tab: tab.check(at_level("3-card")),
    "check-early": lambda tab: tab.check("Enter card (1-13): 4"),
    "check-error": lambda tab: tab.check("Enter card (1-13): Enter card (1-13): Total(s): 20"),
    "handout": lambda tab: tab.page.goto("/handout/"),
    "shuffle": lambda tab: tab.page.goto("/shuffle/?rand=41+18467+6334"),
    "shuffle-example": lambda tab: tab.page.goto("/shuffle/?step=3"),
    "shuffle-wrong": lambda tab: tab.page.goto(f"/shuffle/?{WRONG_MODULUS}"),
    "class-form": lambda tab: tab.page.goto("/cherries/class/"),
    "class": lambda tab: show_a_class(tab, ""),
    "class-match": lambda tab: show_a_class(tab, "&match=1&reveal=1"),
    "class-revealed": lambda tab: show_a_class(tab, "&reveal=1"),
    "cases": lambda tab: (
        tab.page.goto("/cases/?seed=1"),
        tab.page.get_by_text("hard-21", exact=True).dispatch_event("click"),
    ),
    "forget": lambda tab: (tab.sit_at(stacked("")), tab.page.goto("/forget/")),
    "nothing-to-forget": lambda tab: tab.page.goto("/forget/"),
    "forged": lambda tab: send_with(tab, "csrf_token", "x"),
    "too-large": lambda tab: send_with(tab, "step", "9" * 70_000),
    "our-fault": lambda tab: fail(tab, ZeroDivisionError, 500),
    "unavailable": lambda tab: fail(tab, UnavailableError, 503),
    "not-found": lambda tab: tab.page.goto("/nowhere"),
}
STATES = GAME_STATES | OTHER_STATES
