"""The home page and the rules. Neither touches the session."""

from flask import Blueprint, render_template

from webapp import playing
from webapp.rules.advisor import Level
from webapp.rules.questions import QUESTIONS

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
def page() -> str:
    """Offer the two games, and then the tools."""
    return render_template("home.html", levels=Level, note=playing.note_for())


@blueprint.get("/rules/")
def rules() -> str:
    """Give the rules of both games, with every ruling."""
    return render_template("rules.html", questions=QUESTIONS)
