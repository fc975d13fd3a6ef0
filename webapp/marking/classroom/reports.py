"""Writes the results of marking a class. Every file appears whole, or not at all."""

import csv
import io
import shutil
import tempfile
import zipfile
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import jinja2

from webapp.checker import findings
from webapp.checker.functions import REQUIRED
from webapp.errors import SetupError
from webapp.hosting.instance import PACKAGE, checkout
from webapp.marking.classroom.advisor_marks import TOP_MARKS
from webapp.marking.classroom.register import Result
from webapp.marking.classroom.roster import Roster
from webapp.marking.referee.findings import RULES
from webapp.text.typed import visible

FILES = ("feedback", "feedback.zip", "class.html", "marks.csv", "gradebook.csv")
COLUMNS = ("id", "name", "mark", "level", "status", "late", "reason")
SHEETS = ("tokens", "base", "course", "tools", "marking")


class ClassResults(NamedTuple):
    """All that the files are made from."""

    assignment: str
    results: list[Result]
    roster: Roster | None
    litter: list[str]
    settings: dict[str, Any]  # The options that decide the marks, by name.


def write_reports(marked: ClassResults, out: Path) -> None:
    """Write everything beside its place, and then move it there, the gradebook last."""
    try:
        out.mkdir(parents=True, exist_ok=True, mode=0o700)
        with tempfile.TemporaryDirectory(dir=out, prefix=".draft-") as name:
            drafts, old = Path(name), Path(name, "old")
            _write_drafts(marked, drafts)
            old.mkdir()
            for file in reversed(FILES):  # Results of two runs must never lie side by side.
                if (out / file).exists():
                    shutil.move(out / file, old)
            for file in FILES:
                if (drafts / file).exists():
                    (drafts / file).rename(out / file)
    except OSError as error:
        raise SetupError(f"Cannot write to {out} ({error.strerror}).") from error


def _write_drafts(marked: ClassResults, folder: Path) -> None:
    """Write all files into a folder."""
    templates = _templates(marked)
    (folder / "feedback").mkdir()
    with zipfile.ZipFile(folder / "feedback.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for result in (result for result in marked.results if result.page):
            page = folder / "feedback" / str(result.page)
            sheet = templates.get_template(f"marking/{marked.assignment}_feedback.html")
            page.write_text(sheet.render(result=result), encoding="utf-8")
            archive.write(page, page.name)
    overview = templates.get_template(f"marking/{marked.assignment}_class.html")
    text = overview.render(marked._asdict(), commonest=_commonest(marked))
    (folder / "class.html").write_text(text, encoding="utf-8")
    (folder / "marks.csv").write_text(_marks_table(marked), encoding="utf-8", newline="")
    if marked.roster and marked.assignment == "advisor":
        given = ((it.enrolled, it.assessment.mark) for it in marked.results)
        marks = {student: mark for student, mark in given if student and mark is not None}
        (folder / "gradebook.csv").write_bytes(marked.roster.filled_in(marks))


def _templates(marked: ClassResults) -> jinja2.Environment:
    """Return the site's templates, with its styles inside each page so that it opens offline."""
    root = checkout() or PACKAGE
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(root / "templates"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    styles = "".join((root / f"static/{name}.css").read_text(encoding="utf-8") for name in SHEETS)
    templates.filters["visible"] = lambda text: "\n".join(
        map(visible, text.expandtabs().split("\n"))
    )
    templates.globals.update(styles=styles, words=findings, rules=RULES)
    templates.globals.update(top_marks=TOP_MARKS, required=dict(REQUIRED))
    templates.globals["slip_cost"] = marked.settings.get("--slip-cost")
    return templates


def _commonest(marked: ClassResults) -> list[tuple[str, int]]:
    """Count the students who made each mistake."""
    labels: dict[object, str] = {}
    counts: Counter[object] = Counter()
    for result in marked.results:
        made = {key: text for it in result.assessment.programs for key, text in it.faults()}
        labels = made | labels
        counts.update(made.keys())
    return [(labels[key], count) for key, count in counts.most_common(10)]


def _marks_table(marked: ClassResults) -> str:
    """Return `marks.csv`. For cherries it also has the count of broken rules, and each rule."""
    is_cherries = marked.assignment == "cherries"
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow([*COLUMNS, "broken", *RULES] if is_cherries else COLUMNS)
    for id_, name, is_late, it, _, _ in marked.results:
        cells = [id_, name, "" if it.mark is None else str(it.mark), it.level, it.status]
        cells += ["yes" if is_late else "", it.reason.replace("`", '"')]
        if is_cherries:
            results = [rule.result for program in it.programs[:1] for rule in program.rules]
            cells += [str(it.broken_rules), *results] if results else [""] * (1 + len(RULES))
        table.writerow(map(_as_text, cells))
    return text.getvalue()


def _as_text(cell: str) -> str:
    """Keep a spreadsheet from taking a cell for a formula."""
    cell = visible(cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
