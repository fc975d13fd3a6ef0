"""What holds for the site as a whole."""

import pytest

from tests.support.players import Page
from webapp.sessions.schema import players


def test_every_link_and_asset_leads_somewhere(player):
    seen, waiting = set(), {"/"}
    while waiting:
        path = waiting.pop()
        seen.add(path)
        reply = player.request("GET", path)
        if reply.status == 302:
            reply = player.request("GET", reply.headers["Location"])
        assert reply.status == 200, path
        if reply.headers["Content-Type"].startswith("text/html"):
            tags = Page.checked(reply.body).select("a[href], link, script")
            waiting |= {(t.get("href") or t["src"]).split("#")[0] for t in tags} - seen - {""}
    assert {"/cherries/", "/advisor/3-card/", "/rules/", "/forget/"} <= seen


@pytest.mark.parametrize("path", ["/", "/cherries/", "/nowhere", "/static/base.css", "/healthz"])
def test_every_response_has_the_security_headers(player, path):
    headers = player.request("GET", path).headers
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert headers["X-Frame-Options"] == "DENY"


@pytest.mark.parametrize(("scheme", "is_secure"), [("http", False), ("https", True)])
def test_the_cookie_is_guarded(player, scheme, is_secure):
    cookie = player.request("GET", f"{scheme}://localhost/cherries/").headers["Set-Cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=Lax" in cookie
    assert ("Secure" in cookie) == is_secure


@pytest.mark.parametrize(
    "path", ["/", "/rules/", "/healthz", "/static/base.css", "/forget/", "/nowhere"]
)
def test_pages_without_a_game_store_nothing(app, player, path):
    assert "Set-Cookie" not in player.request("GET", path).headers
    with app.extensions["store"].database.engine.connect() as connection:
        assert connection.execute(players.select()).all() == []


@pytest.mark.parametrize("method", ["GET", "HEAD"])
def test_a_visit_without_a_move_stores_nothing(app, player, method):
    for path in ("/cherries/?deal=week3", "/advisor/2-card/", "/cherries/"):
        assert player.request(method, path).status == 200
    with app.extensions["store"].database.engine.connect() as connection:
        assert connection.execute(players.select()).all() == []


def test_only_hashed_assets_are_cached_for_good(player):
    address = player.open("/").select_one("link[rel=stylesheet]")["href"]
    assert "immutable" in player.request("GET", address).headers["Cache-Control"]
    assert "immutable" not in player.request("GET", address + "0").headers["Cache-Control"]
    assert player.request("GET", "/cherries/").headers["Cache-Control"] == "no-store"


@pytest.mark.parametrize(
    ("path", "status"),
    [("/nowhere", 404), ("/advisor/4-card/", 404), ("/advisor/2-card/undo", 405)],
)
def test_an_error_page_leads_back_to_the_games(player, path, status):
    assert player.open(path, status).select_one("main a")["href"] == "/cherries/"


@pytest.mark.parametrize("host", ["a..b", "a" * 300])
def test_a_host_that_flask_cannot_use_gets_a_plain_400(app, host):
    reply = app.test_client().get("/", environ_overrides={"HTTP_HOST": host})
    assert reply.status_code == 400
    assert reply.mimetype == "text/plain"


def test_a_fault_of_ours_gets_a_page_without_a_traceback(app, player):
    app.view_functions["cherries.page"] = lambda: 1 / 0
    page = player.open("/cherries/", 500)
    assert page.words("h1") == "Something went wrong"
    assert "ZeroDivision" not in page.text


def test_an_oversized_form_is_refused(player):
    form = player.open("/advisor/2-card/").filled("#ask", answer="9" * 100_000)
    reply = player.request("POST", *form)
    assert reply.status == 413
    assert b"up to 64 KB" in reply.body
    assert player.transcript("2-card") == ""


def test_the_rules_give_both_games_rulings_and_leave_the_program_to_the_task(player):
    page = player.open("/rules/")
    assert "getCard" not in page.text
    assert page.select_one("main a[href='/handout/']")
    assert [h.text for h in page.select("h3")].count("Rulings") == 2
