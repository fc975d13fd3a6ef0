"""The answers of the fixed test cases."""

from types import MappingProxyType
from typing import NamedTuple

from webapp.advisor.levels import Level

STAND = "stand"  # In a script: answer 0 to "Another card", at the levels and totals that ask.

ASSIGNMENT = MappingProxyType(
    {
        Level.TWO_CARD: ("11 10 17 1 1 12 21 1 2 1 22 -1 2 1 0 14 8 1 16 27 20 -1 2 0"),
        Level.THREE_CARD: (
            "11 8 0 17 1 10 1 21 1 13 5 1 7 1 2 3 1 9 22 -1 2 1 0 14 1 1 -1 2 0 17 1 12 11 1 1 16 "
            "27 26 0"
        ),
        Level.UNLIMITED: (
            "1 10 21 1 11 1 17 1 10 12 0 22 1 10 8 0 20 1 1 1 1 9 17 1 2 3 1 3 1 2 1 4 1 3 0 17 "
            "-1 2 1 0 14 8 2 -1 2 1 1 20 0"
        ),
    }
)

DRAWING = (Level.THREE_CARD, Level.UNLIMITED)
_THREE_CARD = (Level.THREE_CARD,)
_UNLIMITED = (Level.UNLIMITED,)


class Situation(NamedTuple):
    """A short case that tries one thing."""

    name: str
    about: str
    script: str
    levels: tuple[Level, ...] = tuple(Level)


SITUATIONS = (
    Situation("win", "One more than the dealer wins.", "10 9 stand 18 0"),
    Situation("loss", "One less than the dealer loses.", "10 9 stand 20 0"),
    Situation("tie", "Equal totals tie.", "10 8 stand 18 0"),
    Situation("dealer-bust", "A dealer on 22 loses to any hand.", "2 3 stand 22 0"),
    Situation("court-cards", "Court cards count 10.", "11 12 stand 19 1 13 7 stand 17 0"),
    Situation("soft-total", "The higher total of an ace decides.", "1 8 stand 18 0"),
    Situation("two-aces", "Only one ace can count 11.", "1 1 stand 17 0"),
    Situation("soft-21", "An ace and a king make 21, which ties 21.", "1 13 21 0"),
    Situation("new-game", "No ace or total carries over.", "1 5 stand 17 1 4 5 stand 17 0"),
    Situation("card-bounds", "1 and 13 are cards; 0 and 14 are not.", "0 1 14 13 17 0"),
    Situation(
        "dealer-bounds",
        "17 and 26 are totals; 16 and 27 are not.",
        "10 8 stand 16 17 1 10 8 stand 27 26 0",
    ),
    Situation(
        "game-error", "Another game takes only 1 or 0.", "10 8 stand 17 2 1 9 9 stand 17 -1 0"
    ),
    Situation("repeated-errors", "Errors in a row.", "0 14 -3 10 8 stand 0 16 27 17 2 -1 9 0"),
    Situation(
        "choice-error", "Another card takes only 1 or 0.", "5 6 2 -1 1 7 stand 17 0", DRAWING
    ),
    Situation("bust", "22 loses at once.", "10 5 1 7 1 10 9 stand 17 0", DRAWING),
    Situation("ace-drops", "An ace falls from 11 to 1.", "1 6 1 10 stand 17 0", DRAWING),
    Situation("three-aces", "Three aces make 3 or 13.", "1 1 1 1 stand 17 0", DRAWING),
    Situation("aces-and-ten", "Two aces and a ten make 12.", "1 1 1 10 stand 17 0", DRAWING),
    Situation("drawn-soft-21", "No card is offered on a soft 21.", "4 6 1 1 20 0", DRAWING),
    Situation("hard-21", "A hard 21 prints no totals.", "10 5 1 6 20 0", DRAWING),
    Situation("card-limit", "No fourth card is offered.", "2 3 1 4 17 0", _THREE_CARD),
    Situation("many-aces", "Aces amid other cards.", "5 1 1 1 1 5 1 1 stand 17 0", _UNLIMITED),
    Situation(
        "long-hand",
        "A hand of twelve cards.",
        "2 2" + " 1 2" * 4 + " 1 1" * 6 + " stand 17 0",
        _UNLIMITED,
    ),
    Situation("late-bust", "A fifth card goes over 21.", "2 3 1 4 1 10 1 13 0", _UNLIMITED),
)
