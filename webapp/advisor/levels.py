"""The three versions of the assignment."""

from enum import StrEnum

from webapp.blackjack import BLACKJACK


class Level(StrEnum):
    """How many cards a program lets the player take."""

    TWO_CARD = "2-card"
    THREE_CARD = "3-card"
    UNLIMITED = "unlimited"

    @property
    def most_cards(self) -> int:
        """How many cards a hand may have. Without a limit, the 22nd card is sure to lose."""
        return {Level.TWO_CARD: 2, Level.THREE_CARD: 3}.get(self, BLACKJACK + 1)
