"""What the match costs: the move that ends it, a day's endgames, and a room full of players."""

import asyncio
import tempfile
import time
from statistics import median, quantiles

from tests.bench.client import Connection
from tests.bench.load import OURS, port_of, servers, together
from tests.bench.moves import Seat, cherries_move, guard, side_by_side
from tests.bench.odds import forget_everything
from tests.support.games import match_after
from webapp import create_app
from webapp.cherries.endgames import endgame

PLAYERS, PACE = 300, 2


def measure():
    with tempfile.TemporaryDirectory() as folder:
        yield from the_end(create_app(folder))
    yield from a_month_of_endgames()
    yield from a_full_room()


def the_end(app):
    seat, deals = Seat(app, "/cherries/", {}), iter(range(10**6))

    def standing_after(rounds):
        seat.reset({"cherries": match_after(rounds, f"deal {next(deals)}", "continue")})
        forget_everything()
        return seat.move(guard(seat.page) + b"&action=stand")

    # Each round has another deck, so the last is compared with all the others in turn.
    ratio, detail = side_by_side(
        lambda: standing_after(9), lambda: standing_after(1 + next(deals) // 3 % 8), 90
    )
    yield "A match's last move, against ending a round", ratio, "<=", 2, detail


def a_month_of_endgames():
    times = []
    for day in range(1, 31):
        forget_everything()
        began = time.perf_counter()
        for round_number in range(1, 11):
            endgame(f"day-2026-11-{day:02}", round_number)
        times.append(time.perf_counter() - began)
    detail = f"the slowest of 30 days; the median is {median(times):.2f}"
    yield "A day's endgames from cold: seconds", max(times), "<=", 1, detail


def a_full_room():
    async def play_a_match(port, delay):
        player, times = await Connection().open(port), []
        await asyncio.sleep(delay)
        page = await player.request(b"GET", b"/cherries/", [200])
        while b'id="game-result"' not in page:
            form, began = cherries_move(page) if times else guard(page) + b"&match=new", time.time()
            page = await player.request(b"POST", b"/cherries/", [200], form)
            times.append(time.time() - began)
            await asyncio.sleep(PACE - times[-1])
        return times

    async def room(port):
        players = (play_a_match(port, PACE * number / PLAYERS) for number in range(PLAYERS))
        return await asyncio.gather(*players, return_exceptions=True)

    with servers(OURS) as (server,):
        (results,) = together([room(port_of(server))])
    times = [each * 1000 for result in results if isinstance(result, list) for each in result]
    errors = sum(not isinstance(result, list) for result in results)
    slow = quantiles(times, n=100)[98]
    detail = f"{len(times)} moves, median {median(times):.1f} ms, 99th percentile {slow:.0f} ms"
    yield "300 players on 300 deals at once: errors", errors, "<=", 0, detail
