"""Reads a text file as an editor, a shell or a spreadsheet saved it."""

import os
import re

from charset_normalizer import from_bytes

# With more encodings to choose from, the library garbles short files such as a small roster.
ENCODINGS = ("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1")
# Students also write comments in Chinese, Japanese, Korean or Russian.
SOURCE_ENCODINGS = (*ENCODINGS, "gb18030", "cp950", "cp932", "cp949", "cp1251")
# A file that went through two conversions to Windows line ends has two CRs before each LF.
_LINE_END = re.compile(r"\r{1,2}\n|\r")


class NotTextError(ValueError):
    """A file is not text in any of the encodings that are read."""


def decode(data: bytes, *, is_source: bool = False) -> str:
    r"""Return the text of a file, with line feeds as its line ends.

    >>> decode("Zo\u00eb\r\n".encode("utf-16")) == "Zo\u00eb\n"
    True
    """
    # The thresholds let colour codes through, and in a source any comment at all. A mention of an
    # encoding in the text is ignored.
    encodings, threshold = (SOURCE_ENCODINGS, 1000) if is_source else (ENCODINGS, 1)
    text = from_bytes(
        data, cp_isolation=[*encodings], threshold=threshold, preemptive_behaviour=False
    ).best()
    if text is None:
        raise NotTextError("it is not plain text")
    return with_line_feeds(str(text))


def with_line_feeds(text: str) -> str:
    """Turn every kind of line end into a line feed, and drop any byte-order mark."""
    return _LINE_END.sub("\n", text.lstrip("\ufeff"))


def as_utf8_path(name: str) -> str:
    """Return a file's name so that it is stored as UTF-8, even under an ASCII locale."""
    return os.fsdecode(name.encode(errors="surrogateescape"))
