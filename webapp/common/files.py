"""Reads a text file as an editor, a shell or a spreadsheet saved it.

There are two libraries, because each misreads what the other reads well. charset-normalizer garbles
a short text in UTF-8, and chardet garbles C with a few comments in an Asian encoding.
"""

import os
import re

import chardet
import charset_normalizer

# With more encodings to choose from, a short file such as a small roster would be garbled.
ENCODINGS = ("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1")
# Students also write comments in Chinese, Japanese, Korean or Russian.
SOURCE_ENCODINGS = (*ENCODINGS, "gb18030", "cp950", "cp932", "cp949", "cp1251")
# A file that went through two conversions to Windows line ends has two CRs before each LF.
_LINE_END = re.compile(r"\r{1,2}\n|\r")


def decode(data: bytes) -> str:
    r"""Return the text of a table, of settings or of a program's output. May raise `UnicodeError`.

    >>> decode("Zo\u00eb\r\n".encode("utf-16")) == "Zo\u00eb\n"
    True
    """
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=ENCODINGS)
    # chardet names no encoding for output that is full of colour codes.
    return with_line_feeds(data.decode(found["encoding"] or "utf_8"))


def decode_source(data: bytes) -> str:
    """Return the text of a source file. No encoding is ruled out because the text looks garbled."""
    found = charset_normalizer.from_bytes(
        data, cp_isolation=[*SOURCE_ENCODINGS], threshold=1000, preemptive_behaviour=False
    ).best()
    assert found is not None, "Latin-1 reads any bytes"
    return with_line_feeds(str(found))


def with_line_feeds(text: str) -> str:
    """Turn every kind of line end into a line feed, and drop any byte-order mark."""
    return _LINE_END.sub("\n", text.lstrip("\ufeff"))


def as_utf8_path(name: str) -> str:
    """Return a file's name so that it is stored as UTF-8, even under an ASCII locale."""
    return os.fsdecode(name.encode(errors="surrogateescape"))
