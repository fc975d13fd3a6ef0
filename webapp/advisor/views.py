"""The advisor's three levels, one question at a time."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from types import SimpleNamespace
from typing import TypeVar

from flask import current_app, redirect, render_template, request, url_for
from flask.blueprints import BlueprintSetupState
from werkzeug import Response
from werkzeug.datastructures import MultiDict

from webapp.advisor import program
from webapp.advisor.advice import advice_for
from webapp.advisor.assignment import Answer, Level, Question
from webapp.advisor.forms import TableForm, form_for
from webapp.advisor.playback import Turn
from webapp.advisor.saved_dialogue import SavedDialogue
from webapp.advisor.view_model import view_of
from webapp.blackjack import IllegalMoveError
from webapp.common.errors import DamagedGameError
from webapp.common.text import as_shown
from webapp.sessions.session import DAY
from webapp.web import browser_memory, moves, preferences, stored_games

blueprint = moves.GameBlueprint("advisor", __name__, url_prefix="/advisor")
LEVEL = f"/<any({', '.join(repr(level.value) for level in Level)}):level>"
T = TypeVar("T")


@blueprint.record_once
def share_the_assignment(setup: BlueprintSetupState) -> None:
    """Let other pages name the levels and the results, although their code imports no game."""
    setup.app.jinja_env.globals.update(program=program, levels=Level)


@blueprint.get("/")
def index() -> Response:
    """Lead to the level of the game in progress, or else to the unlimited one."""
    return redirect(url_for(".page", level=_level_in_progress()))


@blueprint.get(f"{LEVEL}/")
def page(level: str) -> str:
    """Show the hand, the waiting question, the odds and the transcript."""
    saved, turn = _with_dialogue(level, lambda saved: (saved, saved.resume()))
    if saved.transcript and turn.question and level != _level_in_progress():
        browser_memory.keep("level", level, current_app.config["SESSION_DAYS"] * DAY)
    elif not turn.question and level == _level_in_progress():
        browser_memory.drop("level")
    decks = preferences.load().decks or current_app.config["DECKS"]
    advice, state = advice_for(saved, turn, decks), moves.page_state(_key(level))
    return render_template(
        "advisor/page.html",
        saved=saved,
        turn=turn,
        advice=advice,
        view=view_of(saved, turn, advice, state["note"]),
        error=_error_line(saved, turn),
        decks=decks,
        addresses=_addresses(request.script_root, level),
        **state,
    )


@blueprint.post(f"{LEVEL}/")
def answer(level: str) -> Response:
    """Give the program one more answer."""
    return _save(level, _with_dialogue(level, lambda saved: saved.answer(_validated_answer)))


@blueprint.post(f"{LEVEL}/undo")
def undo(level: str) -> Response:
    """Undo the last answer, or undo a Start over."""
    return _save(level, _with_dialogue(level, SavedDialogue.undo))


@blueprint.post(f"{LEVEL}/restart")
def restart(level: str) -> Response:
    """Begin again with an empty transcript."""
    return _save(level, _load(level).restart())


@blueprint.post(f"{LEVEL}/table")
def describe_table(level: str) -> Response:
    """Note the dealer's up card, or the number of decks for every game: whichever was sent."""
    form = TableForm(request.form)
    if any(field.raw_data and not field.validate(form) for field in form):
        raise IllegalMoveError("no such up card or number of decks")
    changed: dict[str, object] = {}
    if form.decks.raw_data:
        chosen = replace(preferences.load(), decks=form.decks.data)
        changed[preferences.KEY] = chosen
    if form.up.raw_data:
        card = form.up.data or None
        changed[_key(level)] = _with_dialogue(level, lambda saved: saved.with_up_card(card))
    stored_games.save(changed)
    return moves.back_to_game()


@blueprint.get(f"{LEVEL}/transcript.txt")
def transcript(level: str) -> Response:
    """Download every finished line."""
    download = {"Content-Disposition": f'attachment; filename="{level}.txt"'}
    return Response(_load(level).transcript, mimetype="text/plain", headers=download)


@blueprint.before_request
def refuse_stale_forms() -> None:
    """Let a form act only on the dialogue that it showed."""
    if request.method == "POST" and request.view_args:
        moves.require_current_step(_key(request.view_args["level"]))


def _level_in_progress() -> str:
    """Return the level at which this browser last showed an unfinished dialogue."""
    level = browser_memory.recall("level")
    return level if level in list(Level) else Level.UNLIMITED


@lru_cache(maxsize=16)
def _addresses(_script_root: str, level: str) -> SimpleNamespace:
    """Return where a level's page leads. That changes only with the path that the site is under."""
    return SimpleNamespace(
        page=url_for(".page", level=level),
        undo=url_for(".undo", level=level),
        restart=url_for(".restart", level=level),
        table=url_for(".describe_table", level=level),
        transcript=url_for(".transcript", level=level),
        levels=[(each.value, url_for(".page", level=each)) for each in Level],
        rules=url_for("home.rules"),
    )


def _validated_answer(question: Question) -> Answer:
    """Validate the posted answer with the form of the question that it answers."""
    form = form_for(question)(request.form)
    number = form.answer.data if form.validate() else None
    return Answer(as_shown(request.form.get("answer", "")), number)


def _error_line(saved: SavedDialogue, turn: Turn) -> str | None:
    """Return the error for a rejected last answer, by validating it with its form again."""
    if not (turn.question and turn.is_retry):
        return None
    form = form_for(turn.question)(MultiDict({"answer": saved.answers[-1].text}))
    return None if form.validate() else str(form.answer.errors[0])


def _key(level: str) -> str:
    """Return a level's session key. Each level keeps its own dialogue."""
    return f"advisor/{level}"


def _load(level: str) -> SavedDialogue:
    """Return the player's dialogue at a level, or a new one."""
    return stored_games.load(_key(level), SavedDialogue) or SavedDialogue(Level(level))


def _with_dialogue(level: str, action: Callable[[SavedDialogue], T]) -> T:
    """Act on the player's dialogue, or on a new one if its answers cannot be replayed."""
    try:
        return action(_load(level))
    except DamagedGameError as error:
        stored_games.report_damage(_key(level), error)
        return action(SavedDialogue(Level(level)))


def _save(level: str, saved: SavedDialogue) -> Response:
    """Store a dialogue and lead back to it."""
    stored_games.save({_key(level): saved})
    return moves.back_to_game()
