"""Flask's `SessionInterface` on the store: the cookie, the commit, and the end of idle players."""

import time
from contextlib import suppress
from typing import Any

from flask import Flask, Request, Response, request
from flask.sessions import SessionInterface, SessionMixin

from webapp.storage.session import StoredSession
from webapp.storage.store import ConflictError, Store, UnavailableError

HOUR = 60 * 60
DAY = 24 * HOUR
SWEEP_BATCH = 500  # Idle players deleted in one go, so that no request waits long for it.


class StoredSessionInterface(SessionInterface):
    """Keeps sessions on the server. The cookie holds only a random id."""

    def __init__(self, store: Store, idle_days: int) -> None:
        self.store = store
        # Browsers share cookies between ports, so each database has its own cookie name.
        self._cookie_name = f"blackjack-{store.site_name}"
        # A visit is noted at most once an hour, so that hour is added.
        self._lifetime = idle_days * DAY + HOUR
        self._next_sweep = 0

    def open_session(self, app: Flask, request: Request) -> StoredSession:
        """Begin a request. A page that never uses the session never reaches the database."""
        cookie = request.cookies.get(self._cookie_name)
        return StoredSession(self.store, cookie, int(time.time()) - self._lifetime)

    def save_session(self, app: Flask, session: SessionMixin, response: Response) -> None:
        """Commit before the response leaves. If that fails, answer with the error's page."""
        assert isinstance(session, StoredSession)
        if session.is_forgotten:
            response.delete_cookie(self._cookie_name, **_cookie_options())
        elif session.was_loaded and response.status_code < 400:
            try:
                self._commit(session, response)
            except (ConflictError, UnavailableError) as error:
                # Flask is past its error handlers by now, so call them and take their answer.
                _overwrite(response, app.make_response(app.handle_user_exception(error)))

    def _commit(self, session: StoredSession, response: Response) -> None:
        """Write a request's changes, and then do the chores, which may fail without harm."""
        now = int(time.time())
        if session.commit():
            self._send_cookie(session, response)
        with suppress(UnavailableError):
            if session.player and now - session.player.last_seen >= HOUR:
                self.store.touch(session.player_id, now)
                self._send_cookie(session, response)
            self._sweep_if_due(now)

    def _sweep_if_due(self, now: int) -> None:
        """Delete idle players once an hour, or with the next request while there are more."""
        if now >= self._next_sweep:
            self._next_sweep = now + HOUR
            if self.store.delete_idle(now - self._lifetime, SWEEP_BATCH) == SWEEP_BATCH:
                self._next_sweep = now

    def _send_cookie(self, session: StoredSession, response: Response) -> None:
        """Give the browser its id, for as long as the games would be kept."""
        response.set_cookie(
            self._cookie_name, str(session.cookie), max_age=self._lifetime, **_cookie_options()
        )


def _cookie_options() -> dict[str, Any]:
    """Keep the cookie from scripts, other sites, other sub-paths and plain HTTP."""
    path = request.script_root or "/"
    return {"path": path, "httponly": True, "samesite": "Lax", "secure": request.is_secure}


def _overwrite(response: Response, other: Response) -> None:
    """Make one response say what another says."""
    response.status_code = other.status_code
    response.set_data(other.get_data())
    response.headers.remove("Location")
    response.headers.update(other.headers)
