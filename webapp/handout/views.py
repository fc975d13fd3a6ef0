"""The page /handout/, and its zips."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from wtforms import Form

from webapp.advisor.assignment import Level
from webapp.advisor.forms import level_field
from webapp.handout.files import cherries_files, handout_files, task_values
from webapp.web.downloads import zip_download

blueprint = Blueprint("handout", __name__, url_prefix="/handout")


class HandoutForm(Form):
    """Which level's handout is wanted."""

    level = level_field()


@blueprint.get("/")
def page() -> str:
    """Show the task of a level or of cherries, and offer all the files."""
    form = HandoutForm(request.args)
    if form.level.data == "cherries":
        return render_template("handout/page.html", form=form, level=None)
    level = Level(form.level.data) if form.validate() else Level.UNLIMITED
    return render_template("handout/page.html", form=form, **task_values(level))


@blueprint.get(f"/advisor-<any({', '.join(repr(level.value) for level in Level)}):level>.zip")
def download(level: str) -> ResponseReturnValue:
    """Send the same files that `blackjack-lab handout` writes."""
    return zip_download(f"advisor-{level}", handout_files(Level(level)))


@blueprint.get("/cherries.zip")
def download_cherries() -> ResponseReturnValue:
    """Send the same file that `blackjack-lab handout cherries` writes."""
    return zip_download("cherries", cherries_files())
