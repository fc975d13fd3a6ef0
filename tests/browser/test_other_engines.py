"""A short run of both games, Back and Forget, in Firefox and in WebKit."""

import os
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.support.remote_browsers import Firefox, WebKit
from tests.support.requirements import need
from tests.support.servers import free_port, wait_for


@contextmanager
def running(*command, **options):
    quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
    with subprocess.Popen(command, start_new_session=True, **quiet, **options) as process:
        try:
            yield
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@pytest.fixture(params=["firefox", "webkit"])
def engine(request, tmp_path):
    port = free_port()
    env = os.environ | {"HOME": str(tmp_path), "TMPDIR": str(tmp_path), "NO_AT_BRIDGE": "1"}
    if request.param == "firefox":
        options = ("--headless", "--profile", tmp_path, "--remote-debugging-port", str(port))
        with running(need("firefox-esr|firefox"), *options, env=env), Firefox.at(port) as firefox:
            yield firefox
    else:
        folders = Path("/usr/lib").glob("*/webkit2gtk-*")
        driver = (need("xvfb-run"), "--auto-servernum", need("WebKitWebDriver"), f"--port={port}")
        with running(*driver, env=env | {"WEBKIT_DISABLE_COMPOSITING_MODE": "1"}):
            yield WebKit(port, need("MiniBrowser", *folders))


def test_both_games_then_forget_and_back(engine, site):
    def shows(text, path):
        now = engine.evaluate("location.pathname + ' ' + document.body.innerText")
        return now.startswith(f"{path} ") and text in now

    engine.open(f"{site[0]}/cherries/?deal=week3")
    engine.keys("n")
    wait_for(lambda: shows("Your turn", "/cherries/"))
    engine.keys("dds")
    wait_for(lambda: shows("Shall we continue?", "/cherries/") and shows("7C", "/cherries/"))
    engine.open(f"{site[0]}/advisor/unlimited/")
    engine.keys("9\n12\n0\n18\n")
    wait_for(lambda: shows("19 beats 18", "/advisor/unlimited/"))
    engine.open(f"{site[0]}/forget/")
    engine.evaluate("document.querySelector('#forget button').click()")
    wait_for(lambda: shows("have been deleted", "/"))
    for text, path in [
        ("Forget my games", "/forget/"),
        ("Enter the two cards", "/advisor/unlimited/"),
        ("Welcome to cherries", "/cherries/"),
    ]:
        engine.evaluate("history.back()")
        wait_for(lambda text=text, path=path: shows(text, path))
        assert not shows("Total(s): 19", path)
