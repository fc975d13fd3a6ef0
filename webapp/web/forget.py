"""Lets a player on a shared computer delete their games."""

from flask import Blueprint, render_template, url_for
from werkzeug import Response

from webapp.web import browser_memory, game_session, notes

blueprint = Blueprint("forget", __name__, url_prefix="/forget")


@blueprint.get("/")
def page() -> str:
    """Ask first, since this cannot be undone."""
    return render_template(
        "web/forget.html", is_known=game_session.stored_session().player is not None
    )


@blueprint.post("/")
def forget() -> Response:
    """Delete the games and the cookies."""
    game_session.stored_session().forget()
    browser_memory.drop_all()
    return notes.redirect_with(notes.Note.FORGOTTEN, url_for("home.page"))
