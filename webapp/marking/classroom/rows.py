"""Gives every student and every submission a row, and decides whose mark wins.

1. The instructor's decision.
2. A grade or an excusal that the roster already holds.
3. The computed mark.
4. The `--otherwise` mark, unless the cause may be ours or the instructor's.
"""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from webapp.marking.assignment import Assessment, Rubric, Status
from webapp.marking.classroom.decisions import NO_DECISION, Decision
from webapp.marking.classroom.results import ClassResults, Record
from webapp.marking.classroom.roster import Student
from webapp.marking.classroom.submissions import Sender, Site
from webapp.marking.classroom.tables import as_cell, grade_in

MAX_NAME_BYTES = 120  # In the name of a feedback page. File systems allow 255 in all.
# Folders in which one student keeps several programs.
_OWN_FOLDER = re.compile(
    r"(?i)\d.?card|unlimited|level|part.?\d|final|version|advis[oe]r|blackjack|"
    r"^(?:old|new|copy|src|tests?|v?[\d._ -]+)$"
)


@dataclass(frozen=True)
class StudentRow:
    """One row of the results: a student, or a submission that matches no student."""

    id: str
    name: str
    assessment: Assessment
    record: Record | None = None  # None if nothing was handed in.
    student: Student | None = None  # On the roster.
    page: str | None = None  # The name of its feedback page. A group's members share one.
    notes: tuple[str, ...] = ()  # Why the instructor must look, beyond what the tests say.
    mark: float | None = None  # The one that wins.
    is_for_gradebook: bool = False  # Whether that mark goes into the roster's column.
    held: str = ""  # The grade or the excusal that the roster already holds.
    decision: Decision = NO_DECISION
    is_decided: bool = False  # Whether the instructor has settled the files as they are now.

    @property
    def status(self) -> Status:
        """Whether the instructor needs to look."""
        if self.is_decided:
            return Status.DECIDED
        return Status.REVIEW if self.notes else self.assessment.status

    @property
    def reason(self) -> str:
        """The reason for its status."""
        return " ".join([self.assessment.reason, *self.notes])

    @property
    def suggested(self) -> float | None:
        """The mark that the review pages offer."""
        computed = self.assessment.mark if self.notes else None
        return computed if self.assessment.suggested is None else self.assessment.suggested

    @property
    def has_roster_grade(self) -> bool:
        """Whether the roster holds a grade or an excusal, or has locked the grade."""
        return bool(self.held or (self.student and self.student.is_locked))

    def roster_holds(self, mark: float) -> bool:
        """Say whether the roster's grade is what a mark comes to on its scale."""
        student = self.student
        return student is not None and grade_in(self.held) == round(student.grade_for(mark), 2)

    @property
    def is_late(self) -> bool:
        """Whether the download or the roster says so."""
        return any(
            source and source.is_late
            for source in (self.record and self.record.sender, self.student)
        )

    @property
    def fingerprint(self) -> str:
        """A short text that changes when the student's files do."""
        return self.record.work.fingerprint if self.record else ""


def matched_rows(
    results: ClassResults, rubric: Rubric, taken: Iterable[str] = ()
) -> list[StudentRow]:
    """Return the rows by name, still without marks. `taken` are names that no page may have."""
    roster, rows = results.roster, []
    owners = [roster.owners_of(record.sender) if roster else [] for record in results.records]
    claims = Counter(student for students in owners for student in students)
    for record, students in zip(results.records, owners, strict=True):
        assessment = results.assess(record, rubric)
        sole = [student for student in students if claims[student] == 1]
        rows += [
            StudentRow(student.id, student.name, assessment, record, student) for student in sole
        ]
        if not sole:
            rows.append(_row_without_student(record, assessment, students, results))
    has_unmatched = not all(owners)
    for student in roster.students if roster else ():
        if claims[student] != 1:
            absent = _without_submission(claims[student], has_unmatched)
            rows.append(StudentRow(student.id, student.name, absent, student=student))
    rows.sort(key=lambda row: (row.name.casefold(), row.id))
    return _with_pages(_with_distinct_ids(rows), taken)


def with_mark(row: StudentRow, results: ClassResults) -> StudentRow:
    """Return a row with the mark that wins. A decision on other files stands, but is reviewed."""
    known, student = results.decisions.get(row.id), row.student
    decision = known.decision if known else NO_DECISION
    held = results.roster.grade_of(student) if results.roster and student else ""
    row = replace(row, held=held, decision=decision)
    if decision.mark is not None:
        row = replace(row, mark=decision.mark, is_for_gradebook=True)
    else:
        row = _with_undecided_mark(row, results)
    if not known or (decision.mark is None and not (decision.keeps_grade and row.has_roster_grade)):
        return row
    if known.fingerprint == row.fingerprint:
        return replace(row, is_decided=True)
    note = f"The files have changed since the decision of {decision.cell}."
    return replace(row, notes=(*row.notes, note))


