"""The cherries table."""

import json
import secrets
from dataclasses import replace

from flask import render_template, request
from werkzeug import Response

from webapp.blackjack import IllegalMoveError
from webapp.cherries import (
    cards,
    coach_wording,
    match,
    next_game,
    record,
    rules,
    saved_game,
    wording,
)
from webapp.cherries.record import MatchRecord
from webapp.cherries.rules import Move
from webapp.cherries.saved_game import KEY, SavedGame
from webapp.cherries.sharing import share_text
from webapp.cherries.view_model import coaching_for, table_of
from webapp.sessions.database import UnavailableError
from webapp.web import moves, preferences, stored_games
from webapp.web.errors import TIMED_OUT

blueprint = moves.GameBlueprint("cherries", __name__, url_prefix="/cherries")
QUICK_POT = 3
# What the page's script calls each key, also while its button is not on the page.
KEYS = json.dumps(
    {"D": "Draw", "S": "Stand", "C": "Continue", "Q": "Quit"}
    | {"N": "New game", "M": "New match", "T": "Today's deal"}
)


@blueprint.get("/")
def page() -> str:
    """Show the table, or the greeting. A link's `deal` and `cherries` fill in the start form."""
    game = stored_games.load(KEY, SavedGame)
    is_running = game is not None and not game.is_over
    return render_template(
        "cherries/table.html" if game else "cherries/greeting.html",
        table=table_of(game, is_just_played=stored_games.was_just_saved(KEY)) if game else None,
        moves=rules.legal_moves(game),
        coach=coaching_for(game, preferences.load().coach),
        linked=next_game.linked_settings(game) if game and is_running else None,
        is_match_link=next_game.has_match_link(),
        keys=KEYS,
        wording=wording,
        coach_wording=coach_wording,
        coach_step=stored_games.step(preferences.KEY),
        **({} if is_running else _between_games(game)),
        **moves.page_state(KEY),
    )


def _between_games(last: SavedGame | None) -> dict[str, object]:
    """Return what the page needs when no game is running: the start form, and the last match."""
    shown = {
        "form": next_game.start_form(last),
        "has_link": next_game.has_link(),
        "card_code": cards.code,
        "quick_pot": QUICK_POT,
        "record": _load_record(),
    }
    if last and last.is_match:
        return shown | {"share_text": share_text(last)}
    return shown


@blueprint.post("/")
def move() -> Response:
    """Make one move."""
    moves.require_current_step(KEY)
    game = stored_games.load(KEY, SavedGame)
    # The buttons for a quick game and for a match send no `action`.
    is_start_button = "quick" in request.form or request.form.get("match") in ("new", "daily")
    action = Move.START if is_start_button else request.form.get("action")
    if action not in rules.legal_moves(game):
        raise IllegalMoveError(action)
    if game and action != Move.START:
        _play(game, Move(action))
    elif request.form.get("match") == "daily":
        _start_daily(game)
    else:
        _start(game, is_match=request.form.get("match") == "new")
    return moves.back_to_game()


@blueprint.post("/link")
def follow_link() -> Response:
    """Answer the offer to leave a running game for a link's: `switch` now, or else later."""
    if "switch" not in request.form:
        next_game.postpone_link()
        return moves.back_to_game()
    moves.require_current_step(KEY)
    game = stored_games.load(KEY, SavedGame)
    if game is None or next_game.linked_settings(game) is None:
        raise IllegalMoveError("there is no link to follow")
    _start(game, is_match=next_game.has_match_link())
    return moves.back_to_game()


@blueprint.post("/coach")
def coach() -> Response:
    """Turn the coach on or off. This is no move, so the game's open forms stay valid."""
    chosen, wanted = preferences.load(), request.args.get("turn")
    if wanted is None:  # A form that does not say which way can only switch what it saw.
        moves.require_current_step(preferences.KEY)
    is_on = not chosen.coach if wanted is None else wanted == "on"
    if chosen.coach:
        chosen = replace(chosen, last_coached_step=stored_games.step(KEY))
    stored_games.save({preferences.KEY: replace(chosen, coach=is_on)})
    return moves.back_to_game()


@blueprint.url_value_preprocessor
def keep_settings(_endpoint: str | None, _values: object) -> None:
    """Keep a link's or a form's settings. This runs first, before the database can fail."""
    next_game.remember()


@blueprint.app_template_global()
def todays_deal_code() -> str:
    """Give the home page and the start form the code of today's deal."""
    return match.todays_code()


@blueprint.app_template_global()
def running_game_of_cherries() -> SavedGame | None:
    """Give the home page a game to resume. That page must also open while the database is down."""
    if TIMED_OUT in request.environ:
        return None
    try:
        game = stored_games.load(KEY, SavedGame)
    except UnavailableError:
        return None
    return game if game and not game.is_over else None


def _play(game: SavedGame, move: Move) -> None:
    """Save a move. A match that it finishes enters the record, in the same transaction."""
    chosen = preferences.load()
    saw_advice = chosen.coach or chosen.last_coached_step == stored_games.step(KEY)
    game = saved_game.play(game, move, secrets.randbelow, saw_advice)
    if record.enters_record(game):
        stored_games.save({KEY: game, record.KEY: record.with_match(_load_record(), game)})
    else:
        stored_games.save({KEY: game})


def _start(last: SavedGame | None, is_match: bool) -> None:
    """Start what the form asks for. If it has errors, its page shows them beside what was typed."""
    fixed_pot = QUICK_POT if "quick" in request.form else None
    form = next_game.start_form(last, match.POT if is_match else fixed_pot)
    if form.errors or (pot := form.cherries.data) is None:
        return
    typed_deal = form.deal.data or ""
    if is_match:
        _start_match(last, typed_deal)
    else:
        stored_games.save({KEY: saved_game.start_game(pot, typed_deal, secrets.randbelow, last)})
    next_game.forget()


def _start_daily(last: SavedGame | None) -> None:
    """Start the deal of the day. Any other code in the form waits for the next game."""
    waiting_code = next_game.start_form(last).code
    _start_match(last, match.todays_code())
    if waiting_code in ("", match.todays_code()):
        next_game.forget()
    else:
        next_game.postpone_link()


def _start_match(last: SavedGame | None, typed_deal: str) -> None:
    """Start a match. Only the first try at today's deal will enter the record."""
    game = saved_game.start_match(typed_deal, secrets.randbelow, last)
    so_far = _load_record()
    if game.deal == so_far.daily_deal:
        stored_games.save({KEY: replace(game, is_daily_replay=True)})
    elif game.deal == match.todays_code():
        stored_games.save({KEY: game, record.KEY: record.with_daily_begun(so_far)})
    else:
        stored_games.save({KEY: game})


def _load_record() -> MatchRecord:
    """Return this browser's record, which may be empty."""
    return stored_games.load(record.KEY, MatchRecord) or MatchRecord()
