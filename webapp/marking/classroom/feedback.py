"""Makes each submission's feedback, and packs it so that the site delivers it."""

import io
import re
import textwrap
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import PurePosixPath
from types import MappingProxyType

from bs4 import BeautifulSoup

from webapp.marking.assignment import Status
from webapp.marking.classroom.results import ClassResults
from webapp.marking.classroom.rows import MarkSource, StudentRow, own_decision, with_mark
from webapp.marking.classroom.submissions import Sender, Site
from webapp.marking.classroom.tables import as_cell
from webapp.marking.classroom.templates import render
from webapp.marking.runner.projects import C_FILES, HEADERS

MAX_NAME_BYTES = 120  # In the name of a feedback page. File systems allow 255 in all.
TEXT_WIDTH = 90
# Canvas returns feedback under the name of a file that was handed in, such as advisor.c. These are
# the kinds of file that can hold it as text, each with the frame that makes the text a comment.
_TEXT_FRAMES = MappingProxyType(
    dict.fromkeys([*C_FILES, *HEADERS, ".java"], "/*\n{}\n*/\n")
    | {".py": 'r"""\n{}\n"""\n', ".txt": "{}\n", ".md": "{}\n"}
)
_CANVAS_SUFFIXES = (*_TEXT_FRAMES, ".html", ".htm", ".zip")  # The best first.
_BLOCKS = ("h1", "h2", "h3", "p", "li", "tr", "dt", "dd", "pre")


def page_name(sender: Sender) -> str:
    """Name a feedback page as the site's bulk upload needs: by the download's own name and id."""
    safe = re.sub(r'[\x00-\x1f\x7f/\\:*?"<>|]', "", sender.name).lstrip(".~ ")
    safe = safe.encode()[:MAX_NAME_BYTES].decode(errors="ignore") or "student"
    if sender.site is Site.MOODLE:
        id_ = sender.id if sender.id.isdigit() else 0
        return f"{safe.replace('_', ' ')}_{id_}_assignsubmission_file_feedback.html"
    if sender.site is Site.CANVAS:
        id_, late = sender.id.rpartition("/")[2], "LATE" if sender.is_late else ""
        parts = ("" if safe == id_ else safe, late, id_, _canvas_file(sender)[0], "feedback.html")
        return "_".join(filter(None, parts))
    return f"{safe}.html"


def rows_with_pages(rows: list[StudentRow]) -> list[StudentRow]:
    """Return the row that each page is made from. A group's is never made from a member's."""
    return [row for row in rows if row.page and not row.group_id]


def feedback_page(results: ClassResults, row: StudentRow, members: list[StudentRow]) -> str:
    """Return the page of one student, or of a group whose members have some rows."""
    assert row.record is not None
    legacy, sender = row.record.legacy, row.record.sender
    if row.members and not row.decision and is_decided_alike(row, results):
        row = with_mark(replace(row, id=row.members[0].id), results)
    if legacy and not row.decision and row.mark == legacy.first_mark:
        return legacy.html
    is_waiting = row.status is Status.REVIEW and any(
        each.status is Status.REVIEW for each in members or [row]
    )
    name = sender.name if results.owners.is_canvas_group(sender) else row.name
    heading = {"name": name, "figure": _figure(row, is_waiting=is_waiting)}
    return render("marking/feedback.html", results, row=row, is_waiting=is_waiting, **heading)


def _figure(row: StudentRow, *, is_waiting: bool) -> str:
    """Return what heads a page: the mark, unless that was decided on earlier files."""
    is_outdated = row.is_decided_on_earlier_files and row.winning.source is MarkSource.DECISION
    if row.mark is not None and not is_outdated:
        return f"{as_cell(row.mark)} / 100"
    if is_waiting:
        return "No mark yet"
    return "See your gradebook" if row.members or row.has_grade else ""


def is_decided_alike(group: StudentRow, results: ClassResults) -> bool:
    """Say whether all members have the same mark and comment, which are then the group's.

    One member alone is not enough, since a filtered roster may leave the others out.
    """
    decisions = [own_decision(member.id, results) for member in group.members]
    return len(decisions) > 1 and len(set(decisions)) == 1


def undeliverable(results: ClassResults, rows: list[StudentRow]) -> Iterator[StudentRow]:
    """Yield the rows whose feedback the site would ignore, or would give to someone else."""
    has_site = results.roster is not None or any(record.sender.site for record in results.records)
    has_groups = any(results.owners.group_of(record.sender) for record in results.records)
    for row in rows_with_pages(rows) if has_site else ():
        assert row.record is not None
        sender = row.record.sender
        if sender.site is Site.MOODLE:
            # Where work is done in groups, Moodle would take a student's number for a group's.
            is_students = results.owners.of(sender) and not results.owners.group_of(sender)
            can_arrive = sender.id.isdigit() and not (has_groups and is_students)
        else:
            can_arrive = _canvas_file(sender)[1] in _CANVAS_SUFFIXES
        if not can_arrive:
            yield row


def feedback_zip(results: ClassResults, rows: list[StudentRow], pages: Mapping[str, str]) -> bytes:
    """Pack the pages that can be delivered, each in the form in which it opens."""
    left_out = {row.page for row in undeliverable(results, rows)}
    files = {}
    for row in rows_with_pages(rows):
        if row.page and row.record and row.page not in left_out:
            suffix = _canvas_file(row.record.sender)[1] or ".html"
            files[row.page.removesuffix(".html") + suffix] = _in_form(suffix, pages[row.page])
    return _zipped(files)


def _canvas_file(sender: Sender) -> tuple[str, str]:
    """Return the id and the suffix of the file whose name suits feedback best, if there is any."""
    files = [(id_, PurePosixPath(name).suffix.lower()) for id_, name in sender.canvas_files]
    suitable = (file for suffix in _CANVAS_SUFFIXES for file in files if file[1] == suffix)
    return next(suitable, files[0] if files else ("", ""))


def _in_form(suffix: str, page: str) -> bytes:
    """Return a page as a file of one kind. Editors on Windows need the byte-order mark."""
    if suffix in _TEXT_FRAMES:
        return _TEXT_FRAMES[suffix].format(_as_text(page)).encode("utf-8-sig")
    return _zipped({"feedback.html": page.encode()}) if suffix == ".zip" else page.encode()


def _as_text(page: str) -> str:
    """Return a page as plain text, without the student's source."""
    main = BeautifulSoup(page.partition('<section class="panel source">')[0], "html.parser")
    for code in main.find_all("code"):
        code.string = f"`{code.text}`"
    for cell in main.find_all(["br", "th", "td"]):
        cell.insert_before(" ")
    lines = []
    for block in (block for block in main.find_all(_BLOCKS) if not block.find(_BLOCKS)):
        words = textwrap.fill(" ".join(block.text.split()), TEXT_WIDTH)
        if "comment" in block.get_attribute_list("class"):
            lines.append(block.text)
        elif block.name in ("pre", "dd"):
            lines.append(textwrap.indent(block.text if block.name == "pre" else words, "    "))
        elif block.name == "h2":
            lines.append(f"\n{words}\n{'-' * min(len(words), TEXT_WIDTH)}")
        else:
            lines.append(f"\n{words}" if block.name in ("h3", "tr") else words)
    return "\n".join(lines)


def _zipped(files: Mapping[str, bytes]) -> bytes:
    """Pack some files. They have no date, so the same files always give the same zip."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=1)
    return packed.getvalue()
