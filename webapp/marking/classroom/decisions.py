"""The two tables that are the instructor's own work: decisions.csv and rubric.csv."""

import re
from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import NamedTuple

from webapp.common.errors import SetupError
from webapp.marking.assignment import Rubric
from webapp.marking.classroom import tables

DECISIONS, RUBRIC = "decisions.csv", "rubric.csv"
KEEP = "keep"  # In place of a mark.
_SUM_ROWS = ("total", "sum", "average")  # What a spreadsheet's user may add below a table.
DECISION_COLUMNS, RUBRIC_COLUMNS = ("id", "mark", "comment"), ("skill", "points")


class Decision(NamedTuple):
    """The instructor's word on one student. A comment may come without a mark."""

    mark: float | None = None
    comment: str = ""
    keeps_grade: bool = False  # Whether it is to leave the roster's grade or excusal as it is.

    @property
    def cell(self) -> str:
        """Its mark, as it is typed."""
        return KEEP if self.keeps_grade else tables.as_cell(self.mark)

    def __bool__(self) -> bool:
        return bool(self.cell or self.comment)

    def __str__(self) -> str:
        mark = self.cell or "no mark"
        return f"{mark}, “{self.comment}”" if self.comment else mark


NO_DECISION = Decision()


def decision_in(typed: str, comment: str) -> Decision:
    """Read a mark and a comment. Raises `ValueError` with a message for the user."""
    typed, comment = typed.strip(), tidy_comment(comment)
    if typed.casefold() in ("", KEEP):
        return Decision(None, comment, keeps_grade=bool(typed))
    mark = tables.number_in(typed.removesuffix("%"))
    if mark is None or mark > 100:
        raise ValueError(f"“{typed:.40}” is not a mark. Use a number from 0 to 100.")
    return Decision(round(mark, 2), comment)


def tidy_comment(typed: str) -> str:
    """Return a comment as it comes back from the file."""
    return typed.replace("\r\n", "\n").replace("\r", "\n").strip()


class DecisionsTable:
    """decisions.csv. Writing it back changes only the cells of the decisions that were set."""

    def __init__(self, folder: Path, known_ids: set[str]) -> None:
        self._path, self._known_ids = folder / DECISIONS, known_ids
        self.is_changed = not (self._path.exists() and self._path.stat().st_size)
        empty = tables.Sheet([[*DECISION_COLUMNS]], ",", header_row=0, columns=[0, 1, 2])
        self._sheet = empty if self.is_changed else tables.read_sheet(self._path, DECISION_COLUMNS)

    def decisions(self) -> dict[str, Decision]:
        """Return the decisions by id, or raise `SetupError` for a row that cannot be used."""
        found: dict[str, Decision] = {}
        for row in self._sheet.body:
            id_ = self._id_in(row)
            if id_.casefold() in _SUM_ROWS and id_ not in self._known_ids:
                continue
            try:
                decision = decision_in(*self._sheet.cells(row)[1:3])
            except ValueError as error:
                raise SetupError(f"{self._path}, in the row of {id_}: {error}") from None
            if found.setdefault(id_, decision) != decision:
                raise SetupError(f"{self._path} has two different rows for {id_}. Remove one.")
        return found

    def ids_with_stray_text(self) -> list[str]:
        """Return the rows with text under no heading, as after a comma in an unquoted comment."""
        headings, body = self._sheet.rows[self._sheet.header_row], self._sheet.body
        unnamed = [place for place, heading in enumerate(headings) if not heading.strip()]
        return [self._id_in(row) for row in body if any(row[place] for place in unnamed)]

    def set(self, id_: str, decision: Decision) -> None:
        """Change a student's row, or add one."""
        rows = [row for row in self._sheet.body if self._id_in(row) == id_]
        if not rows:
            rows = [[""] * len(self._sheet.rows[0])]
            self._sheet.rows.extend(rows)
        cells = id_, decision.cell, decision.comment
        for row, (column, cell) in product(rows, zip(self._sheet.columns, cells, strict=False)):
            row[column] = tables.guarded(cell)
        self.is_changed = True

    def rename(self, new_ids: Mapping[str, str]) -> None:
        """Give some rows other ids. An empty row that already has such an id is set alike."""
        for old, decision in self.decisions().items():
            if old in new_ids:
                for row in (row for row in self._sheet.body if self._id_in(row) == old):
                    row[self._sheet.columns[0]] = tables.guarded(new_ids[old])
                self.set(new_ids[old], decision)

    def as_bytes(self) -> bytes:
        """Return the file. Excel needs the byte-order mark to read it as UTF-8."""
        text = tables.as_csv(self._sheet.rows, self._sheet.delimiter)
        return text.encode("utf-8-sig", errors="replace")

    def _id_in(self, row: list[str]) -> str:
        """Return a row's id, though a spreadsheet may have turned `007` into `7` or `7.0`."""
        typed = self._sheet.cells(row)[0].strip()
        if typed in self._known_ids:
            return typed
        digits = re.fullmatch(r"0*(\d+)(?:[.,]0+)?", typed)
        alike = [id_ for id_ in self._known_ids if _loosely(id_) == _loosely(typed)]
        alike += [id_ for id_ in self._known_ids if digits and id_.lstrip("0") == digits[1]]
        return alike[0] if len(alike) == 1 else typed


def _loosely(id_: str) -> str:
    """Return an id without what a download or a typist may change: case, spaces and underscores."""
    return tables.normalized(id_.replace("_", " "))


def read_rubric(folder: Path, default: Rubric) -> Rubric:
    """Return the points of rubric.csv, or the default ones if there is no such file."""
    path = folder / RUBRIC
    if not (default and path.exists()):
        return default
    skills = {tables.normalized(skill): skill for skill in default}
    advice = "Correct it, or delete the file to get the usual points back."
    points: dict[str, float] = {}
    for name, cell, *_ in tables.read_columns(path, RUBRIC_COLUMNS)[1:]:
        skill, number = skills.get(tables.normalized(name)), tables.number_in(cell)
        if tables.normalized(name) in (*_SUM_ROWS, ""):
            continue
        if skill is None or skill in points:
            raise SetupError(f"{path} has an unknown or repeated skill, “{name:.60}”. {advice}")
        if number is None:
            raise SetupError(
                f"{path} gives “{cell:.40}” points for “{skill}”. Use a number from 0 up."
            )
        points[skill] = number
    if missing := [skill for skill in default if skill not in points]:
        raise SetupError(f"{path} has no row for “{missing[0]}”. {advice}")
    return points


def rubric_file(rubric: Rubric) -> bytes:
    """Return the text of a new rubric.csv."""
    return tables.guarded_csv(
        [RUBRIC_COLUMNS, *((skill, tables.as_cell(rubric[skill])) for skill in rubric)]
    )
