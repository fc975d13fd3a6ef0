"""Reads Moodle's grading worksheet or Canvas's gradebook."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from webapp.common.errors import SetupError
from webapp.marking.classroom.submissions import Site
from webapp.marking.classroom.tables import (
    Table,
    as_cell,
    grade_in,
    normalized,
    number_in,
    readings_of,
)

_PARTICIPANT = re.compile(r"([^\W\d][^\d]*?)(\d+)")  # "Participant 7", in the site's language.
_CANVAS_ASSIGNMENT = re.compile(r"(.*) \((\d+)\)", re.S)
_CANVAS_ID = re.compile(r"(\d+)(?:[.,]0+)?")  # A spreadsheet may save 7 as 7.0.
# Moodle's status has the same shape in every language. A draft's first part ends with a remark in
# brackets: "Draft (not submitted)". Late work has a second part with a length of time, which
# unlike the date of an extension has no year and no time of day: "Submitted - 2 hours late".
_STATUS_SEPARATOR = " - "
_LENGTH_OF_TIME = re.compile(r"(?!.*(?:\d{4}|\d:\d\d)).*\d.*")
_KINDS_OF_STATUS = 4  # Submitted, draft, no submission and reopened.
CLOSING_BRACKETS = (")", "\N{FULLWIDTH RIGHT PARENTHESIS}")
WHAT_TO_GIVE = "Give Moodle's grading worksheet or Canvas's gradebook, saved as CSV UTF-8."


class Student(NamedTuple):
    """One student on the roster."""

    id: str
    name: str
    row: int  # Its place in `Roster.rows`.
    maximum: float | None  # What a mark of 100 becomes. None if the grades are words on a scale.
    grade: str = ""  # The grade or the excusal that the roster already holds.
    is_late: bool | None = False  # None if Moodle's worksheet does not show it.
    is_draft: bool = False  # Whether they uploaded files, but never submitted them.
    is_locked: bool = False  # Whether the site will not let the grade be changed.

    @property
    def has_grade(self) -> bool:
        """Whether the roster holds a grade or an excusal, or has locked the grade."""
        return bool(self.grade) or self.is_locked

    @property
    def mark(self) -> float | None:
        """The roster's grade as a mark out of 100, if it is a number."""
        grade = grade_in(self.grade)
        return round(100 * grade / self.maximum, 2) if grade is not None and self.maximum else None

    @property
    def spelt_out(self) -> str:
        """The roster's grade with its maximum, unless that is the usual 100."""
        is_other_scale = self.mark is not None and self.maximum != 100
        return f"{self.grade} of {as_cell(self.maximum)}" if is_other_scale else self.grade

    def grade_for(self, mark: float) -> float:
        """Return what a mark out of 100 comes to on the roster's scale."""
        return round(mark * (self.maximum or 0) / 100, 2)

    def has_mark(self, mark: float | None) -> bool:
        """Say whether the roster's grade is what a mark comes to on its scale."""
        return mark is not None and grade_in(self.grade) == self.grade_for(mark)


@dataclass(eq=False)
class Roster:
    """Moodle's or Canvas's table, from its header row down."""

    site: Site
    rows: Table
    column: int  # The one for the mark.
    students: list[Student]
    identity_columns: int  # How many columns at the start say who a student is.

    @property
    def maximum(self) -> float | None:
        """What a mark of 100 becomes. None if the grades are words on a scale."""
        return self.students[0].maximum


def parse_roster(text: str, column: str | None) -> Roster:
    """Read a roster however a spreadsheet saved it, or say what is wrong with it."""
    # The likeliest delimiter is tried first: the one that splits the header the most.
    for rows in sorted(readings_of(text), key=_fullness, reverse=True):
        if roster := _canvas(rows, column) or _moodle(rows, column):
            return _with_distinct_ids(roster)
    raise SetupError(
        f"The roster has no column of participants first, and none of IDs second. {WHAT_TO_GIVE}"
    )


def _fullness(rows: Table) -> int:
    """Return the most filled cells in any of the first rows, among which is the header."""
    return max((sum(map(bool, row)) for row in rows[:5]), default=0)


def _canvas(rows: Table, wanted: str | None) -> Roster | None:
    """Read a Canvas gradebook, whose header has `ID` after the name."""
    start = next((n for n, row in enumerate(rows) if "id" in map(normalized, row[1:3])), None)
    if start is None:
        return None
    header, *body = rows = rows[start:]
    ids = [*map(normalized, header)].index("id")
    columns = [n for n, cell in enumerate(header) if _CANVAS_ASSIGNMENT.fullmatch(cell.strip())]
    column = _chosen_column(header, wanted, columns)
    # The row "Points Possible" is known by its shape, since it may be in another language.
    no_students = [row for row in body if not row[ids].strip()]
    points = [row[column] for row in no_students if row[0].strip() or row[column][:1].isdigit()]
    maximum = _maximum(points[0]) if points else 100
    students = []
    for n, row in enumerate(body, 1):
        name = ", ".join(cell.strip() for cell in row[:ids])
        if found := _CANVAS_ID.fullmatch(row[ids].strip()):
            row[ids] = found[1]
            students.append(Student(found[1], name, n, maximum, _grade(row[column])))
        elif re.search(r"\d", row[ids]):
            raise SetupError(
                f"The roster gives {name:.60} the ID {row[ids]:.40}, which is no whole number. "
                "Export it again, and give it without saving it from a spreadsheet."
            )
    return Roster(Site.CANVAS, rows, column, students, min([column, *columns]))


