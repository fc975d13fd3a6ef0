"""The small record of one browser's matches."""

from dataclasses import dataclass, replace

from webapp.cherries import match
from webapp.cherries.rules import Winner
from webapp.cherries.saved_game import SavedGame

KEY = "cherries-record"  # In the session.


@dataclass(frozen=True)
class MatchRecord:
    """The matches that were played to their end, and the latest deal of the day."""

    won: int = 0
    drawn: int = 0
    lost: int = 0
    choices: int = 0
    best_choices: int = 0
    daily_deal: str = ""  # The code of the latest deal of the day that was begun.
    daily_pots: tuple[int, int] | None = None  # The human's and the computer's, if it was finished.

    @property
    def matches(self) -> int:
        """How many matches the record holds."""
        return self.won + self.drawn + self.lost

    @property
    def has_begun_today(self) -> bool:
        """Whether the first try at today's deal has been used."""
        return self.daily_deal == match.todays_code()

    @property
    def todays_pots(self) -> tuple[int, int] | None:
        """How the first try at today's deal ended, if it was played to its end."""
        return self.daily_pots if self.has_begun_today else None


def with_daily_begun(record: MatchRecord) -> MatchRecord:
    """Note the first try at today's deal as it begins, so that quitting earns no other try."""
    return replace(record, daily_deal=match.todays_code(), daily_pots=None)


def enters_record(game: SavedGame) -> bool:
    """Say whether a game is a match that counts."""
    return game.is_match and game.is_over and not game.was_quit and not game.is_daily_replay


def with_match(record: MatchRecord, game: SavedGame) -> MatchRecord:
    """Add a finished match."""
    is_daily = game.deal == record.daily_deal
    return replace(
        record,
        won=record.won + (game.winner is Winner.HUMAN),
        drawn=record.drawn + (game.winner is Winner.TIE),
        lost=record.lost + (game.winner is Winner.COMPUTER),
        choices=record.choices + game.review.choices,
        best_choices=record.best_choices + game.review.best_choices,
        daily_pots=(game.human_pot, game.computer_pot) if is_daily else record.daily_pots,
    )
