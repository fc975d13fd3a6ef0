"""`blackjack-lab mark`."""

import secrets
import sys
import tempfile
from collections import Counter
from concurrent.futures import as_completed
from pathlib import Path
from typing import Any

import click

from webapp.checker.cases import MAX_SEED
from webapp.cli.common import CouldNotError
from webapp.cli.running import rulings_option, running_programs
from webapp.errors import SetupError
from webapp.hosting.machine import cores
from webapp.marking.building import prepare_builder
from webapp.marking.classroom.advisor_marks import advisor_assessor
from webapp.marking.classroom.assessment import Assessment, Assessor, Status, assess
from webapp.marking.classroom.cherries_evidence import cherries_assessor
from webapp.marking.classroom.register import Result, results_of
from webapp.marking.classroom.reports import ClassResults, write_reports
from webapp.marking.classroom.roster import read_roster
from webapp.marking.classroom.submissions import Submission, find_submissions
from webapp.marking.grading import GradingOptions
from webapp.marking.sandbox import Sandbox, working_sandbox
from webapp.text.typed import visible

A_MARK = click.IntRange(0, 100)


@click.command()
@click.argument("source", metavar="SUBMISSIONS", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    required=True,
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write to.",
)
@click.option(
    "--roster",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Moodle's worksheet or Canvas's gradebook.",
)
@click.option("--column", metavar="NAME", help="The roster's column for the marks.")
@click.option("--assignment", type=click.Choice(["advisor", "cherries"]), default="advisor")
@click.option("--seed", type=click.IntRange(0, MAX_SEED), metavar="N", help="For the random cases.")
@rulings_option
@click.option("--slip-cost", type=A_MARK, default=5, metavar="N", help="Taken off for each slip.")
@click.option("--otherwise", type=A_MARK, metavar="N", help="The mark where the facts settle none.")
@click.option("--no-sandbox", is_flag=True, help="Run students' code with all your rights.")
@click.option("--overwrite", is_flag=True, help="Replace earlier results in the folder.")
def mark(source: Path, out: Path, overwrite: bool, **options: Any) -> None:
    """Mark a class: a zip from Moodle or Canvas, a folder, or one source file.

    Exits 0 when the files are written, and otherwise 2.
    """
    if sys.platform == "win32":
        raise CouldNotError("Marking needs a Unix system. On Windows, use WSL.")
    try:
        if out.exists() and any(out.iterdir()) and not overwrite:
            raise SetupError(f"{out} is not empty. Choose a new folder, or give --overwrite.")
        marked = _marked(source, **options)
        write_reports(marked, out)
    except (SetupError, OSError) as error:
        raise CouldNotError(visible(str(error))) from error
    except SystemExit:
        raise CouldNotError("Stopped. No marks were written.") from None
    _summarise(marked, out)


def _marked(
    source: Path,
    roster: Path | None,
    column: str | None,
    assignment: str,
    seed: int | None,
    rulings: bool,
    slip_cost: int,
    otherwise: int | None,
    no_sandbox: bool,
) -> ClassResults:
    """Assess every submission, and join the results with the roster."""
    enrolled = read_roster(roster, column) if roster else None
    submissions, litter = find_submissions(source)
    seed = secrets.randbelow(MAX_SEED) if seed is None else seed
    settings = {
        "--seed": seed,
        "--rulings": rulings,
        "--slip-cost": slip_cost,
        "--otherwise": otherwise,
    }
    assessor = advisor_assessor(GradingOptions(seed, rulings), slip_cost)
    if assignment == "cherries":
        assessor, settings, otherwise = cherries_assessor(), {}, None
    assessed = [*zip(submissions, _assess_all(submissions, assessor, no_sandbox), strict=True)]
    return ClassResults(
        assignment, results_of(assessed, enrolled, otherwise), enrolled, litter, settings
    )


def _assess_all(
    submissions: list[Submission], assessor: Assessor, no_sandbox: bool
) -> list[Assessment]:
    """Assess on all cores, with a progress bar."""
    with tempfile.TemporaryDirectory(prefix="blackjack-lab-") as name:
        folder = Path(name)
        folder.chmod(0o711)  # The sandbox's user must reach its own folder, but can list no other.
        builder = prepare_builder(Sandbox() if no_sandbox else working_sandbox(folder), folder)
        # A program and its keeper take turns, so one more keeper fills the gaps.
        with running_programs(min(cores() + 1, len(submissions))) as pool:
            jobs = [pool.submit(assess, each, assessor, builder) for each in submissions]
            options: dict[str, Any] = {"label": "Marking", "show_pos": True, "file": sys.stderr}
            with click.progressbar(as_completed(jobs), len(jobs), **options) as finished:
                for job in finished:
                    job.result()  # An error of the instructor's stops all the others.
            return [job.result() for job in jobs]


def _summarise(marked: ClassResults, out: Path) -> None:
    """Print the counts, and those to look at by hand."""
    results = marked.results
    counts = Counter(result.assessment.status for result in results)
    for result in results:
        if result.assessment.status is Status.REVIEW or len(results) == 1:
            click.echo(visible(_line(result)))
    click.echo(", ".join(f"{counts[status]} {status}" for status in Status) + ".")
    if marked.litter:
        click.echo(f"Files that an operating system left were passed over: {len(marked.litter)}.")
    if marked.settings:
        click.echo(f"The same marks come again with --seed {marked.settings['--seed']}.")
    click.echo(f"Open {out / 'class.html'}")


def _line(result: Result) -> str:
    """Give one student's result."""
    mark = "no mark" if result.assessment.mark is None else result.assessment.mark
    return f"{result.name}: {mark}. {result.assessment.reason}"
