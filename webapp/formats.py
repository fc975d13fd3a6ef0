"""The stored form of the games: JSON with a format version.

The fields of `Sitting`, `Game` and `Preferences` are the format. A new field needs a default.
Any other change needs a new FORMAT, and a step in `decode` that converts the old one.
"""

from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec

from webapp.rules import cherries
from webapp.rules.advisor import MAX_DECKS
from webapp.rules.cards import FULL_DECK
from webapp.rules.cherries import Game, Phase
from webapp.rules.sitting import Sitting, is_replayable

FORMAT = 1


@dataclass(frozen=True)
class Preferences:
    """What a player has chosen for all their games."""

    decks: int | None = None  # For the advisor's odds; None for the host's DECKS.
    coach: bool = False  # Whether cherries shows its odds.


State = TypeVar("State", Sitting, Game, Preferences)


class UnreadableError(Exception):
    """Something stored is damaged, or comes from a later version."""


def encode(state: Sitting | Game | Preferences) -> dict[str, Any]:
    """Return plain data for JSON."""
    return {"format": FORMAT, "state": msgspec.to_builtins(state)}


def decode(data: Any, kind: type[State]) -> State:
    """Return what `encode` was given, after checking its types and that it makes sense."""
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise UnreadableError(f"not in format {FORMAT}")
    try:
        state = msgspec.convert(data.get("state"), kind)
    except msgspec.ValidationError as error:
        raise UnreadableError(str(error)) from error
    if not _makes_sense(state):
        raise UnreadableError("not a state that play can reach")
    return state


def _makes_sense(state: Sitting | Game | Preferences) -> bool:
    """Check what the types cannot say."""
    match state:
        case Sitting():
            return state.up_card in (None, *range(1, 11)) and is_replayable(state)
        case Game():
            return _cards_make_sense(state) and _counts_make_sense(state)
        case Preferences():
            return state.decks is None or 1 <= state.decks <= MAX_DECKS


def _cards_make_sense(game: Game) -> bool:
    """Check that every card is real and lies in one place, and that the hands suit the phase."""
    cards = game.deck + game.table
    if len(FULL_DECK.intersection(cards)) != len(cards):
        return False
    if not game.computer:
        return game.phase is not Phase.ROUND_OVER and not cherries.is_bust(game.human)
    return (
        game.phase is not Phase.HUMAN_TURN
        and not cherries.is_bust(game.human[:-1])
        and cherries.hand_sum(game.computer[:-1]) < cherries.COMPUTER_STANDS_ON
    )


def _counts_make_sense(game: Game) -> bool:
    """Check the pots, the rounds and the history."""
    counts = (game.won, game.lost, game.tied, game.human_pot, game.computer_pot)
    return (
        cherries.MIN_POT <= game.starting_pot <= cherries.MAX_POT
        and min(counts) >= 0
        and game.history.stride >= 1
    )
