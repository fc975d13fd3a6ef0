"""The page for the projector: a link for the room to join one deal, and counts of how it plays."""

import ipaddress
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import urlsplit

import msgspec
import segno
from flask import Blueprint, current_app, render_template, request, url_for
from markupsafe import Markup
from werkzeug.datastructures import MultiDict

from webapp.cherries import rules
from webapp.cherries.cards import Cards, code, deal_code
from webapp.cherries.coach import coach
from webapp.cherries.next_game import StartForm
from webapp.cherries.rules import Game, Move, Phase
from webapp.sessions.schema import Lookup

blueprint = Blueprint("class", __name__, url_prefix="/cherries/class")
LOOKUPS = (Lookup("blackjack_deals", "cherries", ("state", "deal")),)
REFRESH_SECONDS = 3
MAX_LEAD = 3  # The chart of the pots has one bar for all who lead by this much or more.
FEWEST_BARS = 5  # In the first round's chart, so that its length does not give the cards away.


class GameSummary(msgspec.Struct):
    """The few fields of a stored `Game` that are counted. Decoding just these is much quicker."""

    deal: str
    phase: Phase
    won: int
    lost: int
    tied: int
    human: Cards
    computer: Cards
    first_hand_size: int | None = None


class StoredSummary(msgspec.Struct):
    """A game as `web/stored_games.py` stores it."""

    state: GameSummary


class Room(NamedTuple):
    """Counts of the players on one deal."""

    players: int
    finished: int
    first_hand_sizes: Counter[int]
    in_first_round: int  # Those who have not stopped yet.
    leads: Counter[int]  # By cherries won less cherries lost, within `MAX_LEAD` either way.


class FirstRound(NamedTuple):
    """The round that everyone on a deal gets."""

    cards: Cards  # Those that the human can draw, up to the one that goes over 21.
    coach_takes: int

    def total(self, count: int) -> int:
        """Add up the first few cards."""
        return rules.hand_sum(self.cards[:count])


@blueprint.get("/")
def page() -> str:
    """Show the room for the deal code in the address, or ask for one."""
    settings = {name: text for name in ("deal", "cherries") if (text := request.args.get(name))}
    form = StartForm(
        MultiDict({"cherries": str(current_app.config["STARTING_CHERRIES"])} | settings)
    )
    if not (form.validate() and form.deal.data):
        return render_template("cherries/class_form.html", form=form)
    deal, settings["deal"] = deal_code(form.deal.data), form.deal.data
    link = url_for("cherries.page", _external=True, **settings)
    room, first = (
        room_of(current_app.extensions["store"].find(LOOKUPS, deal), deal),
        first_round(deal),
    )
    return render_template(
        "cherries/class.html",
        settings=settings,
        link=link,
        qr_code=qr_code(link),
        is_local=is_local(urlsplit(link).hostname or ""),
        room=room,
        first=first,
        hand_sizes=range(max(FEWEST_BARS - 1, first.coach_takes, *room.first_hand_sizes) + 1),
        max_lead=MAX_LEAD,
        is_revealed="reveal" in request.args,
        refresh_seconds=REFRESH_SECONDS,
        code=code,
    )


def room_of(stored: Iterable[str], deal: str) -> Room:
    """Count some stored games."""
    games = [game for game in _readable(stored) if game.deal == deal]
    sizes = (_first_hand_size(game) for game in games)
    return Room(
        players=len(games),
        finished=sum(game.phase is Phase.GAME_OVER for game in games),
        first_hand_sizes=Counter(size for size in sizes if size is not None),
        in_first_round=sum(not _rounds(it) and it.phase is Phase.HUMAN_TURN for it in games),
        leads=Counter(max(-MAX_LEAD, min(it.won - it.lost, MAX_LEAD)) for it in games),
    )


def _readable(stored: Iterable[str]) -> Iterator[GameSummary]:
    """Decode some games. A damaged one is left out, since its player starts afresh."""
    decoder = msgspec.json.Decoder(StoredSummary)
    for text in stored:
        try:
            yield decoder.decode(text).state
        except msgspec.DecodeError:
            continue


def _rounds(game: GameSummary) -> int:
    """Return how many rounds a game has had."""
    return game.won + game.lost + game.tied


def _first_hand_size(game: GameSummary) -> int | None:
    """Return how many cards a player took in the first round, if that is known.

    Earlier versions did not record it. Their games show it only while that round is on the table.
    """
    return len(game.human) if _rounds(game) == 1 and game.computer else game.first_hand_size


@lru_cache(maxsize=64)
def first_round(deal: str) -> FirstRound:
    """Draw until the hand is over 21, and see where the coach would have stood."""
    hands: list[Game] = [rules.new_game(rules.MAX_POT, deal, _never_random)]
    while hands[-1].phase is Phase.HUMAN_TURN:
        hands.append(rules.play(hands[-1], Move.DRAW, _never_random))
    stands = (it for it in hands[:-1] if coach(it.human, it.deck).best_move == "stand")
    return FirstRound(hands[-1].human, len(next(stands, hands[-1]).human))


def _never_random(_count: int) -> int:
    """Stand in for the random choices, which a game with a deal code never asks for."""
    raise AssertionError("the deal code fixes every shuffle")


@lru_cache(maxsize=64)
def qr_code(link: str) -> Markup:
    """Draw a link as a QR code. It is black on white in a dark theme too, for the cameras."""
    picture = segno.make_qr(link, error="m").svg_inline(omitsize=True, light="#fff", border=4)
    return Markup(picture)


def is_local(host: str) -> bool:
    """Say whether a host name means "this machine", so that a phone would look at itself.

    >>> is_local("localhost"), is_local("127.0.0.1"), is_local("192.168.1.20")
    (True, True, False)
    """
    with suppress(ValueError):
        address = ipaddress.ip_address(host)
        return address.is_loopback or address.is_unspecified
    return not host or host.rstrip(".").rpartition(".")[2] == "localhost"
