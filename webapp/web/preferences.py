"""The player's choices that outlast a game."""

from dataclasses import dataclass

from flask import request

from webapp.blackjack import MAX_DECKS
from webapp.common.errors import DamagedGameError
from webapp.web import browser_memory, stored_games

KEY = "preferences"  # In the session.


@dataclass(frozen=True)
class Preferences:
    """The choices that are stored on the server."""

    decks: int | None = None  # For the advisor's odds; None for the host's DECKS.
    coach: bool = False  # Whether cherries shows its odds.
    last_coached_step: int | None = None  # The step of cherries at which the coach was turned off.

    def __post_init__(self) -> None:
        if self.decks not in (None, *range(1, MAX_DECKS + 1)):
            raise DamagedGameError("there is no such number of decks")


def load() -> Preferences:
    """Return what the player has chosen."""
    return stored_games.load(KEY, Preferences) or Preferences()


def is_teaching() -> bool:
    """Say whether `?teach=1` has opened the teaching panel. That lasts until `?teach=0`."""
    match request.args.get("teach"):
        case "1":
            browser_memory.keep("teach", "1")
        case "0":
            browser_memory.drop("teach")
    return bool(browser_memory.recall("teach"))
