"""Writes recorded calls as they would look in a student's C program of a given level."""

from typing import NamedTuple

from webapp.advisor.levels import Level
from webapp.advisor.program import FOR_CARD
from webapp.advisor.trace import Call


class CallInC(NamedTuple):
    """One line of the trace."""

    code: str  # The call, with its arguments.
    outcome: str  # Such as "returned 6".
    variables: tuple[tuple[str, str], ...] = ()  # What each pointer's variable now holds.


def in_c(call: Call, level: Level) -> CallInC | None:
    """Describe a call, or return None if a program of this level has no such function."""
    code = _code(call, level)
    if code is None:
        return None
    if call.is_waiting:
        return CallInC(code, "is waiting for an answer")
    if call.name == "get_card":
        (_, *before), (points, *after) = call.arguments, call.result
        changes = zip(("total", "numAces"), map(_change, before, after), strict=True)
        return CallInC(code, f"returned {points}", tuple(changes))
    if call.name == "totals":
        lost, highest = call.result
        return CallInC(code, "set", (("lost", f"to {lost:d}"), ("highestTotal", f"to {highest}")))
    return CallInC(code, "printed the result" if call.result is None else f"returned {call.result}")


def _code(call: Call, level: Level) -> str | None:
    """Write a call with the name and the parameters that the level gives its function."""
    match call.name, call.arguments, level:
        case "validate_card", _, _:
            return "validateCard()"
        case "value", [card], _:
            return f"value({card})"
        case "end_result", [lost, highest], _:
            arguments = f"{highest}" if level is Level.TWO_CARD else f"{lost}, {highest}"
            return f"endResult({arguments})"
        case "totals", [total, num_aces], Level.THREE_CARD | Level.UNLIMITED:
            return f"totals({total}, {num_aces}, &lost, &highestTotal)"
        case "another_card_or_game", [about], Level.THREE_CARD if about == FOR_CARD:
            return "anotherCard()"
        case "another_card_or_game", [about], Level.UNLIMITED:
            return f"anotherCardOrGame({about})"
        case "get_card", [num, _, _], Level.UNLIMITED:
            return f"getCard({num}, &total, &numAces)"
    return None


def _change(before: int, after: int) -> str:
    """Say what became of a variable."""
    return f"stays {after}" if before == after else f"{before} → {after}"
