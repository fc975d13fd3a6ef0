"""What an earlier version stored still opens, whole."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

from tests.support.games import talk
from tests.support.players import ClientPlayer
from webapp import create_app

OPEN_FORM_TOKEN = (
    "IjUyMzNhNjgzZGM1ZTM0ZjFkNzMxZjMyODRlMjk2ZTJmNzU5MDlkOTYi.ay51PA.icmFe-lBsGKPkjKT_RgTxrE-DVU"
)
FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_format_1(tmp_path):
    (tmp_path / "secret_key").write_text("the key of format 1")
    with closing(sqlite3.connect(tmp_path / "blackjack.sqlite3")) as database, database:
        database.executescript((FIXTURES / "format-1.sql").read_text())
        database.execute("UPDATE blackjack_players SET last_seen = ?", [int(time.time())])
    player = ClientPlayer(create_app(tmp_path))
    player.cookies = {"blackjack-3d8af198": "N55bw3dsQmIkMmW3n1UZFUl4DsINedI9caswcnpCdJU"}

    page = player.open("/cherries/")
    assert (page.words("h1"), page.value("#human-pot")) == ("Cherries: Round 3", "3")
    assert page.value("#best-move") == "hit"
    open_form = {"csrf_token": OPEN_FORM_TOKEN, "step": 9}  # As that version's pages wrote it.
    assert player.post("/cherries/", open_form | {"action": "draw"}).cards("human") == ["QC", "4H"]
    assert player.post("/cherries/coach", open_form | {"step": 2}).value("#best-move") is None

    page = player.open("/advisor/unlimited/")
    assert (page.value("#up-card"), page.words("#decks [selected]")) == ("9", "2")
    page = player.post("/advisor/unlimited/table", open_form | {"up": 10, "decks": 3})
    assert (page.value("#up-card"), page.words("#decks [selected]")) == ("10", "3")
    player.submit("#undo")
    assert player.transcript("unlimited").splitlines() == talk("unlimited", "10 8 0 17 1 1 é")[0]
