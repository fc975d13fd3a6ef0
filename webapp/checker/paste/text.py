"""Turns a saved file or a paste into plain lines, and a list of inputs into answers."""

import re

from webapp.advisor.assignment import read_line
from webapp.advisor.saved_dialogue import MAX_LINES
from webapp.checker.paste.shells import blocks_of
from webapp.checker.refusals import TooLargeError, UncheckableError
from webapp.common import files
from webapp.common.syntax import UnparsableError, is_c
from webapp.common.text import as_displayed, split_answers

MAX_BYTES = 1024 * 1024
WHAT_TO_SEND = "Run your program, copy what the terminal shows, and send that as plain text."
_NOT_PLAIN_TEXT = (
    f"No run was found: this is a document, a picture or some other kind of file. {WHAT_TO_SEND}"
)
_SOURCE_NAME = re.compile(r"(?i)\.(?:c|cc|cpp|cxx|h|hpp)(?:\.txt)?$")
# These formats can hold a run's lines amid their own marks, which would be called differences.
_DOCUMENT_STARTS = ("{\\rtf", "%PDF")


def text_of(saved: bytes | str, field: str = "transcript", file_name: str = "") -> str:
    """Return the text of a file or a paste, unless it is too large or is no plain text."""
    if len(saved if isinstance(saved, bytes) else saved.encode(errors="replace")) > MAX_BYTES:
        raise TooLargeError("1 MB", field)
    decode = files.decode_source if _SOURCE_NAME.search(file_name) else files.decode
    try:
        text = decode(saved) if isinstance(saved, bytes) else files.with_line_feeds(saved)
    except UnicodeError as error:
        raise UncheckableError(_NOT_PLAIN_TEXT, field) from error
    if text.startswith(_DOCUMENT_STARTS):
        raise UncheckableError(_NOT_PLAIN_TEXT, field)
    return text


def lines_of(text: str, field: str = "transcript") -> list[str]:
    """Return the lines as a terminal showed them, without trailing blanks or last blank lines."""
    if text.rstrip().count("\n") >= MAX_LINES:
        raise TooLargeError(f"{MAX_LINES:,} lines", field)
    text = as_displayed(text.rstrip(" \t\n")).rstrip(" \t\n")
    return [line.rstrip(" \t") for line in text.split("\n")] if text else []


def answers_in(inputs: str) -> list[str]:
    """Return the answers in a list of inputs, which people also write with commas."""
    lines = lines_of(inputs, "inputs")
    if re.search(r"""["'\u201c\u201d]""", inputs) and not re.search(r"[^\W\d]", inputs):
        raise UncheckableError("The inputs are in quotes. Give just the numbers.", "inputs")
    words = inputs.strip().removeprefix("<").split()
    is_one_name = len(words) == 1 and re.search(r"[^\W\d]", words[0])
    if is_one_name or re.fullmatch(r"(?:echo|printf|cat) .*", inputs.strip()):
        raise UncheckableError(
            "The inputs look like a file's name or a command. Give the numbers themselves, or no "
            "inputs at all if you typed the answers in the terminal.",
            "inputs",
        )
    if re.fullmatch(r"[-+\d\s,;]*", inputs):
        lines = [re.sub("[,;]", " ", line).strip() for line in lines]
    return [answer for line in lines for answer in split_answers(line)]


def is_source(text: str) -> bool:
    """Say whether a text is C source, and not a terminal's text that shows some, as with `cat`."""
    first_line = text.lstrip().partition("\n")[0]
    is_comment = first_line.startswith(("//", "/*"))
    is_terminal = not is_comment and (read_line(first_line) or not blocks_of([first_line]))
    try:
        return not is_terminal and is_c(text)
    except UnparsableError as error:
        raise UncheckableError(str(error)) from error
