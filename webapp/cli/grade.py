"""`blackjack-lab grade`."""

import json
import sys
from collections.abc import Iterator
from typing import Any

import click

from webapp.advisor.levels import Level
from webapp.checker import findings
from webapp.checker.alignment import STALL_CAUSE
from webapp.checker.findings import counted
from webapp.cli.common import level_argument, seed_option
from webapp.cli.printing import finding_lines
from webapp.cli.running import (
    command_argument,
    json_option,
    rulings_option,
    running_programs,
    timeout_option,
)
from webapp.marking.grading import Grade, GradingOptions, grade_program
from webapp.marking.judging import CaseResult
from webapp.marking.processes import Command

JSON_DIFFERENCES = 2  # For each case.
EXPLAINED = 10  # Mistakes that are shown in full.


@click.command()
@level_argument
@seed_option
@rulings_option
@json_option
@timeout_option
@click.option("--pipe", is_flag=True, help="Use pipes, as an outside autograder would.")
@command_argument
def grade(
    level: Level,
    seed: int | None,
    rulings: bool,
    as_json: bool,
    timeout: int,
    pipe: bool,
    command: tuple[str, ...],
) -> None:
    """Run a local program on every test case, on a terminal.

    Put -- before the COMMAND. It runs with all your rights: this is no sandbox. Exits 0 if every
    counted case passes, 1 if not, and 2 if the program cannot be run.
    """
    options = GradingOptions(seed, rulings, timeout, is_piped=pipe or sys.platform == "win32")
    with running_programs() as pool:
        result = pool.submit(grade_program, Command(command), level, options).result()
    if as_json:
        click.echo(json.dumps(_as_data(result, options), indent=2))
    else:
        click.echo("\n".join(_report(result, options)))
    sys.exit(0 if result.passed == len(result.counted) else 1)


def _report(result: Grade, options: GradingOptions) -> Iterator[str]:
    """Yield a line for each case, then each mistake once, and the total."""
    yield from (_case_line(each, options) for each in result.results)
    if result.mistakes:
        yield f"\n{_headline(result)}\n{findings.LEGEND}"
    for number, mistake in enumerate(result.mistakes[:EXPLAINED], 1):
        cases = counted(len(mistake.cases), "case")
        yield f"\n{number}. A mistake of {mistake.kind.replace('run', 'running')}, in {cases}."
        if len(result.mistakes) > 1:
            yield mistake.summary
        yield f"Its shortest input is {mistake.answers}"
        yield from finding_lines(mistake.finding)
    if result.better_level:
        yield f"\n{findings.better_level_hint(result.better_level)}"
    yield from (f"\nNote: {note}" for note in result.notes)
    yield f"\n{result.passed} of {len(result.counted)} cases passed."


def _headline(result: Grade) -> str:
    """Sum the mistakes up."""
    first, *others = result.mistakes
    cases = counted(len({name for mistake in result.mistakes for name in mistake.cases}), "case")
    if others:
        return f"{len(result.mistakes)} mistakes, in {cases}."
    rest = " Otherwise right." if result.has_right_logic else ""
    return f"1 mistake, in {cases}: {first.summary}{rest}"


def _case_line(each: CaseResult, options: GradingOptions) -> str:
    """Give one case's result."""
    word = "pass" if each.reason is None else "FAIL" if options.counts(each.case) else "diff"
    label = "(ruling)" if options.rulings else "(ruling: counts only with --rulings)"
    reason = (each.reason or "").partition(STALL_CAUSE)[0]
    parts = (word, f"{each.case.name:<16}", each.case.rests_on_ruling and label, reason)
    return "  ".join(part for part in parts if part).rstrip()


def _as_data(result: Grade, options: GradingOptions) -> dict[str, Any]:
    """Describe the whole result for JSON."""
    return {
        "level": result.level,
        "seed": options.seed,
        "passed": result.passed,
        "total": len(result.counted),
        "better_level": result.better_level,
        "mistakes": [
            {"kind": it.kind, "summary": it.summary, "cases": it.cases}
            | {"input": it.answers, "line": it.finding.line}
            for it in result.mistakes
        ],
        "notes": result.notes,
        "cases": [_case_data(each, options) for each in result.results],
    }


def _case_data(each: CaseResult, options: GradingOptions) -> dict[str, Any]:
    """Describe one case for JSON."""
    return {
        "name": each.case.name,
        "passed": each.reason is None,
        "counted": options.counts(each.case),
        "ruling": each.case.rests_on_ruling,
        "reason": each.reason,
        "input": each.case.input,
        "differences": [
            findings.finding_of(each.report, raw)._asdict()
            | {"expected": raw.expected, "actual": raw.actual}
            for raw in each.report.differences[:JSON_DIFFERENCES]
        ],
    }
