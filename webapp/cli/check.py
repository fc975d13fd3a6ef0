"""`blackjack-lab check`."""

import sys
from typing import BinaryIO

import click

from webapp.advisor.levels import Level
from webapp.checker import compare, coverage, findings
from webapp.checker.functions import ParsedProgram, Usage, is_source
from webapp.checker.report import Verdict
from webapp.checker.text import MAX_BYTES, UncheckableError, text_of
from webapp.cli.common import CouldNotError, level_argument
from webapp.cli.printing import finding_lines
from webapp.text.typed import visible

SHOWN = 10


@click.command()
@level_argument
@click.argument("file", type=click.File("rb"))
@click.option("--inputs", type=click.File("rb"), help="What was piped into the program.")
def check(level: Level, file: BinaryIO, inputs: BinaryIO | None) -> None:
    """Compare saved output with the right dialogue, or check the functions of C or C++ source.

    FILE may be - for standard input. Exits 0 if it matches, 1 if not, and 2 if it cannot tell.
    """
    try:
        text = text_of(_read(file))
        if is_source(text):
            is_right = _check_source(level, text)
        else:
            is_right = _check_run(level, text, _read(inputs) if inputs else b"")
    except UncheckableError as error:
        advice = " Use --inputs FILE." if error.field == "inputs" and not inputs else ""
        raise CouldNotError(f"{error}{advice}") from error
    sys.exit(0 if is_right else 1)


def _check_source(level: Level, source: str) -> bool:
    """Print the verdict on each function, and return whether all are right."""
    checks = ParsedProgram([source]).check(level)
    click.echo(findings.functions_headline(level, checks))
    for signature, usage, detail in checks:
        click.echo(f"  {signature}: {usage}. {visible(detail)}".rstrip())
    click.echo(findings.SOURCE_ONLY)
    return all(check.usage is Usage.RIGHT for check in checks)


def _check_run(level: Level, output: str, inputs: bytes) -> bool:
    """Print the report on a run, and return whether it matches."""
    report = compare.check(level, output, inputs)
    click.echo(findings.headline(report))
    if report.differences:
        click.echo(findings.LEGEND)
    for finding in findings.findings(report, SHOWN):
        click.echo("\n".join(finding_lines(finding)))
    if len(report.differences) > SHOWN:
        click.echo(f"... and {len(report.differences) - SHOWN:,} more.")
    for remark in findings.remarks(report):
        click.echo(remark)
    for why, lines in findings.doubts(report, 2 * SHOWN).items():
        click.echo("\n  ".join([why, *lines]))
    if report.verdict is Verdict.MATCH and (gaps := coverage.untried(report)):
        click.echo(
            "\n  ".join(["This does not show that the program is right in every case:", *gaps])
        )
    return report.verdict is Verdict.MATCH


def _read(file: BinaryIO) -> bytes:
    """Read just enough to know whether a file is past the limit."""
    try:
        return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise CouldNotError(f"Cannot read {file.name!r} ({error.strerror}).") from error
