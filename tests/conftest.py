"""Settings and fixtures for all tests."""

import gc
import os
import sys
from datetime import datetime
from functools import partialmethod
from unittest import mock

import pytest
from flask.templating import Environment
from hypothesis import settings
from jinja2 import FileSystemBytecodeCache

from tests.support.players import ClientPlayer
from tests.support.servers import Server
from webapp import create_app
from webapp.cherries import days

pytest_plugins = [
    "tests.support.requirements",
    "tests.support.databases",
    "tests.support.marks",
    "tests.support.assessing",
]

NEED_THEIR_OWN_APP = ("hosting", "sessions", "web")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure():
    """Keep the tests away from any real server's settings and database."""
    for name in [name for name in os.environ if name.startswith("BLACKJACK_")]:
        del os.environ[name]


@pytest.hookimpl(tryfirst=True)  # Before `-m` picks the tests.
def pytest_collection_modifyitems(items):
    """Mark a matrix, and any test in a browser, as slow, but not what `slow_except` names."""
    for item in items:
        quick = item.get_closest_marker("slow_except")
        is_in_browser = item.path.parent.name == "browser"
        if item.callspec.id not in quick.args if quick else is_in_browser:
            item.add_marker("slow")


def pytest_collection_finish():
    """Spare the garbage collector from going through every imported module again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session", autouse=True)
def _compile_each_template_once(tmp_path_factory):
    """Each new application would compile the templates again."""
    cache = FileSystemBytecodeCache(str(tmp_path_factory.mktemp("templates")))
    with pytest.MonkeyPatch.context() as patch:
        sharing = partialmethod(Environment.__init__, bytecode_cache=cache)
        patch.setattr(Environment, "__init__", sharing)
        yield


@pytest.fixture(scope="session")
def shared_app(tmp_path_factory):
    app = create_app(tmp_path_factory.mktemp("shared"))
    yield app
    app.extensions["store"].close()


@pytest.fixture
def app(request):
    """An application without players. Tests that may harm it or its database get their own."""
    if request.path.parent.name in NEED_THEIR_OWN_APP or "database" in request.fixturenames:
        app = create_app(request.getfixturevalue("tmp_path") / "instance")
        yield app
        app.extensions["store"].close()
    else:
        yield (app := request.getfixturevalue("shared_app"))
        app.extensions["store"].delete_idle(before=sys.maxsize, most=sys.maxsize)


@pytest.fixture
def player(app):
    return ClientPlayer(app)


@pytest.fixture
def clock(monkeypatch):
    """The server's clock, at 20:10 on 1 March 2027. Set `clock.return_value` to move it."""
    calendar = mock.Mock(wraps=datetime, **{"now.return_value": datetime(2027, 3, 1, 20, 10)})
    monkeypatch.setattr(days, "datetime", calendar)
    return calendar.now


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One real server, for the tests that do it no harm."""
    with Server(tmp_path_factory.mktemp("instance")) as server:
        yield server
