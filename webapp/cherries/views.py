"""The cherries table."""

import secrets
from dataclasses import replace

from flask import Blueprint, current_app, render_template, request
from werkzeug import Response
from werkzeug.datastructures import MultiDict

from webapp.blackjack import IllegalMoveError
from webapp.cherries import rules
from webapp.cherries.forms import StartForm
from webapp.cherries.rules import Game, Move
from webapp.cherries.view_model import coaching_for, table_of
from webapp.web import game_session, preferences

blueprint = Blueprint("cherries", __name__, url_prefix="/cherries")
KEY = "cherries"
QUICK_POT = 3
MAX_ECHO = 200  # How much of a field an address carries back to the form.


@blueprint.get("/")
def page() -> str:
    """Show the table, or the greeting. A link's `deal` and `cherries` fill in the start form."""
    game = game_session.load(KEY, Game)
    moves = rules.legal_moves(game)
    return render_template(
        "cherries/table.html" if game else "cherries/greeting.html",
        table=table_of(game) if game else None,
        moves=moves,
        coach=coaching_for(game, preferences.load().coach),
        coach_step=game_session.step(preferences.KEY),
        form=_start_form(request.args) if Move.START in moves else None,
        quick_pot=QUICK_POT,
        linked_deal=_linked_deal(),
        step=game_session.step(KEY),
        note=game_session.note_for(KEY),
    )


@blueprint.post("/")
def move() -> Response:
    """Make one move."""
    game_session.require_current_step(KEY)
    game = game_session.load(KEY, Game)
    action = Move.START if "quick" in request.form else request.form.get("action")
    if action not in rules.legal_moves(game):
        raise IllegalMoveError(action)
    if game is None or action == Move.START:
        return _start()
    game_session.save(KEY, rules.play(game, Move(action), secrets.randbelow))
    game_session.commit()
    return game_session.back_to_game(deal=_linked_deal())


@blueprint.post("/coach")
def coach() -> Response:
    """Turn the odds on or off. This is no move, so the game's open forms stay valid."""
    game_session.require_current_step(preferences.KEY)
    chosen = preferences.load()
    game_session.save(preferences.KEY, replace(chosen, coach=not chosen.coach))
    game_session.commit()
    return game_session.back_to_game(deal=_linked_deal())


def _start() -> Response:
    """Start a game, or send what was typed back to the form, which then shows its errors."""
    typed = request.form.copy()
    if "quick" in typed:
        typed["cherries"] = str(QUICK_POT)
    form = _start_form(typed)
    if form.errors or form.cherries.data is None:
        return game_session.back_to_game(**{f.name: typed.get(f.name, "")[:MAX_ECHO] for f in form})
    game_session.save(
        KEY, rules.new_game(form.cherries.data, form.deal.data or "", secrets.randbelow)
    )
    game_session.commit()
    return game_session.back_to_game()


def _start_form(values: "MultiDict[str, str]") -> StartForm:
    """Return the start form, validated, with the host's pot unless another is given."""
    form = StartForm(values, cherries=current_app.config["STARTING_CHERRIES"])
    form.validate()
    return form


def _linked_deal() -> str | None:
    """Return a link's deal code. It stays in the address until a game can start with it."""
    return request.args.get("deal", "")[:MAX_ECHO] or None
