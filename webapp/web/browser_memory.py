"""Small things that one page leaves for a later one. They go in cookies, never in the database."""

from flask import Response, current_app, g, request

from webapp.sessions.interface import cookie_options


def recall(what: str) -> str:
    """Return what was kept, or an empty text. The browser may have changed it."""
    return request.cookies.get(_cookie_name(what), "")


def keep(what: str, text: str, seconds: int | None = None) -> None:
    """Keep a text for some seconds, or else until the browser is closed."""
    g.setdefault("cookies", {})[_cookie_name(what)] = text, seconds


def drop(what: str) -> None:
    """Stop keeping something."""
    g.get("cookies", {}).pop(_cookie_name(what), None)
    if recall(what):
        keep(what, "", seconds=0)


def drop_all() -> None:
    """Stop keeping anything."""
    for name in request.cookies:
        if name.startswith(_cookie_name("")):
            drop(name.removeprefix(_cookie_name("")))


def send(response: Response) -> Response:
    """Put this request's changes in its response."""
    for name, (text, seconds) in g.get("cookies", {}).items():
        response.set_cookie(name, text, max_age=seconds, **cookie_options())
    return response


def _cookie_name(what: str) -> str:
    """Name a cookie after the session's, which tells this site from others on the same host."""
    return f"{current_app.session_interface.get_cookie_name(current_app)}-{what}"
