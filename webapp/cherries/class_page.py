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

from webapp.cherries import match, rules
from webapp.cherries.cards import Cards, code, never_random
from webapp.cherries.next_game import StartForm
from webapp.cherries.review import coach_move
from webapp.cherries.rules import Move, Phase
from webapp.cherries.saved_game import KEY, FirstTry
from webapp.sessions.schema import Lookup

blueprint = Blueprint("class", __name__, url_prefix="/cherries/class")
# A player is found by the deal of their game, or by that of an earlier try which it remembers.
LOOKUPS = (
    Lookup("blackjack_deals", KEY, ("state", "deal")),
    Lookup("blackjack_first_tries", KEY, ("state", "first_try", "tried_deal")),
)
REFRESH_SECONDS = 3
# The chart of the pots has one bar for all who lead by this much or more.
MAX_LEAD, MAX_LEAD_IN_MATCH = 3, 5
MAX_LINK_LENGTH = 1000  # A QR code holds a little more, but no camera could read it from a seat.
FEWEST_BARS = 5  # In the first round's chart, so that its length does not give the cards away.


class GameSummary(msgspec.Struct):
    """The few fields of a `SavedGame` that are counted. Decoding just these is much quicker."""

    deal: str
    phase: Phase
    won: int
    lost: int
    tied: int
    human: Cards
    computer: Cards
    first_hand_size: int | None = None
    first_try: FirstTry | None = None


class StoredSummary(msgspec.Struct):
    """A game as `web/stored_games.py` stores it."""

    state: GameSummary


class Entrant(NamedTuple):
    """One player's first try at the deal."""

    first_hand_size: int | None
    gained: int
    is_finished: bool
    is_in_first_round: bool = False


class Room(NamedTuple):
    """Counts of the players on one deal."""

    players: int
    finished: int
    first_hand_sizes: Counter[int]
    in_first_round: int  # Those who have not stopped yet.
    leads: Counter[int]  # By cherries won less cherries lost, up to a limit either way.


class FirstRound(NamedTuple):
    """The round that everyone on a deal gets."""

    cards: Cards  # Those that the human can draw, up to the one that goes over 21.
    dealt: int  # How many of those a match deals. In a full game, it is 0.
    coach_takes: int

    def total(self, count: int) -> int:
        """Add up the first few cards."""
        return rules.hand_sum(self.cards[:count])


@blueprint.get("/")
def page() -> str:
    """Show the room for the deal code in the address, or ask for one."""
    is_match = request.args.get("match") == "1"
    given = {name: text for name in ("deal", "cherries") if (text := request.args.get(name))}
    if is_match:
        given.pop("cherries", None)
    form = StartForm(MultiDict({"cherries": str(current_app.config["STARTING_CHERRIES"])} | given))
    if not (form.validate() and form.deal.data):
        return render_template("cherries/class_form.html", form=form)
    settings = {name: form[name].data for name in given}
    if is_match:
        settings["match"] = 1
    link = url_for("cherries.page", _external=True, **settings)
    max_lead = MAX_LEAD_IN_MATCH if is_match else MAX_LEAD
    room = room_of(current_app.extensions["store"].find(LOOKUPS, form.code), form.code, max_lead)
    first, is_revealed = first_round(form.code, is_match), "reveal" in request.args
    sizes = [first.dealt, first.dealt + FEWEST_BARS - 1, *room.first_hand_sizes]
    if is_revealed:
        sizes.append(first.coach_takes)
    return render_template(
        "cherries/class.html",
        settings=settings,
        link=link,
        qr_code=qr_code(link) if len(link) <= MAX_LINK_LENGTH else None,
        is_local=is_local(urlsplit(link).hostname or ""),
        room=room,
        first=first,
        hand_sizes=range(min(sizes), max(sizes) + 1),
        max_lead=max_lead,
        is_revealed=is_revealed,
        refresh_seconds=REFRESH_SECONDS,
        code=code,
    )


def room_of(stored: Iterable[str], deal: str, max_lead: int) -> Room:
    """Count some stored games."""
    entrants = [entrant for game in _readable(stored) if (entrant := _entrant(game, deal))]
    sizes = (entrant.first_hand_size for entrant in entrants)
    return Room(
        players=len(entrants),
        finished=sum(entrant.is_finished for entrant in entrants),
        first_hand_sizes=Counter(size for size in sizes if size is not None),
        in_first_round=sum(entrant.is_in_first_round for entrant in entrants),
        leads=Counter(max(-max_lead, min(entrant.gained, max_lead)) for entrant in entrants),
    )


def _entrant(game: GameSummary, deal: str) -> Entrant | None:
    """Return a player's first try at a deal: an earlier game, or else the current one."""
    if game.first_try and game.first_try.tried_deal == deal:
        return Entrant(game.first_try.first_hand_size, game.first_try.gained, is_finished=True)
    if game.deal != deal:
        return None
    return Entrant(
        _first_hand_size(game),
        game.won - game.lost,
        is_finished=game.phase is Phase.GAME_OVER,
        is_in_first_round=not _rounds(game) and game.phase is Phase.HUMAN_TURN,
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
def first_round(deal: str, is_match: bool) -> FirstRound:
    """Draw until the hand is over 21, and see where the coach would have stood."""
    turns = [match.new_match(deal) if is_match else rules.new_game(match.POT, deal, never_random)]
    while turns[-1].phase is Phase.HUMAN_TURN:
        turns.append(rules.play(turns[-1], Move.DRAW, never_random))
    stand = next(game for game in turns if coach_move(game) is not Move.DRAW)
    return FirstRound(turns[-1].human, dealt=len(turns[0].human), coach_takes=len(stand.human))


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
