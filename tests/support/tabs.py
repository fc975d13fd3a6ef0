"""A browser tab, and the ways to bring it to each state of each page."""

from dataclasses import replace

from tests.support.games import after_rounds, assignment, dialogue_after, played, stacked
from tests.support.players import plant
from webapp.advisor.levels import Level
from webapp.web.preferences import Preferences


class Tab:
    def __init__(self, browser, url, app, size, **options):
        viewport = {"width": size[0], "height": size[1]}
        self.page = browser.new_context(base_url=url, viewport=viewport, **options).new_page()
        self.page.set_default_timeout(10_000)
        self.app = app
        self.complaints = []
        self.page.on("pageerror", lambda error: self.complaints.append(str(error)))
        self.page.on("console", self._note_broken_policy)

    def _note_broken_policy(self, message):
        if "Content Security Policy" in message.text:
            self.complaints.append(message.text)

    def plant(self, key, state):
        if not self.page.context.cookies():
            self.page.goto("/cherries/")
        plant(self.app, self.page.context.cookies()[0]["value"], key, state)

    def sit_at(self, game, query=""):
        self.plant("cherries", game)
        self.page.goto(f"/cherries/{query}")

    def coach(self, game):
        self.plant("preferences", Preferences(coach=True))
        self.sit_at(game)

    def click(self, selector):
        with self.page.expect_navigation():
            self.page.click(selector)

    def press(self, key):
        with self.page.expect_navigation():
            self.page.keyboard.press(key)

    def type(self, answers):
        """Answer by keyboard alone, trusting the page to put the focus in the input."""
        for typed in answers.split() if isinstance(answers, str) else answers:
            self.page.wait_for_selector("#answer:focus")
            self.page.keyboard.type(typed)
            self.press("Enter")

    def advise(self, answers, level=Level.UNLIMITED, transcript="", decks=6):
        self.plant("preferences", Preferences(decks=decks))
        self.plant(f"advisor/{level}", dialogue_after(level, answers, transcript))
        self.page.goto(f"/advisor/{level}/")

    def check(self, output):
        self.page.goto("/check/")
        self.page.fill("[name=transcript]", output)
        self.click("#check button")

    def cards(self, side="human"):
        cards = self.page.locator(f"#{side}-hand [data-card]").all()
        return [card.get_attribute("data-card") for card in cards]


LONGEST_HAND = "AS AH AD AC 2S 2H 2D 2C 3S 3H 3D KS"
GAME_STATES = {
    "greeting": lambda tab: tab.page.goto("/cherries/"),
    "bad-start": lambda tab: tab.page.goto("/cherries/?cherries=0"),
    "empty-table": lambda tab: tab.sit_at(stacked("")),
    "turn": lambda tab: tab.sit_at(played(after_rounds(24, 12), "continue draw draw")),
    "won": lambda tab: tab.sit_at(played(stacked("KS QH JD 4C 5D"), "draw draw stand")),
    "both-over": lambda tab: tab.sit_at(played(stacked("KS QH 4D 9C 6C TC"), "draw " * 3)),
    "eleven-cards": lambda tab: tab.sit_at(played(stacked(LONGEST_HAND, 999), "draw " * 11)),
    "twelve-cards": lambda tab: tab.sit_at(played(stacked(LONGEST_HAND), "draw " * 12)),
    "reshuffled": lambda tab: tab.sit_at(played(stacked("4H", only=True), "draw stand")),
    "stale": lambda tab: tab.sit_at(played(stacked("8H"), "draw"), "?note=stale"),
    "game-over": lambda tab: tab.sit_at(played(replace(stacked("KS 8H", 3), lost=2), "stand")),
    "quit": lambda tab: tab.sit_at(played(stacked(""), "quit")),
    "coach": lambda tab: tab.coach(played(after_rounds(20, 12), "continue draw draw")),
    "review": lambda tab: tab.coach(played(stacked("KS 8H 2D JD 9C"), "draw draw draw stand")),
    "first-card": lambda tab: tab.advise(""),
    "card-error": lambda tab: tab.advise("12 14"),
    "another-card": lambda tab: tab.advise("1 6"),
    "long-hand": lambda tab: tab.advise("2 1" + " 1 1" * 7 + " 1 2" + " 1 1" * 8),
    "no-odds": lambda tab: tab.advise("1 1" + " 1 1" * 3, decks=1),
    "dealer": lambda tab: tab.advise("13 9 27", Level.TWO_CARD),
    "result": lambda tab: tab.advise("13 4 1 6 19", Level.THREE_CARD),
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
    "check-early": lambda tab: tab.check("Enter card (1-13): 4"),
    "check-error": lambda tab: tab.check("Enter card (1-13): Enter card (1-13): Total(s): 20"),
    "cases": lambda tab: (tab.page.goto("/cases/?seed=1"), tab.page.click("text=hard-21")),
    "forget": lambda tab: (tab.sit_at(stacked("")), tab.page.goto("/forget/")),
    "nothing-to-forget": lambda tab: tab.page.goto("/forget/"),
    "not-found": lambda tab: tab.page.goto("/nowhere"),
}
STATES = GAME_STATES | OTHER_STATES
