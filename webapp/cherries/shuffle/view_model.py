"""Decides how the page of the shuffle shows cards and swaps."""

from collections.abc import Sequence

from webapp.cherries.cards import FULL_DECK, code, suit
from webapp.cherries.shuffle.swaps import Swap


def face(card: int) -> tuple[str, str]:
    """Return a card's code and its colour. A wrong deck may hold a number that is no card."""
    if card not in FULL_DECK:
        return "?", "black"
    return code(card), "red" if suit(card) in "HD" else "black"


def what_moves(swap: Swap) -> str:
    """Put a swap into words."""
    came, went = code(swap.deck[swap.position]), code(swap.deck[swap.other])
    if swap.other == swap.position:
        return f"{came} is swapped with itself, so it stays."
    return f"{came} comes to position {swap.position}, and {went} goes to {swap.other}."


def just_swapped(done: Sequence[Swap]) -> dict[int, str]:
    """Return the CSS class for each position of the latest swap."""
    return {done[-1].other: "at-other", done[-1].position: "at-p"} if done else {}
