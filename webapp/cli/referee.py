"""`blackjack-lab referee`."""

import json
import sys

import click

from webapp.cli.common import CouldNotError
from webapp.cli.running import command_argument, json_option, running_programs, timeout_option
from webapp.marking.processes import Command
from webapp.marking.referee import match
from webapp.marking.referee.discovery import NamedKeys
from webapp.marking.referee.findings import RULES, CannotPlayError, RuleResult
from webapp.text.typed import visible


@click.command()
@json_option
@timeout_option
@click.option("--draw-key", metavar="KEY", help="What takes a card, if it cannot be found.")
@click.option("--stand-key", metavar="KEY", help="What ends the turn.")
@click.option("--continue-key", metavar="KEY", help="What begins another round.")
@click.option("--quit-key", metavar="KEY", help="What declines another round.")
@command_argument
def referee(as_json: bool, timeout: int, command: tuple[str, ...], **keys: str | None) -> None:
    """Play a student's cherries program, and say which rules it keeps.

    Put -- before the COMMAND. It runs with all your rights: this is no sandbox. Exits 1 if a rule
    is broken, 2 if the program cannot be played, and otherwise 0.
    """
    if sys.platform == "win32":
        raise CouldNotError("The referee needs a Unix terminal. On Windows, use WSL.")
    named = NamedKeys(*(keys[f"{name}_key"] for name in ("draw", "stand", "continue", "quit")))
    try:
        with running_programs() as pool:
            findings = pool.submit(match.referee, Command(command), named, timeout).result()
    except CannotPlayError as error:
        raise CouldNotError(f"{error.reason}\n{_quoted(error.screen)}".rstrip()) from error
    if as_json:
        click.echo(json.dumps({"rules": [finding._asdict() for finding in findings]}, indent=2))
    else:
        for name, result, evidence, _ in findings:
            click.echo(f"{result:<8} {name:<9} {visible(evidence)}")
        for name, _, _, screen in (finding for finding in findings if finding.screen):
            click.echo(f"\n{name}: {RULES[name]}\n{_quoted(screen)}")
    sys.exit(any(finding.result is RuleResult.BROKEN for finding in findings))


def _quoted(screen: str) -> str:
    """Set a program's screen apart, with nothing in it that a terminal would act on."""
    return "\n".join(f"  | {visible(line)}".rstrip() for line in screen.splitlines())
