"""What the course commands share: arguments, the exit status for trouble, and printed reports."""

from collections.abc import Iterator

import click

from webapp.course import findings
from webapp.course.cases import MAX_SEED
from webapp.course.findings import Finding, Marked
from webapp.course.report import Report
from webapp.rules.advisor import Level

INTERRUPTED = 130  # The usual exit status after Ctrl-C.

level_argument = click.argument(
    "level",
    type=click.Choice([level.value for level in Level]),
    callback=lambda _context, _parameter, name: Level(name),
)
seed_option = click.option(
    "--seed", type=click.IntRange(0, MAX_SEED), metavar="N", help="Add random cases from this seed."
)


class CouldNotError(click.ClickException):
    """A command could not do its job, which is not the same as finding a difference."""

    exit_code = 2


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
