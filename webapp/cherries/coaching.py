"""What the table shows of the odds: the unseen cards, the coach's advice, and a round's verdict."""

from dataclasses import dataclass
from typing import NamedTuple

from webapp.blackjack import BLACKJACK
from webapp.cherries import coach_wording, explanation, match
from webapp.cherries.cards import FULL_DECK
from webapp.cherries.coach import Position, by_value, position_of
from webapp.cherries.explanation import Outcome, written
from webapp.cherries.review import Choice, choices_in, round_on_table
from webapp.cherries.rules import Move, Phase, hand_sum
from webapp.cherries.saved_game import SavedGame


class UnseenValue(NamedTuple):
    """The unseen cards of one value."""

    points: int
    label: str
    left: int
    drawn: int  # In an endgame, those that the human has drawn from its deck.
    taken: int  # Likewise for the computer.
    is_marked: bool  # By the coach, since one of them would take the hand over 21.
    is_in_deck: bool  # False for the discards that are shown while the deck is empty.

    @property
    def attributes(self) -> dict[str, object]:
        """Those of its element. Only a value that is left in the deck has the data."""
        data = {"data-points": self.points, "data-count": self.left}
        return {"class": "over" if self.is_marked else None, **(data if self.is_in_deck else {})}


class UnseenCards(NamedTuple):
    """What is left in the deck, without its order."""

    values: list[UnseenValue]
    spoken: str
    are_discards: bool  # Whether the deck is empty, so that these are the cards to be reshuffled.


class Judgement(NamedTuple):
    """The words on one choice."""

    choice: Choice
    headline: str
    reason: str

    @property
    def kind(self) -> str:
        """Whether it was the `best` choice or a `mistake`."""
        return "mistake" if self.choice.cost else "best"


class Reasons(NamedTuple):
    """One choice in an endgame, spelt out."""

    total: int
    unseen: str
    if_you_stand: list[Outcome]
    if_you_draw: list[Outcome]


@dataclass(frozen=True)
class Coaching:
    """All that is said about the odds of the round on the table."""

    is_on: bool  # Whether the coach is.
    position: Position | None = None  # During a turn, with the coach on.
    verdict: Judgement | None = None  # After a round of a match, or any round with the coach on.
    reasons: Reasons | None = None
    were_later_choices_right: bool = False  # In an endgame, where the verdict is on the first.
    choices: tuple[Judgement, ...] = ()  # After a round, with the coach on.

    @property
    def advice(self) -> tuple[str, str] | None:
        """The coach's move, and the reason for it."""
        return coach_wording.advice(self.position) if self.position else None

    @property
    def advised_move(self) -> Move | None:
        """The coach's move. If both are equally good, it stands."""
        if self.position is None:
            return None
        return Move.DRAW if self.position.odds.gain > 0 else Move.STAND


def coaching_for(game: SavedGame, *, is_on: bool) -> Coaching:
    """Return the coach's advice during the human's turn, and the judgement after the round."""
    if game.phase is Phase.HUMAN_TURN:
        return Coaching(is_on, position_of(game.human, by_value(game.deck)) if is_on else None)
    if game.is_match:
        choices = game.verdicts[-1].choices
    elif is_on and not game.is_over:  # The review judges a finished game.
        choices = tuple(choices_in(round_on_table(game), is_match=False))
    else:
        return Coaching(is_on)
    if not choices:
        return Coaching(is_on)
    # The verdict is on the worst mistake. Without one, it is on an endgame's first choice, or on
    # where the player stopped.
    worst = max(choices, key=lambda choice: choice.cost)
    chosen = worst if worst.cost else choices[0 if game.has_endgames else -1]
    worth_a_word = (
        each for each in choices if each.cost or each.position.odds.bust or not each.drew
    )
    listed = tuple(map(judgement_of, worth_a_word)) if is_on and not game.is_over else ()
    return Coaching(
        is_on,
        verdict=judgement_of(chosen),
        reasons=_reasons_for(chosen.position),
        were_later_choices_right=not worst.cost and chosen is not choices[-1],
        choices=listed,
    )


def judgement_of(choice: Choice) -> Judgement:
    """Put a choice into words."""
    return Judgement(choice, *coach_wording.verdict(choice))


def cards_left_in(position: Position) -> str:
    """List the unseen cards, if they are few."""
    values = explanation.values_in(position) if explanation.is_explainable(position) else ()
    return ", ".join(written((value,)) for value in values)


def _reasons_for(position: Position) -> Reasons | None:
    """Spell out both moves, if there are few enough cards."""
    if not (unseen := cards_left_in(position)):
        return None
    standing, drawing = explanation.if_you_stand(position), explanation.if_you_draw(position)
    assert position.odds.hit is not None
    in_all = explanation.in_all(position.odds.hit)
    return Reasons(position.total, unseen, [*standing], [*drawing, in_all])


def unseen_cards(game: SavedGame, coaching: Coaching) -> UnseenCards:
    """Count the unseen cards. An endgame's stay in their places when they are drawn."""
    are_discards = not (game.deck or game.has_endgames)
    left = by_value(tuple(FULL_DECK.difference(game.table)) if are_discards else game.deck)
    drawn = by_value(game.human[match.dealt_count(game.human) :] if game.has_endgames else ())
    taken = by_value(game.computer if game.has_endgames else ())
    room = BLACKJACK - hand_sum(game.human) if coaching.position else BLACKJACK
    values = [
        UnseenValue(
            points,
            label=written((points,)),
            left=count,
            drawn=drawn[points - 1],
            taken=taken[points - 1],
            is_marked=points > room,
            is_in_deck=count > 0 and not are_discards,
        )
        for points, count in enumerate(left, 1)
    ]
    counts = (f"{each.left} worth {each.points}" for each in values if each.left)
    return UnseenCards(values, f"Unseen cards: {', '.join(counts) or 'none'}.", are_discards)
