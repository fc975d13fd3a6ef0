"""`blackjack-lab dialogue`."""

import sys
from collections import deque

import click

from webapp.advisor import program
from webapp.advisor.console import NOT_A_NUMBER
from webapp.advisor.levels import Level
from webapp.checker.text import answers_on
from webapp.cli.common import ending_quietly, level_argument
from webapp.text.typed import whole_number


@click.command()
@level_argument
def dialogue(level: Level) -> None:
    """Play the advisor on the console: the reference program."""
    with ending_quietly():
        program.main(TerminalConsole(), level.most_cards)


class TerminalConsole:
    """Standard input and output. A pipe may hold several answers on a line, as for `scanf`."""

    def __init__(self) -> None:
        self._unread: deque[str] = deque()

    def ask(self, prompt: str) -> int:
        """Print a prompt, and read a number."""
        click.echo(f"{prompt} ", nl=False)
        if not self._unread:
            line = input()
            self._unread += [line] if sys.stdin.isatty() else answers_on(line.lstrip("\ufeff"))
        number = whole_number(self._unread.popleft())
        return NOT_A_NUMBER if number is None else number

    def say(self, line: str) -> None:
        """Print a line."""
        click.echo(line)

    def show_card(self, num: int, card: int) -> None:
        """Show nothing: the card's number was just typed."""
