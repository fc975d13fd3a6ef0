"""Reads a text file however an editor, a shell or Windows saved it."""

import codecs
import re

# UTF-32 comes first, because its little-endian mark begins with that of UTF-16.
_MARKED_ENCODINGS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
)
# A file that went through two conversions to Windows line ends has two CRs before each LF.
_LINE_END = re.compile(r"\r{1,2}\n|\r")


def decode(data: bytes) -> str:
    """Return the text of a file, with no byte-order mark and with line feeds as line ends."""
    encoding = _wide_encoding(data)
    if encoding:
        return tidy(data.decode(encoding, errors="replace"))
    try:
        return tidy(data.decode("utf-8"))
    except UnicodeDecodeError:
        return tidy(data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace"))


def tidy(text: str) -> str:
    """Drop a byte-order mark, and turn every kind of line end into a line feed."""
    return _LINE_END.sub("\n", text.lstrip("\ufeff"))


def _wide_encoding(data: bytes) -> str | None:
    """Recognise UTF-16 or UTF-32 by its mark, or UTF-16 by a zero in every other byte."""
    for marks, encoding in _MARKED_ENCODINGS:
        if data.startswith(marks):
            return encoding
    for encoding, high_bytes in (("utf-16-le", data[1::2]), ("utf-16-be", data[::2])):
        if high_bytes.count(0) > 0.8 * len(high_bytes):
            return encoding
    return None
