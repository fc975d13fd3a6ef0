"""Reads CSV tables as spreadsheets save them, and writes them so that every cell stays text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from webapp.common import files
from webapp.common.errors import SetupError

MAX_BYTES = 20 * 1024 * 1024
Table = list[list[str]]
_FORMULA = re.compile(r"'*\s*[=+\-@]")


def read_text(path: Path) -> str:
    """Return the text of a table's file, or say why it has none."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES or data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
            raise SetupError(f"{path} is a workbook, or is over 20 MB. Save it as CSV UTF-8.")
        return files.decode(data)
    except OSError as error:
        raise SetupError(f"Cannot read {path} ({error.strerror}).") from error
    except UnicodeError as error:
        raise SetupError(f"{path} is not plain text. Save it as CSV UTF-8.") from error


class Sheet(NamedTuple):
    """A CSV file with every row and cell as it was saved, and where its table lies."""

    rows: Table
    delimiter: str
    header_row: int  # Its index in `rows`.
    columns: list[int]  # Those that were asked for, and then any others that hold something.

    @property
    def body(self) -> Table:
        """The rows below the header, without blank ones and repeated headers."""
        below, headings = self.rows[self.header_row + 1 :], self.rows[self.header_row]
        return [row for row in below if "".join(row).strip() and row != headings]

    def cells(self, row: list[str]) -> list[str]:
        """Return a row's cells in the order of `columns`, without the `'` of `guarded`."""
        cells = (row[column] for column in self.columns)
        return [cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell for cell in cells]


def _reader(lines: Iterable[str], delimiter: str, *, is_strict: bool = False) -> Any:
    """Return a reader of CSV."""
    csv.field_size_limit(MAX_BYTES)  # One cell of a worksheet may hold a student's whole program.
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=is_strict)


def _readings(text: str) -> Iterator[tuple[str, Table]]:
    """Yield each delimiter in turn, with the rows that it gives, made equally long."""
    for delimiter in ",;\t|":
        rows = [*_reader(io.StringIO(text), delimiter)]
        width = max(map(len, rows), default=0)
        if width * len(rows) <= MAX_BYTES:
            yield delimiter, [row + [""] * (width - len(row)) for row in rows]


def readings_of(text: str) -> Iterator[Table]:
    """Yield a text's rows for each delimiter in turn, without the empty ones."""
    return ([row for row in rows if "".join(row).strip()] for _, rows in _readings(text))


def read_sheet(path: Path, names: Sequence[str]) -> Sheet:
    """Read a file whose table has one column for each of some names."""
    text = read_text(path)
    for delimiter, rows in _readings(text):
        for start, header in enumerate(rows):
            headings = [*map(normalized, header)]
            if all(headings.count(name) == 1 for name in names):
                _refuse_unclosed_quote(path, io.StringIO(text).readlines(), delimiter)
                used = (n for n in range(len(header)) if any(row[n] for row in rows[start:]))
                columns = dict.fromkeys([*map(headings.index, names), *used])
                return Sheet(rows, delimiter, start, [*columns])
    raise SetupError(f"{path} must have one column each named {', '.join(names)}.")


def _refuse_unclosed_quote(path: Path, lines: list[str], delimiter: str) -> None:
    """Refuse a row that takes in the following lines only because a quotation mark is missing."""
    reader, start = _reader(lines, delimiter), 0
    for _ in reader:
        try:
            if "".join(lines[start + 1 : reader.line_num]).strip():
                next(_reader(lines[start : reader.line_num], delimiter, is_strict=True))
        except csv.Error:
            problem = f"{path} has a quotation mark on line {start + 1} that is never closed."
            raise SetupError(f'{problem} Add a " at the end of that cell.') from None
        start = reader.line_num


def read_columns(path: Path, names: Sequence[str]) -> Table:
    """Return a table from its header down, with some columns first and any others after them."""
    sheet = read_sheet(path, names)
    return [*map(sheet.cells, (sheet.rows[sheet.header_row], *sheet.body))]


def guarded(cell: str) -> str:
    """Put a `'` before a cell that a spreadsheet would take for a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and grade_in(cell) is None else cell


def guarded_csv(rows: Iterable[Iterable[str]]) -> bytes:
    """Return a table as CSV, with every cell guarded."""
    return as_csv(map(guarded, row) for row in rows).encode(errors="replace")


def as_csv(rows: Iterable[Iterable[str]], delimiter: str = ",", line_end: str = "\r\n") -> str:
    """Write rows with every cell as it is."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=line_end).writerows(rows)
    return text.getvalue()


def normalized(cell: str) -> str:
    """Return a heading without letter case and odd spaces."""
    return " ".join(cell.casefold().split())


def number_in(cell: str) -> float | None:
    """Read a number from 0 up, with a decimal point or comma, and perhaps with grouped thousands.

    >>> number_in(" 87,5 "), number_in("1,000.00"), number_in("1.000,00"), number_in("EX")
    (87.5, 1000.0, 1000.0, None)
    """
    if re.fullmatch(r"[0-9](?:[.,][0-9]+)?E[+-]0[0-9]", cell.strip()):  # Such as 8.75E+01.
        return float(cell.replace(",", "."))
    found = re.fullmatch(
        r"([0-9]{1,9}|[0-9]{1,3}(?:[ ,.'\xa0\u202f][0-9]{3})+(?=[.,]))(?:[.,]([0-9]*))?",
        cell.strip(),
    )
    return float(f"{re.sub('[^0-9]', '', found[1])}.{found[2] or 0}") if found else None


def grade_in(cell: str) -> float | None:
    """Read a number that may be negative, as a site's grade may."""
    size = number_in(cell.removeprefix("-"))
    return -size if size and cell.startswith("-") else size


def as_cell(number: float | None) -> str:
    """Write a mark with at most two decimals, or nothing."""
    return "" if number is None else f"{number:.2f}".rstrip("0").rstrip(".")
