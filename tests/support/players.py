"""A player without a browser, who reads pages and submits their forms."""

import http.client
import json
import re
import time
from collections import Counter
from functools import cached_property
from http.cookies import SimpleCookie
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from bs4 import BeautifulSoup

from webapp.sessions.session import player_id
from webapp.sessions.store import Entry
from webapp.web import stored_games


class Reply(NamedTuple):
    status: int
    headers: object
    body: bytes


class Page:
    """A page, which stands in for its BeautifulSoup.

    Thousands of pages are only passed on the way to another, so each is parsed when it is first
    read. Making a move parses only its form.
    """

    def __init__(self, html):
        self.html = html

    @classmethod
    def checked(cls, body):
        """Check for what every page must have. Jinja escapes the `<` and `"` of any text."""
        html = body.decode()
        assert re.search(r"<title>\s*[^\s<]", html)
        assert len(re.findall(r"<h1\b", html)) == 1
        ids = Counter(re.findall(r'\sid="([^"]*)"', html))
        assert [name for name, count in ids.items() if count > 1] == []
        assert not re.search(r"<style|<[^>]*\sstyle=[\"']|<script(?![^>]*\ssrc=)", html)
        return cls(html)

    @cached_property
    def soup(self):
        return BeautifulSoup(self.html, "html.parser")

    def __getattr__(self, name):
        return getattr(self.soup, name)

    def __str__(self):
        return str(self.soup)

    def words(self, selector):
        found = self.select_one(selector)
        return found and " ".join(found.text.split())

    def value(self, selector):
        is_id = re.fullmatch(r"#[\w-]+", selector)
        found = self._part(selector) if is_id else self.select_one(selector)
        return found and found["data-value"]

    def cards(self, side):
        return [card["data-card"] for card in self.select(f"#{side}-hand [data-card]")]

    def moves(self):
        form = self._part("#move", up_to=".*?</form>")
        return [button["value"] for button in form("button", {"name": "action"})] if form else []

    def filled(self, selector, **fields):
        """Return the address and the fields that a form would send."""
        form = self._part(selector, up_to=".*?</form>")
        given = {i["name"]: i.get("value", "") for i in form.find_all("input")}
        return form["action"], given | fields

    def _part(self, id_selector, up_to=""):
        """Parse just the start tag that has an id, and what follows it as far as a pattern goes."""
        found = re.search(rf'(?s)<[^<>]*\sid="{id_selector[1:]}"[^>]*>{up_to}', self.html)
        return found and BeautifulSoup(found[0], "html.parser").contents[0]


class Player:
    """Keeps cookies and follows redirects. Subclasses say how a request travels."""

    def __init__(self):
        self.cookies = {}
        self.page = None

    @property
    def session_cookie(self):
        return self.cookies[min(self.cookies, key=len)]

    def request(self, method, path, fields=None, headers=None):
        headers = {"Cookie": "; ".join(f"{k}={v}" for k, v in self.cookies.items())} | (
            headers or {}
        )
        if fields is not None:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        reply = self.send(method, path, fields and urlencode(fields), headers)
        for header in reply.headers.get_all("Set-Cookie") or ():
            self.cookies |= {name: got.coded_value for name, got in SimpleCookie(header).items()}
        self.cookies = {name: value for name, value in self.cookies.items() if value}
        return reply

    def open(self, path, status=200):
        reply = self.request("GET", path)
        if reply.status == 302:
            return self.open(reply.headers["Location"], status)
        assert reply.status == status
        self.page = Page.checked(reply.body)
        return self.page

    def post(self, path, fields):
        reply = self.request("POST", path, fields)
        assert reply.status == 303
        return self.open(reply.headers["Location"])

    def submit(self, selector, **fields):
        return self.post(*self.page.filled(selector, **fields))

    def answer(self, answers):
        for typed in answers.split() if isinstance(answers, str) else answers:
            self.submit("#ask", answer=typed)
        return self.page

    def move(self, moves):
        for move in moves.split():
            self.submit("#move", action=move)
        return self.page

    def start(self, prefix="", **fields):
        self.open(f"{prefix}/cherries/")
        return self.submit("#move", **{"action": "start", "deal": "week3"} | fields)

    def begin(self, kind="new", **fields):
        """Start a match."""
        self.open("/cherries/")
        return self.submit("#move", match=kind, **fields)

    def finish(self):
        """Draw below 17 until the game is over. Return every page on the way."""
        pages = [self.page]
        while self.page.value("#game-result") is None:
            wanted = "draw" if int(self.page.value("#human-score")) < 17 else "stand"
            pages.append(self.move(wanted if wanted in self.page.moves() else "continue"))
        return pages

    def transcript(self, level):
        return self.request("GET", f"/advisor/{level}/transcript.txt").body.decode()

    def joined_by(self, other):
        """Give another player this one's cookies and page, like a second tab."""
        other.cookies, other.page = dict(self.cookies), self.page
        return other


class ClientPlayer(Player):
    """Plays through Flask's test client."""

    def __init__(self, app):
        super().__init__()
        self.app = app

    def send(self, method, path, body, headers):
        client = self.app.test_client(use_cookies=False)
        with client.open(path, method=method, data=body, headers=headers) as response:
            return Reply(response.status_code, response.headers, response.data)

    def plant(self, key, state):
        """Put a game, or any text, straight into this player's stored session."""
        if not self.cookies:
            self.open("/cherries/")
        plant(self.app, self.session_cookie, key, state)


class HttpPlayer(Player):
    """Plays against a real server."""

    def __init__(self, url, tls=None):
        super().__init__()
        self.address, self.tls = urlsplit(url).netloc, tls

    def send(self, method, path, body, headers):
        if self.tls:
            connection = http.client.HTTPSConnection(self.address, timeout=20, context=self.tls)
        else:
            connection = http.client.HTTPConnection(self.address, timeout=20)
        try:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        finally:
            connection.close()


def plant(app, cookie, key, state):
    store, who = app.extensions["store"], player_id(cookie)
    stored = store.load(who)
    version = stored.entries[key].version if stored and key in stored.entries else 0
    text = state if isinstance(state, str) else json.dumps(stored_games.encode(state))
    store.create(who, int(time.time()), {key: Entry(version + 1, text)})
