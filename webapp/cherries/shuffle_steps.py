"""The prescribed shuffle taken apart, for teaching. It never sees a game's deck."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from webapp.cherries.cards import FULL_DECK, Cards, shuffled

SWAPS = len(FULL_DECK) - 1


class Swap(NamedTuple):
    """One step of the shuffle."""

    position: int  # The one that gets its final card.
    number: int  # What `rand()` gave.
    other: int  # The position that it is swapped with.
    placed: int  # The card that comes to `position`.
    displaced: int  # The card that goes to `other`.


def deck_after(numbers: Sequence[int]) -> Cards:
    """Run the real shuffle on some numbers from `rand()`. After the last, cards stay put.

    >>> deck_after([41])[41], deck_after([41])[51]
    (51, 41)
    """
    waiting = iter(numbers)
    return shuffled(FULL_DECK, lambda n: next(waiting, n - 1) % n)


def swaps_for(numbers: Sequence[int]) -> Iterator[Swap]:
    """Yield each swap, read off the deck that it leaves."""
    for done, number in enumerate(numbers[:SWAPS], 1):
        position, deck = len(FULL_DECK) - done, deck_after(numbers[:done])
        other = number % (position + 1)
        yield Swap(position, number, other, deck[position], deck[other])


def example_numbers() -> list[int]:
    """Return what `rand()` gives on Windows when `srand` is never called.

    >>> example_numbers()[:3]
    [41, 18467, 6334]
    """
    state, numbers = 1, []
    for _ in range(SWAPS):
        state = (state * 214013 + 2531011) % 2**31
        numbers.append(state >> 16)
    return numbers


def fair_paths() -> Counter[Cards]:
    """Count the ways in which the prescribed shuffle reaches each order of three cards."""
    paths = (dict(zip((3, 2), choices, strict=True)) for choices in product(range(3), range(2)))
    return Counter(shuffled(range(3), path.__getitem__) for path in paths)


def unfair_paths() -> dict[Cards, list[Cards]]:
    """List the choices that reach each order, if every position swaps with any position."""
    paths: dict[Cards, list[Cards]] = {}
    for choices in product(range(3), repeat=3):
        deck = [0, 1, 2]
        for position, other in zip((2, 1, 0), choices, strict=True):
            deck[position], deck[other] = deck[other], deck[position]
        paths.setdefault(tuple(deck), []).append(choices)
    return dict(sorted(paths.items()))
