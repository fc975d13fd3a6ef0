"""Opens what earlier versions stored. You can skip this file on a first reading.

A folder without a format number has only its reports. So the rows come from marks.csv, the options
and the names of the pages from class.html, and the roster from gradebook.csv. A folder of format 1
may lack some later fields, or hold them in another form.
"""

import hashlib
import html
import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from webapp.common.errors import SetupError
from webapp.common.files import as_utf8_path
from webapp.marking.advisor.one_case import Remark
from webapp.marking.assignment import MarkingPolicy, Status
from webapp.marking.classroom import tables
from webapp.marking.classroom.legacy_result import LegacyResult
from webapp.marking.classroom.reports import ARCHIVE, COLUMNS, FEEDBACK, GRADEBOOK, MARKS, OVERVIEW
from webapp.marking.classroom.results import TESTS_VERSION, ClassResults, Record
from webapp.marking.classroom.roster import Roster, Student, parse_roster
from webapp.marking.classroom.rows import StudentRow
from webapp.marking.classroom.submissions import Sender, Site
from webapp.marking.classroom.unpacking import Work

_TITLE = "<title>The class · Blackjack Lab</title>"
_EDITED = "edited"  # In place of a hash, this has a file copied before it is replaced.
_LINK = re.compile(r'<a href="feedback/([^"/]+)">([^<]*)</a>')
# Version 1.0.0 stored each remark as a whole sentence, which began with these two words.
_REMARKS = {
    "Its prompts": Remark.BUFFERED,
    "It prints": Remark.ON_STANDARD_ERROR,
    "The program": Remark.CASES_SKIPPED,
}


def complete(results: ClassResults, stored: Path) -> None:
    """Fill in the fields that versions up to 1.1.0 did not store."""
    if results.roster and not results.roster_given_at:
        results.roster_given_at = stored.stat().st_mtime
        for student in results.roster.students:
            if student.id in results.decisions:
                results.decisions[student.id].site_grades[student.id] = student.grade
    old_records = json.loads(stored.read_bytes()).get("records", [])
    for record, old in zip(results.records, old_records, strict=True):
        if file_id := old["sender"].get("file_id"):  # Canvas's id for one file, without its name.
            first = min([*record.work.sources, *record.work.others], default="")
            name = "unpacked.zip" if "/" in first else first
            record.sender = replace(record.sender, canvas_files=((file_id, name),))
        if record.findings and record.findings.tests_version < TESTS_VERSION:
            with suppress(ValueError, TypeError):  # Assessing them reports any damage.
                record.findings.programs = _with_todays_remarks(record.findings.programs)


def _with_todays_remarks(stored: str) -> str:
    """Replace the sentences in some programs' results. They are the fifth field of a grade."""
    programs = json.loads(stored)
    for program in programs:
        match program:
            case {"grade": [_, _, _, _, list(remarks), *_]}:
                remarks[:] = [_REMARKS.get(" ".join(str(old).split()[:2]), old) for old in remarks]
    return json.dumps(programs)


def notes_on_changes(before: StudentRow, after: StudentRow) -> Iterator[str]:
    """Ask for files that the first version refused, since it did not keep them."""
    findings = before.record and before.record.findings
    if after.record and after.record.work.problem and findings and not findings.tests_version:
        yield f"An earlier version could not read the files of {after.name}. Give them again."


def standing_notes(results: ClassResults) -> Iterator[str]:
    """Say so if some submissions are known only by their reports."""
    if any(record.legacy for record in results.records):
        yield "An earlier version kept no sources. To run today's tests, give the download again."


def read_folder_without_format(folder: Path) -> ClassResults | None:
    """Return the results in a folder, or None if no such version has written it."""
    if not ((folder / OVERVIEW).is_file() and (folder / MARKS).is_file()):
        return None
    overview = (folder / OVERVIEW).read_text(encoding="utf-8", errors="replace")
    if _TITLE not in overview:
        return None
    header, *rows = tables.read_columns(folder / MARKS, COLUMNS)
    if "suggested" in header:
        return None
    results = ClassResults("cherries" if "broken" in header else "advisor", _policy_in(overview))
    results.written = _own_files(folder, overview)
    pages = defaultdict(list)
    for page, name in _links_in(overview):
        pages[name].append(page)
    old_results = [_result_of(row, pages[row[1]], folder, results) for row in rows]
    computed = {row[0]: old.first_mark for row, old in zip(rows, old_results, strict=True)}
    if any(old.first_mark != old.mark for old in old_results):
        results.written[MARKS] = _EDITED
    if GRADEBOOK in results.written:
        _add_roster(results, folder / GRADEBOOK, computed)
    site = results.roster.site if results.roster else Site.NONE
    # The roster brings back the rows of those who had handed in nothing.
    results.records = [
        Record(_sender_of(row, site, old.page), Work(), legacy=old)
        for row, old in zip(rows, old_results, strict=True)
        if old.status is not Status.MISSING or results.roster is None
    ]
    return results


