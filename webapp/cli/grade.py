"""The commands that run one local program: `grade` and `referee`."""

import json
import sys
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager

import click

from webapp.advisor.assignment import Level
from webapp.checker.comparison import explain, wording
from webapp.cli.check import explanation_lines
from webapp.cli.common import (
    CouldNotError,
    level_argument,
    rulings_option,
    seed_option,
    stopping_on_signals,
)
from webapp.common.errors import SetupError
from webapp.common.text import counted, visible
from webapp.handout.tasks import REFEREE_RULES
from webapp.marking.advisor.grading import Grade, GradingOptions, grade_program
from webapp.marking.advisor.one_case import CaseResult
from webapp.marking.referee import judge
from webapp.marking.referee.discovery import NamedKeys
from webapp.marking.referee.playing import ProgramUnderTest
from webapp.marking.referee.verdicts import CannotPlayError, RuleResult, headline
from webapp.marking.runner.confinement import confined, why_unconfined
from webapp.marking.runner.processes import CannotRunError, worker_pool
from webapp.marking.runner.runs import DEFAULT_TIME_LIMIT, Command
from webapp.marking.runner.workspace import workspace

JSON_DIFFERENCES = 2  # For each case.
EXPLAINED = 10  # Mistakes that are shown in full.

json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON object, for scripts."
)
timeout_option = click.option(
    "--timeout",
    type=click.IntRange(1, 600),
    default=DEFAULT_TIME_LIMIT,
    show_default=True,
    metavar="SECONDS",
    help="How long the program may work on one answer.",
)
sandbox_option = click.option(
    "--no-sandbox",
    is_flag=True,
    help="Run it with all your rights, as a wrapper such as a container needs.",
)
command_argument = click.argument("command", nargs=-1, required=True)


@click.command()
@level_argument
@seed_option
@rulings_option
@json_option
@timeout_option
@click.option("--pipe", is_flag=True, help="Use pipes, as an outside autograder would.")
@sandbox_option
@command_argument
def grade(
    level: Level,
    seed: int | None,
    rulings: bool,
    as_json: bool,
    timeout: int,
    pipe: bool,
    no_sandbox: bool,
    command: tuple[str, ...],
) -> None:
    """Run a local program on every test case, on a terminal.

    Put -- before the COMMAND. Where bubblewrap works, it can read your files, but cannot change
    them or reach the network. Exits 0 if every counted case passes, 1 if not, and 2 if the program
    cannot be run.
    """
    options = GradingOptions(seed, rulings, timeout, is_piped=pipe or sys.platform == "win32")
    with _worker_for(command, no_sandbox) as (pool, program):
        result = pool.submit(grade_program, program, level, options).result()
    if as_json:
        click.echo(json.dumps(_as_data(result, options), indent=2))
    else:
        click.echo("\n".join(_report(result, options)))
    sys.exit(0 if result.passed == len(result.counted) else 1)


def _report(result: Grade, options: GradingOptions) -> Iterator[str]:
    """Yield a line for each case, then each mistake once, and the total."""
    yield from (_case_line(each, options) for each in result.all_results)
    if result.mistakes:
        yield f"\n{_headline(result)}\n{wording.LEGEND}"
    for number, mistake in enumerate(result.mistakes[:EXPLAINED], 1):
        cases = counted(len(mistake.cases), "case")
        yield f"\n{number}. A mistake of {mistake.kind.noun}, in {cases}."
        if len(result.mistakes) > 1:
            yield mistake.summary
        yield f"Its shortest input is {mistake.answers}"
        yield from explanation_lines(mistake.explanation)
    if len(result.mistakes) > EXPLAINED:
        yield f"\n... and {len(result.mistakes) - EXPLAINED} more. --json lists them all."
    if result.better_level:
        yield f"\n{wording.better_level_hint(result.better_level)}"
    yield from (f"\nNote: {remark.sentence}" for remark in result.remarks)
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
    word = "pass" if each.has_passed else "FAIL" if options.counts(each.case) else "diff"
    label = "(ruling)" if options.rulings else "(ruling: counts only with --rulings)"
    # The hint is given once, with the mistake.
    reason = str(each.failure._replace(hint="")) if each.failure else each.reason
    parts = (word, f"{each.case.name:<16}", each.case.rests_on_ruling and label, reason)
    return "  ".join(part for part in parts if part).rstrip()


