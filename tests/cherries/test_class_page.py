"""The page that shows a whole room on one deal."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from urllib.parse import quote

import pytest

from tests.support.games import on_deal, played
from tests.support.players import ClientPlayer, Page, plant
from webapp import create_app
from webapp.cherries import rules
from webapp.cherries.class_page import LOOKUPS
from webapp.cherries.coach import coach
from webapp.cherries.days import todays_code


def room(player, deal="week3", query=""):
    return player.open(f"/cherries/class/?deal={quote(deal)}{query}")


def counts(page, chart):
    return [int(column["data-value"]) for column in page.select(f"#{chart} > li")]


def test_it_counts_the_first_tries_at_the_deal(database, app, player):
    others = [ClientPlayer(app) for _ in range(5)]
    for other, deal in zip(others, ["week3", " WEEK3 ", "week3", "week33", ""], strict=True):
        other.start(deal=deal)
    others[0].move("draw draw stand continue draw")
    others[1].move("quit")
    page = room(player, "Week3")
    assert page.value("#players") == "3"
    assert counts(page, "first-round")[:3] == [0, 0, 1]
    assert counts(page, "pots") == [0, 0, 0, 2, 1, 0, 0]
    assert "Still deciding: 1. Not shown, such as those who quit at once: 1." in page.words("#room")

    others[1].submit("#move", action="start", deal="other")
    others[2].open("/forget/")
    others[2].submit("#forget")
    assert room(player).value("#players") == "2"


@pytest.mark.parametrize("deal", ['"<b>\\', "a%_'?", "é😀", "a\0b", '","deal":"x'])
def test_a_deal_code_stays_text(database, app, player, deal):
    for code in (deal, deal + "x", "a", "x"):
        ClientPlayer(app).start(deal=code)
    plant(app, "damaged", "cherries", '{"state": {"deal": "a')
    page = room(player, deal)
    assert page.value("#players") == "1"
    assert page.select("main b b, h1 b") == []
    link = page.select_one("a#join")["href"].removeprefix("http://localhost")
    assert player.open(link).select_one("[name=deal]")["value"] == deal


def test_the_coachs_bar_is_where_the_coach_would_stand(player):
    game = rules.new_game(10, "week3", None)
    while coach(game.human, game.deck).best_move == "hit" and not game.computer:
        game = played(game, "draw")
    assert "coach" not in str(room(player).select_one("#room"))
    columns = room(player, query="&reveal=1").select("#first-round > li")
    assert [n for n, column in enumerate(columns) if "coach" in column["class"]] == [
        len(game.human)
    ]


@pytest.mark.parametrize("kind", ["", "&match=1"])
def test_the_cards_stay_hidden_until_all_are_revealed(player, kind):
    assert room(player, query=kind).select("#room [role=img]") == []
    cards = room(player, query=f"{kind}&reveal=1").select("#room [role=img]")
    assert [card["aria-label"] for card in cards[:2]] == ["7 of clubs", "3 of diamonds"]


def test_a_game_of_an_earlier_version_is_charted_only_where_its_first_round_is_known(app, player):
    for rounds in (1, 2):
        game = replace(on_deal("week3", 2, rounds), first_hand_size=None)
        plant(app, str(rounds), "cherries", game)
    page = room(player)
    assert page.value("#players") == "2"
    assert sum(counts(page, "first-round")) == 1


@pytest.mark.parametrize(
    ("host", "is_local"),
    [("localhost:8000", True), ("127.0.0.1", True), ("[::1]:80", True), ("lab.example", False)],
)
def test_the_link_follows_the_address_and_a_local_one_gets_a_warning(app, host, is_local):
    reply = app.test_client().get("/cherries/class/?deal=a&cherries=3", f"https://{host}/cs101")
    page = Page.checked(reply.data)
    assert page.select_one("a#join")["href"] == f"https://{host}/cs101/cherries/?deal=a&cherries=3"
    assert ("--host 0.0.0.0" in page.text) == is_local


@pytest.mark.parametrize(("deal", "errors"), [("", 0), ("  ", 0), ("x" * 41, 1)])
def test_without_a_usable_deal_code_it_asks_for_one(player, deal, errors):
    page = room(player, deal)
    assert len(page.select("#class .error")) == errors
    assert page.select("#players") == []


def test_looking_changes_nothing(player):
    assert "Set-Cookie" not in player.request("GET", "/cherries/class/?deal=week3").headers
    assert room(player).value("#players") == "0"


@pytest.mark.parametrize("again", [{"action": "start"}, {"match": "new"}])
def test_the_first_try_counts_however_often_a_player_starts_again(database, app, player, again):
    player.start()
    player.move("draw draw stand quit")
    for deal in ("WEEK3", "another", "", "week3"):
        player.submit("#move", deal=deal, **again)
        player.move("stand quit")
    page = room(player)
    assert page.value("#players") == "1"
    assert counts(page, "first-round") == [0, 0, 1, 0, 0]
    assert counts(page, "pots") == [0, 0, 0, 0, 1, 0, 0]


def test_those_who_finish_the_classs_match_and_play_on_still_count(database, app, player):
    link = room(player, query="&match=1").select_one("a#join")["href"]
    assert link == "http://localhost/cherries/?deal=week3&match=1"
    player.open(link.removeprefix("http://localhost"))
    for kind in ("new", "new", "daily"):
        player.submit("#move", match=kind)
        player.move("stand quit")
    page = room(player, query="&match=1")
    assert page.value("#players") == "1"
    assert page.words("#first-round li") == "1 players: 3 cards"


def test_a_class_on_todays_deal_keeps_those_who_played_other_matches_around_it(player):
    player.open("/cherries/")
    for kind in ("new", "daily", "new"):
        player.submit("#move", match=kind)
        player.move("stand quit")
    assert room(player, todays_code()).value("#players") == "1"


def test_the_link_holds_the_pot_as_it_was_read(player):
    page = room(player, query="&cherries=5" + "+" * 3000)
    assert page.select_one("a#join")["href"].endswith("?deal=week3&cherries=5")


def test_a_link_that_no_qr_code_can_hold_gets_a_message(app):
    reply = app.test_client().get("/cherries/class/?deal=a", f"http://{'lab.' * 900}example")
    assert "too long for a QR code" in Page.checked(reply.data).words("#too-long")


def query_of(database):
    return " UNION ".join(lookup.query(database.engine) for lookup in LOOKUPS)


def is_in_every_index(plan):
    return all(lookup.index_name in str(plan) for lookup in LOOKUPS)


def test_sqlite_looks_the_deal_up_in_its_index(app):
    database = app.extensions["store"].database
    with closing(sqlite3.connect(database.path)) as connection:
        query = f"EXPLAIN QUERY PLAN {query_of(database)}"
        assert is_in_every_index(connection.execute(query, ["{}"] * len(LOOKUPS)).fetchall())


@pytest.mark.slow
def test_postgres_looks_the_deal_up_in_its_index(postgres, tmp_path, monkeypatch):
    monkeypatch.setenv("BLACKJACK_DATABASE_URL", postgres.new_database())
    database = create_app(tmp_path).extensions["store"].database
    with database.reading() as execute:
        execute("SET LOCAL enable_seqscan = off", ())
        plan = execute(f"EXPLAIN {query_of(database)}", ["{}"] * len(LOOKUPS)).fetchall()
    database.close()
    assert is_in_every_index(plan)
