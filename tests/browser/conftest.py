"""One Chromium and one real server for all browser tests."""

import os

import pytest
from playwright.sync_api import sync_playwright

from tests.support.servers import Server, need
from tests.support.tabs import Tab
from webapp import create_app

CHROMIUM = "chromium|chromium-browser|google-chrome|chrome"


@pytest.fixture(scope="package")
def browser():
    path = need(os.environ.get("CHROMIUM", CHROMIUM))
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


@pytest.fixture(scope="package")
def site(browser, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("instance")) as server:
        yield server.url, create_app(server.instance)


@pytest.fixture
def open_tab(browser, site):
    """Open tabs with fresh cookies. Each must end with no script error and no broken policy."""
    tabs = []

    def open_tab(size=(1366, 768), **options):
        tabs.append(Tab(browser, *site, size, **options))
        return tabs[-1]

    yield open_tab
    for tab in tabs:
        tab.page.context.close()
    assert [complaint for tab in tabs for complaint in tab.complaints] == []
