"""Turns a saved file or a paste into plain lines, and a list of inputs into answers."""

import re

from webapp.advisor.assignment import read_line
from webapp.advisor.saved_dialogue import MAX_LINES
from webapp.checker.paste.shells import blocks_of
from webapp.checker.refusals import TooLargeError, UncheckableError
from webapp.common import files
from webapp.common.text import as_displayed, split_answers

MAX_BYTES = 1024 * 1024
WHAT_TO_SEND = "Run your program, copy what the terminal shows, and send that as plain text."

_SOURCE_NAME = re.compile(r"(?i)\.(?:c|cc|cpp|cxx|h|hpp)(?:\.txt)?$")
_OTHER_FORMATS = (  # The first bytes of files that students send by mistake.
    ((b"{\\rtf",), "rich text (RTF)"),
    ((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"), "a Word file or an archive"),
    ((b"%PDF",), "a PDF file"),
    ((b"\x89PNG", b"\xff\xd8\xff", b"GIF8"), "a picture"),
    ((b"\x7fELF", b"MZ\x90", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"), "a compiled program"),
)
_OTHER_LANGUAGES = (
    ("Java", re.compile(r"System\.out\.print|public static void main")),
    ("Python", re.compile(r"(?m)^def \w+\(.{0,200}:$|^[^;\n]{0,80}\binput\([^;\n]{0,200}\)$")),
)
_LOOKS_LIKE_C = re.compile(
    r"(?m)^[ \t]*(?:#[ \t]*include[ \t]*[<\"]|(?:int|void) +\w+ *\([^()]{0,200}\)\s{0,20}\{)"
)


def text_of(saved: bytes | str, field: str = "transcript", file_name: str = "") -> str:
    """Return the text of a file or a paste, unless it is too large or is no plain text."""
    data = saved if isinstance(saved, bytes) else saved.encode(errors="replace")
    if len(data) > MAX_BYTES:
        raise TooLargeError("1 MB", field)
    for beginnings, name in _OTHER_FORMATS:
        if data.startswith(beginnings):
            raise UncheckableError(f"No run was found: this is {name}. {WHAT_TO_SEND}", field)
    if isinstance(saved, str):
        return files.with_line_feeds(saved)
    try:
        return files.decode_source(saved) if _SOURCE_NAME.search(file_name) else files.decode(saved)
    except UnicodeError as error:
        problem = f"No run was found: it is not plain text. {WHAT_TO_SEND}"
        raise UncheckableError(problem, field) from error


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
    if re.fullmatch(r"\s*<? *\S*[^\W\d]\S*\s*|\s*(?:echo|printf|cat) .*\s*", inputs):
        raise UncheckableError(
            "The inputs look like a file's name or a command. Give the numbers themselves.",
            "inputs",
        )
    if re.fullmatch(r"[-+\d\s,;]*", inputs):
        lines = [re.sub("[,;]", " ", line).strip() for line in lines]
    return [answer for line in lines for answer in split_answers(line)]


def is_source(text: str) -> bool:
    """Say whether a text is C source, and not a terminal's text that shows some, as with `cat`.

    Raises `UncheckableError` for source in another language.
    """
    first_line = text.lstrip().partition("\n")[0]
    is_comment = first_line.startswith(("//", "/*"))
    if not is_comment and (read_line(first_line) or not blocks_of([first_line])):
        return False
    has_run = any(map(read_line, text.split("\n")[:MAX_LINES]))
    for language, pattern in _OTHER_LANGUAGES:
        if not has_run and pattern.search(text):
            raise UncheckableError(
                f"This is {language} source, and only C and C++ source can be read. {WHAT_TO_SEND}"
            )
    return _LOOKS_LIKE_C.search(text) is not None
