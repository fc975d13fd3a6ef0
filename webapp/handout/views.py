"""The page /handout/, and its zips."""

from flask import Blueprint, abort, current_app, render_template, request
from flask.typing import ResponseReturnValue

from webapp.advisor.assignment import Level
from webapp.handout.files import handout_files
from webapp.handout.tasks import CHERRIES, offered_tasks, task_values
from webapp.web.downloads import zip_download

blueprint = Blueprint("handout", __name__, url_prefix="/handout")
ZIP_NAMES = {str(level): f"advisor-{level}" for level in Level} | {CHERRIES: CHERRIES}


@blueprint.get("/")
def page() -> str:
    """Show one of the tasks that are set, and offer the files of all of them."""
    offered = offered_tasks(current_app.config)
    usual = str(Level.UNLIMITED) if Level.UNLIMITED in offered else CHERRIES
    wanted = request.args.get("level", usual)
    return render_template(
        "handout/page.html",
        zips={name: ZIP_NAMES[name] for name in offered},
        is_on_site=True,
        is_wanted_offered=wanted in offered,
        **task_values(wanted if wanted in offered else usual, current_app.config),
    )


@blueprint.get("/<zip_name>.zip")
def download(zip_name: str) -> ResponseReturnValue:
    """Send the same files that `blackjack-lab handout` writes."""
    offered = {ZIP_NAMES[name]: name for name in offered_tasks(current_app.config)}
    if zip_name not in offered:
        abort(404)
    return zip_download(zip_name, handout_files(offered[zip_name], current_app.config))