def _moodle(rows: Table, wanted: str | None) -> Roster | None:
    """Read a Moodle worksheet. Its words may be in any language, so this goes by its shape.

    The students' rows are those that begin with the same word and a number, like `Participant 7`.
    """
    ids = [_PARTICIPANT.fullmatch(row[0].strip()) if any(row[1:]) else None for row in rows]
    prefixes = [found[1] for found in ids if found]
    usual = max(set(prefixes), key=prefixes.count, default=None)
    places = {n: found[2] for n, found in enumerate(ids) if found and found[1] == usual}
    if not places or min(places) == 0:
        return None
    top = max(range(min(places)), key=lambda n: sum(map(bool, rows[n])))  # The fullest row above.
    header, body = rows[top], [rows[n] for n in places]
    column, highest = _moodle_columns(header, body, wanted)
    has_names = normalized(header[1]) != "status" and len({row[1] for row in body}) > len(body) / 2
    names = [*map(normalized, header)]
    lock = names.index("grade can be changed") if "grade can be changed" in names else None
    is_scale = "scale" in names or (highest is not None and _is_scale(body[0][highest]))
    status = _status_column(names, body, range(1 + has_names, column))
    statuses = {n: None if status is None else rows[n][status] for n in places}
    students = [
        Student(
            participant,
            rows[n][int(has_names)].strip(),
            n - top,
            None if is_scale else 100 if highest is None else _maximum(rows[n][highest]),
            _grade(rows[n][column]),
            *_is_late_and_is_draft(statuses[n]),
            lock is not None and normalized(rows[n][lock]) == "no",
        )
        for n, participant in places.items()
    ]
    return Roster(Site.MOODLE, rows[top:], column, students, column)


def _moodle_columns(
    header: list[str], body: list[list[str]], wanted: str | None
) -> tuple[int, int | None]:
    """Find the grade and its maximum. The maximum is the same for all, and follows the grade."""
    names = [*map(normalized, header)]
    if "grade" in names and not wanted:
        highest = names.index("maximum grade") if "maximum grade" in names else None
        return names.index("grade"), highest
    candidates = [
        n
        for n in range(1, len(header) - 1)
        if len({row[n + 1] for row in body}) == 1
        and (_is_scale(body[0][n + 1]) or (number_in(body[0][n + 1]) and _has_grades(body, n)))
    ]
    column = _chosen_column(header, wanted, candidates)
    return column, column + 1 if column in candidates else None


def _status_column(names: list[str], body: Table, columns: range) -> int | None:
    """Find the status among some columns. Its cells begin with one of a few phrases."""
    if "status" in names:
        return names.index("status")
    fitting = []
    for column in columns:
        phrases = {row[column].split(_STATUS_SEPARATOR)[0].strip(" -") for row in body}
        is_words = all(phrases) and not re.search(r"[\d@]", "".join(phrases))
        if is_words and len(phrases) <= _KINDS_OF_STATUS:
            fitting.append(column)
    with_parts = [n for n in fitting if any(_STATUS_SEPARATOR in row[n] for row in body)]
    return next(iter(with_parts or fitting), None)


def _is_late_and_is_draft(status: str | None) -> tuple[bool | None, bool]:
    """Read a student's status by its shape, if the worksheet has one."""
    if status is None:
        return None, False
    first, second, *_ = [*status.split(_STATUS_SEPARATOR), ""]
    return bool(_LENGTH_OF_TIME.fullmatch(second)), first.strip(" -").endswith(CLOSING_BRACKETS)


def _grade(cell: str) -> str:
    """Return the grade in a cell, spelt so that 17.00 and 17 compare equal."""
    text = "" if cell.strip() == "-" else cell.strip()
    return as_cell(grade_in(text)) or text


def _is_scale(cell: str) -> bool:
    """Say whether a cell lists a scale's words, which Moodle puts on a line each."""
    return "\n" in cell.strip()


def _has_grades(body: Table, column: int) -> bool:
    """Say whether a column holds nothing but numbers."""
    return all(not row[column].strip() or grade_in(row[column].strip()) is not None for row in body)


def _chosen_column(header: list[str], wanted: str | None, candidates: list[int]) -> int:
    """Return the column for the marks. Where there is a choice, it is the instructor's."""
    if wanted:
        candidates = [n for n, cell in enumerate(header) if normalized(wanted) in _names_of(cell)]
    if len(candidates) == 1:
        return candidates[0]
    listed = "; ".join(header[n] for n in candidates or range(len(header)))
    raise SetupError(
        f"Say which column takes the marks, with --column. The roster has: {listed:.600}"
    )


def _names_of(heading: str) -> list[str]:
    """Return what a column may be called: its heading, or an assignment's title or number."""
    titled = _CANVAS_ASSIGNMENT.fullmatch(heading.strip())
    return [*map(normalized, (heading, *(titled.groups() if titled else ())))]


def _maximum(cell: str) -> float:
    """Read the most points that an assignment gives."""
    if re.fullmatch(r"\d,\d{3}", cell.strip()):
        raise SetupError(f"The roster's maximum grade, {cell!r}, is unclear. Take out its comma.")
    if not (points := number_in(cell)):
        raise SetupError(f"The roster's maximum grade is {cell!r}, but must be a number above 0.")
    return points


def _with_distinct_ids(roster: Roster) -> Roster:
    """Refuse a roster that lists a student twice, or lists none."""
    ids = Counter(student.id for student in roster.students)
    if twice := [each for each, count in ids.items() if count > 1]:
        raise SetupError(f"The roster lists the ID {twice[0]} twice; remove one of the rows.")
    if not ids:
        raise SetupError(f"The roster lists no students. {WHAT_TO_GIVE}")
    return roster
