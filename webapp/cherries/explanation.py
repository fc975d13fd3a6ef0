"""Spells out a choice among a few unseen cards: every way in which the round can end."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from webapp.blackjack import BLACKJACK
from webapp.cherries.coach import Position, position_after
from webapp.cherries.rules import COMPUTER_STANDS_ON
from webapp.odds.wording import whole_percent

MAX_CARDS = 6  # With more unseen cards, the lists would be too long to read.
HANDS_LISTED = 4

Values = tuple[int, ...]  # Of some cards, in rising order.


class Outcome(NamedTuple):
    """One way in which a move can go."""

    what: str
    chance: str
    detail: str


def values_in(position: Position) -> Values:
    """List the values of the cards that can come next."""
    counts = enumerate(position.next_cards, 1)
    return tuple(value for value, count in counts for _ in range(count))


def is_explainable(position: Position) -> bool:
    """Say whether there are only a few cards, which are sure to last the round."""
    lasts = sum(values_in(position)) + position.total >= BLACKJACK + 10 + COMPUTER_STANDS_ON
    return sum(position.next_cards) <= MAX_CARDS and lasts


def computer_hands(unseen: Values, held: Values = ()) -> dict[Values, float]:
    """Return the chance of each hand on which the computer can end, the shortest first.

    >>> computer_hands((6, 10, 10, 10))
    {(6, 10): 0.5, (10, 10): 0.5}
    """
    if sum(held) >= COMPUTER_STANDS_ON:
        return {tuple(sorted(held)): 1.0}
    chances: dict[Values, float] = {}
    for value, count in Counter(unseen).items():
        for hand, chance in computer_hands(_without(unseen, value), (*held, value)).items():
            chances[hand] = chances.get(hand, 0) + chance * count / len(unseen)
    return dict(
        sorted(chances.items(), key=lambda item: (len(item[0]), -round(item[1], 9), item[0]))
    )


def written(hand: Values) -> str:
    """Write a hand as a sum."""
    return "+".join("A" if value == 1 else str(value) for value in hand)


def if_you_stand(position: Position) -> Iterator[Outcome]:
    """Yield the computer's hands, by what each means for the human."""
    by_result: dict[str, dict[Values, float]] = {"You win": {}, "A tie": {}, "You lose": {}}
    for hand, chance in computer_hands(values_in(position)).items():
        score = 0 if sum(hand) > BLACKJACK else sum(hand)
        is_tie, is_won = score == position.total, score < position.total
        by_result["A tie" if is_tie else "You win" if is_won else "You lose"][hand] = chance
    for result, hands in by_result.items():
        if hands:
            sums = [f"{written(hand)}\u00a0=\u00a0{sum(hand)}" for hand in hands]
            more = (
                f", or one of {len(sums) - HANDS_LISTED} other hands"
                if len(sums) > HANDS_LISTED + 1
                else ""
            )
            listed = ", ".join(sums[:HANDS_LISTED] if more else sums) + more
            yield Outcome(
                result, whole_percent(sum(hands.values())), f"The computer gets {listed}."
            )


def if_you_draw(position: Position) -> Iterator[Outcome]:
    """Yield what each card leads to, with the best choices afterwards."""
    unseen = values_in(position)
    for value, count in Counter(unseen).items():
        total = position.total + value
        if total > BLACKJACK:
            hands = computer_hands(_without(unseen, value))
            tie = whole_percent(sum(hands[hand] for hand in hands if sum(hand) > BLACKJACK))
            detail = f"You are over 21. The chance that the computer is too, for a tie, is {tie}."
        else:
            odds = position_after(position, value).odds
            move, chances = (
                ("drawing again", odds.hit) if odds.gain > 0 else ("standing", odds.stand)
            )
            assert chances is not None
            win, lose = whole_percent(chances.win), whole_percent(chances.lose)
            detail = f"Then {move} wins {win} of the time, and loses {lose}."
        yield Outcome(f"{written((value,))} makes {total}", f"{count} in {len(unseen)}", detail)


def _without(values: Values, value: int) -> Values:
    """Take one card out."""
    place = values.index(value)
    return values[:place] + values[place + 1 :]
