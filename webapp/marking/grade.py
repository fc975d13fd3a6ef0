"""Marks a local program on one test case."""

from collections.abc import Sequence
from typing import NamedTuple

from webapp.advisor.levels import Level
from webapp.checker.cases import Case
from webapp.checker.compare import check_run
from webapp.checker.report import Report, Verdict
from webapp.checker.text import TooLargeError
from webapp.marking.runner import Run, run_program
from webapp.text.typed import visible


class Mark(NamedTuple):
    """How a program did on one case."""

    case: Case
    reason: str | None  # Why it failed; None if it passed.
    report: Report


def mark(level: Level, case: Case, command: Sequence[str], seconds: float) -> Mark:
    """Run a program on a case, and compare all that it prints."""
    run = run_program(command, case.input, seconds)
    try:
        report = check_run(level, run.output, list(case.answers))
    except TooLargeError:
        return Mark(case, run.failure or "It printed far too many lines.", Report(level))
    return Mark(case, _reason(run, report), report)


def _reason(run: Run, report: Report) -> str | None:
    """Say why a run fails, if it does.

    The assignment asks for no exit status, and `void main` leaves one to chance. So a status
    alone fails nobody: it counts together with wrong output or a message on standard error.
    """
    if run.failure:
        return run.failure
    if run.exit_status and (run.complaint or report.verdict is not Verdict.MATCH):
        return f"It ended with exit status {run.exit_status}. {visible(run.complaint)}".strip()
    if report.verdict is Verdict.DIFFERS:
        return "Its output differs."
    return "It stops early." if report.verdict is Verdict.INCOMPLETE else None
