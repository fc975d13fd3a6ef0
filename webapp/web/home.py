"""The home page and the rules. Neither touches the session."""

from flask import Blueprint, render_template

from webapp.web import notes

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
def page() -> str:
    """Offer the two games, and then the tools."""
    return render_template("web/home.html", note=notes.take())


@blueprint.get("/rules/")
def rules() -> str:
    """Give the rules of both games, with every ruling."""
    return render_template("web/rules.html")