def _note_on_held_grade(row: StudentRow) -> str:
    """Say that the roster's grade is kept."""
    is_locked, computed = row.student and row.student.is_locked, row.assessment.mark
    what = f"a locked grade ({row.held or 'empty'})" if is_locked else row.held
    instead = "" if computed is None else f" in place of {as_cell(computed)} out of 100"
    return f"The roster already holds {what}, which is kept{instead}."


def _with_undecided_mark(row: StudentRow, results: ClassResults) -> StudentRow:
    """Choose between the roster's grade, the computed mark and `--otherwise`."""
    computed, student, policy = row.assessment.mark, row.student, results.policy
    may_replace = policy.replace_grades and computed is not None and not row.decision.keeps_grade
    if student and (student.is_locked or (row.held and not may_replace)):
        if (grade := grade_in(row.held)) is not None and student.maximum:
            row = replace(row, mark=round(100 * grade / student.maximum, 2))
        differs = computed is not None and not row.roster_holds(computed)
        if differs or row.assessment.status is Status.REVIEW:
            return replace(row, notes=(*row.notes, _note_on_held_grade(row)))
        return row
    uses_otherwise = results.assignment.default_rubric and not row.assessment.may_be_our_fault
    mark = policy.otherwise if computed is None and uses_otherwise else computed
    return replace(row, mark=mark, is_for_gradebook=True)


def _row_without_student(
    record: Record, assessment: Assessment, claimed: list[Student], results: ClassResults
) -> StudentRow:
    """Make the row of a submission that is not surely one student's of the roster."""
    sender, notes = record.sender, []
    if claimed:
        notes = [f"Another submission matches {claimed[0].name} too."]
    elif results.roster and not record.legacy:
        notes = ["It does not match exactly one student on the roster."]
    if not record.legacy and _may_be_several_students(sender, assessment, len(results.records)):
        files = ", ".join(program.file for program in assessment.programs)
        why = f"These may be different students' programs: {files}. Give each student one folder."
        assessment = replace(
            assessment, status=Status.REVIEW, reason=why, mark=None, may_be_our_fault=True
        )
    return StudentRow(sender.id, sender.name, assessment, record, notes=tuple(notes))


def _may_be_several_students(sender: Sender, assessment: Assessment, submissions: int) -> bool:
    """Say whether the paths suggest that several students' work was taken for one submission."""
    paths = [PurePosixPath(program.file) for program in assessment.programs]
    if sender.site is Site.CANVAS:  # Names such as cs_101_3_a.c have Canvas's form by chance.
        return submissions == 1 < len(paths) and not all(
            _OWN_FOLDER.search(path.stem) for path in paths
        )
    folders = {path.parent.parts for path in paths}
    differing = {
        part for parts in folders for part in parts if not all(part in other for other in folders)
    }
    has_main_one = any(differing.isdisjoint(parts) for parts in folders)
    return not (sender.site or has_main_one or all(map(_OWN_FOLDER.search, differing)))


def _without_submission(claims: int, has_unmatched: bool) -> Assessment:
    """Describe a student who has no submission that is surely theirs."""
    if claims:
        reason = "Several submissions match this student, and each has a row of its own."
        return Assessment(Status.REVIEW, reason, may_be_our_fault=True)
    if has_unmatched:
        reason = "Nothing was found for this student, but some submissions match nobody."
        return Assessment(Status.MISSING, reason, may_be_our_fault=True)
    return Assessment(Status.MISSING, "Nothing was handed in.")


def _with_distinct_ids(rows: list[StudentRow]) -> list[StudentRow]:
    """Add its name to the id of a submission that shares it, so that a decision has one row."""
    shared = {id_ for id_, count in Counter(row.id for row in rows).items() if count > 1}
    return [
        replace(row, id=f"{row.id} ({row.name})") if row.id in shared and not row.student else row
        for row in rows
    ]


def _with_pages(rows: list[StudentRow], taken: Iterable[str]) -> list[StudentRow]:
    """Give each submission's page a name of its own, even where letter case does not count."""
    used, pages = {name.casefold() for name in taken}, {}
    for record in {id(row.record): row.record for row in rows if row.record}.values():
        if page := record.legacy.page if record.legacy else f"{_page_for(record.sender)}.html":
            while page.casefold() in used:
                page = f"{page.removesuffix('.html')}+.html"
            used.add(page.casefold())
            pages[id(record)] = page
    return [replace(row, page=pages.get(id(row.record))) for row in rows]


def _page_for(sender: Sender) -> str:
    """Name a feedback page as the site's bulk upload needs: by the download's own name and id."""
    safe = re.sub(r'[\x00-\x1f\x7f/\\:*?"<>|]', "", sender.name).lstrip(".~ ")
    safe = safe.encode()[:MAX_NAME_BYTES].decode(errors="ignore") or "student"
    if sender.site is Site.MOODLE:
        id_ = sender.id if sender.id.isdigit() else 0
        return f"{safe.replace('_', ' ')}_{id_}_assignsubmission_file_feedback"
    if sender.site is Site.CANVAS:
        id_ = sender.id.rpartition("/")[2]
        parts = ("" if safe == id_ else safe, "LATE" if sender.is_late else "", id_, sender.file_id)
        return "_".join([*filter(None, parts), "feedback"])
    return safe
