"""Settings and fixtures for all tests."""

import os

import pytest
from hypothesis import settings

from tests.support.players import ClientPlayer
from tests.support.servers import Server
from webapp import create_app

pytest_plugins = ["tests.support.databases"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure():
    """Keep the tests away from any real server's settings and database."""
    for name in [name for name in os.environ if name.startswith("BLACKJACK_")]:
        del os.environ[name]


@pytest.fixture
def app(tmp_path):
    app = create_app(tmp_path / "instance")
    yield app
    app.extensions["store"].engine.dispose()


@pytest.fixture
def player(app):
    return ClientPlayer(app)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One real server, for the tests that do it no harm."""
    with Server(tmp_path_factory.mktemp("instance")) as server:
        yield server
