"""The advisor's three levels, one question at a time."""

from dataclasses import replace

from flask import Blueprint, current_app, redirect, render_template, request, url_for
from werkzeug import Response

from webapp import playing
from webapp.display.advisor import view_of
from webapp.display.odds import advice_for
from webapp.forms.games import ANSWER_FORMS
from webapp.forms.odds import TableForm
from webapp.rules import sitting as sittings
from webapp.rules.advisor import Level
from webapp.rules.blackjack import IllegalMoveError
from webapp.rules.sitting import Sitting

blueprint = Blueprint("advisor", __name__, url_prefix="/advisor")
LEVEL = f"/<any({', '.join(repr(level.value) for level in Level)}):level>"


@blueprint.get("/")
def index() -> Response:
    """Lead to the whole assignment."""
    return redirect(url_for(".page", level=Level.UNLIMITED))


@blueprint.get(f"{LEVEL}/")
def page(level: str) -> str:
    """Show the hand, the waiting question, the odds and the transcript."""
    sitting = _load(level)
    conversation = sittings.resume(sitting)
    decks = playing.preferences().decks or current_app.config["DECKS"]
    return render_template(
        "advisor/page.html",
        view=view_of(sitting, conversation),
        advice=advice_for(sitting, conversation, decks),
        decks=decks,
        levels=Level,
        step=playing.step(_key(level)),
        note=playing.note_for(_key(level)),
    )


@blueprint.post(f"{LEVEL}/")
def answer(level: str) -> Response:
    """Let the waiting question's form judge an answer, and hand its verdict to the dialogue."""
    sitting = _load(level)
    question = sittings.resume(sitting).waiting().question
    form = ANSWER_FORMS[question](request.form)
    return _save(level, sittings.answer(sitting, form.verdict()))


@blueprint.post(f"{LEVEL}/undo")
def undo(level: str) -> Response:
    """Take back the last answer."""
    return _save(level, sittings.undo(_load(level)))


@blueprint.post(f"{LEVEL}/restart")
def restart(level: str) -> Response:
    """Begin again with an empty transcript."""
    return _save(level, Sitting(Level(level)))


@blueprint.post(f"{LEVEL}/table")
def describe_table(level: str) -> Response:
    """Note the dealer's up card for this game, and the number of decks for every game."""
    form = TableForm(request.form)
    if not form.validate():
        raise IllegalMoveError("no such up card or number of decks")
    playing.save(playing.PREFERENCES, replace(playing.preferences(), decks=form.decks.data))
    return _save(level, replace(_load(level), up_card=form.up.data or None))


@blueprint.get(f"{LEVEL}/transcript.txt")
def transcript(level: str) -> Response:
    """Download every finished line."""
    download = {"Content-Disposition": f'attachment; filename="{level}.txt"'}
    return Response(_load(level).transcript, mimetype="text/plain", headers=download)


@blueprint.before_request
def refuse_stale_forms() -> None:
    """Let a form act only on the dialogue that it showed."""
    if request.method == "POST" and request.view_args:
        playing.require_current_step(_key(request.view_args["level"]))


def _key(level: str) -> str:
    """Return a level's session key. Each level keeps its own dialogue."""
    return f"advisor/{level}"


def _load(level: str) -> Sitting:
    """Return the player's sitting at a level, or a new one."""
    return playing.load(_key(level), Sitting) or Sitting(Level(level))


def _save(level: str, sitting: Sitting) -> Response:
    """Store a sitting and lead back to it."""
    playing.save(_key(level), sitting)
    return playing.back_to_game()
