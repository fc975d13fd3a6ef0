"""Puts the Flask application together."""

from flask import Flask, Response
from flask_wtf import CSRFProtect
from threadpoolctl import threadpool_limits

from webapp.advisor import calculator
from webapp.advisor import views as advisor_views
from webapp.checker import views as checker_views
from webapp.cherries import class_page
from webapp.cherries import views as cherries_views
from webapp.cherries.shuffle import views as shuffle_views
from webapp.common.system import ROOT
from webapp.common.version import VERSION
from webapp.handout import views as handout_views
from webapp.hosting.settings import Settings
from webapp.sessions.session import StoredSessionInterface
from webapp.sessions.store import Store, open_database
from webapp.web import assets, browser_memory, errors, pages, pictures, templating

GAMES = (advisor_views.blueprint, cherries_views.blueprint)
TEACHING = (calculator.blueprint, shuffle_views.blueprint, class_page.blueprint)
TOOLS = (checker_views.check, checker_views.cases, handout_views.blueprint)
SITE = (pages.home, pages.forget, pages.health, errors.blueprint)
MAX_FORM_BYTES = 64 * 1024
SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; manifest-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Permissions-Policy": "camera=(), geolocation=(), microphone=()",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


def build_app(settings: Settings) -> Flask:
    """Return the application, with its database ready."""
    app = Flask("webapp", root_path=str(ROOT), instance_path=str(settings.folder))
    app.config.update(
        settings.by_name(),
        VERSION=VERSION,
        DATABASE_PATHS=(*(f"{part.url_prefix}/" for part in (*GAMES, pages.forget)), "/healthz"),
        MAX_CONTENT_LENGTH=MAX_FORM_BYTES,
        WTF_CSRF_TIME_LIMIT=None,  # An open form lasts as long as its game.
        WTF_CSRF_SSL_STRICT=False,  # The token is enough; proxies and browsers may drop a Referer.
    )
    templating.init_app(app)
    store = Store(open_database(settings.database_url, settings.folder), class_page.LOOKUPS)
    app.extensions["store"] = store
    app.session_interface = StoredSessionInterface(store, settings.session_days)
    # This comes before the CSRF check, which reads the database.
    app.before_request(errors.refuse_if_timed_out)
    csrf = CSRFProtect(app)
    csrf.exempt(checker_views.check)  # These two change nothing, so they need no session.
    csrf.exempt(shuffle_views.blueprint)
    app.after_request(add_security_headers)
    app.after_request(browser_memory.send)
    assets.init_app(app)
    pictures.init_app(app)
    for blueprint in (*GAMES, *TEACHING, *TOOLS, *SITE):
        app.register_blueprint(blueprint)
    threadpool_limits(1)  # Requests already run side by side; NumPy's threads would fight them.
    return app


def add_security_headers(response: Response) -> Response:
    """Add the security headers, and keep pages out of the caches of shared computers."""
    response.headers.extend(SECURITY_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response
