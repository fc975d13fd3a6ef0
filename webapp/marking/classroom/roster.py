"""Reads Moodle's grading worksheet or Canvas's gradebook, and fills in the marks."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from webapp.common.errors import SetupError
from webapp.marking.classroom.submissions import Sender, Site
from webapp.marking.classroom.tables import (
    Table,
    as_cell,
    as_csv,
    grade_in,
    normalized,
    number_in,
    readings_of,
)

_PARTICIPANT = re.compile(r"([^\W\d][^\d]*?)(\d+)")  # "Participant 7", in the site's language.
_CANVAS_ASSIGNMENT = re.compile(r"(.*) \((\d+)\)", re.S)
_LATE = re.compile(r" - .{0,60}\d.{0,60} late\b")  # "Submitted for grading - 2 hours late"
_SHARED_COLUMNS = ("section", "group", "status", "root account")  # These identify nobody.
_BRACKETS = (")", "\N{FULLWIDTH RIGHT PARENTHESIS}")
WHAT_TO_GIVE = "Give Moodle's grading worksheet or Canvas's gradebook, saved as CSV UTF-8."

Words = tuple[str, ...]


class Student(NamedTuple):
    """One student on the roster."""

    id: str
    name: str
    row: int  # Its place in `Roster.rows`.
    maximum: float | None  # What a mark of 100 becomes. None if the grades are words on a scale.
    is_late: bool = False
    is_locked: bool = False  # Whether the site will not let the grade be changed.

    def grade_for(self, mark: float) -> float:
        """Return what a mark out of 100 comes to on the roster's scale."""
        return mark * (self.maximum or 0) / 100


@dataclass
class Roster:
    """Moodle's or Canvas's table, from its header row down."""

    site: Site
    rows: Table
    column: int  # The one for the mark.
    students: list[Student]
    identity_columns: int  # How many columns at the start say who a student is.

    def grade_of(self, student: Student) -> str:
        """Return the grade or the excusal that the roster already holds, if any."""
        cell = self.rows[student.row][self.column].strip()
        return "" if cell == "-" else cell

    def owners_of(self, sender: Sender) -> list[Student]:
        """Return the students whom a submission belongs to."""
        if members := self.members_of(sender):
            return members
        if sender.site:
            student = self._by_id.get(sender.id) if sender.site is self.site else None
            return [student] if student and not self._has_another_name(student, sender) else []
        alike = self._by_identity.get(_words(sender.name), [])
        return alike if len(alike) == 1 else []

    def members_of(self, sender: Sender) -> list[Student]:
        """Return the students whose row names a submission's group."""
        is_student = _words(sender.name) in self._names
        is_moodle = sender.site is self.site is Site.MOODLE
        return self._by_group.get(_words(sender.name), []) if is_moodle and not is_student else []

    def filled_in(self, marks: Mapping[Student, float]) -> str:
        """Return the table with marks, as both sites import it.

        Both sites import every column, so other assignments, notes and comments are left out. Their
        cells could erase what has been typed on the site since the roster was downloaded.
        """
        rows = [[*row] for row in self.rows]
        for student, mark in marks.items():
            rows[student.row][self.column] = as_cell(student.grade_for(mark))
        headings = [*map(normalized, rows[0])]
        if self.site is Site.CANVAS:
            end = headings.index("section") + 1 if "section" in headings else len(headings)
            identity = range(min(end, self.identity_columns))
            kept = [*(n for n in identity if headings[n] != "notes"), self.column]
        else:
            # In any language, the comments follow a heading like "Last modified (grade)".
            dates = [
                n for n in range(self.column, len(headings)) if headings[n].endswith(_BRACKETS)
            ]
            end = max(dates, default=len(headings) - 1) + 1
            kept = [n for n in range(end) if headings[n] != "feedback comments"]
        return as_csv(([row[n] for n in kept] for row in rows), line_end="\n")

    def _has_another_name(self, student: Student, sender: Sender) -> bool:
        """Say whether a submission with a student's id bears a wholly different name.

        In Moodle that means it is a group's, whose number happens to equal the student's.
        """
        theirs = {word for cell in self.rows[student.row][:2] for word in _words(cell)}
        is_readable = bool(_words(sender.name) and _words(student.name))
        is_anonymous = student.name == self.rows[student.row][0].strip()
        is_different = is_readable and not is_anonymous and theirs.isdisjoint(_words(sender.name))
        return self.site is Site.MOODLE and is_different

    @cached_property
    def _by_id(self) -> dict[str, Student]:
        return {student.id: student for student in self.students}

    @cached_property
    def _names(self) -> set[Words]:
        return {_words(student.name) for student in self.students}

    @cached_property
    def _by_group(self) -> dict[Words, list[Student]]:
        return _indexed(
            {student: self.rows[student.row][2 : self.column] for student in self.students}
        )

    @cached_property
    def _by_identity(self) -> dict[Words, list[Student]]:
        """The students by whatever a folder may be named after: id, name, login or address."""
        return _indexed({student: [*self._identities(student)] for student in self.students})

    def _identities(self, student: Student) -> Iterator[str]:
        yield from (student.id, student.name)
        headings = map(normalized, self.rows[0])
        for place, (heading, cell) in enumerate(zip(headings, self.rows[student.row], strict=True)):
            is_login = re.search(r"login|user|mail|\bid\b", heading) and not heading.endswith(")")
            if is_login or (0 < place < self.identity_columns and heading not in _SHARED_COLUMNS):
                yield from (cell, cell.partition("@")[0])


def _indexed(cells: Mapping[Student, list[str]]) -> dict[Words, list[Student]]:
    """List the students under the words of each of their cells."""
    index = defaultdict(list)
    for student, own in cells.items():
        for words in filter(None, set(map(_words, own))):
            index[words].append(student)
    return dict(index)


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
    students = [
        Student(row[ids].strip(), ", ".join(cell.strip() for cell in row[:ids]), n, maximum)
        for n, row in enumerate(body, 1)
        if row[ids].strip().isdigit()
    ]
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
    students = [
        Student(
            participant,
            rows[n][int(has_names)].strip(),
            n - top,
            None if is_scale else 100 if highest is None else _maximum(rows[n][highest]),
            any(map(_LATE.search, rows[n][1:column])),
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


def _words(name: str) -> Words:
    """Return the words of a name, whatever their order, case, accents and punctuation."""
    letters = "".join(
        c for c in unicodedata.normalize("NFKD", name[:200]) if not unicodedata.combining(c)
    )
    return tuple(sorted(re.findall(r"[^\W_]+", re.sub("['\"]", "", letters.casefold()))))
