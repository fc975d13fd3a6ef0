"""Follows the prescribed shuffle swap by swap, and counts why it is fair."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from webapp.cherries.cards import FULL_DECK, Cards, shuffled

DECK_SIZE = len(FULL_DECK)
TOP = DECK_SIZE - 1  # The highest position.
SWAPS = TOP  # A shuffle has one for each position but 0.
SORTED = tuple(sorted(FULL_DECK))


class Swap(NamedTuple):
    """One step of the shuffle."""

    position: int  # The one that gets its final card.
    number: int  # What `rand()` gave.
    other: int  # The position that it is swapped with.
    deck: Cards  # Afterwards.


def deck_after(numbers: Sequence[int]) -> Cards:
    """Run the real shuffle on some numbers from `rand()`. After the last, cards stay put.

    >>> deck_after([41])[41], deck_after([41])[51]
    (51, 41)
    """
    waiting = iter(numbers)
    return shuffled(FULL_DECK, lambda n: next(waiting, n - 1) % n)


def swaps_for(numbers: Sequence[int]) -> list[Swap]:
    """Return the swaps that some numbers make."""
    return [
        Swap(TOP - done, number, number % (TOP - done + 1), deck_after(numbers[: done + 1]))
        for done, number in enumerate(numbers[:SWAPS])
    ]


def settled_by(swaps: int) -> range:
    """Return the positions that have their final card after some swaps, from the top down.

    >>> list(settled_by(2)), len(settled_by(51))  # The last swap settles position 0 too.
    ([51, 50], 52)
    """
    return range(TOP, TOP - swaps if swaps < SWAPS else -1, -1)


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
