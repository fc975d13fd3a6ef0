"""The cards of cherries, the prescribed shuffle, and deal codes that make it repeatable."""

import hashlib
import unicodedata
from collections.abc import Callable, Iterable

from webapp.blackjack import RANK_LETTERS

Cards = tuple[int, ...]  # A hand or a deck. A card is a number from 0 to 51.
Choose = Callable[[int], int]  # Given n, picks one of 0 to n - 1, each equally likely.

SUIT_LETTERS = "SHDC"  # Spades, hearts, diamonds, clubs.
SUIT_SIZE = len(RANK_LETTERS)  # Cards in each suit.
FULL_DECK = frozenset(range(len(SUIT_LETTERS) * SUIT_SIZE))  # All 52 cards.
MAX_DEAL_LENGTH = 40  # Characters in a deal code.


def suit(card: int) -> str:
    """Return the letter of a card's suit."""
    return SUIT_LETTERS[card // SUIT_SIZE]


def rank(card: int) -> int:
    """Return a card's rank, from 1 for an ace to 13 for a king."""
    return card % SUIT_SIZE + 1


def code(card: int) -> str:
    """Write a card rank first, and then its suit.

    >>> code(16), code(9)
    ('4H', 'TS')
    """
    return RANK_LETTERS[rank(card) - 1] + suit(card)


def points(card: int) -> int:
    """Return what a card counts. In cherries an ace is always 1, and a court card is 10."""
    return min(rank(card), 10)


def shuffled(cards: Iterable[int], choose: Choose) -> Cards:
    """Shuffle as the assignment prescribes (the Fisher-Yates method).

    Each position, from the last down, is filled with any of the cards not yet placed. So n cards
    take one of n! equally likely sequences of choices, and each gives a different order.

    >>> shuffled(range(4), choose=lambda n: 0)  # Swaps positions 3, 2 and 1 with position 0.
    (1, 2, 3, 0)
    """
    deck = sorted(cards)
    for position in range(len(deck) - 1, 0, -1):
        other = choose(position + 1)
        deck[position], deck[other] = deck[other], deck[position]
    return tuple(deck)


def deal_code(typed: str) -> str:
    """Return the one spelling of a deal code: letter case and outer spaces do not count."""
    return unicodedata.normalize("NFC", typed.strip().casefold())


def coded_choices(deal: str, shuffle_number: int) -> Choose:
    """Return the choices that a deal code fixes for one of its game's shuffles.

    They come from SHA-256, because Python's `randrange` may change between versions. A shuffle
    asks for each n once, so n tells its choices apart. Taking a 256-bit number modulo 52 or less
    favours no card by more than 1 in 10**75.
    """

    def choose(n: int) -> int:
        digest = hashlib.sha256(f"{shuffle_number}:{n}:{deal}".encode()).digest()
        return int.from_bytes(digest) % n

    return choose


def never_random(_count: int) -> int:
    """Stand in for the random choices, which a game with a deal code never asks for."""
    raise AssertionError("the deal code fixes every shuffle")
