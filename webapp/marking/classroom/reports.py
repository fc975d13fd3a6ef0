"""Makes the result files: the feedback pages, the class page, marks.csv and the gradebook."""

import io
import re
import zipfile
from collections import Counter, defaultdict
from functools import cache

import jinja2
from markupsafe import Markup

from webapp.common.system import ROOT
from webapp.common.text import counted, visible, visible_lines
from webapp.handout.files import style_sheets
from webapp.marking.assignment import Status
from webapp.marking.classroom import tables
from webapp.marking.classroom.results import ClassResults, LegacyResult
from webapp.marking.classroom.rows import StudentRow

FEEDBACK = "feedback"
ARCHIVE, OVERVIEW, MARKS, GRADEBOOK = "feedback.zip", "class.html", "marks.csv", "gradebook.csv"
COLUMNS = ("id", "name", "mark", "level", "status", "late", "reason")
STYLE_SHEETS = ("tokens", "base", "course", "tools", "marking")


def report_files(results: ClassResults, rows: list[StudentRow]) -> dict[str, bytes]:
    """Return the content of each file, by its path in the results folder."""
    by_page = defaultdict(list)
    for row in rows:
        if row.page:
            by_page[row.page].append(row)
    pages = {name: _feedback(results, members) for name, members in by_page.items()}
    files = {f"{FEEDBACK}/{name}": page for name, page in pages.items()}
    overview = f"marking/{results.assignment.name}/class.html"
    files[OVERVIEW] = render(overview, results, rows=rows, commonest=_commonest(rows)).encode()
    files[ARCHIVE], files[MARKS] = _zipped(pages), _marks_table(results, rows)
    if (roster := results.roster) and has_gradebook(results):
        given = (row for row in rows if row.is_for_gradebook)
        marks = {row.student: row.mark for row in given if row.student and row.mark is not None}
        encoding = "utf-8-sig" if results.roster_has_bom else "utf-8"
        files[GRADEBOOK] = roster.filled_in(marks).encode(encoding)
    return files


def has_gradebook(results: ClassResults) -> bool:
    """Say whether there is a roster that takes numbers, and any marks to put in it."""
    takes_numbers = results.roster is not None and results.roster.students[0].maximum is not None
    return takes_numbers and bool(results.assignment.default_rubric or results.decisions)


def render(template: str, results: ClassResults, **values: object) -> str:
    """Fill in one of the templates in templates/marking/."""
    about_class = {"results": results, "policy": results.policy, "assignment": results.assignment}
    return (
        templates()
        .get_template(template)
        .render({**about_class, **results.assignment.template_values, **values})
    )


@cache
def templates() -> jinja2.Environment:
    """Return the templates. Each page holds its own styles, so that it opens without a server."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([ROOT / "templates", ROOT / "static"]),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(visible=visible_lines, as_mark=tables.as_cell, sections=_sections_of)
    environment.globals.update(styles=style_sheets(*STYLE_SHEETS), counted=counted)
    return environment


def _feedback(results: ClassResults, members: list[StudentRow]) -> bytes:
    """Return the page of one student, or of the members of one group."""
    row = members[0]
    legacy = row.record.legacy if row.record else None
    if legacy and all(
        not member.decision and member.mark == legacy.first_mark for member in members
    ):
        return legacy.html.encode()
    return render("marking/feedback.html", results, row=row, members=members).encode()


def _sections_of(legacy: LegacyResult) -> Markup:
    """Return the evidence on a sheet of an earlier version, without its mark and its advice."""
    found = re.search(r'(?s)</section>(.*?)(?:<section id="next"|</main>)', legacy.html)
    return Markup(found[1] if found else "")


def _zipped(pages: dict[str, bytes]) -> bytes:
    """Pack the pages. They have no date, so the same pages always give the same zip."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, page in pages.items():
            archive.writestr(zipfile.ZipInfo(name), page, zipfile.ZIP_DEFLATED, compresslevel=1)
    return packed.getvalue()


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
    for row in rows:
        assessment, is_reviewed = row.assessment, row.status in (Status.REVIEW, Status.DECIDED)
        cells = [row.id, row.name, tables.as_cell(row.mark), assessment.level, row.status]
        cells += ["yes" if row.is_late else "", row.reason.replace("`", '"')]
        cells += assessment.extra_cells or [""] * len(extra_columns)
        table.append([*map(visible, cells), tables.as_cell(row.suggested if is_reviewed else None)])
    return tables.guarded_csv(table)
