"""The usual mistakes in a student's shuffle, each as a way to shuffle."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from webapp.cherries.cards import FULL_DECK, Cards

TOP = len(FULL_DECK) - 1  # The highest position.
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


def _swap_one_too_low(deck: list[int], position: int, other: int) -> None:
    """Use `deck[p - 1]` in the place of `deck[p]`."""
    _swap(deck, position - 1, other)


def _swap_by_xor(deck: list[int], position: int, other: int) -> None:
    """Exchange two cards by XOR, which fails if both positions are the same."""
    deck[position] ^= deck[other]
    deck[other] ^= deck[position]
    deck[position] ^= deck[other]


def _right_choice(position: int, number: int) -> int:
    """Pick the other position as the assignment prescribes."""
    return number % (position + 1)


class WrongShuffle(NamedTuple):
    """A usual mistake, as a way to shuffle."""

    name: str
    advice: str
    positions: range  # In the order of its loop.
    other: Callable[[int, int], int] = _right_choice  # From a position and a number.
    swap: Callable[[list[int], int, int], None] = _swap

    def decks(self, numbers: Sequence[int]) -> list[Cards]:
        """Return the deck after each swap."""
        deck, decks = [*sorted(FULL_DECK), STRAY], []
        for position, number in zip(self.positions, numbers, strict=False):
            self.swap(deck, position, self.other(position, number))
            decks.append(tuple(deck[:-1]))
        return decks

    def gives(self, numbers: Sequence[int], cards: Cards) -> bool:
        """Say whether this mistake makes a deck from some numbers.

        With some numbers missing, the positions that the loop has passed can still be compared.
        """
        decks = self.decks(numbers)
        is_complete = len(decks) == len(self.positions)
        lowest = 0 if is_complete else max(TOP, self.positions[0]) + 1 - len(decks)
        return len(decks) > 3 and all(
            ours in (theirs, STRAY)
            for ours, theirs in zip(decks[-1][lowest:], cards[lowest:], strict=True)
        )


_DOWN, _UP = range(TOP, 0, -1), range(TOP + 1)
_MODULUS = "Use `rand() % (p + 1)`, so that a card can also stay where it is."
_ANY = "That is not fair, as the table below shows. Use `rand() % (p + 1)`, from 51 down to 1."
ORDER = "The assignment's loop goes from position 51 down to 1."
_THIRD = "Keep one card in a third variable while you swap."
_BOTH = "Swap `deck[p]` with the position that `rand()` picked."
_XOR = f"When a card is swapped with itself, XOR turns it into 0. {_THIRD}"
_PAST_END = f"`deck[52]` is past the array's end. {ORDER}"
_FROM_52 = range(TOP + 1, 0, -1)
# fmt: off
WRONG_SHUFFLES = (
    WrongShuffle("the wrong modulus, `rand() % p`", _MODULUS, _DOWN, lambda p, n: n % p),
    WrongShuffle("the wrong modulus, `rand() % p + 1`", _MODULUS, _DOWN, lambda p, n: n % p + 1),
    WrongShuffle("the wrong modulus, `rand() % 51`", _ANY, _DOWN, lambda _, n: n % TOP),
    *(
        WrongShuffle("a swap with any position, `rand() % 52`", _ANY, loop, lambda _, n: n % 52)
        for loop in (_DOWN, range(TOP, -1, -1), _UP, _UP[:-1])
    ),
    WrongShuffle("a loop that starts at position 50", ORDER, _DOWN[1:]),
    WrongShuffle("a loop that runs upwards", ORDER, _UP[:-1], lambda p, n: p + n % (52 - p)),
    WrongShuffle("a loop that runs upwards", ORDER, _UP[1:]),
    WrongShuffle("a loop that runs upwards", ORDER, _UP),
    WrongShuffle("a loop that starts at position 52", _PAST_END, _FROM_52),
    WrongShuffle("a loop that starts at position 52", _PAST_END, _FROM_52, lambda p, n: n % p),
    WrongShuffle("a swap that loses a card", _THIRD, _DOWN, swap=_swap_losing_own_card),
    WrongShuffle("a swap that loses a card", _THIRD, _DOWN, swap=_swap_losing_other_card),
    WrongShuffle("a swap with `deck[p - 1]`", _BOTH, _DOWN, swap=_swap_one_too_low),
    WrongShuffle("a swap with `deck[p - 1]`", _BOTH, _DOWN, lambda p, _: p - 1),
    WrongShuffle("an XOR swap", _XOR, _DOWN, swap=_swap_by_xor),
)
# fmt: on
