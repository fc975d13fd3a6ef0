"""Checks a pasted text: finds the runs in it, and compares each with the right dialogue."""

from collections import deque
from itertools import groupby, takewhile
from typing import NamedTuple

from webapp.advisor.levels import Level
from webapp.advisor.program import ANOTHER_GAME_PROMPT, CARD_PROMPT
from webapp.checker.alignment import Alignment
from webapp.checker.consoles import undo_habits
from webapp.checker.report import Doubt, Report, Verdict
from webapp.checker.surroundings import Block, Line, blocks_of
from webapp.checker.text import WHAT_TO_SEND, UncheckableError, answers_in, lines_of, text_of
from webapp.checker.tokens import Token, Tokenizer, has_answers, lacks_answers
from webapp.text.typed import whole_number

UNKNOWN = "These lines are not part of the dialogue. If your program printed them, they differ."
PRINTED_BACK = (
    "You gave inputs, but the answers show in the output too. That is right if you typed them. "
    "If they were piped in, your program prints them, and that is a difference."
)
LAST_SPACE = (
    "A space must follow the last prompt. It is not there, but copying may have dropped it."
)


class CutBlock(NamedTuple):
    """A block of the paste, ready to be compared."""

    block: Block
    tokens: list[Token]
    inputs: list[str] | None  # The answers, if they are not among the tokens.
    doubts: list[Doubt]


def check(level: Level, output: bytes | str, inputs: bytes | str = "") -> Report:
    """Check saved runs, from a terminal or from a pipe, amid whatever else was copied with them."""
    text, answers = text_of(output), answers_in(text_of(inputs, "inputs"))
    if not (lines := lines_of(text)):
        raise UncheckableError("There is no output to check: the text is empty.")
    tokenizer = Tokenizer()
    cut = [_cut(block, answers, tokenizer, text) for block in blocks_of(lines)]
    if not any(token.asks for each in cut for token in each.tokens):
        raise UncheckableError(f"No run was found: no line is like a prompt. {WHAT_TO_SEND}")
    # `scanf` skips an empty line, but a program that reads by lines takes it for an answer.
    report = _compare(level, cut, skips_blanks=True)
    if report.verdict is not Verdict.MATCH and "" in answers:
        report = min(report, _compare(level, cut, skips_blanks=False), key=_badness)
    if report.has_stopped:
        others = (_compare(other, cut, skips_blanks=True) for other in Level if other != level)
        best = min(others, key=_badness)
        report.better_level = None if best.has_stopped else best.level
    return report


def piped_tokens(lines: list[Line], tokenizer: Tokenizer) -> list[Token]:
    """Cut piped output. Its last prompt lost its space as a trailing blank, and gets it back."""
    tokens = tokenizer.piped(lines)
    last_known = max((n for n, token in enumerate(tokens) if token.is_recognised), default=0)
    for n, token in enumerate(tokens[last_known:], last_known):
        if (token.asks or token.is_doubtful) and token.text.endswith("\n"):
            tokens[n] = token._replace(text=token.text[:-1] + " ")
    return tokens


def _cut(block: Block, answers: list[str], tokenizer: Tokenizer, text: str) -> CutBlock:
    """Tell a terminal's run from a pipe's, and cut it accordingly."""
    lines, doubts = undo_habits(block.lines)
    piped = piped_tokens(lines, tokenizer)
    # Some IDEs show all that was typed first, and the program's output only when it ends.
    typed = [*takewhile(lambda line: whole_number(line.text) is not None, lines)]
    if has_answers(piped) or not (answers or lacks_answers(piped)):
        tokens = tokenizer.from_terminal(lines)
        if answers:
            doubts += [Doubt(t.line, t.as_printed, PRINTED_BACK) for t in tokens if t.answer]
        return CutBlock(block, tokens, None, doubts)
    if not (answers or typed):
        raise UncheckableError(
            "The inputs are missing. This output went through a pipe, so the answers are not in "
            "it. Give the inputs that the program read too.",
            "inputs",
        )
    if f"{ANOTHER_GAME_PROMPT} " not in text:
        doubts += [Doubt(*it, LAST_SPACE) for it in lines if it.text.endswith(ANOTHER_GAME_PROMPT)]
    if not answers:
        return CutBlock(block, piped[len(typed) :], [line.text for line in typed], doubts)
    return CutBlock(block, piped, answers, doubts)


