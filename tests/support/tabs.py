"""A tab in Chromium."""

from tests.support.games import dialogue_after
from tests.support.players import plant
from tests.support.servers import wait_for
from webapp.advisor.assignment import Level
from webapp.sessions import session
from webapp.web.preferences import Preferences

TIME_OF_EVENTS = 'Object.defineProperty(Event.prototype, "timeStamp", {get: () => %f})'
SKIP_THE_GUARD = """() => document.getAnimations()
    .filter(each => /ignore-pointer|stay-hidden/.test(each.animationName))
    .forEach(each => each.finish())"""


class Tab:
    """Its clicks and keys carry their own times, so no test waits for a timer or races one."""

    def __init__(self, browser, url, app, size, **options):
        viewport = {"width": size[0], "height": size[1]}
        self.page = browser.new_context(base_url=url, viewport=viewport, **options).new_page()
        self.page.set_default_timeout(10_000)
        self.url, self.app, self.clock = url, app, 0.0
        self.has_script = options.get("java_script_enabled", True)
        self.devtools = self.page.context.new_cdp_session(self.page)
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._note_broken_policy)
        self.become_a_stranger()

    def _note_broken_policy(self, message):
        if "Content Security Policy" in message.text:
            self.errors.append(message.text)

    def become_a_stranger(self):
        self.cookie = session.issue_cookie(self.app.secret_key)
        name = self.app.session_interface.get_cookie_name(self.app)
        self.page.context.clear_cookies()
        self.page.context.add_cookies([{"name": name, "value": self.cookie, "url": self.url}])

    def plant(self, key, state):
        plant(self.app, self.cookie, key, state)

    def sit_at(self, game, query=""):
        self.plant("cherries", game)
        self.page.goto(f"/cherries/{query}")

    def coach(self, game):
        self.plant("preferences", Preferences(coach=True))
        self.sit_at(game)

    def advise(
        self, answers, level=Level.UNLIMITED, transcript="", decks=6, up_card=None, query=""
    ):
        self.plant("preferences", Preferences(decks=decks))
        saved = dialogue_after(level, answers, transcript).with_up_card(up_card)
        self.plant(f"advisor/{level}", saved)
        self.page.goto(f"/advisor/{level}/{query}")

    def check(self, output, **fields):
        self.page.goto("/check/")
        for name, text in ({"transcript": output} | fields).items():
            self.page.fill(f"[name={name}]", text)
        self.click("#check button")

    def box(self, selector):
        return self.page.evaluate(
            "s => document.querySelector(s)?.getBoundingClientRect().toJSON()", selector
        )

    def spot(self, selector):
        """Scroll an element into view if need be, and return its middle."""
        return self.page.evaluate(
            """selector => {
                const element = document.querySelector(selector);
                element.scrollIntoView({block: "nearest"});
                const box = element.getBoundingClientRect();
                return {x: box.x + box.width / 2, y: box.y + box.height / 2};
            }""",
            selector,
        )

    def _let_pass(self, seconds):
        self.clock += seconds
        self.devtools.send("Runtime.evaluate", {"expression": TIME_OF_EVENTS % (self.clock * 1000)})

    def click_at(self, spot, after=1.0):
        """Click `after` seconds later than the last click or key, and wait for nothing."""
        self._let_pass(after)
        click = spot | {"button": "left", "clickCount": 1}
        for kind in ("mousePressed", "mouseReleased"):
            self.devtools.send("Input.dispatchMouseEvent", click | {"type": kind})

    def key(self, key, after=1.0, is_held=False, place=""):
        self._let_pass(after)
        text, code = ("\r", 13) if key == "Enter" else (key, ord(key.upper()) * key.isalnum() % 128)
        event = {"key": key, "code": place, "windowsVirtualKeyCode": code}
        down = {"type": "keyDown", "text": text, "autoRepeat": is_held}
        self.devtools.send("Input.dispatchKeyEvent", event | down)
        self.devtools.send("Input.dispatchKeyEvent", event | {"type": "keyUp"})

    def settle(self):
        self.page.wait_for_selector(":root:not(.is-sending, .is-old)", state="attached")

    def hold_the_next_move(self):
        """Return a function that waits for the next POST, which is held until it is let go."""
        held = []

        def hold(route):
            route.fallback() if held or route.request.method != "POST" else held.append(route)

        self.page.route("**/*", hold)
        return lambda: wait_for(lambda: self.page.evaluate("1") and held)[0]

    def sending(self):
        """Return the number that `#sending` shows, or 0 if it is hidden."""
        shown = self.page.locator("#sending:visible")
        return int(shown.get_attribute("data-value")) if shown.count() else 0

    def act(self, action, loads=False):
        if self.has_script and not loads:
            action()
            return self.settle()
        self.page.evaluate(SKIP_THE_GUARD)
        with self.page.expect_navigation():
            return action()

    def click(self, selector):
        loads = not self.page.evaluate(
            "s => !!document.querySelector(s).closest('#game, #banners')", selector
        )
        self.act(lambda: self.click_at(self.spot(selector)), loads)

    def press(self, key):
        self.act(lambda: self.key(key))

    def type(self, answers):
        """Answer by keyboard alone, trusting the page to put the focus in the input."""
        for typed in answers.split():
            self.page.wait_for_selector("#answer:focus")
            self.page.keyboard.insert_text(typed)
            self.press("Enter")

    def type_ahead(self, answers):
        """Type as fast as keys can be sent, without a look at the page."""
        self.page.keyboard.type("".join(f"{typed}\n" for typed in answers))

    def cards(self, side="human"):
        found = f"#{side}-hand [data-card]"
        return self.page.eval_on_selector_all(found, "all => all.map(each => each.dataset.card)")

    def transcript(self, level="unlimited"):
        return self.page.request.get(f"/advisor/{level}/transcript.txt").text()
