"""What a player has chosen for all their games."""

from dataclasses import dataclass

from webapp.blackjack import MAX_DECKS
from webapp.errors import DamagedGameError
from webapp.web import game_session

KEY = "preferences"


@dataclass(frozen=True)
class Preferences:
    """The choices that outlast a game."""

    decks: int | None = None  # For the advisor's odds; None for the host's DECKS.
    coach: bool = False  # Whether cherries shows its odds.

    def __post_init__(self) -> None:
        if self.decks not in (None, *range(1, MAX_DECKS + 1)):
            raise DamagedGameError("there is no such number of decks")


def load() -> Preferences:
    """Return what the player has chosen."""
    return game_session.load(KEY, Preferences) or Preferences()
