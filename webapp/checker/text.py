"""Turns a saved file into plain lines, and a list of inputs into answers."""

import re

from webapp.advisor.saved_dialogue import MAX_LINES
from webapp.text import files
from webapp.text.typed import whole_number

MAX_BYTES = 1024 * 1024
WHAT_TO_SEND = "Run your program, copy what the terminal shows, and send that as plain text."

# What a terminal acts on and does not show: colours and cursor moves, window titles, character
# sets and keypad modes.
_ESCAPE = re.compile(
    r"\x1b(?:\[[0-?]{0,64}[ -/]?[@-~]|\][^\x07\x1b\n]{0,512}(?:\x07|\x1b\\)|[()][0-~]|[=>78c])"
)
_ERASE = "\x1b[K"  # Erases from the cursor to the end of the line.
_OTHER_FORMATS = (
    ((b"{\\rtf",), "rich text (RTF)"),
    ((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"), "a Word file or an archive"),
    ((b"%PDF",), "a PDF file"),
    ((b"\x89PNG", b"\xff\xd8\xff", b"GIF8"), "a picture"),
    ((b"\x7fELF", b"MZ\x90", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"), "a compiled program"),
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


def text_of(saved: bytes | str, field: str = "transcript") -> str:
    """Return the text of a file or a paste, unless it is too large or is no plain text."""
    data = saved if isinstance(saved, bytes) else saved.encode(errors="replace")
    if len(data) > MAX_BYTES:
        raise TooLargeError("1 MB", field)
    for beginnings, name in _OTHER_FORMATS:
        if data.startswith(beginnings):
            raise UncheckableError(f"No run was found: this is {name}. {WHAT_TO_SEND}", field)
    return files.decode(saved) if isinstance(saved, bytes) else files.tidy(saved)


def lines_of(text: str, field: str = "transcript") -> list[str]:
    """Return the lines as a terminal showed them, without blanks at their ends or at the end."""
    if text.rstrip().count("\n") >= MAX_LINES:
        raise TooLargeError(f"{MAX_LINES:,} lines", field)
    text = as_displayed(text.rstrip(" \t\n")).rstrip(" \t\n")
    return [line.rstrip(" \t") for line in text.split("\n")] if text else []


def as_displayed(text: str) -> str:
    """Act on backspaces, and drop the codes that a terminal does not show."""
    if "\b" not in text:
        return _ESCAPE.sub("", text)
    plain = _ESCAPE.sub("", text.replace(f"\b{_ERASE}", "\b \b"))
    return "\n".join(map(_after_backspaces, plain.split("\n")))


def answers_on(line: str) -> list[str]:
    """Return a line's answers: several if it is a row of numbers, as `scanf` reads them."""
    words = line.split(maxsplit=MAX_LINES * 4)
    is_row = len(words) > 1 and all(whole_number(word) is not None for word in words)
    return words if is_row else [line]


def answers_in(inputs: str) -> list[str]:
    """Return the answers in a list of inputs, which people also write with commas."""
    lines = lines_of(inputs, "inputs")
    if re.fullmatch(r"[-+\d\s,;]*", inputs):
        lines = [re.sub("[,;]", " ", line).strip() for line in lines]
    return [answer for line in lines for answer in answers_on(line)]


def _after_backspaces(line: str) -> str:
    """Move the cursor left at each backspace, so that what follows overwrites what was there."""
    shown: list[str] = []
    cursor = 0
    for typed in line.split("\b"):
        shown[cursor : cursor + len(typed)] = typed
        cursor = max(0, cursor + len(typed) - 1)
    return "".join(shown)
