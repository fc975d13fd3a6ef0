"""One Chromium and one real server for all browser tests."""

import os

import pytest
from playwright.sync_api import sync_playwright

from tests.support.requirements import need
from tests.support.tabs import Tab
from webapp import create_app

# What makes each page load cost more, and has nothing to do with what a page does.
UNUSED = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,Translate,MediaRouter,OptimizationHints"
UNUSED += ",RenderDocument,PaintHolding,AutofillServerCommunication,SpareRendererForSitePerProcess"
QUIET = ["--disable-quic", "--disable-gpu", "--disable-software-rasterizer"]
QUICK = [
    "--disable-site-isolation-trials",
    "--renderer-process-limit=1",
    "--disable-smooth-scrolling",
]
LAB_SERVER = "--host-resolver-rules=MAP lab.test 127.0.0.1"  # A name for the tests' own server.
CHROMIUM = "chromium|chromium-browser|google-chrome|chrome"


@pytest.fixture(scope="package")
def browser():
    chromium = need(os.environ.get("CHROMIUM", CHROMIUM))  # Before Playwright, which may not start.
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium,
            args=[*QUIET, *QUICK, LAB_SERVER, f"--disable-features={UNUSED}"],
            ignore_default_args=["--disable-back-forward-cache"],  # People have it on.
        )


@pytest.fixture(scope="package")
def site(server):
    return server.url, create_app(server.instance)


@pytest.fixture(scope="package")
def spare_tabs():
    """Tabs by their options. Opening one takes longer than most tests do, so they are reused."""
    return {}


@pytest.fixture
def open_tab(browser, site, spare_tabs):
    """Open tabs with fresh cookies. Each must end with no script error and no broken policy."""
    used = []

    def open_tab(size=(1366, 768), *, fresh=False, **options):
        kind = tuple(sorted(options.items()))
        tab = (None if fresh else spare_tabs.pop(kind, None)) or Tab(
            browser, *site, size, **options
        )
        tab.page.set_viewport_size({"width": size[0], "height": size[1]})
        used.append((None if fresh else kind, tab))
        return tab

    yield open_tab
    errors = [stderr for _, tab in used for stderr in tab.errors]
    for kind, tab in used:
        if kind is None or kind in spare_tabs or tab.errors:
            tab.page.context.close()
        else:
            tab.page.unroute_all()
            motion = dict(kind).get("reduced_motion", "no-preference")
            tab.page.emulate_media(color_scheme="light", reduced_motion=motion)
            tab.become_a_stranger()
            spare_tabs[kind] = tab
    assert errors == []
