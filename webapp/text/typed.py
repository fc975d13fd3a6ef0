"""Reads a typed number, and makes typed text safe to show."""

import re
import unicodedata

MAX_ANSWER_LENGTH = 40  # A longer answer is rejected, and is cut in the transcript.

# A sign and digits, plain or full-width. `int` alone would also take "1_0".
_WHOLE_NUMBER = re.compile(r"[+\-\uff0b]?[0-9\uff10-\uff19]+")
# The blanks that are trimmed. `str.strip` alone would also hide some control characters.
_BLANKS = " \t\r\n\u00a0\u202f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))


def whole_number(typed: str) -> int | None:
    """Return the whole number that was typed, or None for anything else.

    >>> whole_number(" +07 "), whole_number("1.5")
    (7, None)
    """
    text = typed.strip(_BLANKS)
    if len(text) > MAX_ANSWER_LENGTH or not _WHOLE_NUMBER.fullmatch(text):
        return None
    return int(unicodedata.normalize("NFKC", text))


def as_shown(typed: str) -> str:
    """Return an answer as the transcript shows it: trimmed, visible, and cut if too long.

    No rejected answer turns into a number on the way, so a transcript replays as it was played.
    """
    text = visible(typed.strip(_BLANKS)[: MAX_ANSWER_LENGTH + 1])
    return text if len(text) <= MAX_ANSWER_LENGTH else text[:MAX_ANSWER_LENGTH] + "…"


def visible(text: str) -> str:
    """Replace each control or invisible character with something that can be seen."""
    return text if text.isprintable() else "".join(map(_visible_character, text))


def _visible_character(character: str) -> str:
    """Return a character itself, its Unicode "control picture" such as ␛, or its code."""
    if character.isprintable():
        return character
    if character < " ":
        return chr(ord("␀") + ord(character))
    return f"<U+{ord(character):04X}>"
