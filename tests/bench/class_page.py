"""What the class page costs, with 300 players on its deal among 100,000 stored sessions."""

import asyncio
import os
import tempfile
import time
from contextlib import ExitStack
from unittest import mock

from tests.bench.client import Connection, play
from tests.bench.growth import fill, timed_move
from tests.bench.load import port_of, together
from tests.bench.moves import side_by_side
from tests.support.games import after_rounds, as_saved, on_deal
from tests.support.postgres import Postgres
from tests.support.servers import Server
from webapp import create_app
from webapp.cherries.class_page import REFRESH_SECONDS

PAGE = "/cherries/class/?deal=week3"


def measure():
    yield from on_database("SQLite")
    with ExitStack() as stack:
        postgres = Postgres()
        stack.callback(postgres.remove)
        stack.enter_context(
            mock.patch.dict(os.environ, BLACKJACK_DATABASE_URL=postgres.new_database())
        )
        yield from on_database("PostgreSQL")


def on_database(name):
    def load_the_page():
        began = time.perf_counter()
        assert b'id="players" data-value="300"' in client.get(PAGE).data
        return time.perf_counter() - began

    with tempfile.TemporaryDirectory() as folder:
        app = create_app(folder)
        fill(app, 99_700, as_saved(after_rounds(0)))
        for cards in range(4):
            fill(app, 75, as_saved(on_deal("week3", cards, rounds=3 * cards)))
        client, move = (
            app.test_client(),
            timed_move(app, "cherries", as_saved(after_rounds(0)), b"&action=draw"),
        )
        ratio, detail = side_by_side(load_the_page, move, 100)
        app.extensions["store"].close()
        yield f"Class page against a move, {name}", ratio, "<=", 10, detail
        with Server(folder) as server:
            turns = [
                [move_time(port_of(server), flag) for flag in (True, False)] for _ in range(10)
            ]
        # The machine's speed drifts, so each turn is compared only with the one next to it.
        watched, alone = sorted(turns[1:], key=lambda turn: turn[0] / turn[1])[4]
        detail = f"{watched * 1000:.2f} ms against {alone * 1000:.2f} ms"
        yield f"A move beside an open class page, {name}", watched / alone, "<=", 1.1, detail


def move_time(port, is_watched):
    """Return the mean time of 20 players' moves, over one refresh of the class page."""

    async def watch():
        await asyncio.sleep(REFRESH_SECONDS / 2)
        projector = await Connection().open(port)
        await projector.request(b"GET", PAGE.encode(), [200])
        projector.writer.close()
        return []

    players = [play(port, REFRESH_SECONDS) for _ in range(20)]
    times = [
        each
        for measured in together([*players, *([watch()] if is_watched else [])])
        for each in measured
    ]
    return sum(times) / len(times)
