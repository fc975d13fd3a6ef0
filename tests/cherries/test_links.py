"""A link opens on its deal, and steers no later game. The deal code week3 begins 7C 3D 6D."""

from unittest import mock

import pytest

from tests.support.games import match_after
from tests.support.players import ClientPlayer
from webapp.sessions.database import UnavailableError

MATCH = "/cherries/?deal=week3&match=1"


def offered(page):
    return [field["value"] for field in page.select("#move [type=text]")]


def press(player, selector):
    button = player.page.select_one(selector)
    return player.submit("#move", **{button["name"]: button["value"]})


def test_everyone_on_a_link_gets_the_same_cards(app):
    for spelling in ("week3", "+WEEK3+"):
        player = ClientPlayer(app)
        player.open(f"/cherries/?deal={spelling}")
        assert player.move("start draw draw").cards("human") == ["7C", "3D"]


@pytest.mark.parametrize("link", [MATCH, f"{MATCH}.", f"{MATCH})"])
def test_it_opens_with_one_start_and_never_on_an_earlier_ending(player, link):
    player.plant("cherries", match_after(10, "earlier"))
    page = player.open(link)
    assert page.select("#game-result, #shower, a[href*=class]") == []
    unfolded = [b for b in page.select("#move button") if not b.find_parent("details")]
    assert [button.text.strip()[:5] for button in unfolded] == ["Start"]
    assert page.select_one("#move button")["value"] == "start"  # The one that Enter presses.
    assert press(player, ".primary").cards("human") == ["7C", "3D", "6D"]


def test_the_assignments_game_is_named_at_home_and_greets_with_the_pot_and_how_to_win(player):
    home = player.open("/")
    assert "the one that students write" in home.words(".games")
    page = player.open(home.select_one("#full-game")["href"])
    assert "starts with 10 in its pot of cherries. Win all" in page.words("#greeting")
    assert press(player, ".primary").moves() == ["draw", "stand", "quit"]


def test_the_link_of_the_running_match_offers_nothing_and_brings_no_second_match_on_it(player):
    player.begin(deal="week3")
    assert player.open(MATCH).words("#linked") is None
    assert offered(player.finish()[-1]) == ["10", ""]
    assert "week3" not in press(player, ".primary").words("#progress")


def test_the_full_game_after_a_days_link_has_a_random_deck(player):
    player.open("/cherries/?deal=day-2026-03-01&match=1")
    assert "day-" not in player.move("start").words("#progress")


def test_during_a_game_the_player_can_switch_at_once(player):
    player.start(deal="mine", cherries="3")
    player.open("/cherries/?deal=week3")
    assert "a pot of 10 on the deal week3" in player.move("draw").words("#linked")
    page = player.submit("#linked", switch="1")
    assert (page.value("#human-pot"), page.words("#linked")) == ("10", None)
    assert player.move("draw").cards("human") == ["7C"]


@pytest.mark.parametrize("between", ["later", "nothing", "stale", "outage", "coach"])
def test_or_else_the_link_waits_for_the_next_game_and_no_longer(app, player, between):
    player.start(deal="")
    form = player.open("/cherries/?deal=week3&cherries=3").filled("#move", action="draw")
    if between == "later":
        assert player.submit("#linked").words("#linked") is None
        player.open("/cherries/")
    elif between == "stale":
        player.post(form[0], form[1] | {"step": "0"})
    elif between == "outage":
        with mock.patch.object(app.extensions["store"], "load", side_effect=UnavailableError):
            page = player.request("POST", *form).body.decode()
        assert 'href="/cherries/?deal=week3&amp;cherries=3"' in page
    elif between == "coach":
        player.submit("#coach")
    assert player.move("quit").value("#game-result") == "tie"
    page = player.move("start draw")
    assert (page.cards("human"), page.value("#human-pot")) == (["7C"], "3")
    assert offered(player.move("stand quit")) == ["10", ""]
    assert player.page.select_one("#class-page")["href"].endswith("?deal=week3&cherries=3")


@pytest.mark.parametrize(
    ("query", "reason"),
    [("cherries=0", "from 1 to 999"), ("deal=" + "x" * 41, "at most 40"), ("match=yes", "match=1")],
)
def test_a_link_that_cannot_be_used_says_why_also_during_a_game(player, query, reason):
    assert reason in player.open(f"/cherries/?{query}").words("#move .error")
    player.start()
    assert reason in player.open(f"/cherries/?{query}").words("#linked")


def test_typed_settings_outlast_a_stale_form_without_a_cookie(player):
    assert offered(player.start(cherries="4", deal="mine", step="7")) == ["4", "mine"]
    assert "out of date" in player.page.words("#note")
    assert len(player.cookies) == 1
