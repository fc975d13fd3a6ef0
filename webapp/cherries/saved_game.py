"""A game of cherries as the pages keep it: a match or a full game, with its latest rounds."""

from dataclasses import dataclass, field, replace
from typing import cast

from webapp.cherries import match, rules
from webapp.cherries.cards import Choose
from webapp.cherries.review import FinishedRound, Review, review_of, round_on_table
from webapp.cherries.rules import Game, Move, Phase

KEY = "cherries"  # In the session.
ROUNDS_KEPT = 10


@dataclass(frozen=True)
class FirstTry:
    """What the class page counts of a player's first game on a deal."""

    tried_deal: str  # The database has an index on this name. See class_page.py.
    first_hand_size: int | None
    gained: int  # Cherries won, less cherries lost.


@dataclass(frozen=True)
class SavedGame(Game):
    """A game, and what is noted about it. The defaults suit the games of earlier versions."""

    is_match: bool = False
    typed_deal: str = ""  # The deal code as it was typed. It is empty for a random one.
    rounds: tuple[FinishedRound, ...] = ()  # The latest that were finished.
    is_coached: bool = False  # Whether the coach has advised on the round that is being played.
    review: Review = field(default_factory=Review)  # It is made once, when the game ends.
    is_daily_replay: bool = False  # Whether this is the deal of the day, begun once before.
    first_try: FirstTry | None = None  # An earlier game, which the class page still counts.

    @property
    def is_over(self) -> bool:
        """Whether the game has ended, in any way."""
        return self.phase is Phase.GAME_OVER

    @property
    def was_quit(self) -> bool:
        """Whether the human ended the game before its last round."""
        if self.is_match:
            return self.is_over and self.rounds_played < match.ROUNDS
        return self.is_over and self.human_pot > 0 and self.computer_pot > 0

    @property
    def shown_deal(self) -> str:
        """The deal code as it was typed. A random one, or an earlier version's, is as stored."""
        return self.typed_deal or self.deal

    @property
    def round_number(self) -> int:
        """The round on the table."""
        is_finished = bool(self.computer) or self.is_over
        return self.rounds_played if is_finished else self.rounds_played + 1

    @property
    def was_coached(self) -> bool:
        """Whether the coach advised on any of the rounds that are kept."""
        return any(finished.was_coached for finished in self.rounds)


def start_game(pot: int, typed_deal: str, choose: Choose, last: SavedGame | None) -> SavedGame:
    """Start the assignment's game."""
    game = rules.new_game(pot, typed_deal, choose)
    return SavedGame(**vars(game), typed_deal=typed_deal, first_try=_first_try(last, game.deal))


def start_match(typed_deal: str, choose: Choose, last: SavedGame | None) -> SavedGame:
    """Start a match, on a random deal code if none was typed."""
    game = match.new_match(typed_deal or match.random_code(choose))
    first_try = _first_try(last, game.deal)
    if not typed_deal or game.deal == match.todays_code():
        # Those who finish early and play on must not vanish from the page of their class.
        first_try = first_try or _try_to_carry_over(last)
    return SavedGame(**vars(game), is_match=True, typed_deal=typed_deal, first_try=first_try)


def _first_try(last: SavedGame | None, deal: str) -> FirstTry | None:
    """Return the player's first try at a deal, if the last game knows of one."""
    return next((earlier for earlier in _tries_in(last) if earlier.tried_deal == deal), None)


def _try_to_carry_over(last: SavedGame | None) -> FirstTry | None:
    """Return the try that a class may be counting. No class plays on a random code."""
    if last and last.is_match and not last.typed_deal:
        return last.first_try
    return next(iter(_tries_in(last)), None)


def _tries_in(game: SavedGame | None) -> list[FirstTry]:
    """List the try that was carried over into a game, and its own if a round was played."""
    tries = [game.first_try] if game and game.first_try else []
    if game and game.deal and game.rounds_played:
        tries.append(FirstTry(game.deal, game.first_hand_size, game.won - game.lost))
    return tries


def play(saved: SavedGame, move: Move, choose: Choose, saw_advice: bool) -> SavedGame:
    """Make a move. Note the round if it is finished, and review the game if it is over."""
    # The rules change a game with `replace`, which keeps its class and the fields that are added.
    game = cast(
        SavedGame, match.play(saved, move) if saved.is_match else rules.play(saved, move, choose)
    )
    is_coached = saved.is_coached or (saw_advice and move in (Move.DRAW, Move.STAND))
    if game.rounds_played > saved.rounds_played:
        rounds = (*game.rounds, round_on_table(game, is_coached))
        game = replace(game, rounds=rounds[-ROUNDS_KEPT:], is_coached=False)
    elif is_coached:
        game = replace(game, is_coached=True)
    if game.is_over:
        return replace(game, review=review_of(game.rounds, game.deal if game.is_match else None))
    return game
