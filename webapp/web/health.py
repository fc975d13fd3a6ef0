"""The health check, for monitors and load balancers."""

from flask import Blueprint, Response, current_app

from webapp.sessions.store import UnavailableError

blueprint = Blueprint("health", __name__)


@blueprint.get("/healthz")
def check() -> Response:
    """Answer 200 if the database does, and 503 if not."""
    try:
        current_app.extensions["store"].ping()
    except UnavailableError as error:
        current_app.logger.error("The database is unavailable: %s", error)
        return Response("the database does not answer\n", 503, mimetype="text/plain")
    return Response("ok\n", mimetype="text/plain")
