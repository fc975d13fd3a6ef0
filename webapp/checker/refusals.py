"""The errors for a text on which no verdict is possible."""

import re

# Only the advisor asks for these. Cherries deals its own cards, and writes them like 4H and TS.
_ADVISOR_PROMPT = re.compile(r"(?i)enter (?:card|dealer)")
_CARD_CODE = re.compile(r"\b[2-9ATJQK][SHDC]\b")
_CARDS_IN_A_ROUND = 4  # Fewer different codes than this may be words, such as AS.


class UncheckableError(Exception):
    """The message says why, and `field` says which text is at fault: "transcript" or "inputs"."""

    def __init__(self, message: str, field: str = "transcript") -> None:
        super().__init__(message)
        self.field = field


class TooLargeError(UncheckableError):
    """A text is past one of the limits."""

    def __init__(self, limit: str, field: str = "transcript") -> None:
        name = "output" if field == "transcript" else "list of inputs"
        super().__init__(f"The {name} is over the limit of {limit}. Check a shorter run.", field)


class CherriesError(UncheckableError):
    """A run or a source belongs to the other assignment."""


def is_from_cherries(text: str) -> bool:
    """Say whether a run or a source has that game's name or cards, and no advisor's prompt."""
    shows_cards = len(set(_CARD_CODE.findall(text))) >= _CARDS_IN_A_ROUND
    return (shows_cards or "cherries" in text.lower()) and not _ADVISOR_PROMPT.search(text)


def refuse_cherries(text: str) -> None:
    """Raise `CherriesError` for a text that comes from that game."""
    if is_from_cherries(text):
        raise CherriesError("This comes from a cherries program, but only the advisor is checked.")
