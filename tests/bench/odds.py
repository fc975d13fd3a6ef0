"""The odds: against plain recursion, on the pages, and in memory."""

import gc
import operator
import random
import sys
import tempfile
import time
import tracemalloc
from statistics import median
from unittest import mock

from tests.bench.moves import Seat, cherries_move, side_by_side
from tests.support import plain_odds
from tests.support.games import dialogue_after
from webapp import create_app
from webapp.advisor import calculator
from webapp.advisor import odds as advisor
from webapp.advisor.advice import Advice
from webapp.advisor.assignment import Level
from webapp.cherries import coach as cherries
from webapp.cherries.cards import points
from webapp.cherries.rules import new_game
from webapp.web.preferences import Preferences

ODDS_MODULES = (
    "webapp.odds",
    advisor.__name__,
    calculator.__name__,
    cherries.__name__,
    "webapp.cherries.endgames",
)
DECK = tuple(range(52))


def forget_everything():
    for name, module in list(sys.modules.items()):
        for value in vars(module).values() if name.startswith(ODDS_MODULES) else ():
            if hasattr(type(value), "cache_clear"):  # Flask's proxies cannot be asked.
                value.cache_clear()
    gc.collect()


def cold(work):
    forget_everything()
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def speed_up(ours, plain):
    turns = [(median(cold(ours) for _ in range(5)), cold(plain)) for _ in range(3)]
    quick, slow = map(median, zip(*turns, strict=True))
    return slow / quick, f"{quick * 1000:.1f} ms against {slow:.2f} s"


def page_with_odds(app):
    """Time one page with its odds, and the same page with them left out."""

    def no_advice(*_):
        return Advice()

    def without():
        with mock.patch("webapp.advisor.views.advice_for", no_advice):
            return seat.load()

    saved = dialogue_after(Level.UNLIMITED, "10 6")
    seat = Seat(app, "/advisor/unlimited/", {"advisor/unlimited": saved})
    assert b"by-up-card" in seat.page
    return side_by_side(seat.load, without)


def coached_games(app):
    """Play the same whole games with and without the coach, and compare the total times."""
    seats = [
        Seat(app, "/cherries/", {"preferences": Preferences(coach=on)}) for on in (True, False)
    ]
    totals, moves = [0, 0], 0
    for number in range(5):
        for seat in seats:
            seat.reset({"cherries": new_game(10, f"game {number}", None)})
        while b'id="game-result"' not in seats[0].page:
            times = [seat.move(cherries_move(seat.page)) for seat in seats]
            totals, moves = [*map(operator.add, totals, times)], moves + 1
    coached, plain = (total / moves * 1000 for total in totals)
    return coached / plain, f"{coached:.2f} ms against {plain:.2f} ms, {moves} moves"


def full_caches(app):
    """Fill every cache to its bound, and return the megabytes that stay allocated."""
    rng, drawn = random.Random(0), app.jinja_env.globals
    forget_everything()
    tracemalloc.start()
    for decks in range(1, 9):
        for level in Level:
            calculator.chart(decks, level)
    for pot in range(1700, 1999):
        drawn["pot_picture"](pot)
    for rank in range(52):
        drawn["rank_picture"](rank % 13 + 1, rank)
    for size in [1, 2, 3] * 300 + [20] * 9000:
        cards = rng.sample(DECK[7:13] + DECK[20:26], 2)
        cherries.coach(tuple(cards), tuple(rng.sample(sorted(set(DECK) - set(cards)), size)))
    gc.collect()
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert cherries._solve.cache_info().currsize == cherries._solve.cache_info().maxsize
    return kept / 1e6


def measure():
    with tempfile.TemporaryDirectory() as folder:
        app = create_app(folder)
        ratio, detail = speed_up(
            lambda: advisor.table_for(6),
            lambda: plain_odds.advisor_odds((2, 2), 2, 6, divide=operator.truediv),
        )
        yield "Advisor's table from cold: times faster", ratio, ">=", 100, detail
        ratio, detail = speed_up(
            lambda: cherries.coach((), DECK),
            lambda: plain_odds.cherries_odds([], [*map(points, DECK)], divide=operator.truediv),
        )
        yield "Coach on a fresh deck: times faster", ratio, ">=", 200, detail
        ratio, detail = page_with_odds(app)
        yield "Advisor page with odds", ratio, "<=", 1.3, detail
        ratio, detail = coached_games(app)
        yield "Coached move", ratio, "<=", 3, detail
        yield "All caches when full: MB", full_caches(app), "<=", 50, "by tracemalloc"
