"""What an earlier version stored still opens, whole."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

from tests.support.games import talk
from tests.support.players import ClientPlayer
from webapp import create_app

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_format_1(tmp_path):
    with closing(sqlite3.connect(tmp_path / "blackjack.sqlite3")) as database, database:
        database.executescript((FIXTURES / "format-1.sql").read_text())
        database.execute("UPDATE blackjack_players SET last_seen = ?", [int(time.time())])
    player = ClientPlayer(create_app(tmp_path))
    player.cookies = {"blackjack-3d8af198": "N55bw3dsQmIkMmW3n1UZFUl4DsINedI9caswcnpCdJU"}

    page = player.open("/cherries/")
    assert (page.words("h1"), page.value("#human-pot")) == ("Cherries: Round 3", "3")
    assert page.value("#best-move") == "hit"
    assert player.move("draw").cards("human") == ["QC", "4H"]

    page = player.open("/advisor/unlimited/")
    assert (page.value("#up-card"), page.words("#decks [selected]")) == ("9", "2")
    player.submit("#undo")
    assert player.transcript("unlimited").splitlines() == talk("unlimited", "10 8 0 17 1 1 é")[0]
