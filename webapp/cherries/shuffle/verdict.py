"""Compares a student's deck with the one that their numbers should give.

The page sees a deck, and never the program. Many programs make the same deck, and a wrong card may
never have been part of a wrong swap. So each sentence states a fact about the deck or the numbers,
and a swap is called wrong only as part of a mistake that makes the very same deck.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from webapp.cherries.cards import FULL_DECK, Cards, code, rank
from webapp.cherries.shuffle.mistakes import ORDER, mistakes_to_try
from webapp.cherries.shuffle.printouts import WHAT_GOES_WHERE, is_large
from webapp.cherries.shuffle.swaps import DECK_SIZE, SORTED, SWAPS, deck_after, settled_by

MAX_LISTED = 12  # More positions than this are easier to see in the deck than in a sentence.


class DeckVerdict(NamedTuple):
    """What a student's numbers and deck show."""

    tone: Literal["match", "differs", "unsure"]
    sentences: list[str]  # The first is the headline.
    differing: Sequence[int] = ()  # The positions with a wrong card, in the order of the shuffle.
    wrong_swap: int | None = None  # The position of the first one, if a usual mistake fits.

    def step_to_show(self) -> int:
        """Return the step of the first wrong swap, or else of the first position that differs."""
        return min(SWAPS, DECK_SIZE - (self.wrong_swap or self.differing[0]))


def judge(numbers: Sequence[int], deck: Cards) -> DeckVerdict:
    """Judge a whole deck, or the numbers alone. A warning about the numbers comes first."""
    warning = _warning_about(numbers)
    if not deck:
        return DeckVerdict("unsure", [*warning, "No deck was read.", WHAT_GOES_WHERE])
    right, lost = deck_after(numbers), _lost_cards(deck)
    differing = [place for place in settled_by(len(numbers)) if deck[place] != right[place]]
    if len(numbers) >= SWAPS and not (differing or warning):
        return DeckVerdict("match", ["Your deck is right."])
    if not differing:
        sentences = [*warning, *_too_few(numbers, deck), "No position was found to differ.", *lost]
        return DeckVerdict("differs" if lost else "unsure", sentences)
    facts = [*_differences(right, deck, differing), *lost, *_too_few(numbers, deck)]
    candidates = mistakes_to_try(differing[0], deck[differing[0]], numbers)
    mistake = next((wrong for wrong in candidates if wrong.gives(numbers, deck)), None)
    if warning or not mistake or deck == SORTED:  # A deck in order shows no swap at all.
        return DeckVerdict("differs", [*warning, *facts, _hint(right, deck)], differing)
    cause = [f"Your deck is exactly what comes of {mistake.name}.", mistake.advice]
    return DeckVerdict("differs", [*cause, *facts], differing, mistake.first_wrong_swap(numbers))


def _warning_about(numbers: Sequence[int]) -> list[str]:
    """Warn of numbers that `rand()` would hardly give. With those, the result is never green."""
    if sum(before == after for before, after in pairwise(numbers)) > len(numbers) / 2:
        return [
            "Most of your numbers repeat the one before. Is `srand` inside the loop?",
            "Each call of `srand` starts the numbers afresh, so call it once, before the loop.",
        ]
    if len(numbers) > 1 and not any(map(is_large, numbers)):
        return [
            "Your numbers are all small enough to be positions.",
            "If they are, this page cannot judge your modulus. Print each number as `rand()` gives "
            "it, before the `%`.",
        ]
    return []


def _too_few(numbers: Sequence[int], deck: Cards) -> list[str]:
    """Say so if some positions cannot be judged."""
    if len(numbers) >= SWAPS:
        return []
    too_few = f"There are too few numbers to judge the whole deck: {len(numbers)} of {SWAPS}."
    stops = f"If your program asked for no more numbers, its loop stops early. {ORDER}"
    return [too_few, stops] if numbers and deck == deck_after(numbers) else [too_few]


def _differences(right: Cards, deck: Cards, differing: Sequence[int]) -> list[str]:
    """Name the first position that differs, and then all of them."""
    first = differing[0]
    listed = f"Positions found to differ: {', '.join(map(str, differing))}."
    counted = f"All {len(differing)} positions found to differ are underlined below."
    return [
        f"From the top down, the first position that differs is {first}.",
        f"These numbers put {_name(right[first])} there, but your deck has {_name(deck[first])}.",
        listed if len(differing) <= MAX_LISTED else counted,
    ]


def _lost_cards(deck: Cards) -> list[str]:
    """Name the cards that are doubled or missing, and the values that are no cards."""
    counts = Counter(deck)
    kinds = {
        "In your deck more than once": [card for card in SORTED if counts[card] > 1],
        "Missing": [card for card in SORTED if card not in counts],
        "Not among the cards 0 to 51": [value for value in counts if value not in FULL_DECK],
    }
    return [f"{kind}: {', '.join(map(_name, cards))}." for kind, cards in kinds.items() if cards]


def _hint(right: Cards, deck: Cards) -> str:
    """Say where to look, when the cause is not known."""
    if deck == SORTED:
        return "Your deck is in order. Is it printed after the shuffle? Does a swap use pointers?"
    if deck == right[::-1]:
        return "Read backwards, your deck fits these numbers. Is it printed from position 51 down?"
    if set(deck) != FULL_DECK:
        return "Check how the deck is filled, the swap itself, and that no position is over 51."
    if [*map(rank, deck)] == [*map(rank, right)]:
        return "Only the suits differ. Their order is S, H, D, C."
    return (
        "This page cannot tell why. Check that these are the very numbers which made this deck: "
        "each call of `rand()` gives a new one."
    )


def _name(value: int) -> str:
    """Write a card as its code, and anything else as its number."""
    return code(value) if value in FULL_DECK else str(value)
