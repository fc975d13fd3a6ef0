"""A game of cherries as the pages keep it: a match or a full game, with its latest rounds."""

from dataclasses import dataclass, field, replace
from typing import cast

from webapp.cherries import days, match, rules
from webapp.cherries.cards import Choose, deal_code
from webapp.cherries.review import (
    FinishedRound,
    Review,
    RoundVerdict,
    played_by_coach,
    review_of,
    round_on_table,
    verdict_on,
)
from webapp.cherries.rules import Game, Move, Phase

ROUNDS_KEPT = 10


@dataclass(frozen=True)
class SavedGame(Game):
    """A game, and what is noted about it. The defaults suit the games of earlier versions."""

    is_match: bool = False
    has_endgames: bool = False
    typed_deal: str = ""  # The deal code as it was typed. It is empty for a random one.
    # Whether this is the first try at its deal. None marks a game stored by 1.1.0 or earlier.
    is_first_try: bool | None = None
    rounds: tuple[FinishedRound, ...] = ()  # The latest that were finished.
    is_coached: bool = False  # Whether the coach has advised on the round that is being played.
    # Each round of a match is judged as it ends, so that the work is not all left to the last move.
    verdicts: tuple[RoundVerdict, ...] = ()
    coachs_match: Game | None = None  # The same deal, with the best choices in as many rounds.
    review: Review = field(default_factory=Review)  # It is made once, when the game ends.
    next_link: dict[str, str] = field(default_factory=dict)  # A link to offer when this game ends.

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
    def is_todays_deal(self) -> bool:
        """Whether it is a match on today's code."""
        return self.is_match and self.deal == days.todays_code()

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

    @property
    def rounds_right(self) -> tuple[bool, ...]:
        """For each finished round of a match, whether it was without a mistake."""
        return tuple(verdict.is_right for verdict in self.verdicts)


def start_game(pot: int, typed_deal: str, choose: Choose) -> SavedGame:
    """Start the assignment's game."""
    return SavedGame(**vars(rules.new_game(pot, typed_deal, choose)), typed_deal=typed_deal)


def start_match(typed_deal: str, choose: Choose) -> SavedGame:
    """Start a match, on a random deal code if none was typed."""
    has_endgames = days.day_of(deal_code(typed_deal)) is not None
    game = match.new_match(typed_deal or match.random_code(choose), has_endgames=has_endgames)
    return SavedGame(**vars(game), is_match=True, has_endgames=has_endgames, typed_deal=typed_deal)


def play(saved: SavedGame, move: Move, choose: Choose, saw_advice: bool) -> SavedGame:
    """Make a move. A round that it finishes is noted, and in a match gets its verdict."""
    if saved.is_match:
        moved = match.play(saved, move, has_endgames=saved.has_endgames)
    else:
        moved = rules.play(saved, move, choose)
    # The rules change a game with `replace`, which keeps its class and the fields that are added.
    game = cast(SavedGame, moved)
    is_coached = saved.is_coached or (saw_advice and move in (Move.DRAW, Move.STAND))
    if game.rounds_played > saved.rounds_played:
        rounds = (*game.rounds, round_on_table(game, is_coached))
        game = replace(game, rounds=rounds[-ROUNDS_KEPT:], is_coached=False)
    elif is_coached:
        game = replace(game, is_coached=True)
    return judged(game)


def judged(game: SavedGame) -> SavedGame:
    """Judge the rounds of a match that have no verdict yet, and review a game that is over."""
    if game.is_match and len(game.verdicts) < len(game.rounds):
        coachs = game.coachs_match or match.new_match(game.deal, has_endgames=game.has_endgames)
        coachs = played_by_coach(coachs, game.rounds_played, has_endgames=game.has_endgames)
        game = replace(game, verdicts=_all_verdicts(game), coachs_match=coachs)
    if not game.is_over:
        return game
    coach_result = game.coachs_match.won - game.coachs_match.lost if game.coachs_match else None
    return replace(game, review=review_of(game.rounds, _all_verdicts(game), coach_result))


def _all_verdicts(game: SavedGame) -> tuple[RoundVerdict, ...]:
    """Return the stored verdicts, and new ones for the rounds after them."""
    return game.verdicts + tuple(
        verdict_on(finished, is_match=game.is_match, is_endgame=game.has_endgames)
        for finished in game.rounds[len(game.verdicts) :]
    )


def taken_up_again(game: SavedGame) -> SavedGame:
    """Undo the Quit of a match, which is always between two rounds."""
    return replace(game, phase=Phase.ROUND_OVER, review=Review()) if game.was_quit else game
