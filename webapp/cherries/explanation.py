"""Spells out a choice among a few unseen cards: every way in which the round can end."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from webapp.blackjack import BLACKJACK
from webapp.cherries.coach import Position, position_after
from webapp.cherries.endgames import POINTS_NEEDED
from webapp.cherries.rules import COMPUTER_STANDS_ON
from webapp.odds.play import TOLERANCE, Chances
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
    lasts = sum(values_in(position)) + position.total >= POINTS_NEEDED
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
            share = whole_percent(sum(hands.values()))
            yield Outcome(result, share, f"The computer gets {_listed(hands)}.")


def _listed(hands: dict[Values, float]) -> str:
    """Write the shortest of some hands, with their sums."""
    sums = [f"{written(hand)}\u00a0=\u00a0{sum(hand)}" for hand in hands]
    if len(sums) > HANDS_LISTED + 1:
        sums[HANDS_LISTED:] = [f"one of {len(sums) - HANDS_LISTED} other hands"]
    return ", or ".join(sums)


def if_you_draw(position: Position) -> Iterator[Outcome]:
    """Yield what each card leads to, with the best choices afterwards."""
    unseen = values_in(position)
    for value, count in Counter(unseen).items():
        total = position.total + value
        if total > BLACKJACK:
            hands = computer_hands(_without(unseen, value))
            tie = sum(hands[hand] for hand in hands if sum(hand) > BLACKJACK)
            detail = "You are over 21, and lose."
            if tie:
                detail = "You are over 21, and lose unless the computer goes over too. "
                detail += f"That happens {whole_percent(tie)} of the time, and is a tie."
        else:
            odds = position_after(position, value).odds
            move, chances = ("draw again", odds.hit) if odds.gain > 0 else ("stand", odds.stand)
            assert chances is not None
            detail = f"Then you {move}. You {_results(chances)}"
        yield Outcome(f"{written((value,))} makes {total}", f"{count} in {len(unseen)}", detail)


def in_all(chances: Chances) -> Outcome:
    """Add up the ways in which a draw can go."""
    return Outcome("In all", "", f"You {_results(chances)}")


def _results(chances: Chances) -> str:
    """Name the results that are possible, with their chances."""
    shares = {"win": chances.win, "tie": chances.tie, "lose": chances.lose}
    likely = {result: share for result, share in shares.items() if share > TOLERANCE}
    *others, last = (f"{result}\u00a0{whole_percent(share)}" for result, share in likely.items())
    return f"{', '.join(others)} and {last}." if others else f"{last}."


def _without(values: Values, value: int) -> Values:
    """Take one card out."""
    place = values.index(value)
    return values[:place] + values[place + 1 :]
