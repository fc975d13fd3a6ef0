"""`flask.session`, kept in the store. The browser's cookie holds only a random, signed id.

The signature shows, without a look at the database, that this server issued the id. So a visit
stores nothing, and an id that a browser made up is never given a row.

Browsers share cookies between the ports of a host, so each course needs its own name for the
cookie: `blackjack-SITE_PLACE`. SITE is stored in the database, and PLACE depends on where the
database is. A copy of a course thus has another name, and so has a course that was moved. That is
why a player is looked for under every cookie with the same SITE, with or without a PLACE. Only the
course's own cookie is ever set or deleted.
"""

import base64
import hashlib
import hmac
import json
import re
import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import msgspec
from flask import Flask, Request, Response, request
from flask.sessions import SessionInterface, SessionMixin

from webapp.sessions.database import UnavailableError
from webapp.sessions.store import Entry, Store, StoredPlayer

HOUR = 60 * 60
DAY = 24 * HOUR
SWEEP_BATCH = 500  # Idle players deleted in one go, so that no request waits long for it.
CSRF_NAME = "csrf_token"  # Where Flask-WTF looks for the secret behind its tokens.
MAX_COOKIES = 20  # That one request may offer. Each can cost a query.
_RANDOM_LENGTH = 22  # Characters, which hold 128 random bits.
_SIGNATURE_LENGTH = 21


class StoredSession(SessionMixin):
    """A player's entries as a mapping, loaded on first use, with the changes not yet committed.

    A value is decoded afresh on each access, so change one by assigning it.
    """

    def __init__(self, store: Store, offered: Sequence[str], key: str, oldest_allowed: int) -> None:
        """`offered` begins with the course's own cookie, which is empty if none was sent."""
        self.has_sent_cookie = any(offered)
        self.cookie, *self._other_cookies = offered  # `_load` decides which id counts.
        self.was_loaded = self.is_forgotten = False
        self.has_form = False  # A form works only if the browser has the cookie.
        self._store, self._key, self._oldest_allowed = store, key, oldest_allowed
        self._player: StoredPlayer | None = None
        self._changes: dict[str, Entry] = {}

    @property
    def player(self) -> StoredPlayer | None:
        """What is stored for the cookie. None if it has expired, or nothing is stored yet."""
        if not self.was_loaded:
            self._load()
        return self._player

    @property
    def player_id(self) -> str:
        """The player's id in the database."""
        return player_id(self.cookie)

    def version(self, name: str) -> int:
        """Return how often an entry had been written when this request read it."""
        entry = self._stored.get(name)
        return entry.version if entry else 0

    def commit(self) -> None:
        """Write the changes, or raise `ConflictError` or `UnavailableError`."""
        player, changes, self._changes = self.player, self._changes, {}
        self.was_loaded = False  # If the write fails, the next use reads what is stored now.
        if player:
            self._store.save(self.player_id, changes)
            self._player = player._replace(entries=player.entries | changes)
            self.was_loaded = True
        else:
            self._store.create(self.player_id, int(time.time()), changes)

    def forget(self) -> None:
        """Delete everything that is stored for this player, at once."""
        self._store.delete(*map(player_id, (self.cookie, *self._other_cookies)))
        self.is_forgotten = True

    def _load(self) -> None:
        """Read the entries of the first id that has any. Without one, begin as a new player."""
        self._player = None
        for cookie in filter(None, (self.cookie, *self._other_cookies)):
            found = self._store.load(player_id(cookie))
            if found and found.last_seen >= self._oldest_allowed:
                self.cookie, self._player = cookie, found
                break
            if found and cookie == self.cookie:  # It has expired, and must not revive its games.
                self.cookie = ""
        if not (self._player or was_issued(self.cookie, self._key)):
            self.cookie = issue_cookie(self._key)
        self.was_loaded = True

    @property
    def _stored(self) -> dict[str, Entry]:
        """The entries as this request read them."""
        return self.player.entries if self.player else {}

    def __getitem__(self, name: str) -> Any:
        stored = self._stored  # Loading comes first, since it may replace the cookie.
        if name == CSRF_NAME:
            self.has_form = True
            return csrf_secret(self.cookie)
        value = _parsed(self._changes.get(name) or stored.get(name))
        if value is None:  # It is absent, deleted or damaged.
            raise KeyError(name)
        return value

    def __setitem__(self, name: str, value: Any) -> None:
        text = json.dumps(value, separators=(",", ":"))  # As ASCII, for any database encoding.
        self._changes[name] = Entry(self.version(name) + 1, text)

    def __delitem__(self, name: str) -> None:
        self._changes[name] = Entry(0, None)

    def __iter__(self) -> Iterator[str]:
        return (name for name in self._stored | self._changes if name in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)


