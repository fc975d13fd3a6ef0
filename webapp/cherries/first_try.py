"""A player's first game on a deal. It is stored by itself, so it outlasts the game on the table."""

import hashlib
from dataclasses import dataclass

from webapp.cherries.saved_game import SavedGame

KEY_PREFIX = "cherries-try/"  # In the session.


@dataclass(frozen=True)
class FirstTry:
    """What the class page and the page of today's deal show of that game."""

    deal: str
    begun_at: float = 0  # In seconds since 1970.
    is_random: bool = False  # Whether the code was made up for this player.
    has_moved: bool = True  # False until the first move. Until then, the try is not used up.
    is_over: bool = True  # Whether it was finished, quit, or left for another game.
    first_hand_size: int | None = None  # None until the first round is over.
    gained: int = 0  # Cherries won, less cherries lost.
    rounds_right: tuple[bool, ...] = ()  # Of a match.


def key_of(deal: str) -> str:
    """Return where a try is stored. A deal code may hold characters that a database refuses."""
    return KEY_PREFIX + hashlib.sha256(deal.encode()).hexdigest()[:24]


def summary_of(game: SavedGame, begun_at: float, *, has_moved: bool = True) -> FirstTry:
    """Describe a first try as it stands."""
    return FirstTry(
        game.deal,
        begun_at,
        is_random=game.is_match and not game.typed_deal,
        has_moved=has_moved,
        is_over=game.is_over,
        first_hand_size=game.first_hand_size,
        gained=game.won - game.lost,
        rounds_right=game.rounds_right,
    )
