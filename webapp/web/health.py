"""The health check, for monitors and load balancers."""

from flask import Blueprint, Response, current_app

from webapp.sessions.errors import UnavailableError
from webapp.web.errors import log_outage

blueprint = Blueprint("health", __name__)


@blueprint.get("/healthz")
def check() -> Response:
    """Answer 200 if a move could be stored now."""
    current_app.extensions["store"].ping()
    return Response("ok\n", mimetype="text/plain")


@blueprint.errorhandler(UnavailableError)
def unhealthy(error: UnavailableError) -> Response:
    """Answer 503, in plain text."""
    log_outage(error)
    return Response("the database does not answer\n", 503, mimetype="text/plain")
