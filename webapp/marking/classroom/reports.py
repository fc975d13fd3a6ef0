"""Makes the result files: the feedback, the class page, marks.csv and the gradebook."""

from collections import Counter

from webapp.common.text import readable
from webapp.marking.assignment import Status
from webapp.marking.classroom import tables
from webapp.marking.classroom.feedback import feedback_page, feedback_zip, rows_with_pages
from webapp.marking.classroom.gradebook import gradebook_file
from webapp.marking.classroom.results import ClassResults
from webapp.marking.classroom.rows import StudentRow
from webapp.marking.classroom.templates import render

FEEDBACK = "feedback"
ARCHIVE, OVERVIEW, MARKS, GRADEBOOK = "feedback.zip", "class.html", "marks.csv", "gradebook.csv"
COLUMNS = ("id", "name", "mark", "level", "status", "late", "reason")

Files = dict[str, bytes | None]  # By their paths in the folder. None means that there must be none.


def all_files(results: ClassResults, rows: list[StudentRow]) -> Files:
    """Return every result file."""
    pages = _pages(results, rows)
    students = [row for row in rows if not row.members]
    template = f"marking/{results.assignment.name}/class.html"
    overview = render(template, results, rows=students, commonest=_commonest(students))
    return _pages_and_tables(results, rows, pages) | {
        OVERVIEW: overview.encode(),
        ARCHIVE: feedback_zip(results, rows, pages),
    }


def files_after_decision(results: ClassResults, rows: list[StudentRow], page: str | None) -> Files:
    """Return the files that are quick to make after a decision on the owner of one page.

    The zip takes long in a large class. It is removed, so that nobody uploads an outdated one.
    """
    pages = _pages(results, [row for row in rows if row.page == page])
    return _pages_and_tables(results, rows, pages) | {ARCHIVE: None}


def _pages(results: ClassResults, rows: list[StudentRow]) -> dict[str, str]:
    """Return the feedback pages of some rows, by their names."""
    return {
        row.page: feedback_page(results, row, [each for each in rows if each.group_id == row.id])
        for row in rows_with_pages(rows)
        if row.page
    }


def _pages_and_tables(
    results: ClassResults, rows: list[StudentRow], pages: dict[str, str]
) -> Files:
    """Return some feedback pages, with marks.csv and the gradebook."""
    files: Files = {f"{FEEDBACK}/{name}": page.encode() for name, page in pages.items()}
    return files | {MARKS: _marks_table(results, rows), GRADEBOOK: gradebook_file(results, rows)}


def _commonest(rows: list[StudentRow]) -> list[tuple[str, int]]:
    """Count the students who made each mistake. Its sentence is that of the first of them."""
    sentences: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for row in rows:
        made: dict[str, str] = {}
        for program in row.assessment.programs:
            made.update(program.faults())
            if program.compiler_error:
                made["compiler error"] = "It does not compile."
        sentences = made | sentences
        counts.update(made.keys())
    return [(sentences[key], count) for key, count in counts.most_common(10)]


def _marks_table(results: ClassResults, rows: list[StudentRow]) -> bytes:
    """Return marks.csv."""
    extra_columns = results.assignment.extra_columns
    table = [[*COLUMNS, *extra_columns, "suggested"]]
    for row in (row for row in rows if not row.members):
        assessment, status = row.assessment, row.status
        cells = [row.id, row.name, tables.as_cell(row.mark), assessment.level, status]
        cells += [{True: "yes", False: "", None: "unknown"}[row.is_late]]
        cells += [row.reason.replace("`", '"')]
        cells += assessment.extra_cells or [""] * len(extra_columns)
        suggested = row.suggested if status in (Status.REVIEW, Status.DECIDED) else None
        table.append([*map(readable, cells), tables.as_cell(suggested)])
    return tables.guarded_csv(table)
