"""Drives Firefox and WebKit as Debian ships them, which Playwright cannot."""

import json
from contextlib import contextmanager, suppress
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from websockets.exceptions import InvalidHandshake
from websockets.sync.client import connect

from tests.support.servers import wait_for


def once_listening(attempt):
    def tried():
        with suppress(OSError, InvalidHandshake):
            return attempt()

    return wait_for(tried, seconds=60)


def key_actions(text):
    keys = text.replace("\n", "\ue007")
    presses = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
    return {"actions": [{"type": "key", "id": "keyboard", "actions": presses}]}


class Firefox:
    """Speaks WebDriver BiDi, which Firefox serves by itself."""

    @classmethod
    @contextmanager
    def at(cls, port):
        with once_listening(
            lambda: connect(f"ws://127.0.0.1:{port}/session", proxy=None)
        ) as socket:
            yield cls(socket)

    def __init__(self, socket):
        self._socket = socket
        self._send("session.new", capabilities={})
        self._tab = {"context": self._send("browsingContext.create", type="tab")["context"]}

    def _send(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        return json.loads(self._socket.recv(timeout=60)).get("result", {})

    def open(self, url):
        assert self._send("browsingContext.navigate", url=url, wait="complete", **self._tab)

    def keys(self, text):
        self._send("input.performActions", **self._tab, **key_actions(text))

    def evaluate(self, expression):
        """Return a text, which is empty while the page is changing."""
        done = self._send(
            "script.evaluate", expression=expression, target=self._tab, awaitPromise=False
        )
        return done.get("result", {}).get("value", "")


class WebKit:
    """Speaks classic WebDriver to WebKitWebDriver."""

    def __init__(self, port, binary):
        self._address = f"http://127.0.0.1:{port}/session"
        options = {"webkitgtk:browserOptions": {"binary": binary, "args": ["--automation"]}}
        session = once_listening(lambda: self._send("", capabilities={"alwaysMatch": options}))
        self._address += f"/{session['sessionId']}"

    def _send(self, path, **body):
        request = Request(self._address + path, json.dumps(body).encode())
        with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
            return json.load(response)["value"]

    def open(self, url):
        self._send("/url", url=url)

    def keys(self, text):
        self._send("/actions", **key_actions(text))

    def evaluate(self, expression):
        """Return a text, which is empty while the page is changing."""
        with suppress(HTTPError):
            return self._send("/execute/sync", script=f"return {expression}", args=[]) or ""
        return ""
