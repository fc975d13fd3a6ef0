"""The cherries table."""

import secrets
from dataclasses import replace

from flask import render_template, request
from werkzeug import Response

from webapp.blackjack import IllegalMoveError
from webapp.cherries import next_game, rules, wording
from webapp.cherries.rules import Game, Move
from webapp.cherries.view_model import coaching_for, table_of
from webapp.web import moves, preferences, stored_games

blueprint = moves.GameBlueprint("cherries", __name__, url_prefix="/cherries")
KEY = "cherries"
QUICK_POT = 3


@blueprint.get("/")
def page() -> str:
    """Show the table, or the greeting. A link's `deal` and `cherries` fill in the start form."""
    game = stored_games.load(KEY, Game)
    legal_moves = rules.legal_moves(game)
    is_running = game is not None and Move.START not in legal_moves
    return render_template(
        "cherries/table.html" if game else "cherries/greeting.html",
        table=table_of(game) if game else None,
        moves=legal_moves,
        coach=coaching_for(game, preferences.load().coach),
        form=None if is_running else next_game.start_form(game),
        linked=next_game.linked_settings(game) if game and is_running else None,
        wording=wording,
        coach_step=stored_games.step(preferences.KEY),
        quick_pot=QUICK_POT,
        **moves.page_state(KEY),
    )


@blueprint.post("/")
def move() -> Response:
    """Make one move."""
    moves.require_current_step(KEY)
    game = stored_games.load(KEY, Game)
    action = Move.START if "quick" in request.form else request.form.get("action")
    if action not in rules.legal_moves(game):
        raise IllegalMoveError(action)
    if game is None or action == Move.START:
        return _start(game)
    stored_games.save({KEY: rules.play(game, Move(action), secrets.randbelow)})
    return moves.back_to_game()


@blueprint.post("/link")
def follow_link() -> Response:
    """Answer the offer to leave a running game for a link's: `switch` now, or else later."""
    if "switch" not in request.form:
        next_game.postpone_link()
        return moves.back_to_game()
    moves.require_current_step(KEY)
    game = stored_games.load(KEY, Game)
    if game is None or next_game.linked_settings(game) is None:
        raise IllegalMoveError("there is no link to follow")
    return _start(game)


@blueprint.post("/coach")
def coach() -> Response:
    """Turn the coach on or off. This is no move, so the game's open forms stay valid."""
    chosen, wanted = preferences.load(), request.args.get("turn")
    if wanted is None:  # A form that does not say which way can only switch what it saw.
        moves.require_current_step(preferences.KEY)
    is_on = not chosen.coach if wanted is None else wanted == "on"
    stored_games.save({preferences.KEY: replace(chosen, coach=is_on)})
    return moves.back_to_game()


@blueprint.url_value_preprocessor
def keep_settings(_endpoint: str | None, _values: object) -> None:
    """Keep a link's or a form's settings. This runs first, before the database can fail."""
    next_game.remember()


def _start(last_game: Game | None) -> Response:
    """Start a game. If the form has errors, its page shows them beside what was typed."""
    form = next_game.start_form(last_game, QUICK_POT if "quick" in request.form else None)
    if form.errors or (pot := form.cherries.data) is None:
        return moves.back_to_game()
    stored_games.save({KEY: rules.new_game(pot, form.deal.data or "", secrets.randbelow)})
    next_game.forget()
    return moves.back_to_game()
