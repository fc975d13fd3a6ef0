"""What both games have in common."""

BLACKJACK = 21  # The highest total that a hand may have.
ACE = 1  # The lowest rank. Ranks run on through 10 to jack (11), queen (12) and king (13).
KING = 13  # The highest rank.
RANK_LETTERS = "A23456789TJQK"  # How each rank is written, from the ace up.


def value(card: int) -> int:
    """Return the points of a card numbered 1 to 13, with an ace as 1."""
    return min(card, 10)


class IllegalMoveError(Exception):
    """The rules do not allow this move at this point of the game."""
