"""The pages that belong to no game: home, the rules, Forget my games, and the health check."""

from flask import Blueprint, current_app, render_template, url_for
from werkzeug import Response

from webapp.sessions.database import UnavailableError
from webapp.web import browser_memory, stored_games
from webapp.web.errors import log_outage

home = Blueprint("home", __name__)
forget = Blueprint("forget", __name__, url_prefix="/forget")
health = Blueprint("health", __name__)


@home.get("/", endpoint="page")
def home_page() -> str:
    """Offer the two games, and then the tools."""
    return render_template("web/home.html", note=browser_memory.take_note())


@home.get("/rules/")
def rules() -> str:
    """Give the rules of both games, with every ruling."""
    return render_template("web/rules.html")


@home.get("/manifest.webmanifest")
def manifest() -> Response:
    """Describe the site to a phone that keeps it on its home screen."""
    return Response(render_template("web/manifest.json"), mimetype="application/manifest+json")


@forget.get("/", endpoint="page")
def forget_page() -> str:
    """Ask first, since this cannot be undone."""
    return render_template(
        "web/forget.html", is_known=stored_games.stored_session().player is not None
    )


@forget.post("/")
def delete_games() -> Response:
    """Delete the games and the cookies."""
    stored_games.stored_session().forget()
    browser_memory.drop_all()
    return browser_memory.redirect_with_note(browser_memory.Note.FORGOTTEN, url_for("home.page"))


@health.get("/healthz")
def check() -> Response:
    """Answer 200 if a move could be stored now."""
    current_app.extensions["store"].ping()
    return Response("ok\n", mimetype="text/plain")


@health.errorhandler(UnavailableError)
def unhealthy(error: UnavailableError) -> Response:
    """Answer 503, in plain text."""
    log_outage(error)
    return Response("the database does not answer\n", 503, mimetype="text/plain")
