"""Makes gradebook.csv, which is a list of changes to the grades on the site.

It has no empty grade, which Canvas would read as "remove this grade". It repeats no grade of the
roster, which may have been changed on the site since. Both sites leave a missing row alone.
"""

import time

from webapp.marking.classroom.results import ClassResults
from webapp.marking.classroom.roster import CLOSING_BRACKETS, Roster, Student
from webapp.marking.classroom.rows import StudentRow
from webapp.marking.classroom.submissions import Site
from webapp.marking.classroom.tables import as_cell, as_csv, normalized

# Moodle refuses to replace a grade that is newer than the roster. Canvas does not, so its roster
# must be recent.
MAX_CANVAS_ROSTER_SECONDS = 24 * 60 * 60


def changes_in(rows: list[StudentRow]) -> dict[Student, float]:
    """Return the settled marks that differ from the roster's grades."""
    return {
        row.student: row.mark
        for row in rows
        if row.student and row.mark is not None and row.is_uploadable
        if not row.student.has_mark(row.mark)
    }


def remember_sent_grades(results: ClassResults, rows: list[StudentRow]) -> None:
    """Note which grades are ours, so that a later roster's can be told from a change by hand.

    A grade is noted as False when it is written for upload, and True once a roster has shown it.
    """
    for student in results.roster.students if results.roster else ():
        if student.grade in (sent := results.sent_grades.get(student.id, {})):
            sent[student.grade] = True
    for student, mark in changes_in(rows).items():
        sent = results.sent_grades.setdefault(student.id, {})
        sent.setdefault(as_cell(student.grade_for(mark)), False)


def needs_fresh_roster(results: ClassResults) -> bool:
    """Say whether the roster is too old for an upload to be safe."""
    is_canvas = results.roster is not None and results.roster.site is Site.CANVAS
    return is_canvas and time.time() - results.roster_given_at > MAX_CANVAS_ROSTER_SECONDS


def gradebook_file(results: ClassResults, rows: list[StudentRow]) -> bytes | None:
    """Return the file, or None if the site could not take one, or cherries has no mark yet."""
    roster = results.roster
    if roster is None or roster.maximum is None or needs_fresh_roster(results):
        return None
    if not (results.has_computed_marks or results.decisions):
        return None
    table = roster.rows[: roster.students[0].row]  # The headings.
    for student, mark in sorted(changes_in(rows).items(), key=lambda change: change[0].row):
        table.append([*roster.rows[student.row]])
        table[-1][roster.column] = as_cell(student.grade_for(mark))
    columns = _columns_to_upload(roster)
    return as_csv(([row[n] for n in columns] for row in table), line_end="\n").encode()


def _columns_to_upload(roster: Roster) -> list[int]:
    """Leave out other assignments, notes and comments, since the sites would import them too."""
    headings = [*map(normalized, roster.rows[0])]
    if roster.site is Site.CANVAS:
        end = headings.index("section") + 1 if "section" in headings else len(headings)
        identity = range(min(end, roster.identity_columns))
        return [*(n for n in identity if headings[n] != "notes"), roster.column]
    # In any language, the comments follow a heading like "Last modified (grade)".
    later = range(roster.column, len(headings))
    dates = [n for n in later if headings[n].endswith(CLOSING_BRACKETS)]
    end = max(dates, default=len(headings) - 1) + 1
    return [n for n in range(end) if headings[n] != "feedback comments"]