def _compare(level: Level, cut: list[CutBlock], *, skips_blanks: bool) -> Report:
    """Compare every run at one level."""
    report = Report(level)
    for block, tokens, inputs, doubts in cut:
        report.doubts += doubts
        if any(token.is_recognised for token in tokens):
            answers = None if inputs is None else [a for a in inputs if a or not skips_blanks]
            _compare_block(report, block, tokens, answers)
        elif not block.follows_command:
            _doubt(report, tokens)
    report.doubts.sort()
    return report


def _compare_block(
    report: Report, block: Block, tokens: list[Token], answers: list[str] | None
) -> None:
    """Compare the runs of a block. Lines at its edges differ only if they are the program's."""
    queue = deque(tokens)
    if not block.follows_launch:
        _doubt(report, [queue.popleft() for _ in range(_opening_length(tokens))])
    while True:
        run = Alignment(report, queue, None if answers is None else deque(answers))
        run.compare()
        between = [*takewhile(lambda token: not token.is_recognised, queue)]
        is_on_new_line = bool(between) and between[0].line != _line_before(tokens, queue)
        if not (run.is_complete and is_on_new_line and _parts_two_runs(between, queue)):
            break
        _doubt(report, [queue.popleft() for _ in between])
    rest = [] if run.has_stopped else _without_trailing_blanks([*queue])
    if run.is_complete and (block.is_closed or len(between) < len(queue) or not is_on_new_line):
        run.add_extras(rest)
    else:
        _doubt(report, rest)
    run.finish(block.crash)


def _line_before(tokens: list[Token], queue: deque[Token]) -> int:
    """Return the line of the last token that has been taken off the queue."""
    return tokens[len(tokens) - len(queue) - 1].line


def _parts_two_runs(between: list[Token], queue: deque[Token]) -> bool:
    """Say whether some writing, such as a heading, stands between a run's end and a new one."""
    return len(between) < len(queue) and any(token.text.strip() for token in between)


def _opening_length(tokens: list[Token]) -> int:
    """Count the tokens that come before the dialogue and before all that clearly leads into it."""
    start = next((n for n, it in enumerate(tokens) if it.is_recognised and not _is_banner(it)), 0)
    while start and tokens[start - 1].is_doubtful and not tokens[start].asks:
        start -= 1
    if start and tokens[start - 1].is_doubtful and tokens[start - 1].line == tokens[start].line:
        start -= 1
    return start


def _is_banner(token: Token) -> bool:
    """Say whether an opening line only resembles a prompt, like "Enter your cards:"."""
    is_unanswered = token.answer is not None and whole_number(token.answer) is None
    return is_unanswered and token.text.strip() != CARD_PROMPT


def _without_trailing_blanks(tokens: list[Token]) -> list[Token]:
    """Drop blank lines at the end, which nobody can see and IDEs add."""
    while tokens and not tokens[-1].text.strip():
        tokens.pop()
    return tokens


def _doubt(report: Report, tokens: list[Token]) -> None:
    """List the lines that are not compared. A blank one is not worth a doubt."""
    for line, parts in groupby(tokens, key=lambda token: token.line):
        if text := "".join(token.as_printed for token in parts).strip():
            report.doubts.append(Doubt(line, text, UNKNOWN))


def _badness(report: Report) -> tuple[bool, int]:
    """Rank readings of one output: losing the thread is worse than any number of differences."""
    return report.has_stopped, len(report.differences)
