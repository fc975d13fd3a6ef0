"""The commands for a whole class: `mark` and `review`."""

import shlex
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click

from webapp.checker.cases import MAX_SEED
from webapp.checker.refusals import is_from_cherries
from webapp.cli.common import CouldNotError, out_option, stopping_on_signals
from webapp.common.errors import SetupError
from webapp.common.text import counted, readable
from webapp.marking.assignment import Status
from webapp.marking.classroom.gradebook import changes_in
from webapp.marking.classroom.pipeline import MarkingJob, mark_class
from webapp.marking.classroom.reports import GRADEBOOK
from webapp.marking.classroom.results import ASSIGNMENTS, ClassResults
from webapp.marking.classroom.state import ClassState
from webapp.marking.classroom.tables import as_cell
from webapp.marking.runner.processes import CannotRunError

A_MARK = click.IntRange(0, 100)


@click.command()
@click.argument(
    "download", metavar="SUBMISSIONS", required=False, type=click.Path(exists=True, path_type=Path)
)
@out_option
@click.option(
    "--roster",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Moodle's grading worksheet or Canvas's gradebook, as CSV.",
)
@click.option("--column", metavar="NAME", help="The roster's column for the marks.")
@click.option("--assignment", type=click.Choice(ASSIGNMENTS), help="Which one.  [default: advisor]")
@click.option(
    "--seed", type=click.IntRange(0, MAX_SEED), metavar="N", help="Fixes the random cases."
)
@click.option(
    "--rulings/--no-rulings", default=None, help="Also count the cases that rest on our rulings."
)
@click.option(
    "--slip-cost", type=A_MARK, metavar="N", help="Taken off for each wording slip.  [default: 5]"
)
@click.option("--otherwise", type=A_MARK, metavar="N", help="The mark for those who get no other.")
@click.option(
    "--replace-grades/--keep-grades",
    default=None,
    help="Whether a computed mark replaces a grade in the roster.  [default: keep-grades]",
)
@click.option("--no-sandbox", is_flag=True, help="Run students' code with all your rights.")
@click.option("--update", is_flag=True, help="Add to the folder's results, and keep its options.")
@click.option("--overwrite", is_flag=True, help="Replace the folder's results, but keep decisions.")
def mark(
    download: Path | None,
    out: Path,
    roster: Path | None,
    column: str | None,
    assignment: str | None,
    no_sandbox: bool,
    update: bool,
    overwrite: bool,
    **policy: int | None,
) -> None:
    """Mark a class: a zip from Moodle or Canvas, a folder, or one source file.

    With --update, SUBMISSIONS may be left out, to apply decisions.csv and rubric.csv, and to test
    again what an earlier version tested. Exits 0 if the files are written, and otherwise 2.
    """
    if update and overwrite:
        raise click.UsageError("Give either --update or --overwrite.")
    if not (download or update):
        raise click.UsageError("Missing argument 'SUBMISSIONS'.")
    given = {name: value for name, value in policy.items() if value is not None}
    job = MarkingJob(
        download, out, assignment, given, roster, column, no_sandbox, overwrite, update
    )
    with _reporting_errors():
        try:
            summary = mark_class(job, _show_progress)
        except SystemExit:
            raise CouldNotError("Stopped. Any earlier results are whole.") from None
    _summarise(summary, out)


@click.command()
@click.argument(
    "folder", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="By default, any free one.",
)
def review(folder: Path, port: int) -> None:
    """Serve the pages on which you decide the marks that `mark` has left for review.

    They are served on 127.0.0.1 only, until Ctrl-C, and run no student's code.
    """
    from webapp.marking.review.pages import serve  # Only this command needs Flask.

    with _reporting_errors(), suppress(SystemExit):
        serve(folder, port, lambda line: click.echo(readable(line)))
    click.echo(f"Stopped. The results are in {folder}")


@contextmanager
def _reporting_errors() -> Iterator[None]:
    """End with one line that says what to put right."""
    if sys.platform == "win32":
        raise CouldNotError("Marking needs a Unix system. On Windows, use WSL.")
    try:
        with stopping_on_signals():
            yield
    except (SetupError, CannotRunError, OSError) as error:
        raise CouldNotError(readable(str(error))) from error


def _show_progress(done: int, total: int) -> None:
    """Keep one line up to date, if standard error is a terminal."""
    if sys.stderr.isatty():
        click.echo(f"\rMarking: {done} of {total} done", nl=done == total, err=True)


def _summarise(summary: ClassState, out: Path) -> None:
    """Print the students to look at by hand, the counts, and what to do next."""
    results, rows = summary.results, summary.students
    for row in rows:
        if row.status is Status.REVIEW or len(rows) == 1:
            click.echo(readable(f"{row.name}: {as_cell(row.mark) or 'no mark'}. {row.reason}"))
    counts = Counter(row.status for row in rows)
    shown = (status for status in Status if counts[status] or status is not Status.DECIDED)
    click.echo(", ".join(f"{counts[status]} {status}" for status in shown) + ".")
    if GRADEBOOK in results.written:
        click.echo(f"{GRADEBOOK} changes {counted(len(changes_in(rows)), 'grade')}.")
    if results.os_files:
        click.echo(
            f"Files that an operating system left were passed over: {len(results.os_files)}."
        )
    for notice in summary.notices:
        click.echo(f"Note: {readable(notice)}")
    if results.assignment_name == "advisor" and _is_mostly_cherries(results):
        click.echo(
            "Note: These look like programs for cherries, but were tested as advisors. "
            "Mark them into a new folder, with --assignment cherries."
        )
    click.echo(f"The same results come again with --seed {results.policy.seed}.")
    click.echo(f"Open {out / 'class.html'}")
    if counts[Status.REVIEW] and len(rows) > 1:
        click.echo(f"Decide the reviews with: blackjack-lab review {shlex.quote(str(out))}")


def _is_mostly_cherries(results: ClassResults) -> bool:
    """Say whether most of the sources were written for that assignment."""
    texts = ["".join(record.work.sources.values()) for record in results.records]
    return sum(map(is_from_cherries, texts)) > len(texts) / 2
