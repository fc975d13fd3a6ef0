"""The commands that run no student's program: `check`, `cases` and `handout`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import click

from webapp.advisor.assignment import Level
from webapp.checker.cases import cases_for, files_of, untried_situations
from webapp.checker.comparison import Explanation, Verdict, wording
from webapp.checker.comparison.wording import Highlighted
from webapp.checker.paste.runs import check_paste
from webapp.checker.paste.text import MAX_BYTES, is_source, text_of
from webapp.checker.refusals import CherriesError, UncheckableError
from webapp.checker.source.functions import CAVEAT, check_source
from webapp.cli.common import CouldNotError, level_argument, out_option, seed_option
from webapp.common.errors import SetupError
from webapp.common.text import visible
from webapp.handout.files import handout_files
from webapp.handout.tasks import TASK_NAMES
from webapp.hosting.settings import read_settings, settings_source

QUOTED_DOUBTS = 20  # How many of the lines in doubt are shown.
HELP_WITH_CHERRIES = (
    "The task of cherries is on the page /handout/?level=cherries, and `blackjack-lab handout "
    "cherries --out DIR` writes it. The page /shuffle/ checks the shuffle."
)


@click.command()
@level_argument
@click.argument("file", type=click.File("rb"))
@click.option("--inputs", type=click.File("rb"), help="What was piped into the program.")
def check(level: Level, file: BinaryIO, inputs: BinaryIO | None) -> None:
    """Compare saved output with the right dialogue, or check the functions of C or C++ source.

    FILE may be - for standard input. Exits 0 if it matches, 1 if not, and 2 if it cannot tell.
    """
    try:
        text = text_of(_read(file), file_name=getattr(file, "name", ""))
        if is_source(text):
            is_right = _check_source(level, text)
        else:
            is_right = _check_run(level, text, _read(inputs) if inputs else b"")
    except CherriesError as error:
        raise CouldNotError(f"{error} {HELP_WITH_CHERRIES}") from error
    except UncheckableError as error:
        advice = " Use --inputs FILE." if error.field == "inputs" and not inputs else ""
        raise CouldNotError(f"{error}{advice}") from error
    sys.exit(0 if is_right else 1)


def _check_source(level: Level, source: str) -> bool:
    """Print the verdict on each function, and return whether all are declared and called."""
    report = check_source(level, source)
    click.echo(report.headline)
    for signature, usage, detail in report.checks:
        click.echo(f"  {signature}: {usage.words}. {visible(detail)}".rstrip())
    click.echo("\n".join([*report.remarks, CAVEAT]))
    click.echo(f"Or get the self-test with: blackjack-lab handout {level} --out DIR")
    return report.verdict is Verdict.MATCH


def _check_run(level: Level, output: str, inputs: bytes) -> bool:
    """Print the report on a run, and return whether it matches."""
    report = check_paste(level, output, inputs)
    click.echo(wording.headline(report))
    if report.differences:
        click.echo(wording.LEGEND)
    mistakes, unshown = wording.mistakes(report, wording.MISTAKES_SHOWN)
    for mistake in mistakes:
        click.echo("\n".join([*explanation_lines(mistake.first), mistake.repeats]).rstrip())
    if unshown:
        click.echo(f"... and {unshown:,} more.")
    for remark in wording.remarks(report):
        click.echo(remark)
    for why, lines in wording.quoted_doubts(report, QUOTED_DOUBTS).items():
        click.echo("\n  ".join([why, *lines]))
    if report.verdict is Verdict.MATCH and (gaps := untried_situations(report)):
        heading = "This does not show that the program is right in every case:"
        click.echo("\n  ".join([heading, *gaps]))
    return report.verdict is Verdict.MATCH


def _read(file: BinaryIO) -> bytes:
    """Read just enough to know whether a file is past the limit."""
    try:
        return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise CouldNotError(f"Cannot read {file.name!r} ({error.strerror}).") from error


@click.command()
@level_argument
@seed_option
@out_option
def cases(level: Level, seed: int | None, out: Path) -> None:
    """Write the test cases as plain files."""
    listed = cases_for(level, seed)
    _write_new_files(files_of(listed), out)
    click.echo(f"Wrote {len(listed)} cases to {out}")


@click.command()
@click.argument("level", type=click.Choice(TASK_NAMES))
@out_option
@click.option("--instance", metavar="DIR", help="The folder with your course's config.toml.")
def handout(level: str, out: Path, instance: str | None) -> None:
    """Write a task for students. A level of the advisor also gets a starter and a self-test."""
    try:
        settings = read_settings(instance)
    except SetupError as error:
        raise CouldNotError(str(error)) from error
    click.echo(settings_source(settings.folder), err=True)
    files = handout_files(level, settings.by_name())
    _write_new_files(files, out)
    click.echo(f"Wrote {', '.join(files)} to {out}")


def _write_new_files(texts: dict[str, str], out: Path) -> None:
    """Write some files, unless that would replace one of the user's, or mix two levels or seeds."""
    files = {out / name: text.encode() for name, text in texts.items()}
    try:
        for path, data in files.items():
            if path.exists() and path.read_bytes() != data:
                raise CouldNotError(f"{path} exists, with other content. Choose a new folder.")
        out.mkdir(parents=True, exist_ok=True)
        for path, data in files.items():
            path.write_bytes(data)
    except OSError as error:
        raise CouldNotError(f"Cannot write to {out} ({error.strerror}).") from error


def explanation_lines(explanation: Explanation) -> Iterator[str]:
    """Yield the lines that explain one difference."""
    yield f"Line {explanation.line}: {explanation.problem}"
    yield from _highlighted_lines("expected", explanation.expected)
    yield from _highlighted_lines("yours", explanation.actual)
    yield _labelled("rule", explanation.rule)
    if explanation.ruling:
        yield _labelled("ruling", explanation.ruling)
    yield _labelled("answers", explanation.answers or "(none yet)")


def _highlighted_lines(label: str, pieces: Highlighted | None) -> Iterator[str]:
    """Yield a text, and under it a caret for each character that differs."""
    yield _labelled(label, "".join(text for text, _ in pieces) if pieces else "(nothing)")
    carets = "".join(("^" if differs else " ") * len(text) for text, differs in pieces or ())
    if "^" in carets:
        yield _labelled("", carets.rstrip())


def _labelled(label: str, text: str) -> str:
    """Put a label in the margin."""
    return f"  {label + ':' if label else '':<10}{text}"
