"""What an earlier version stored still opens, whole."""

import sqlite3
import time
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest

from tests.support.games import talk
from tests.support.players import ClientPlayer
from webapp import create_app

FIXTURES = Path(__file__).parents[1] / "fixtures"


def player_of(fixture, folder):
    (folder / "secret_key").write_text("the key of format 1")
    with closing(sqlite3.connect(folder / "blackjack.sqlite3")) as database, database:
        database.executescript((FIXTURES / fixture).read_text())
        database.execute("UPDATE blackjack_players SET last_seen = ?", [int(time.time())])
    return ClientPlayer(create_app(folder))


def as_player(player, cookie):
    player.cookies = {f"blackjack-{player.app.extensions['store'].site_name}": cookie}


def test_a_running_daily_match_of_version_1_1_goes_on_and_an_earlier_try_stays(tmp_path, clock):
    clock.return_value = datetime(2026, 12, 28, 12)
    player = player_of("format-1-matches.sql", tmp_path)
    as_player(player, "BaTc-jzBOoADAygk0CoVaAbfJI2z4AMVvnSswv4r6Hu")
    room = player.open("/cherries/class/?deal=week3&match=1").words("#room")
    assert "1 players: 4 cards" in room
    page = player.open("/cherries/")
    assert (page.cards("human"), page.value("#cards-left")) == (["9D", "AD", "6C"], "31")
    assert int(player.move("stand continue").value("#cards-left")) > 6
    ending = player.finish()[-1]
    assert ending.value("#record") == "2"
    assert "\u00b7" not in ending.value("#share")
    player.begin(deal="week3")
    assert player.finish()[-1].value("#record") == "2"
    assert player.open("/cherries/class/?deal=week3&match=1").words("#room") == room
    assert player.open("/cherries/today/").value("#share") == ending.value("#share")


def test_a_finished_daily_match_of_version_1_1_keeps_its_review(tmp_path, clock):
    clock.return_value = datetime(2026, 12, 28, 12)
    player = player_of("format-1-matches.sql", tmp_path)
    as_player(player, "Vn84sZy82tFd7U-jnXnBlQc34WDc754Lja9KNYrJyZQ")
    stored = {"choices": 17, "expected": -0.0364895634, "coach-result": 1, "record": 1}
    for address in ("/cherries/", "/cherries/today/"):
        page = player.open(address)
        assert {name: float(page.value(f"#{name}")) for name in stored} == pytest.approx(stored)
        if address == "/cherries/":
            player.submit("#move", match="daily")
    player.open("/cherries/")
    assert player.finish()[-1].value("#record") == "1"


def test_format_1_of_the_second_release(tmp_path):
    player = player_of("format-1-later.sql", tmp_path)
    player.cookies = {"blackjack-7e9c904f": "zCRRE5rdxdSM93m9Ab5_jwjk45usNYzuHdvy71fC-Mc"}
    room = player.open("/cherries/class/?deal=week3")
    assert [column["data-value"] for column in room.select("#first-round > li")][:3] == [*"001"]
    assert player.open("/cherries/").cards("human") == ["7C", "3D"]
    assert player.move("continue draw").value("#human-pot") == "6"

    assert player.open("/advisor/unlimited/").value("#up-card") == "5"
    for _ in range(5):
        player.submit("#undo")
    assert player.transcript("unlimited") == "Enter card (1-13): 7\n"


def test_format_1(tmp_path):
    player = player_of("format-1.sql", tmp_path)
    assert player.open("/cherries/class/?deal=week3").value("#players") == "1"
    player.cookies = {"blackjack-3d8af198": "N55bw3dsQmIkMmW3n1UZFUl4DsINedI9caswcnpCdJU"}

    page = player.open("/cherries/")
    assert page.words("h1") == "Cherries: Round 3"
    assert page.value("#human-pot") == "3"
    assert page.value("#best-move") == "hit"
    assert player.move("draw").cards("human") == ["QC", "4H"]
    assert player.submit("#coach").value("#best-move") is None

    page = player.open("/advisor/unlimited/")
    assert page.value("#up-card") == "9"
    assert page.words("#decks [selected]") == "2"
    player.submit("#undo")
    assert player.transcript("unlimited").splitlines() == talk("unlimited", "10 8 0 17 1 1 é")[0]
