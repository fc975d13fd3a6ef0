"""What each required function must do when it is called alone. The model answer gives the values.

A test asks only for what the assignment settles. For example, `getCard` may return the card's
points or its number, and `totals` may put anything in `highestTotal` for a lost hand.
"""

from enum import StrEnum
from typing import NamedTuple

from webapp.advisor import program
from webapp.advisor.assignment import REQUIRED_FUNCTIONS, RequiredFunction
from webapp.advisor.playback import hand_of
from webapp.advisor.program import DEALER_HIGHEST, DEALER_LOWEST, FOR_CARD, FOR_GAME, NO
from webapp.blackjack import ACE, BLACKJACK, KING


class Skill(StrEnum):
    """Something that an advisor has to get right.

    The values name the rows of the instructor's rubric.csv, so they are a file format.
    """

    VALUES = "Card values"
    ACES = "Totals with aces"
    BUST = "Going over 21"
    RESULTS = "Win, tie and loss"
    REJECTING = "Rejecting wrong answers"
    FLOW = "Another card and another game"
    FUNCTIONS = "The functions"


class FunctionTest(NamedTuple):
    """One call, and what must come of it. None leaves something free."""

    function: str  # The `key_of` the function.
    skill: Skill  # What a wrong result most likely shows.
    call: str  # As it is shown to the student.
    arguments: tuple[int, int] = (0, 0)
    typed: tuple[int, ...] = ()  # Its input.
    returns: tuple[int, ...] = ()  # It must return one of these, if any are given.
    pointers: tuple[int | None, int | None] = (None, None)  # What their variables hold afterwards.
    prints: str = ""  # A result, or what it must ask about: "card" or "game".
    may_exit: bool = False


def key_of(function: RequiredFunction) -> str:
    """Name a function by its name and its number of parameters, since `endResult` has two forms."""
    return f"{function.name}{len(function.parameters)}"


def _value(card: int) -> FunctionTest:
    """Test one card's value."""
    returns = (program.value(card),)
    return FunctionTest("value1", Skill.VALUES, f"value({card})", (card, 0), returns=returns)


def _validate_card(*typed: int) -> FunctionTest:
    """Test that the last answer is the first to be accepted."""
    return FunctionTest(
        "validateCard0", Skill.REJECTING, "validateCard()", (0, 0), typed, typed[-1:]
    )


def _get_card(skill: Skill, *typed: int) -> FunctionTest:
    """Take a hand card by card, as `main` would, and test the last call."""
    hand = hand_of(card for card in typed if ACE <= card <= KING)
    count, last = len(hand.cards), hand.cards[-1]
    call = f"getCard({count}, &total, &numAces)"
    returns = tuple(dict.fromkeys((program.value(last), last)))
    pointers = hand.hard_total, hand.cards.count(ACE)
    return FunctionTest("getCard3", skill, call, (count, 0), typed, returns, pointers)


def _totals(total: int, aces: int) -> FunctionTest:
    """Test whether a hand is lost, and its best total."""
    lost, highest = program.totals(total, aces)
    skill = Skill.BUST if total >= BLACKJACK else Skill.ACES if aces else Skill.VALUES
    call = f"totals({total}, {aces}, &lost, &highestTotal)"
    pointers = int(lost), None if lost else highest
    return FunctionTest("totals4", skill, call, (total, aces), pointers=pointers)


def _another(about: int | None, *typed: int) -> FunctionTest:
    """Test `anotherCardOrGame`, or without `about` test `anotherCard`."""
    return FunctionTest(
        "anotherCard0" if about is None else "anotherCardOrGame1",
        Skill.REJECTING if typed[1:] else Skill.FLOW,
        "anotherCard()" if about is None else f"anotherCardOrGame({about})",
        (about or 0, 0),
        typed,
        returns=typed[-1:],
        prints="game" if about == FOR_GAME else "card",
        may_exit=about == FOR_GAME and typed[-1] == NO,
    )


def _end_result(lost: int | None, highest: int, prints: str, *typed: int) -> FunctionTest:
    """Test either form of `endResult`. Without `lost`, it is that of the 2-card level."""
    return FunctionTest(
        "endResult1" if lost is None else "endResult2",
        Skill.BUST if lost else Skill.REJECTING if typed[1:] else Skill.RESULTS,
        f"endResult({highest})" if lost is None else f"endResult({lost}, {highest})",
        (lost or 0, highest),
        typed,
        prints=prints,
        may_exit=True,  # It may go on to ask about another game, which is answered with 0.
    )


# The best total, the right result, and the dealer's totals that are typed.
_RESULTS = (
    (19, program.WON, 18),
    (18, program.TIE, 18),
    (20, program.LOST, BLACKJACK),
    (12, program.WON, BLACKJACK + 1),
    (BLACKJACK, program.TIE, BLACKJACK),
    (18, program.LOST, DEALER_LOWEST - 1, DEALER_HIGHEST + 1, 19),
)
FUNCTION_TESTS = (
    *(_validate_card(*typed) for typed in ((7,), (KING,), (ACE - 1, KING + 1, ACE))),
    *map(_value, (ACE, 2, 9, 10, 11, 12, KING)),
    _get_card(Skill.VALUES, 7),
    _get_card(Skill.VALUES, 7, 12),
    _get_card(Skill.ACES, ACE, 5, ACE),
    _get_card(Skill.REJECTING, KING + 1, 4),
    *(
        _totals(*hand)
        for hand in ((15, 0), (7, 1), (11, 1), (12, 1), (2, 2), (21, 0), (22, 0), (26, 1))
    ),
    *(
        _another(about, *typed)
        for about in (None, FOR_CARD, FOR_GAME)
        for typed in ((1,), (2, -1, 0))
    ),
    *(_end_result(lost, *result) for lost in (None, 0) for result in _RESULTS),
    _end_result(1, 0, ""),  # A lost hand.
)
FUNCTIONS = tuple((key_of(function), function) for function in REQUIRED_FUNCTIONS)
