"""What both games have in common."""

BLACKJACK = 21  # The highest total that a hand may have.
ACE = 1  # The lowest rank. Ranks run on through 10 to jack (11), queen (12) and king (13).
KING = 13  # The highest rank.
ACE_BONUS = 10  # What an ace adds where it may count 11 in place of 1.
RANK_LETTERS = "A23456789TJQK"  # How each rank is written, from the ace up.
MAX_DECKS = 8  # The most decks that the odds can be asked to assume.


class IllegalMoveError(Exception):
    """The rules do not allow this move at this point of the game."""
