"""The worker processes, their log, and how they stop."""

import os
import signal
import subprocess

import pytest

from tests.support.players import HttpPlayer
from tests.support.servers import COMMAND, Server, is_gone, wait_for


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
@pytest.mark.slow_except("15")
def test_it_prints_where_it_is_and_stops_cleanly(tmp_path, stop):
    with Server(tmp_path, start_new_session=True) as server:
        HttpPlayer(server.url).start()
        workers = server.workers
        os.killpg(server.process.pid, stop)  # As Ctrl-C and systemd do.
        assert server.process.wait(10) == 0
        assert server.log.startswith("Blackjack Lab 1.2.0 is at http://127.0.0.1:")
        assert str(tmp_path) in server.log
        assert server.log.endswith(" ms\nStopped.\n")
    assert all(is_gone(worker.pid) for worker in workers)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["blackjack.sqlite3", "secret_key"]


@pytest.mark.slow
def test_a_dead_worker_is_replaced_and_none_outlives_a_killed_parent(tmp_path):
    with Server(tmp_path, "--workers", "3") as server:
        player = HttpPlayer(server.url)
        player.start()
        wait_for(lambda: len(server.workers) == 3)
        for worker in server.workers:
            worker.kill()
        wait_for(lambda: server.log.count("ended with status -9; replaced it") == 3)
        assert player.move("draw").cards("human") == ["7C"]
        workers = server.workers
        server.process.kill()
        assert wait_for(lambda: all(is_gone(worker.pid) for worker in workers))


def test_the_log_has_a_line_for_each_request_and_no_secrets(server):
    player = HttpPlayer(server.url)
    token = player.start().select_one("[name=csrf_token]")["value"]
    player.request("GET", "/forged%0Aline%1B?deal=private")
    for line in ("127.0.0.1 POST /cherries/ 303", "GET /forged%0Aline%1B 404"):
        assert wait_for(lambda line=line: line in server.log)
    secret = (server.instance / "secret_key").read_text()
    assert not any(word in server.log for word in (*player.cookies.values(), token, secret, "priv"))


@pytest.mark.slow
def test_pages_answer_and_the_server_stops_while_nobody_reads_its_log(tmp_path):
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    os.write(writing, b"x" * 1_000_000)  # As much as fits.
    os.set_blocking(writing, True)
    command = [*COMMAND, "serve", "--port", "0", "--instance", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=writing, text=True) as process:
        try:
            player = HttpPlayer(process.stdout.readline().split()[-1])
            player.start()
            assert player.move("draw draw").cards("human") == ["7C", "3D"]
        finally:
            process.terminate()
        assert process.wait(10) == 0
    os.close(reading)
    os.close(writing)
