"""The real server, under kills, races and arbitrary input."""

import os
import re
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from http.client import HTTPException
from threading import Barrier
from urllib.parse import urlencode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.players import HttpPlayer
from tests.support.servers import Server, wait_for
from webapp import create_app

ONE = "--workers", "1"


@pytest.mark.slow_except("sqlite")
def test_kill_9_under_load_loses_no_acknowledged_move(database, tmp_path):
    def answer_until_killed(number):
        address, fields = players[number].open("/advisor/2-card/").filled("#ask", answer="x")
        with suppress(OSError, HTTPException):
            for step in range(2000):
                reply = players[number].request("POST", address, fields | {"step": step})
                assert reply.headers["Location"] == address
                acknowledged[number] += 1

    with Server(tmp_path, start_new_session=True) as server, ThreadPoolExecutor(8) as pool:
        players, acknowledged = [HttpPlayer(server.url) for _ in range(8)], [0] * 8
        playing = pool.map(answer_until_killed, range(8))
        wait_for(lambda: min(acknowledged) >= 25)
        os.killpg(server.process.pid, signal.SIGKILL)
        list(playing)
    with Server(tmp_path) as server:
        for player, count in zip(players, acknowledged, strict=True):
            stored = player.joined_by(HttpPlayer(server.url)).transcript("2-card").count(": x\n")
            assert stored in (count, count + 1)  # The last may be committed but not acknowledged.


@pytest.mark.slow
def test_of_200_racing_pairs_of_moves_exactly_one_counts_in_each(database, tmp_path):
    def counts(player, step, action):
        reply = player.request("POST", address, fields | {"step": step, "action": action})
        return "STALE" not in reply.headers.get("Set-Cookie", "")

    def race(*move):
        barrier.wait()
        return counts(*move)

    barrier = Barrier(2)
    with (
        Server(tmp_path, *ONE) as first,
        Server(tmp_path, *ONE) as second,
        ThreadPoolExecutor(2) as pool,
    ):
        player = HttpPlayer(first.url)
        address, fields = player.start(cherries="999").filled("#move")
        step = 1
        for pair in range(200):
            rival = player.joined_by(HttpPlayer((first, second)[pair % 2].url))
            has_drawn, has_stood = pool.map(race, (player, rival), [step] * 2, ("draw", "stand"))
            assert has_drawn != has_stood
            human, _, computer = player.request("GET", address).body.partition(b"computer-hand")
            assert human.count(b"data-card") == has_drawn
            assert (b"data-card" in computer) == has_stood
            for action in ("stand", "continue")[has_stood:]:
                step += 1
                assert counts(player, step, action)
            step += 1


def test_applications_that_start_together_agree_on_one_secret_and_one_cookie(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        apps = list(pool.map(create_app, [tmp_path / "new"] * 4))
    assert len({(app.secret_key, app.session_interface.get_cookie_name(app)) for app in apps}) == 1


@pytest.mark.slow
def test_four_servers_start_together_and_agree_on_one_secret(database, tmp_path):
    with ExitStack() as stack:
        servers = [stack.enter_context(Server(tmp_path / "new", *ONE)) for _ in range(4)]
        player = HttpPlayer(servers[0].url)
        player.start()
        for server in servers:
            player = player.joined_by(HttpPlayer(server.url))
            player.move("draw")
    assert player.page.cards("human") == ["7C", "3D", "6D", "2C"]


PATHS = ["/cherries/", "/advisor/3-card/", "/advisor/3-card/undo", "/advisor/3-card/restart"]
PATHS += ["/advisor/3-card/table", "/cherries/coach", "/odds/", "/check/", "/cases/", "/shuffle/"]
NAMES = ["action", "answer", "cherries", "deal", "quick", "step", "csrf_token", "note"]
NAMES += ["cards", "up", "decks", "level", "transcript", "inputs", "file", "seed", "rand", "deck"]
VALUES = ["start", "draw", "stand", "continue", "quit", "0", "1", "10", "17", "9" * 400, "\x00"]


@settings(max_examples=400)
@given(
    st.sampled_from(PATHS),
    st.dictionaries(st.sampled_from(NAMES), st.sampled_from(VALUES) | st.text() | st.binary()),
)
@pytest.mark.slow
def test_arbitrary_form_data_never_gets_a_500(fuzzer, path, fields):
    page = fuzzer.request("GET", path.rpartition("/")[0] + "/")
    assert page.status == 200
    guard = dict(re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', page.body.decode())[:2])
    reply = fuzzer.request("POST", path, guard | fields)
    assert reply.status in (200, 303, 400, 405)
    assert fuzzer.request("GET", f"{path}?{urlencode(fields)}").status in (200, 400, 405)
    if reply.status == 303:
        assert fuzzer.request("GET", reply.headers["Location"]).status == 200


@pytest.fixture(scope="module")
def fuzzer(server):
    return HttpPlayer(server.url)