class StoredSessionInterface(SessionInterface):
    """Keeps sessions on the server. The cookie holds only a random id."""

    def __init__(self, store: Store, idle_days: int) -> None:
        self.store = store
        # A visit is recorded at most once an hour, so the stored time may be an hour early.
        self._lifetime = idle_days * DAY + HOUR
        self._next_sweep = 0
        place = hashlib.sha256(ascii(store.database.place).encode()).hexdigest()[:8]
        self._cookie_name = f"blackjack-{store.site_name}_{place}"
        self._name_at_any_place = re.compile(rf"blackjack-{store.site_name}(_[0-9a-f]+)?")

    def get_cookie_name(self, app: Flask) -> str:
        """Return the name of this course's own cookie."""
        return self._cookie_name

    def open_session(self, app: Flask, request: Request) -> StoredSession:
        """Begin a request. A page that never uses the session never reaches the database."""
        offered = [request.cookies.get(self._cookie_name, "")]
        for name, cookie in request.cookies.items(multi=True):
            is_new = cookie not in offered and len(offered) < MAX_COOKIES
            if is_new and self._name_at_any_place.fullmatch(name):
                offered.append(cookie)
        oldest_allowed = int(time.time()) - self._lifetime
        return StoredSession(self.store, offered, str(app.secret_key), oldest_allowed)

    def save_session(self, app: Flask, session: SessionMixin, response: Response) -> None:
        """Keep the browser's cookie up to date. The view has committed any change to a game."""
        assert isinstance(session, StoredSession)
        name = self._cookie_name
        if session.is_forgotten:
            response.delete_cookie(name, **cookie_options())
        elif session.was_loaded and response.status_code < 400:
            is_renewed = self._record_visit_and_sweep(session)
            # A stored player needs the cookie only if it is missing, and a visitor with every form.
            is_missing = session.cookie != request.cookies.get(name)
            if is_renewed or (is_missing if session.player else session.has_form):
                options = cookie_options()
                response.set_cookie(name, session.cookie, max_age=self._lifetime, **options)

    def _record_visit_and_sweep(self, session: StoredSession) -> bool:
        """Record the visit and delete idle players, each if due. Return whether it recorded."""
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
    """Return options that hide a cookie from scripts, other sites, other paths and plain HTTP."""
    path = request.script_root or "/"
    return {"path": path, "httponly": True, "samesite": "Lax", "secure": request.is_secure}


def _parsed(entry: Entry | None) -> Any:
    """Return an entry's value, or None if it has none that can be read."""
    try:
        return msgspec.json.decode(entry.json) if entry and entry.json else None
    except (msgspec.DecodeError, ValueError, TypeError, RecursionError):
        return None


def issue_cookie(key: str) -> str:
    """Return a new id."""
    random_part = secrets.token_urlsafe(16)
    return random_part + _signature(random_part, key)


def was_issued(cookie: str, key: str) -> bool:
    """Say whether an id comes from `issue_cookie`."""
    random_part, signature = cookie[:_RANDOM_LENGTH], cookie[_RANDOM_LENGTH:]
    return hmac.compare_digest(signature.encode(), _signature(random_part, key).encode())


def player_id(cookie: str) -> str:
    """Return an id as the database knows it: hashed, so that a backup holds no cookie."""
    return hashlib.sha256(cookie.encode()).hexdigest()


def csrf_secret(cookie: str) -> str:
    """Derive the secret behind a browser's CSRF tokens from its cookie."""
    return hashlib.sha256(f"csrf:{cookie}".encode()).hexdigest()


def _signature(random_part: str, key: str) -> str:
    """Sign the random part of an id."""
    digest = hmac.digest(key.encode(), f"cookie:{random_part}".encode(), "sha256")
    return base64.urlsafe_b64encode(digest).decode()[:_SIGNATURE_LENGTH]
