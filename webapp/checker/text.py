"""Turns saved output into plain lines, and a file of inputs into answers."""

import re

from webapp.advisor.saved_dialogue import MAX_LINES
from webapp.text import files
from webapp.text.typed import whole_number

MAX_BYTES = 1024 * 1024

# What a terminal acts on and does not show: colours and cursor moves, window titles, character
# sets and keypad modes.
_ESCAPE = re.compile(
    r"\x1b(?:\[[0-?]{0,64}[ -/]?[@-~]|\][^\x07\x1b\n]{0,512}(?:\x07|\x1b\\)|[()][0-~]|[=>78])"
)


class UncheckableError(Exception):
    """No verdict is possible. The message says why, and `field` which text is at fault."""

    def __init__(self, message: str, field: str = "transcript") -> None:
        super().__init__(message)
        self.field = field


class TooLargeError(UncheckableError):
    """A text is past one of the limits."""

    def __init__(self, limit: str, field: str = "transcript") -> None:
        name = "output" if field == "transcript" else "list of inputs"
        super().__init__(f"The {name} is over the limit of {limit}. Check a shorter run.", field)


def lines_of(saved: bytes | str, field: str = "transcript") -> list[str]:
    """Return the lines as a terminal showed them, without blanks at their ends or at the end."""
    if len(saved if isinstance(saved, bytes) else saved.encode(errors="replace")) > MAX_BYTES:
        raise TooLargeError("1 MB", field)
    text = files.decode(saved) if isinstance(saved, bytes) else files.tidy(saved)
    text = _ESCAPE.sub("", text).rstrip(" \t\n")
    if text.count("\n") >= MAX_LINES:
        raise TooLargeError(f"{MAX_LINES:,} lines", field)
    return [_after_backspaces(line).rstrip(" \t") for line in text.split("\n")] if text else []


def answers_on(line: str) -> list[str]:
    """Return a piped line's answers: several if it is a row of numbers, as `scanf` reads them."""
    words = line.split()
    is_row = len(words) > 1 and all(whole_number(word) is not None for word in words)
    return words if is_row else [line]


def _after_backspaces(line: str) -> str:
    """Erase what a typist erased. A recording of a terminal keeps both the slip and the fix."""
    first, *rest = line.split("\b")
    kept = list(first)
    for typed in rest:
        kept[-1:] = typed
    return "".join(kept) if rest else first
