"""The page for the projector: a link for the room to join one deal, and counts of how it plays."""

import ipaddress
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import urlsplit

import msgspec
import segno
from flask import Blueprint, current_app, render_template, request, url_for
from markupsafe import Markup

from webapp.cherries import earlier_versions, first_try, match, rules, saved_game
from webapp.cherries.cards import Cards, code, never_random
from webapp.cherries.first_try import FirstTry
from webapp.cherries.review import coach_move
from webapp.cherries.rules import Game, Move, Phase
from webapp.cherries.start_form import StartForm, link_in
from webapp.sessions.schema import Lookup

blueprint = Blueprint("class", __name__, url_prefix="/cherries/class")
TRIES_BY_DEAL = Lookup("blackjack_tries", first_try.KEY_PREFIX, ("state", "deal"))
LOOKUPS = (TRIES_BY_DEAL, *earlier_versions.LOOKUPS)
REFRESH_SECONDS = 3
# The chart of the pots has one bar for all who lead by this much or more.
MAX_LEAD, MAX_LEAD_IN_MATCH = 3, 5
MAX_LINK_LENGTH = 1000  # A QR code holds a little more, but no camera could read it from a seat.
FEWEST_BARS = 5  # In the first round's chart, so that its length does not give the cards away.


class StoredTry(msgspec.Struct):
    """A first try as `web/stored_games.py` stores it."""

    state: FirstTry


class FirstRound(NamedTuple):
    """The round that everyone on a deal gets."""

    cards: Cards  # Those that the human can draw, up to the one that goes over 21.
    dealt: int  # How many of those a match deals. In a full game, it is 0.
    coach_takes: int


class Bar(NamedTuple):
    """One column of a chart."""

    players: int
    height: float  # As a percentage of the tallest.
    label: str
    kind: str = ""  # Its class in the style sheet.
    codes: tuple[str, ...] = ()  # The cards that lead to it, once they are revealed.
    total: str = ""  # Their hand's.


@blueprint.get("/")
def page() -> str:
    """Show the room for the deal code in the address, or ask for one."""
    link = {name: text for name, text in link_in(request.args).items() if text}
    form = StartForm(link)
    if form.errors or not form.deal.data:
        return render_template("cherries/class_form.html", form=form)
    pot = {"cherries": form.cherries.data} if "cherries" in link else {}
    settings = {"deal": form.deal.data} | ({"match": 1} if form.is_match else pot)
    address = url_for("cherries.page", _external=True, **settings)
    tries, first = [*_tries_at(form.code)], first_round(form.code, form.is_match)
    waiting = [each for each in tries if each.first_hand_size is None]
    is_revealed = "reveal" in request.args
    return render_template(
        "cherries/class.html",
        settings=settings,
        address=address,
        qr_code=qr_code(address) if len(address) <= MAX_LINK_LENGTH else None,
        is_local=is_local(urlsplit(address).hostname or ""),
        players=len(tries),
        finished=sum(each.is_over for each in tries),
        deciding=sum(not each.is_over for each in waiting),
        not_shown=sum(each.is_over for each in waiting),
        first_round=_first_round_bars(tries, first, is_revealed=is_revealed),
        pots=_pot_bars(tries, MAX_LEAD_IN_MATCH if form.is_match else MAX_LEAD),
        coach_takes=first.coach_takes if is_revealed else None,
        refresh_seconds=REFRESH_SECONDS,
    )


def _tries_at(deal: str) -> Iterator[FirstTry]:
    """Yield every player's first try at a deal. A damaged one is left out."""
    store, decoder = current_app.extensions["store"], msgspec.json.Decoder(StoredTry)
    for text in store.find([TRIES_BY_DEAL], deal):
        with suppress(msgspec.DecodeError):
            if (found := decoder.decode(text).state).deal == deal:  # SQLite stops at a NUL.
                yield found
    yield from earlier_versions.tries_at(deal, store.find(earlier_versions.LOOKUPS, deal))


def _first_round_bars(tries: list[FirstTry], first: FirstRound, *, is_revealed: bool) -> list[Bar]:
    """Count the players by how many cards they took in the first round."""
    sizes = Counter(each.first_hand_size for each in tries if each.first_hand_size is not None)
    ends = [first.dealt, first.dealt + FEWEST_BARS - 1, *sizes]
    ends += [first.coach_takes] if is_revealed else []
    bars = []
    for size in range(min(ends), max(ends) + 1):
        bar = Bar(sizes[size], _height(sizes, size), str(size))
        if is_revealed and 0 < size <= len(first.cards):
            hand = first.cards[:size]
            bar = bar._replace(
                codes=tuple(map(code, hand if size == min(ends) else hand[-1:])),
                total=f"{rules.hand_sum(hand)}{', over' if rules.is_bust(hand) else ''}",
            )
        bars.append(
            bar._replace(kind="coach") if is_revealed and size == first.coach_takes else bar
        )
    return bars


def _pot_bars(tries: list[FirstTry], max_lead: int) -> list[Bar]:
    """Count the players by the cherries that they have won, less those lost."""
    leads = Counter(max(-max_lead, min(each.gained, max_lead)) for each in tries)
    bars = []
    for lead in range(-max_lead, max_lead + 1):
        bound = {max_lead: "\u2265", -max_lead: "\u2264"}.get(lead, "")
        sign, kind = ("+", "ahead") if lead > 0 else ("\u2212", "behind") if lead < 0 else ("", "")
        bars.append(Bar(leads[lead], _height(leads, lead), f"{bound}{sign}{abs(lead)}", kind))
    return bars


def _height(counts: Counter[int], which: int) -> float:
    """Return one count as a percentage of the highest."""
    return round(100 * counts[which] / max(counts.values(), default=1), 1)


@lru_cache(maxsize=64)
def first_round(deal: str, is_match: bool) -> FirstRound:
    """Draw until the hand is over 21, and see where the coach would have stood."""
    turns: list[Game] = [
        saved_game.start_match(deal, never_random)
        if is_match
        else rules.new_game(match.POT, deal, never_random)
    ]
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
