"""What a move costs late in a game, and on a crowded database, against the first move."""

import json
import secrets
import tempfile
import time
from pathlib import Path

from tests.bench.moves import Seat, guard, side_by_side
from tests.support.games import after_rounds, as_saved, dialogue_after, played
from webapp import create_app
from webapp.advisor.assignment import Level
from webapp.cherries.first_try import key_of, summary_of
from webapp.sessions.schema import entries, players
from webapp.web import stored_games

ADVISOR, GAME = "advisor/unlimited", "10 8 0 17 1 "  # Seven lines.


def timed_move(app, key, state, fields):
    """Return a function that times the same move from the same state, again and again."""
    seat = Seat(app, f"/{key}/", {})

    def once():
        seat.reset({key: state})
        return seat.move(guard(seat.page) + fields)

    return once


def fill(app, count, game):
    """Store many players, each with a game, and with it as their first try."""
    ids, now = [secrets.token_hex(32) for _ in range(count)], int(time.time())
    states = {"cherries": game, key_of(game.deal): summary_of(game, now)}
    rows = {name: json.dumps(stored_games.encode(states[name])) for name in states}
    with app.extensions["store"].database.engine.begin() as connection:
        connection.execute(players.insert(), [{"id": id_, "last_seen": now} for id_ in ids])
        for name, text in rows.items():
            stored = [{"player": id_, "name": name, "version": 1, "json": text} for id_ in ids]
            connection.execute(entries.insert(), stored)


def measure():
    def answer_after(answers):
        return timed_move(app, ADVISOR, dialogue_after(Level.UNLIMITED, answers), b"&answer=5")

    def draw(app, game):
        return timed_move(app, "cherries", game, b"&action=draw")

    with tempfile.TemporaryDirectory() as folder:
        app, crowded = create_app(Path(folder, "a")), create_app(Path(folder, "b"))
        first, late = map(as_saved, (after_rounds(0), played(after_rounds(999), "continue")))
        fill(crowded, 100_000, first)
        pairs = {
            "Move after 750 lines of games": (answer_after(GAME * 108), answer_after("")),
            "Move after 750 lines of errors": (answer_after("x " * 375), answer_after("")),
            "Move in the 1,000th round": (draw(app, late), draw(app, first)),
            "Move among 100,000 sessions": (draw(crowded, first), draw(app, first)),
        }
        for name, pair in pairs.items():
            ratio, detail = side_by_side(*pair)
            yield name, ratio, "<=", 1.5, detail
