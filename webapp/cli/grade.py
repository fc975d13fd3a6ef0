"""`blackjack-lab grade`."""

import json
import signal
import sys
from typing import Any

import click

from webapp.advisor.levels import Level
from webapp.checker import findings
from webapp.checker.cases import cases_for
from webapp.cli.common import INTERRUPTED, CouldNotError, level_argument, report_lines, seed_option
from webapp.marking.grade import Mark, mark
from webapp.marking.runner import CannotRunError

SHOWN = 2  # Differences printed for one case.
EXPLAINED = 3  # Failed cases whose differences are printed; later ones mostly repeat them.


@click.command()
@level_argument
@seed_option
@click.option("--rulings", is_flag=True, help="Also count the cases that rest on our rulings.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, for scripts.")
@click.option(
    "--timeout",
    type=click.IntRange(1, 600),
    default=2,
    show_default=True,
    metavar="SECONDS",
    help="The time allowed for each case.",
)
@click.argument("command", nargs=-1, required=True)
def grade(
    level: Level, seed: int | None, rulings: bool, as_json: bool, timeout: int, command: list[str]
) -> None:
    """Run a local program on every test case.

    Put -- before the COMMAND. It runs with all your rights: this is no sandbox. Exits 0 if every
    counted case passes, 1 if not, and 2 if the program cannot be run.
    """
    _exit_on_signals()
    marks = []
    try:
        for case in cases_for(level, seed):
            marks.append(mark(level, case, command, timeout))
            if not as_json:
                click.echo(_case_line(marks[-1], rulings))
    except CannotRunError as error:
        raise CouldNotError(str(error)) from error
    counted = [each for each in marks if _counts(each, rulings)]
    failed = [each for each in counted if each.reason]
    passed, total = len(counted) - len(failed), len(counted)
    if as_json:
        cases = [_as_data(each, rulings) for each in marks]
        summary = {"level": level, "seed": seed, "passed": passed, "total": total}
        click.echo(json.dumps(summary | {"cases": cases}, indent=2))
    else:
        _explain(failed)
        click.echo(f"\n{passed} of {total} cases passed.")
    sys.exit(1 if failed else 0)


def _exit_on_signals() -> None:
    """Leave by an exception when told to stop, so that the running program is ended too."""
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: sys.exit(INTERRUPTED))


def _counts(each: Mark, rulings: bool) -> bool:
    """Say whether a case is part of the total."""
    return rulings or not each.case.rests_on_ruling


def _case_line(each: Mark, rulings: bool) -> str:
    """Give one case's result."""
    word = "pass" if each.reason is None else "FAIL" if _counts(each, rulings) else "diff"
    label = "(ruling)" if rulings else "(ruling: counts only with --rulings)"
    parts = (word, f"{each.case.name:<16}", each.case.rests_on_ruling and label, each.reason)
    return "  ".join(part for part in parts if part).rstrip()


def _explain(failed: list[Mark]) -> None:
    """Print the first differences of the shortest failed cases, which are easiest to follow."""
    if any(each.report.differences for each in failed):
        click.echo(f"\n{findings.LEGEND}")
    for each in sorted(failed, key=lambda each: len(each.case.answers))[:EXPLAINED]:
        click.echo(f"\n{each.case.name}, with the input {' '.join(each.case.answers)}")
        click.echo("\n".join([str(each.reason), *report_lines(each.report, SHOWN)]))


def _as_data(each: Mark, rulings: bool) -> dict[str, Any]:
    """Describe one case for JSON."""
    explained = zip(each.report.differences, findings.findings(each.report, SHOWN), strict=False)
    return {
        "name": each.case.name,
        "passed": each.reason is None,
        "counted": _counts(each, rulings),
        "ruling": each.case.rests_on_ruling,
        "reason": each.reason,
        "input": each.case.input,
        "differences": [
            finding._asdict() | {"expected": raw.expected, "actual": raw.actual}
            for raw, finding in explained
        ],
    }
