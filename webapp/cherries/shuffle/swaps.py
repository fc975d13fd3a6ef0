"""Follows the prescribed shuffle swap by swap, and finds where a student's deck parts from it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import product, zip_longest
from typing import NamedTuple

from webapp.cherries.cards import FULL_DECK, Cards, code, rank, shuffled
from webapp.cherries.shuffle.mistakes import ORDER, TOP, WRONG_SHUFFLES

SWAPS = TOP  # A shuffle has one for each position but 0.
SORTED = tuple(sorted(FULL_DECK))
Deck = Mapping[int, int]  # The card at each position that the student gave.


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


class Comparison(NamedTuple):
    """What a student's deck shows."""

    sentence: str
    differing: Sequence[int] = ()  # The positions whose cards are surely wrong.
    wrong_swap: int | None = None  # The position of the first one, if it is known.
    is_right: bool = False


def compare(numbers: Sequence[int], deck: Deck) -> Comparison:
    """Compare a student's deck with the one that their numbers should give."""
    found = _compare_cards(numbers, deck)
    twice = [code(card) for card, count in Counter(deck.values()).items() if count > 1]
    if not twice:
        return found
    sentence = f"{found.sentence} Your deck holds {', '.join(twice)} more than once."
    return found._replace(sentence=sentence, is_right=False)


def look_like_positions(numbers: Sequence[int]) -> bool:
    """Say whether some numbers are all so small that a `%` must have been applied to them."""
    return bool(numbers) and max(numbers) <= TOP


def _compare_cards(numbers: Sequence[int], deck: Deck) -> Comparison:
    """Find the cards that differ, and the reason."""
    right = deck_after(numbers)
    # A position is settled once its own swap is done. The last swap settles position 0 too.
    lowest = 0 if len(numbers) >= SWAPS else TOP + 1 - len(numbers)
    differing = [place for place in deck if place >= lowest and deck[place] != right[place]]
    if not differing:
        return _without_a_difference(numbers, deck)
    if len(deck) < len(FULL_DECK):
        sentence = "Some cards differ. Give the whole deck, to see which swap went wrong first."
        return Comparison(sentence, differing)
    cards = tuple(deck[place] for place in SORTED)
    if excuse := _printed_differently(numbers, cards):
        return Comparison(excuse)
    found = _usual_mistake(numbers, cards) or _unknown_mistake(numbers, cards, max(differing))
    return found._replace(differing=differing)


def _without_a_difference(numbers: Sequence[int], deck: Deck) -> Comparison:
    """Say how much was shown to be right."""
    count, is_whole = len(numbers), len(deck) == len(FULL_DECK)
    if count >= SWAPS and look_like_positions(numbers):
        return Comparison(
            "Your swaps fit these numbers. But they are all under 52, so they were taken for "
            "positions, and this page cannot judge your modulus. Print each number as `rand()` "
            "gives it, before the `%`."
        )
    if count >= SWAPS:
        sentence = "Your deck is right." if is_whole else f"These {len(deck)} cards are right."
        return Comparison(sentence, is_right=True)
    sentence = f"There are too few numbers to judge the whole deck: {count} of {SWAPS}."
    if count and deck == dict(enumerate(deck_after(numbers))):
        return Comparison(
            f"{sentence} Your deck is what these {count} swaps give. If your program asked for no "
            f"more numbers, its loop stops early, at position {TOP + 1 - count}. {ORDER}"
        )
    return Comparison(f"{sentence} The swaps so far are right." if count and is_whole else sentence)


def _printed_differently(numbers: Sequence[int], cards: Cards) -> str | None:
    """Explain a deck that differs although its shuffle may be right."""
    if len(numbers) > 3 and cards[: len(numbers)] == deck_after(numbers)[::-1][: len(numbers)]:
        return "The swaps are right, but your deck is printed backwards, from position 51 to 0."
    if len(numbers) >= SWAPS and [*map(rank, cards)] == [*map(rank, deck_after(numbers))]:
        return "The swaps are right, but your suits are not in the order S, H, D, C."
    if len(numbers) > SWAPS + 1 and not _usual_mistake(numbers, cards):
        return (
            f"A shuffle takes {SWAPS} numbers, but there are {len(numbers)}, and the first {SWAPS} "
            "do not give your deck. Paste the numbers and the deck of just one shuffle."
        )
    return None


def _usual_mistake(numbers: Sequence[int], cards: Cards) -> Comparison | None:
    """Find a usual mistake that gives the student's very deck."""
    right = [swap.deck for swap in swaps_for(numbers)]
    if cards in (SORTED, *right):
        position = TOP - max(done for done, deck in enumerate((SORTED, *right)) if deck == cards)
        sentence = f"This deck comes from a loop that stops early. {ORDER}"
        if cards == SORTED:
            sentence = "Your deck was never changed. A function that swaps needs pointers."
        return Comparison(sentence, wrong_swap=position)
    for wrong in WRONG_SHUFFLES:
        if wrong.gives(numbers, cards):
            decks = wrong.decks(numbers)
            done = next(n for n, (a, b) in enumerate(zip_longest(right, decks)) if a != b)
            sentence = f"This deck comes from {wrong.name}. {wrong.advice}"
            return Comparison(sentence, wrong_swap=TOP - done)
    return None


def _unknown_mistake(numbers: Sequence[int], cards: Cards, position: int) -> Comparison:
    """Point to the highest position that differs, since the shuffle fills those first."""
    wanted = deck_after(numbers)[position]
    sentence = f"Position {position} should hold {code(wanted)}, but has {code(cards[position])}."
    # If even the first swap differs, the numbers may be misread, or belong to another run.
    settled = TOP + 1 - len(numbers[:SWAPS])
    firsts = (deck_after([other, *numbers[1:]])[settled:] for other in SORTED)
    if position == TOP and (len(numbers) <= 3 or cards[settled:] not in firsts):
        too_few = " There are too few numbers to judge it." if len(numbers) < SWAPS else ""
        return Comparison(
            f"{sentence} No usual mistake explains this.{too_few} Check under “What was read” that "
            "these are the very numbers which made this deck: each call of rand() gives a new one."
        )
    return Comparison(f"{sentence} None of the usual mistakes fits.", wrong_swap=position)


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
