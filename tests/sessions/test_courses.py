"""Copied and moved courses on one host, where a browser sends every cookie to all of them."""

import shutil
import time

import pytest

from tests.support.players import ClientPlayer
from webapp import create_app
from webapp.sessions.session import MAX_COOKIES


class Browser(ClientPlayer):
    def __init__(self):
        super().__init__(None)

    def visit(self, folder):
        """Stop the course that was visited last, and start the one in a folder."""
        self.leave()
        self.app = create_app(folder)
        return self.open("/cherries/").cards("human")

    def leave(self):
        if self.app:
            self.app.extensions["store"].close()

    def forget(self):
        self.open("/forget/")
        self.submit("#forget")


@pytest.fixture
def first(tmp_path):
    return tmp_path / "first"


@pytest.fixture(params=["cookie of today", "cookie of 1.1.0"])
def browser(request, first):
    """A browser that has drawn one card in the first course, which is now stopped."""
    browser = Browser()
    browser.visit(first)
    browser.start()
    browser.move("draw")
    browser.leave()
    if "1.1.0" in request.param:
        site_name = browser.app.extensions["store"].site_name
        browser.cookies = {f"blackjack-{site_name}": browser.session_cookie}
    yield browser
    browser.leave()


@pytest.fixture
def copy(browser, first):
    return shutil.copytree(first, first.with_name("copy"))


@pytest.mark.parametrize("forgotten", ["first", "copy"])
def test_forget_in_one_course_leaves_the_others_games(browser, first, copy, forgotten):
    gone, kept = (first, copy) if forgotten == "first" else (copy, first)
    assert browser.visit(copy) == browser.visit(gone) == ["7C"]
    browser.forget()
    assert browser.visit(gone) == []
    browser.start()
    assert browser.visit(kept) == ["7C"]
    assert browser.move("draw").cards("human") == ["7C", "3D"]
    assert browser.visit(gone) == []
    assert "draw" in browser.page.moves()


def test_unrelated_courses_keep_their_own_games_even_with_one_key(first, monkeypatch):
    monkeypatch.setenv("BLACKJACK_SECRET_KEY", "one key")
    browser, courses = Browser(), (first, first.with_name("other"))
    for course in courses:
        assert browser.visit(course) == []
        browser.start()
        browser.move("draw")
    assert [browser.visit(course) for course in courses] == [["7C"], ["7C"]]


def test_games_that_expire_in_one_course_stay_in_the_other(browser, first, copy, monkeypatch):
    (copy / "config.toml").write_text("SESSION_DAYS = 1")
    later = time.time() + 2 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    assert browser.visit(copy) == []
    assert browser.visit(first) == ["7C"]


def test_a_copy_at_the_same_path_as_in_a_container_is_apart_too(browser, first, copy):
    aside = first.rename(first.with_name("aside"))
    browser.visit(copy.rename(first))
    browser.forget()
    browser.leave()
    first.rename(copy)
    assert browser.visit(aside.rename(first)) == ["7C"]


def test_a_moved_course_keeps_its_games_and_renews_the_cookie_that_leads_to_them(browser, first):
    earlier = set(browser.cookies)
    moved = first.rename(first.with_name("moved"))
    assert browser.visit(moved) == ["7C"]
    browser.cookies = {name: browser.cookies[name] for name in set(browser.cookies) - earlier}
    browser.move("draw")
    browser.leave()
    assert browser.visit(moved.rename(first)) == ["7C", "3D"]


def test_games_that_began_at_another_place_are_found_after_a_move_back(first):
    browser = Browser()
    browser.visit(first)
    browser.leave()
    moved = first.rename(first.with_name("moved"))
    browser.visit(moved)
    browser.move("start draw")
    browser.leave()
    assert len(browser.visit(moved.rename(first))) == 1


def test_forget_reaches_the_games_of_every_cookie_that_the_browser_has(app, player):
    other = ClientPlayer(app)
    other.start()
    player.start()
    player.cookies[f"blackjack-{app.extensions['store'].site_name}"] = other.session_cookie
    player.open("/forget/")
    player.submit("#forget")
    assert player.open("/cherries/").moves() == ["start"]


def test_a_heap_of_cookies_costs_few_queries_and_hides_no_game(app, player, monkeypatch):
    store, asked = app.extensions["store"], []
    player.start()
    heap = {f"blackjack-{store.site_name}_{number}": f"id{number}" for number in range(500)}
    player.cookies = heap | player.cookies
    assert "draw" in player.open("/cherries/").moves()
    monkeypatch.setattr(store, "load", asked.append)
    player.open("/cherries/")
    assert len(asked) == MAX_COOKIES
