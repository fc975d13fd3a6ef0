"""Flask's `SessionInterface` on the store: the cookie, and the end of idle players."""

import time
from contextlib import suppress
from typing import Any

from flask import Flask, Request, Response, request
from flask.sessions import SessionInterface, SessionMixin

from webapp.sessions.errors import UnavailableError
from webapp.sessions.session import StoredSession
from webapp.sessions.store import Store

HOUR = 60 * 60
DAY = 24 * HOUR
SWEEP_BATCH = 500  # Idle players deleted in one go, so that no request waits long for it.


class StoredSessionInterface(SessionInterface):
    """Keeps sessions on the server. The cookie holds only a random id."""

    def __init__(self, store: Store, idle_days: int) -> None:
        self.store = store
        # A visit is noted at most once an hour, so that hour is added.
        self._lifetime = idle_days * DAY + HOUR
        self._next_sweep = 0

    def get_cookie_name(self, app: Flask) -> str:
        """Name the cookie after the database, because browsers share cookies between ports."""
        return f"blackjack-{self.store.site_name}"

    def open_session(self, app: Flask, request: Request) -> StoredSession:
        """Begin a request. A page that never uses the session never reaches the database."""
        cookie = request.cookies.get(self.get_cookie_name(app))
        oldest_allowed = int(time.time()) - self._lifetime
        return StoredSession(self.store, cookie, str(app.secret_key), oldest_allowed)

    def save_session(self, app: Flask, session: SessionMixin, response: Response) -> None:
        """Keep the browser's cookie up to date. The view has committed any change to a game."""
        assert isinstance(session, StoredSession)
        name = self.get_cookie_name(app)
        if session.is_forgotten:
            response.delete_cookie(name, **cookie_options())
        elif session.was_loaded and response.status_code < 400:
            is_renewed = self._do_chores(session)
            if is_renewed or (session.needs_cookie and session.player is None):
                options = cookie_options()
                response.set_cookie(name, session.cookie, max_age=self._lifetime, **options)

    def _do_chores(self, session: StoredSession) -> bool:
        """Note the visit and sweep, each if due. Return whether the player's time was renewed."""
        now, is_renewed = int(time.time()), False
        with suppress(UnavailableError):  # A later request will do them.
            if session.player and now - session.player.last_seen >= HOUR:
                self.store.touch(session.player_id, now)
                is_renewed = True
            self._sweep_if_due(now)
        return is_renewed

    def _sweep_if_due(self, now: int) -> None:
        """Delete idle players once an hour, or with the next request while there are more."""
        if now >= self._next_sweep:
            self._next_sweep = now + HOUR
            if self.store.delete_idle(now - self._lifetime, SWEEP_BATCH) == SWEEP_BATCH:
                self._next_sweep = now


def cookie_options() -> dict[str, Any]:
    """Keep a cookie from scripts, other sites, other sub-paths and plain HTTP."""
    path = request.script_root or "/"
    return {"path": path, "httponly": True, "samesite": "Lax", "secure": request.is_secure}
