"""What the course commands share: arguments, the exit status for trouble, and printed reports."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from webapp.advisor.levels import Level
from webapp.checker import findings
from webapp.checker.cases import MAX_SEED
from webapp.checker.findings import Finding, Marked
from webapp.checker.report import Report
from webapp.errors import SetupError

INTERRUPTED = 130  # The usual exit status after Ctrl-C.


class LevelChoice(click.Choice[Level]):
    """A level, as it is written in addresses and in the docs."""

    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        """Use a level's value, where Click would use its Python name."""
        return str(choice)


level_argument = click.argument("level", type=LevelChoice(Level))
instance_option = click.option(
    "--instance", metavar="DIR", help="The folder for settings and stored games."
)
seed_option = click.option(
    "--seed", type=click.IntRange(0, MAX_SEED), metavar="N", help="Add random cases from this seed."
)


class CouldNotError(click.ClickException):
    """A command could not do its job, which is not the same as finding a difference."""

    exit_code = 2


@contextmanager
def reporting_setup_errors() -> Iterator[None]:
    """End a host's command with one line that says what to put right."""
    try:
        yield
    except SetupError as error:
        raise click.ClickException(str(error)) from error


@contextmanager
def ending_quietly() -> Iterator[None]:
    """End a console game without a traceback, on Ctrl-C or at the end of its input."""
    try:
        yield
    except (EOFError, KeyboardInterrupt) as stop:
        if sys.stdin.isatty() and sys.stdout.isatty():
            click.echo()  # So that the shell's prompt starts on a line of its own.
        sys.exit(INTERRUPTED if isinstance(stop, KeyboardInterrupt) else 0)


def report_lines(report: Report, most: int) -> Iterator[str]:
    """Yield a report's first differences and its remarks."""
    for finding in findings.findings(report, most):
        yield from _finding_lines(finding)
    if len(report.differences) > most:
        yield f"... and {len(report.differences) - most:,} more."
    yield from findings.remarks(report)


def _finding_lines(finding: Finding) -> Iterator[str]:
    """Yield one difference."""
    yield f"Line {finding.line}: {finding.problem}"
    yield from _marked_lines("expected", finding.expected)
    yield from _marked_lines("yours", finding.actual)
    yield _labelled("rule", finding.rule)
    if finding.ruling:
        yield _labelled("ruling", finding.ruling)
    yield _labelled("answers", finding.answers or "(none yet)")


def _marked_lines(label: str, runs: Marked | None) -> Iterator[str]:
    """Yield a text, and under it a caret for each character that differs."""
    yield _labelled(label, "".join(text for text, _ in runs) if runs else "(nothing)")
    carets = "".join(("^" if differs else " ") * len(text) for text, differs in runs or ())
    if "^" in carets:
        yield _labelled("", carets.rstrip())


def _labelled(label: str, text: str) -> str:
    """Put a label in the margin."""
    return f"  {label + ':' if label else '':<10}{text}"
