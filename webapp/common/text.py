"""Reads typed numbers, and makes any text safe and tidy to show."""

import re
import unicodedata

MAX_ANSWER_LENGTH = 40  # A longer answer is rejected, and is cut in the transcript.

# A sign and digits, plain or full-width. `int` alone would also take "1_0".
_WHOLE_NUMBER = re.compile(r"[+\-\uff0b]?[0-9\uff10-\uff19]+")
# The blanks that are trimmed. `str.strip` alone would also hide some control characters.
_BLANKS = " \t\r\n\u00a0\u202f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
# Codes that a terminal acts on and does not show: colours and cursor moves, window titles,
# character sets and keypad modes.
_ESCAPE_CODE = re.compile(
    r"\x1b(?:\[[0-?]{0,64}[ -/]?[@-~]|\][^\x07\x1b\n]{0,512}(?:\x07|\x1b\\)|[()][0-~]|[=>78c])"
)
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")  # But no tab or LF.
_ERASE_TO_END_OF_LINE = "\x1b[K"
_MAX_ANSWERS_ON_A_LINE = 20_000


def whole_number(typed: str) -> int | None:
    """Return the whole number that was typed, or None for anything else.

    >>> whole_number(" +07 "), whole_number("1.5")
    (7, None)
    """
    text = typed.strip(_BLANKS)
    if len(text) > MAX_ANSWER_LENGTH or not _WHOLE_NUMBER.fullmatch(text):
        return None
    return int(unicodedata.normalize("NFKC", text))


def split_answers(line: str) -> list[str]:
    """Return the answers on a typed line. A row of numbers is several, as `scanf` reads it.

    >>> split_answers("10 8"), split_answers("ten of clubs")
    (['10', '8'], ['ten of clubs'])
    """
    words = line.split(maxsplit=_MAX_ANSWERS_ON_A_LINE)
    is_row = len(words) > 1 and all(whole_number(word) is not None for word in words)
    return words if is_row else [line]


def counted(count: int, noun: str) -> str:
    """Put a number before a noun, as in "1 line" and "2 lines"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def as_shown(typed: str) -> str:
    """Return an answer as the transcript shows it: trimmed, visible, and cut if too long.

    No rejected answer turns into a number on the way, so a transcript replays as it was played.
    """
    text = visible(typed.strip(_BLANKS)[: MAX_ANSWER_LENGTH + 1])
    return text if len(text) <= MAX_ANSWER_LENGTH else text[:MAX_ANSWER_LENGTH] + "…"


def visible(text: str) -> str:
    """Replace each control or invisible character with something that can be seen."""
    return text if text.isprintable() else "".join(map(_visible_character, text))


def visible_lines(text: str) -> str:
    """Do the same for a text of several lines, whose line breaks and tabs are kept as blanks."""
    return "\n".join(map(visible, text.expandtabs(4).split("\n")))


def readable(text: str) -> str:
    """Return a person's own words as they were typed, with only control characters made visible."""
    return _CONTROL_CHARACTER.sub(lambda found: _visible_character(found[0]), text)


def _visible_character(character: str) -> str:
    """Return a character itself, its Unicode "control picture" such as ␛, or its code."""
    if character.isprintable():
        return character
    if character < " ":
        return chr(ord("␀") + ord(character))
    return f"<U+{ord(character):04X}>"


def as_displayed(output: str) -> str:
    r"""Return a program's output as a terminal shows it: without colour codes and backspaces.

    >>> as_displayed("\x1b[32m19\b \b8\x1b[0m")
    '18'
    """
    if "\b" not in output:
        return _ESCAPE_CODE.sub("", output)
    plain = _ESCAPE_CODE.sub("", output.replace(f"\b{_ERASE_TO_END_OF_LINE}", "\b \b"))
    return "\n".join(map(_after_backspaces, plain.split("\n")))


def _after_backspaces(line: str) -> str:
    """Move the cursor left at each backspace, so that what follows overwrites what was there."""
    shown: list[str] = []
    cursor = 0
    for typed in line.split("\b"):
        shown[cursor : cursor + len(typed)] = typed
        cursor = max(0, cursor + len(typed) - 1)
    return "".join(shown)
