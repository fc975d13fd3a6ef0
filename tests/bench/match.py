"""What the match costs: its ordinary moves, the move that ends it, and a room full of players."""

import asyncio
import tempfile
import time
from statistics import median, quantiles

from tests.bench.client import Connection
from tests.bench.load import OURS, RELEASED, port_of, servers, together
from tests.bench.moves import Seat, cherries_move, guard, side_by_side
from tests.bench.odds import forget_everything
from tests.support.games import match_after
from webapp import create_app

PLAYERS, PACE = 300, 2


def measure():
    yield from against_the_release()
    with tempfile.TemporaryDirectory() as folder:
        yield from the_end(create_app(folder))
    yield from a_full_room()


def against_the_release():
    """Time one player's moves on each server in turns. Ours also plays matches."""

    async def run(our_port, released_port):
        starts = b"&action=start&cherries=999", b"&match=new", b"&action=start&cherries=999"
        players = [await Connection().open(port) for port in (our_port, our_port, released_port)]
        pages = [await player.request(b"GET", b"/cherries/", [200]) for player in players]
        times = [[], [], []]
        for _ in range(3000):
            for index, (player, page) in enumerate(zip(players, pages, strict=True)):
                form = (
                    guard(page) + starts[index] if b'value="start"' in page else cherries_move(page)
                )
                began = time.perf_counter()
                pages[index] = await player.request(b"POST", b"/cherries/", [200], form)
                times[index].append(time.perf_counter() - began)
        return [median(each) * 1000 for each in times]

    with servers(OURS, RELEASED) as contenders:
        ((game, match, released),) = together([run(*map(port_of, contenders))])
    for name, ours in (("full game", game), ("match", match)):
        detail = f"{ours:.2f} ms against {released:.2f} ms"
        yield f"A move in a {name}, against the release", ours / released, "<=", 1.1, detail


def the_end(app):
    seat, deals = Seat(app, "/cherries/", {}), iter(range(10**6))
    middle, over = match_after(4), Seat(app, "/cherries/", {"cherries": match_after(10)})

    def ordinary_move():
        seat.reset({"cherries": middle})
        return seat.move(guard(seat.page) + b"&action=continue")

    def last_move():
        seat.reset({"cherries": match_after(9, f"deal {next(deals)}", "continue")})
        forget_everything()
        return seat.move(guard(seat.page) + b"&action=stand")

    ordinary = median(ordinary_move() for _ in range(200))
    cold = median(last_move() for _ in range(30))
    detail = f"{cold * 1000:.1f} ms against {ordinary * 1000:.2f} ms"
    yield "The move that ends a match, from cold", cold / ordinary, "<=", 60, detail
    forget_everything()
    ratio, detail = side_by_side(over.load, ordinary_move)
    yield "Reloading the review", ratio, "<=", 3, detail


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
    yield "300 players in one match each: errors", errors, "<=", 0, detail
