"""Looks back at finished rounds, and tells the player's choices from their luck."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from webapp.cherries import match
from webapp.cherries.cards import FULL_DECK, Cards
from webapp.cherries.coach import Counts, Position, by_value, coach, position_of
from webapp.cherries.rules import Game, Move, Phase, Winner, is_bust, is_safe

CHERRIES_GAINED = {Winner.HUMAN: 1, Winner.TIE: 0, Winner.COMPUTER: -1}


class FinishedRound(NamedTuple):
    """What is kept of a finished round, which is enough to judge every choice in it."""

    number: int
    unseen: Counts  # The deck before the round's first card.
    hand: Cards  # The human's, at the end.
    winner: Winner
    was_coached: bool


class Choice(NamedTuple):
    """A draw or a stand that the player chose."""

    round_number: int
    position: Position
    drew: bool

    @property
    def cost(self) -> float:
        """The cherries that it gave away, on average. A best choice costs exactly 0."""
        gain = self.position.odds.gain
        return max(0.0, -gain if self.drew else gain)


class RoundVerdict(NamedTuple):
    """The judgement of one round."""

    choices: tuple[Choice, ...]
    expected: float  # The cherries that the best choices gain in it, on average.

    @property
    def is_right(self) -> bool:
        """Whether the round was without a mistake."""
        return not any(choice.cost for choice in self.choices)


@dataclass(frozen=True)
class Review:
    """The judgement of some rounds. Amounts are in cherries."""

    choices: int = 0
    mistakes: tuple[Choice, ...] = ()  # The costliest first.
    gained: int = 0  # Cherries won, less cherries lost.
    expected: float = 0.0  # What the best choices gain on average, from the same unseen cards.
    coach_result: int | None = None  # In a match, what the coach gains in as many rounds.

    @property
    def best_choices(self) -> int:
        """How many choices no other move would have beaten."""
        return self.choices - len(self.mistakes)

    @property
    def mistake_cost(self) -> float:
        """What all the mistakes gave away, on average."""
        return sum(mistake.cost for mistake in self.mistakes)

    @property
    def luck(self) -> float:
        """The part of the result that the choices do not explain."""
        return self.gained - self.expected + self.mistake_cost


def round_on_table(game: Game, was_coached: bool = False) -> FinishedRound:
    """Describe the round that has just been finished."""
    assert game.round_winner is not None
    was_reshuffled = game.reshuffled_at is not None
    deck_before = game.table[: game.reshuffled_at] if was_reshuffled else game.table + game.deck
    return FinishedRound(
        game.rounds_played, by_value(deck_before), game.human, game.round_winner, was_coached
    )


def choices_in(finished: FinishedRound, is_match: bool) -> Iterator[Choice]:
    """Judge a round's choices, by what the player could know at the time.

    A move on less than 12 is a choice only if it was a mistake. In a match it never is, since
    those cards are dealt.
    """
    for held in range(len(finished.hand) + 1):
        hand = finished.hand[:held]
        is_risky = not is_safe(hand)
        if is_bust(hand) or (is_match and not is_risky):
            continue
        position = position_of(hand, _unseen_beside(hand, finished.unseen))
        choice = Choice(finished.number, position, drew=held < len(finished.hand))
        if is_risky or choice.cost:
            yield choice


def _unseen_beside(hand: Cards, at_first: Counts) -> Counts:
    """Count the cards that were unseen when the human held a hand."""
    if len(hand) > sum(at_first):  # The deck ran out, and all the other cards were reshuffled.
        at_first = by_value(tuple(FULL_DECK))
    return tuple(count - held for count, held in zip(at_first, by_value(hand), strict=True))


def verdict_on(finished: FinishedRound, *, is_match: bool, is_endgame: bool) -> RoundVerdict:
    """Judge a round. What it should gain is measured before the deal, but in an endgame after."""
    choices = tuple(choices_in(finished, is_match))
    start = choices[0].position if is_endgame else position_of((), finished.unseen)
    return RoundVerdict(choices, start.odds.best_expected)


def review_of(
    rounds: Sequence[FinishedRound], verdicts: Sequence[RoundVerdict], coach_result: int | None
) -> Review:
    """Add up the verdicts on some rounds."""
    choices = [choice for verdict in verdicts for choice in verdict.choices]
    mistakes = [choice for choice in choices if choice.cost]
    return Review(
        choices=len(choices),
        mistakes=tuple(sorted(mistakes, key=lambda mistake: -mistake.cost)),
        gained=sum(CHERRIES_GAINED[finished.winner] for finished in rounds),
        expected=sum(verdict.expected for verdict in verdicts),
        coach_result=coach_result,
    )


def played_by_coach(game: Game, rounds: int, *, has_endgames: bool) -> Game:
    """Play a match on, with the best choice every time, until some rounds are finished."""
    while game.rounds_played < rounds:
        game = match.play(game, coach_move(game), has_endgames=has_endgames)
    return game


def coach_move(game: Game) -> Move:
    """Return what the coach would do now. If both moves are equally good, it stands."""
    if game.phase is Phase.ROUND_OVER:
        return Move.CONTINUE
    return Move.DRAW if coach(game.human, game.deck).gain > 0 else Move.STAND
