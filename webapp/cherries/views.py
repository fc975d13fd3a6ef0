"""The pages of cherries: the table, the invitation to a game, and today's deal."""

import json
import secrets
from dataclasses import replace

from flask import g, render_template, request
from werkzeug import Response

from webapp.blackjack import IllegalMoveError
from webapp.cherries import days, invitation, rules, saved_game, start_form, wording
from webapp.cherries.coaching import Coaching, coaching_for, unseen_cards
from webapp.cherries.ending import ending_of
from webapp.cherries.player import GAME, CherriesPlayer
from webapp.cherries.rules import Move
from webapp.cherries.saved_game import SavedGame
from webapp.cherries.start_form import StartForm
from webapp.cherries.view_model import table_of
from webapp.sessions.database import UnavailableError
from webapp.web import moves, preferences, stored_games
from webapp.web.errors import TIMED_OUT

blueprint = moves.GameBlueprint("cherries", __name__, url_prefix="/cherries")
# What the page's script calls each key, also while its button is not on the page.
KEYS = json.dumps(
    {"D": "Draw", "S": "Stand", "C": "Continue", "Q": "Quit"}
    | {"N": "Full game", "M": "Play a match", "T": "Today's deal"}
)


@blueprint.url_value_preprocessor
def keep_link(_endpoint: str | None, _values: object) -> None:
    """Keep a link's settings, and any typed ones, in the address until a game starts."""
    g.page_query = start_form.with_typed(start_form.link_in(request.args), request.form)


@blueprint.get("/")
def page() -> str:
    """Show the table. Without a running game, a link opens on its invitation instead."""
    player, link = CherriesPlayer(), g.page_query
    if game := player.running_game:
        linked = StartForm(link) if link else None
        offer = linked if linked and not linked.is_for(game) else None
        return _table(game, offer=offer, link=link if offer and not offer.errors else {})
    start = invitation.invitation_for(player, StartForm(link or player.next_link))
    if player.game and not link:
        return _table(player.game, ending=ending_of(player.game), start=start, record=player.record)
    coach = Coaching(preferences.load().coach)
    return _render("cherries/greeting.html", start=start, record=player.record, coach=coach)


@blueprint.get("/today/")
def today() -> str:
    """Offer today's deal, or show how it went."""
    player, form = CherriesPlayer(), StartForm({"deal": days.todays_code(), "match": "1"})
    kept = (game for game in (player.todays_match, player.game) if game and game.is_todays_deal)
    played = next((game for game in kept if game.is_over and not game.was_quit), None)
    return _render(
        "cherries/today.html",
        ending=ending_of(played) if played else None,
        start=invitation.invitation_for(player, form),
        running=player.running_game,
        can_resume=player.unfinished_try_at(form.code) is not None,
        record=player.record,
        days=invitation.last_days(player),
        time_left=invitation.time_until_next_deal(),
        seconds_left=round(days.seconds_until_tomorrow()) + 1,
    )


@blueprint.post("/")
def move() -> Response:
    """Make one move.

    During a game, Start counts only from a form that has warned the player, and so is `confirmed`.
    With `switch` the new game starts now, and otherwise it is offered after this one.
    """
    moves.require_current_step(GAME)
    player = CherriesPlayer()
    # The buttons for a quick game and for a match send no `action`.
    is_start_button = "quick" in request.form or request.form.get("match") in ("new", "daily")
    action = Move.START if is_start_button else request.form.get("action")
    game = player.running_game
    if action == Move.START and (game is None or "confirmed" in request.form):
        _start(player, is_for_later=game is not None and "switch" not in request.form)
    elif game and action in rules.legal_moves(game):
        _play(player, game, Move(action))
    else:
        raise IllegalMoveError(action)
    return moves.back_to_game()


@blueprint.post("/coach")
def coach() -> Response:
    """Turn the coach on or off. This is no move, so the game's open forms stay valid."""
    chosen = preferences.load()
    if chosen.coach:
        chosen = replace(chosen, last_coached_step=stored_games.step(GAME))
    stored_games.save({preferences.KEY: replace(chosen, coach=request.args.get("turn") == "on")})
    return moves.back_to_game()


@blueprint.app_template_global()
def running_game_of_cherries() -> SavedGame | None:
    """Give the home page a game to resume. That page must also open while the database is down."""
    try:
        return None if TIMED_OUT in request.environ else CherriesPlayer().running_game
    except UnavailableError:
        return None


def _play(player: CherriesPlayer, game: SavedGame, move: Move) -> None:
    """Save a move. If it ends the game, a link that is still unanswered is offered next."""
    chosen = preferences.load()
    saw_advice = chosen.coach or chosen.last_coached_step == stored_games.step(GAME)
    game = saved_game.play(game, move, secrets.randbelow, saw_advice)
    if game.is_over and g.page_query:
        game, g.page_query = replace(game, next_link=g.page_query), {}
    player.save_move(game)


def _start(player: CherriesPlayer, *, is_for_later: bool) -> None:
    """Start what the button asks for. If that cannot be, the next page shows why."""
    form = StartForm(start_form.link_of_button(request.form, start_form.link_in(request.args)))
    typed_deal, pot = form.deal.data or "", form.cherries.data
    if form.errors or pot is None:
        g.page_query = form.link
        return
    g.page_query = {}
    if player.running_game and form.is_for_a_day and form.is_for(player.running_game):
        return  # The player goes on with it.
    if is_for_later:
        player.postpone(form.link)
    elif form.is_match:
        player.start(saved_game.start_match(typed_deal, secrets.randbelow))
    else:
        player.start(saved_game.start_game(pot, typed_deal, secrets.randbelow))


def _table(game: SavedGame, **more: object) -> str:
    """Render a game, running or over."""
    coach = coaching_for(game, is_on=preferences.load().coach)
    table = table_of(game, coach.advised_move, is_just_played=stored_games.was_just_saved(GAME))
    is_deck_shown = not game.is_over or (game.has_endgames and table.during_reveal)
    unseen = unseen_cards(game, coach) if is_deck_shown else None
    return _render("cherries/table.html", table=table, coach=coach, unseen=unseen, **more)


def _render(template: str, **values: object) -> str:
    """Render a page, with what every page of cherries needs."""
    return render_template(template, keys=KEYS, wording=wording, **values, **moves.page_state(GAME))
