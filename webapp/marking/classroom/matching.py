"""Gives every student, every group and every submission that matches nobody a row."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from webapp.marking.assignment import Assessment, Rubric, Status
from webapp.marking.classroom.feedback import page_name
from webapp.marking.classroom.results import ClassResults, Record
from webapp.marking.classroom.roster import Student
from webapp.marking.classroom.rows import StudentRow
from webapp.marking.classroom.submissions import Sender, Site

# Folders in which one student keeps several programs.
_OWN_FOLDER = re.compile(
    r"(?i)\d.?card|unlimited|level|part.?\d|final|version|advis[oe]r|blackjack|"
    r"^(?:old|new|copy|src|tests?|v?[\d._ -]+)$"
)
_SEVERAL_SUBMISSIONS = Assessment(
    Status.REVIEW,
    "Several submissions match this student, and each has a row of its own.",
    may_be_our_fault=True,
)


def matched_rows(
    results: ClassResults, rubric: Rubric, taken: Iterable[str] = ()
) -> list[StudentRow]:
    """Return the rows by name, still without marks. `taken` are names that no page may have."""
    roster, rows = results.roster, list[StudentRow]()
    owners = _owners_of_each(results)
    claims = Counter(student for students in owners for student in students)
    for record, students in zip(results.records, owners, strict=True):
        row = _row_of(record, results.assess(record, rubric), students)
        if sole := [student for student in students if claims[student] == 1]:
            rows += _rows_of_owners(row, sole, results.owners.group_of(record.sender))
        else:
            rows.append(_without_student(row, students, results))
    nothing_found = _nothing_found(results, has_unmatched=not all(owners))
    for student in roster.students if roster else ():
        if claims[student] != 1:
            absent = _SEVERAL_SUBMISSIONS if claims[student] else nothing_found
            rows.append(StudentRow(student.id, student.name, absent, student=student))
    rows.sort(key=lambda row: row.sort_key)
    return _with_pages([*_with_distinct_ids(rows)], taken)


def _owners_of_each(results: ClassResults) -> list[list[Student]]:
    """List each submission's students. A member with work of their own is marked on that."""
    senders, owners = [record.sender for record in results.records], results.owners
    apart = {
        student for each in senders if not owners.group_of(each) for student in owners.of(each)
    }
    return [
        [member for member in owners.group_of(each) if member not in apart] or owners.of(each)
        for each in senders
    ]


def _row_of(record: Record, assessment: Assessment, owners: list[Student]) -> StudentRow:
    """Make a submission's row, under the name that the download gives it."""
    sender, doubts = record.sender, [record.doubt] if record.doubt else []
    on_site = [] if record.is_added_by_hand else owners  # The status is about the site's files.
    if any(student.is_draft for student in on_site):
        doubts.append("It is a draft, which was never submitted.")
    if assessment.programs and assessment.mark != 100 and (archive := record.work.unopened_archive):
        doubts.append(f"{archive} may hold a better program, but only zip and tar are opened.")
    lateness = {sender.is_late, *(student.is_late for student in on_site)}
    is_late = True if True in lateness else None if None in lateness else False
    return StudentRow(
        sender.id, sender.name, assessment, record, is_late=is_late, doubts=tuple(doubts)
    )


def _rows_of_owners(
    row: StudentRow, owners: list[Student], members: list[Student]
) -> Iterator[StudentRow]:
    """Give a submission to its students. A group's also gets a row for the group as a whole."""
    group_id = f"group {row.name}" if members else ""
    if members:
        yield replace(row, id=group_id, members=tuple(members))
    for student in owners:
        yield replace(row, id=student.id, name=student.name, student=student, group_id=group_id)


def _without_student(row: StudentRow, claimed: list[Student], results: ClassResults) -> StudentRow:
    """Explain a submission that is not surely one student's of the roster."""
    record = row.record
    assert record is not None
    if claimed:
        name, id_ = claimed[0].name, claimed[0].id
        doubt = (
            f"Another submission matches {name} too. Only a mark under the id {id_} is uploaded."
        )
        row = replace(row, doubts=(doubt,))
    elif results.roster and not record.legacy:
        row = replace(row, doubts=("It does not match exactly one student on the roster.",))
    if _may_be_several_students(record.sender, row.assessment, results):
        files = ", ".join(program.file for program in row.assessment.programs)
        why = f"These may be different students' programs: {files}. Give each student one folder."
        unmarked = replace(
            row.assessment, status=Status.REVIEW, reason=why, mark=None, may_be_our_fault=True
        )
        return replace(row, assessment=unmarked)
    return row


def _may_be_several_students(sender: Sender, assessment: Assessment, results: ClassResults) -> bool:
    """Say whether the paths suggest that several students' work was taken for one submission."""
    paths = [PurePosixPath(program.file) for program in assessment.programs]
    if sender.site is Site.CANVAS:  # Names such as cs_101_3_a.c have Canvas's form by chance.
        return len(results.records) == 1 < len(paths) and not all(
            _OWN_FOLDER.search(path.stem) for path in paths
        )
    folders = {path.parent.parts for path in paths}
    differing = {
        part for parts in folders for part in parts if not all(part in other for other in folders)
    }
    has_main_one = any(differing.isdisjoint(parts) for parts in folders)
    return not (sender.site or has_main_one or all(map(_OWN_FOLDER.search, differing)))


def _nothing_found(results: ClassResults, *, has_unmatched: bool) -> Assessment:
    """Describe the students without a submission. Their work may be under another name."""
    if has_unmatched:
        reason = "Nothing was found for this student, but some submissions match nobody."
    elif any(results.owners.is_canvas_group(record.sender) for record in results.records):
        reason = (
            "Nothing was found for this student, who may be in a group that handed in. Canvas "
            "gives one member's grade to the whole group."
        )
    else:
        return Assessment(Status.MISSING, "Nothing was handed in.")
    return Assessment(Status.MISSING, reason, may_be_our_fault=True)


def _with_distinct_ids(rows: list[StudentRow]) -> Iterator[StudentRow]:
    """Add its name to the id of a submission that shares it, so that a decision has one row."""
    counts = Counter(row.id for row in rows)
    for row in rows:
        id_ = row.id
        if counts[id_] > 1 and not (row.student or row.members):
            id_ = f"{row.id} ({row.name})"
            id_ += "+" * counts[id_]
            counts[f"{row.id} ({row.name})"] += 1
        yield replace(row, id=id_)


def _with_pages(rows: list[StudentRow], taken: Iterable[str]) -> list[StudentRow]:
    """Give each submission's page a name of its own, even where letter case does not count."""
    used, pages = {name.casefold() for name in taken}, {}
    for record in {id(row.record): row.record for row in rows if row.record}.values():
        if page := record.legacy.page if record.legacy else page_name(record.sender):
            while page.casefold() in used:
                page = f"{page.removesuffix('.html')}+.html"
            used.add(page.casefold())
            pages[id(record)] = page
    return [replace(row, page=pages.get(id(row.record))) for row in rows]
