"""The usual mistakes in a student's shuffle, each as a way to shuffle."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from webapp.cherries.cards import Cards
from webapp.cherries.shuffle.swaps import SORTED, SWAPS, TOP, deck_after, swaps_for

STRAY = -1  # Whatever lay in memory past the deck's end.


def _swap(deck: list[int], position: int, other: int) -> None:
    """Exchange two cards, as the assignment wants."""
    deck[position], deck[other] = deck[other], deck[position]


def _swap_losing_own_card(deck: list[int], position: int, other: int) -> None:
    """Do `a = b; b = a`, whose second step changes nothing."""
    deck[position] = deck[other]


def _swap_losing_other_card(deck: list[int], position: int, other: int) -> None:
    """Do `b = a; a = b`."""
    deck[other] = deck[position]


class WrongShuffle(NamedTuple):
    """A usual mistake, as a way to shuffle."""

    name: str
    advice: str
    positions: range  # In the order of its loop.
    other: Callable[[int, int], int] = lambda p, n: n % (p + 1)  # From a position and a number.
    swap: Callable[[list[int], int, int], None] = _swap

    def decks(self, numbers: Sequence[int]) -> list[Cards]:
        """Return the deck after each swap."""
        deck, decks = [*SORTED, STRAY], []
        for position, number in zip(self.positions, numbers, strict=False):
            self.swap(deck, position, self.other(position, number))
            decks.append(tuple(deck[:-1]))
        return decks

    def gives(self, numbers: Sequence[int], deck: Cards) -> bool:
        """Say whether this mistake, run to its end on some numbers, makes that very deck."""
        if len(numbers) < len(self.positions):
            return False
        pairs = zip(self.decks(numbers)[-1], deck, strict=True)
        return all(ours in (theirs, STRAY) for ours, theirs in pairs)

    def first_wrong_swap(self, numbers: Sequence[int]) -> int | None:
        """Return the position of the first prescribed swap after which the decks differ."""
        decks = self.decks(numbers)
        decks += decks[-1:] * SWAPS  # When the loop has ended, the deck stays as it is.
        pairs = zip(swaps_for(numbers), decks, strict=False)
        return next((swap.position for swap, deck in pairs if swap.deck != deck), None)


_DOWN, _UP, _FROM_52 = range(TOP, 0, -1), range(TOP + 1), range(TOP + 1, 0, -1)
ORDER = "The assignment's loop goes from position 51 down to 1."
_MODULUS = "Use `rand() % (p + 1)`, so that a card can also stay where it is."
_ANY = "That makes some orders likelier than others. Use `rand() % (p + 1)`, from 51 down."
_THIRD = "Keep one card in a third variable while you swap."
_PAST_END = f"`deck[52]` is past the array's end. {ORDER}"
WRONG_SHUFFLES = (
    WrongShuffle("the wrong modulus, `rand() % p`", _MODULUS, _DOWN, lambda p, n: n % p),
    WrongShuffle("the wrong modulus, `rand() % p + 1`", _MODULUS, _DOWN, lambda p, n: n % p + 1),
    WrongShuffle("the wrong modulus, `rand() % 51`", _ANY, _DOWN, lambda _, n: n % TOP),
    *(
        WrongShuffle("a swap with any position, `rand() % 52`", _ANY, loop, lambda _, n: n % 52)
        for loop in (_DOWN, range(TOP, -1, -1), _UP, _UP[:-1])
    ),
    *(WrongShuffle("a loop that stops early", ORDER, _DOWN[:done]) for done in range(1, SWAPS)),
    WrongShuffle("a loop that starts at position 50", ORDER, _DOWN[1:]),
    WrongShuffle("a loop that runs upwards", ORDER, _UP[:-1], lambda p, n: p + n % (52 - p)),
    WrongShuffle("a loop that runs upwards", ORDER, _UP[1:]),
    WrongShuffle("a loop that runs upwards", ORDER, _UP),
    WrongShuffle("a loop that starts at position 52", _PAST_END, _FROM_52),
    WrongShuffle("a loop that starts at position 52", _PAST_END, _FROM_52, lambda p, n: n % p),
    WrongShuffle("a swap that loses a card", _THIRD, _DOWN, swap=_swap_losing_own_card),
    WrongShuffle("a swap that loses a card", _THIRD, _DOWN, swap=_swap_losing_other_card),
)


def mistakes_to_try(position: int, card: int, numbers: Sequence[int]) -> Iterator[WrongShuffle]:
    """Yield the usual mistakes, and then the single wrong swap that brings a card to a position."""
    yield from WRONG_SHUFFLES
    before = deck_after(numbers[: TOP - position])
    if card in before[: position + 1]:
        wrong = before.index(card)
        name = f"one swap that takes position {wrong}, with all the others right"
        advice = f"Check the number that your program used at position {position}."
        yield WrongShuffle(
            name, advice, _DOWN, lambda p, n: wrong if p == position else n % (p + 1)
        )
