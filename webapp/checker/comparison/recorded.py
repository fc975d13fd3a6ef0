"""Compares a run that `grade` or `mark` made. Unlike a paste, all of it is the program's."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from webapp.advisor.assignment import Level
from webapp.checker.comparison.alignment import Alignment
from webapp.checker.comparison.report import Failure, Report
from webapp.checker.comparison.tokens import Line, Token, Tokenizer

# How much of a recorded run is compared. Piped output may have one more line for each answer.
MAX_LINES, MAX_COLUMNS = 300, 400
STOPS_EARLY = Failure("early end", "It stops early.")


class RecordedRun(NamedTuple):
    """What a program was given, what it printed, and how it ended."""

    answers: Sequence[str]  # All those that were on offer, even if the program ended early.
    # Through a pipe, the whole output. On a terminal, a list of what came before each answer that
    # was typed, and then what came after the last.
    output: str | list[str]
    failure: Failure | None = None


def compare_run(level: Level, run: RecordedRun) -> Report:
    """Compare a recorded run with the dialogue of a level.

    >>> report = compare_run(Level.TWO_CARD, RecordedRun(["5"], ["Card? ", ""]))
    >>> report.differences[0].expected, report.differences[0].actual
    ('Enter card (1-13): 5', 'Card? 5')
    """
    if isinstance(run.output, str):
        lines = _numbered(run.output, 1, MAX_LINES + len(run.answers))
        tokens = deque(Tokenizer(is_limited=False).split_piped(lines))
        inputs = deque(run.answers)
    else:
        tokens, inputs = deque(_tokens_between_answers(run.output, run.answers)), None
    alignment = Alignment(report := Report(level), tokens, inputs)
    alignment.compare()
    if not alignment.has_diverged:
        alignment.add_extras([*tokens])
    alignment.finish(run.failure or (None if alignment.is_complete else STOPS_EARLY))
    return report


def _tokens_between_answers(parts: list[str], answers: Sequence[str]) -> list[Token]:
    """Split a run on a terminal. Only the text at which the program waited counts as a prompt."""
    tokens: list[Token] = []
    line = 1
    for part, answer in zip(parts[:-1], answers, strict=False):
        printed = _split_part(part, line)
        line += part.count("\n")
        prompt = Token(line, "", answer=answer)  # If it waited without having asked.
        if printed and not printed[-1].kind:
            last, blanks = printed.pop(), part[len(part.rstrip()) :]
            prompt = Token(last.line, last.text.rstrip() + blanks, last.questions, answer=answer)
        tokens += [*(Token(token.line, token.text, kind=token.kind) for token in printed), prompt]
        line += 1
    ending = _split_part(parts[-1], line)
    if len(parts) <= len(answers):  # It ended early, so it waited at none of these.
        ending = [token._replace(questions=()) for token in ending]
    return tokens + [token._replace(is_unknown_prompt=False) for token in ending]


def _split_part(part: str, first_line: int) -> list[Token]:
    """Split what came between two answers. Unknown text on one line stays one token."""
    tokens: list[Token] = []
    for token in Tokenizer(is_limited=False).split(_numbered(part, first_line)):
        is_unknown = bool(tokens) and not (token.is_recognised or tokens[-1].is_recognised)
        if is_unknown and tokens[-1].line == token.line:
            token = token._replace(text=tokens.pop().text + token.text)
        tokens.append(token)
    return tokens


def _numbered(text: str, first: int, most: int = MAX_LINES) -> list[Line]:
    """Return a text's lines without their trailing blanks, which nobody can see."""
    lines = text.rstrip().split("\n")[:most] if text.strip() else []
    return [Line(n, line[:MAX_COLUMNS].rstrip(" \t")) for n, line in enumerate(lines, first)]
