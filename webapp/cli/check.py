"""`blackjack-lab check`."""

import sys
from typing import BinaryIO

import click

from webapp.advisor.levels import Level
from webapp.checker import compare, findings
from webapp.checker.report import Verdict
from webapp.checker.text import MAX_BYTES, UncheckableError
from webapp.cli.common import CouldNotError, level_argument, report_lines

SHOWN = 10


@click.command()
@level_argument
@click.argument("file", type=click.File("rb"))
@click.option("--inputs", type=click.File("rb"), help="What was piped into the program.")
def check(level: Level, file: BinaryIO, inputs: BinaryIO | None) -> None:
    """Compare saved output with the right dialogue.

    FILE may be - for standard input. Exits 0 if it matches, 1 if not, and 2 if it cannot tell.
    """
    try:
        report = compare.check(level, _read(file), _read(inputs) if inputs else "")
    except UncheckableError as error:
        advice = " Use --inputs FILE." if error.field == "inputs" and not inputs else ""
        raise CouldNotError(f"{error}{advice}") from error
    click.echo(findings.headline(report))
    if report.differences:
        click.echo(findings.LEGEND)
    for line in report_lines(report, SHOWN):
        click.echo(line)
    if report.set_aside:
        click.echo("\n  ".join([findings.SET_ASIDE, *findings.set_aside(report, 2 * SHOWN)]))
    sys.exit(0 if report.verdict is Verdict.MATCH else 1)


def _read(file: BinaryIO) -> bytes:
    """Read just enough to know whether a file is past the limit."""
    try:
        return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise CouldNotError(f"Cannot read {file.name!r} ({error.strerror}).") from error
