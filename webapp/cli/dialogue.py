"""`blackjack-lab dialogue`."""

import sys
from collections.abc import Iterator

import click

from webapp.cli.common import INTERRUPTED, level_argument
from webapp.course.text import answers_on
from webapp.rules.advisor import Level
from webapp.rules.conversation import Conversation


@click.command()
@level_argument
def dialogue(level: Level) -> None:
    """Play the advisor on the console: the reference program."""
    conversation, answers = Conversation(level), _typed_answers()
    try:
        while conversation.asking:
            click.echo(f"{conversation.asking.prompt} ", nl=False)
            conversation.reply_typed(next(answers))
            for line in conversation.printed:
                click.echo(line)
    except (StopIteration, KeyboardInterrupt) as stop:
        if sys.stdin.isatty() and sys.stdout.isatty():
            click.echo()  # So that the shell's prompt starts on a line of its own.
        sys.exit(INTERRUPTED if isinstance(stop, KeyboardInterrupt) else 0)


def _typed_answers() -> Iterator[str]:
    """Yield answers as they come. A pipe may hold several on a line, as it may for `scanf`."""
    for line in sys.stdin:
        yield from [line] if sys.stdin.isatty() else answers_on(line.lstrip("\ufeff"))