def _links_in(overview: str) -> Iterator[tuple[str, str]]:
    """Yield the name of each page that the class page links to, with its student's name."""
    for address, name in _LINK.findall(overview):
        yield unquote(html.unescape(address)), html.unescape(name)


def _sender_of(row: list[str], site: Site, page: str) -> Sender:
    """Read a row of marks.csv. The name of a file from Canvas is unknown, so feedback is text."""
    found = re.search(r"\d_(\d+)_feedback\.html$", page)
    files = ((found[1], "unknown.txt"),) if found else ()
    return Sender(row[0], row[1], Site.CANVAS if found else site, bool(row[5]), files)


def _policy_in(overview: str) -> MarkingPolicy:
    """Read the options that the class page records."""
    found = re.search(r'<code id="settings">([^<]*)', overview)
    options = dict(re.findall(r"--([\w-]+) ?(\d*)", found[1] if found else ""))
    return MarkingPolicy(
        seed=int(options.get("seed", 0)),
        rulings="rulings" in options,
        slip_cost=int(options.get("slip-cost", MarkingPolicy.slip_cost)),
        otherwise=int(options["otherwise"]) if "otherwise" in options else None,
    )


def _own_files(folder: Path, overview: str) -> dict[str, str]:
    """Return the files that `mark` wrote. The zip shows what each page held at first."""
    names = [OVERVIEW, MARKS, ARCHIVE, *([GRADEBOOK] if "Nothing handed in: " in overview else [])]
    names += [f"{FEEDBACK}/{page}" for page, _ in _links_in(overview)]
    paths = {name: folder / as_utf8_path(name) for name in names}
    contents = {name: path.read_bytes() for name, path in paths.items() if path.is_file()}
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(folder / ARCHIVE) as archive:
        first = {f"{FEEDBACK}/{name}": archive.read(name) for name in archive.namelist()}
        contents |= {name: data for name, data in first.items() if name in contents}
    return {name: hashlib.sha256(data).hexdigest() for name, data in contents.items()}


def _add_roster(results: ClassResults, gradebook: Path, marks: dict[str, float | None]) -> None:
    """Make a roster of the gradebook, by taking out the marks that `mark` had filled in."""
    text = tables.read_text(gradebook)
    fitting: list[Roster] = []
    for column in (None, *next(tables.readings_of(text))[0]):
        with suppress(SetupError):
            fitting.append(parse_roster(text, column))
    if not fitting:
        return
    roster = max(fitting, key=lambda roster: sum(_holds(roster, marks)))
    for student, is_ours in zip(roster.students, _holds(roster, marks), strict=True):
        if is_ours:
            roster.rows[student.row][roster.column] = ""
        elif student.grade:
            results.written[GRADEBOOK] = _EDITED
    results.roster_text, results.column = tables.as_csv(roster.rows), roster.rows[0][roster.column]
    results.roster_given_at = gradebook.with_name(OVERVIEW).stat().st_mtime


def _holds(roster: Roster, marks: dict[str, float | None]) -> list[bool]:
    """Say for each student whether the roster's column holds their mark from marks.csv."""

    def holds(student: Student) -> bool:
        mark, grade = marks.get(student.id), tables.number_in(student.grade)
        if mark is None or grade is None:
            return False
        return abs(grade - student.grade_for(mark)) < 0.011  # Grades are rounded.

    return [*map(holds, roster.students)]


def _result_of(
    row: list[str], pages: list[str], folder: Path, results: ClassResults
) -> LegacyResult:
    """Read one row of marks.csv. `pages` are those of all students of that name."""
    id_, _, mark, level, status, _, reason, *extra_cells = row
    page = next((page for page in pages if f"_{id_}_" in page), pages[0] if pages else "")
    pages[:] = [other for other in pages if other != page]
    path = folder / FEEDBACK / as_utf8_path(page)
    text = path.read_bytes().decode(errors="replace") if path.is_file() else ""
    known = Status(status) if status in [*Status] else Status.REVIEW
    cells = extra_cells[: len(results.assignment.extra_columns)] if any(extra_cells) else []
    return LegacyResult(tables.number_in(mark), level, known, reason, cells, page, text)
