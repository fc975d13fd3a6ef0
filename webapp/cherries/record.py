"""The small record of one browser's matches."""

from dataclasses import dataclass

from webapp.cherries.rules import Winner
from webapp.cherries.saved_game import SavedGame


@dataclass(frozen=True)
class MatchRecord:
    """The first tries that were played to their end."""

    won: int = 0
    drawn: int = 0
    lost: int = 0
    choices: int = 0
    best_choices: int = 0

    @property
    def matches(self) -> int:
        """How many matches the record holds."""
        return self.won + self.drawn + self.lost


def enters_record(game: SavedGame) -> bool:
    """Say whether a game is a match that counts."""
    return game.is_match and game.is_over and not game.was_quit and bool(game.is_first_try)


def with_match(record: MatchRecord, game: SavedGame) -> MatchRecord:
    """Add a finished match."""
    return MatchRecord(
        won=record.won + (game.winner is Winner.HUMAN),
        drawn=record.drawn + (game.winner is Winner.TIE),
        lost=record.lost + (game.winner is Winner.COMPUTER),
        choices=record.choices + game.review.choices,
        best_choices=record.best_choices + game.review.best_choices,
    )