def _as_data(result: Grade, options: GradingOptions) -> dict[str, object]:
    """Describe the whole result for JSON."""
    return {
        "level": result.level,
        "seed": options.seed,
        "passed": result.passed,
        "total": len(result.counted),
        "better_level": result.better_level,
        "mistakes": [
            {"kind": mistake.kind, "summary": mistake.summary, "cases": mistake.cases}
            | {"input": mistake.answers, "line": mistake.explanation.line}
            for mistake in result.mistakes
        ],
        "notes": [remark.sentence for remark in result.remarks],
        "cases": [_case_data(each, options) for each in result.all_results],
    }


def _case_data(each: CaseResult, options: GradingOptions) -> dict[str, object]:
    """Describe one case for JSON."""
    return {
        "name": each.case.name,
        "passed": each.has_passed,
        "counted": options.counts(each.case),
        "ruling": each.case.rests_on_ruling,
        "reason": each.reason,
        "input": each.case.input,
        "differences": [
            explain(each.report, raw)._asdict() | {"expected": raw.expected, "actual": raw.actual}
            for raw in each.report.differences[:JSON_DIFFERENCES]
        ],
    }


@click.command()
@json_option
@timeout_option
@click.option("--draw-key", metavar="KEY", help="What takes a card, if it cannot be found.")
@click.option("--stand-key", metavar="KEY", help="What ends the turn.")
@click.option("--continue-key", metavar="KEY", help="What begins another round.")
@click.option("--quit-key", metavar="KEY", help="What declines another round.")
@sandbox_option
@command_argument
def referee(
    as_json: bool, timeout: int, no_sandbox: bool, command: tuple[str, ...], **keys: str | None
) -> None:
    """Play a student's cherries program, and say which rules it keeps.

    Put -- before the COMMAND. Where bubblewrap works, it can read your files, but cannot change
    them or reach the network. Exits 1 if a rule is broken, 2 if the program cannot be played, and
    otherwise 0.
    """
    if sys.platform == "win32":
        raise CouldNotError("The referee needs a Unix terminal. On Windows, use WSL.")
    named = NamedKeys(*(keys[f"{name}_key"] for name in ("draw", "stand", "continue", "quit")))
    try:
        with _worker_for(command, no_sandbox) as (pool, program):
            verdicts = pool.submit(
                judge.referee, ProgramUnderTest(program, timeout), named
            ).result()
    except CannotPlayError as error:
        raise CouldNotError(f"{error.reason}\n{_quoted(error.screen)}".rstrip()) from error
    if as_json:
        click.echo(json.dumps({"rules": [verdict._asdict() for verdict in verdicts]}, indent=2))
    else:
        click.echo(headline(verdicts))
        for name, result, evidence, _ in verdicts:
            click.echo(f"{result:<8} {name:<9} {visible(evidence)}")
        for name, _, _, screen in (verdict for verdict in verdicts if verdict.screen):
            click.echo(f"\n{name}: {REFEREE_RULES[name]}\n{_quoted(screen)}")
    sys.exit(any(verdict.result is RuleResult.BROKEN for verdict in verdicts))


@contextmanager
def _worker_for(arguments: tuple[str, ...], no_sandbox: bool) -> Iterator[tuple[Executor, Command]]:
    """Yield a worker process, and the command for it to run, which is confined if possible."""
    try:
        with stopping_on_signals(), ExitStack() as folders, worker_pool() as pool:
            if no_sandbox:
                yield pool, Command(arguments)
            elif cause := pool.submit(why_unconfined).result():
                click.echo(f"Nothing confines the program, since {cause}.", err=True)
                yield pool, Command(arguments)
            else:
                folder = folders.enter_context(workspace())
                yield pool, pool.submit(confined, arguments, folder).result()
    except (CannotRunError, SetupError, OSError) as error:
        raise CouldNotError(str(error)) from error


def _quoted(screen: str) -> str:
    """Set a program's screen apart, with nothing in it that a terminal would act on."""
    return "\n".join(f"  | {visible(line)}".rstrip() for line in screen.splitlines())
