"""Finds the runs in a paste, and compares each with the right dialogue."""

import re
from collections import deque
from itertools import groupby, islice, pairwise, takewhile
from typing import NamedTuple

from webapp.advisor.assignment import Level, read_line
from webapp.advisor.program import ANOTHER_GAME_PROMPT, CARD_PROMPT, OPENING_CARDS
from webapp.checker.comparison import detect_level, rules
from webapp.checker.comparison.alignment import SCANF_HINT, WAITS_WITHOUT_PROMPT, Alignment
from webapp.checker.comparison.report import Difference, LineInDoubt, Report, Verdict
from webapp.checker.comparison.tokens import Token, Tokenizer
from webapp.checker.comparison.wording import PRINTED_BACK
from webapp.checker.paste.shells import Block, blocks_of, only_quotes_dialogue, undo_console_effects
from webapp.checker.paste.text import WHAT_TO_SEND, answers_in, lines_of, text_of
from webapp.checker.refusals import UncheckableError, refuse_cherries
from webapp.common.text import split_answers, whole_number

UNKNOWN = "These lines are not part of the dialogue. If your program printed them, they differ."
LAST_SPACE = (
    "A space must follow the last prompt. It is not there, but copying may have dropped it."
)
OTHER_SOURCE = (
    "This looks like source code, but it cannot be read as a C or C++ file. A program in Python, "
    f"Java or another language is checked by its run. {WHAT_TO_SEND}"
)
TYPED_AHEAD = "This answer seems to have been typed before its prompt came."
# A typed answer with its line break, on a line of its own or after a prompt.
_TYPED = re.compile(r"(?m)((?:^|(?:card|\d\)|No\)|total): ))(-?\d+)\n")
# Words that no shell's prompt would be, since that ends in some sign.
_PLAIN_WORDS = re.compile(r"[A-Za-z][A-Za-z ,.!']*\n?")


class _TokenizedBlock(NamedTuple):
    """A block of the paste, ready to be compared at any level."""

    block: Block
    tokens: list[Token]
    inputs: list[str] | None  # The answers, unless the tokens hold them.
    doubts: list[LineInDoubt]


def check_paste(level: Level, output: bytes | str, inputs: bytes | str = "") -> Report:
    """Check runs from a terminal or a pipe, amid whatever else was copied with them.

    Raises `UncheckableError` if there is no run, or if the text is past a limit.
    """
    text, answers = text_of(output), answers_in(text_of(inputs, "inputs"))
    if not (lines := lines_of(text)):
        raise UncheckableError("There is no output to check: the text is empty.")
    found = blocks_of(lines)
    refuse_cherries("\n".join(line.text for block in found for line in block.lines))
    if only_quotes_dialogue("\n".join(lines)):
        raise UncheckableError(OTHER_SOURCE)
    tokenizer, has_last_space = Tokenizer(is_limited=True), f"{ANOTHER_GAME_PROMPT} " in text
    blocks = [_tokenize(block, answers, tokenizer, has_last_space) for block in found]
    if not any(token.questions for block in blocks for token in block.tokens):
        raise UncheckableError(f"No run was found: no line is like a prompt. {WHAT_TO_SEND}")
    # `scanf` skips an empty input line, but a program that reads by lines takes it for an answer.
    report = _compare(level, blocks)
    if report.verdict is not Verdict.MATCH and "" in answers:
        reports = report, _compare(level, blocks, keeps_empty_inputs=True)
        report = min(reports, key=lambda each: (each.has_diverged, len(each.differences)))
    if report.differences and not answers:
        report = _with_answers_typed_ahead(report, lines) or report
    if report.has_diverged:
        others = [other for other in Level if other != level]
        report.better_level = detect_level(others, lambda other: _compare(other, blocks))
    return report


def _with_answers_typed_ahead(report: Report, lines: list[str]) -> Report | None:
    r"""Explain a run in which an answer stands on a line of its own, before its prompt.

    Take the answers out of such a run, and compare the rest as piped output. If that fits better,
    then either the answers were pasted in early, or the program waited without a prompt. The second
    is what `scanf("%d\n", ...)` does, and shows in the next prompt getting a further answer.
    """
    after_answer = (n for n in range(1, len(lines) - 1) if read_line(lines[n - 1]))
    early = next((n for n in after_answer if whole_number(lines[n]) is not None), None)
    if early is None:
        return None
    text = "".join(f"{line}\n" for line in lines)
    answers = " ".join(answer for _, answer in _TYPED.findall(text))
    piped = check_paste(report.level, _TYPED.sub(r"\1", text), answers)
    if piped.has_diverged or len(piped.differences) >= len(report.differences):
        return None
    piped.doubts = [LineInDoubt(early + 1, lines[early], TYPED_AHEAD)]
    asked = read_line(lines[early + 1])
    if asked and whole_number(asked[1].text) is not None:
        prompt, failure = asked[0].prompt, WAITS_WITHOUT_PROMPT._replace(hint=SCANF_HINT)
        waits = Difference(early + 1, prompt, None, rules.for_next(prompt), None, True, failure)
        piped.differences, piped.doubts = [waits._replace(answer_indexes=range(1))], []
    return None if piped.differences and piped.doubts else piped


def _tokenize(
    block: Block, answers: list[str], tokenizer: Tokenizer, has_last_space: bool
) -> _TokenizedBlock:
    """Decide whether a block comes from a terminal or a pipe, and split it accordingly."""
    lines, doubts = undo_console_effects(block.lines)
    piped = tokenizer.split_piped(lines)
    if _shows_answers(piped) or not (answers or _hides_answers(piped)):
        tokens = tokenizer.split_typed(lines)
        if answers:
            doubts += [LineInDoubt(t.line, t.as_printed, PRINTED_BACK) for t in tokens if t.answer]
        return _TokenizedBlock(block, tokens, None, doubts)
    if not has_last_space:
        last_prompts = (line for line in lines if line.text.endswith(ANOTHER_GAME_PROMPT))
        doubts += [LineInDoubt(*line, LAST_SPACE) for line in last_prompts]
    # Some consoles show all that was typed first, and the program's output only when it ends.
    typed = [*takewhile(lambda line: whole_number(line.text) is not None, lines)]
    if answers and len(typed) <= OPENING_CARDS:  # So few numbers are no game.
        return _TokenizedBlock(block, piped, answers, doubts)
    if typed:
        doubts += [LineInDoubt(*line, PRINTED_BACK) for line in typed if answers]
        return _TokenizedBlock(block, piped[len(typed) :], [line.text for line in typed], doubts)
    raise UncheckableError(
        "The inputs are missing. This output went through a pipe, so the answers are not in "
        "it. Give the inputs that the program read too.",
        "inputs",
    )


def _shows_answers(tokens: list[Token]) -> bool:
    """Say whether output surely came from a terminal: most prompts are followed by numbers."""
    following = [after.text for token, after in pairwise(tokens) if token.questions]
    numbers = [text for text in following if whole_number(split_answers(text)[0]) is not None]
    return len(numbers) > len(following) / 2


def _hides_answers(tokens: list[Token]) -> bool:
    """Say whether output surely went through a pipe: more output follows its first prompt."""
    for first, after in pairwise(tokens):
        if first.questions:
            return bool(after.questions) or (after.kind is not None and after.line == first.line)
    return False


def _compare(
    level: Level, blocks: list[_TokenizedBlock], *, keeps_empty_inputs: bool = False
) -> Report:
    """Compare every run at one level."""
    report = Report(level)
    for block, tokens, inputs, doubts in blocks:
        report.doubts += doubts
        if any(token.is_recognised for token in tokens):
            answers = inputs and [answer for answer in inputs if answer or keeps_empty_inputs]
            _compare_block(report, block, deque(tokens), answers)
        elif not block.follows_command:
            _add_doubts(report, tokens)
    report.doubts.sort()
    return report


def _compare_block(
    report: Report, block: Block, tokens: deque[Token], answers: list[str] | None
) -> None:
    """Compare the runs of a block. A line at its edge differs only if surely the program's."""
    before = [*islice(tokens, _start_of_dialogue([*tokens]))]
    # Piped output that begins with blank lines comes from a file, where no shell can have put them.
    is_file = answers is not None and tokens[0].line == 1
    is_blank_start = is_file and not any(token.text.strip() for token in before)
    if not (block.follows_launch or is_blank_start):
        _add_doubts(report, [tokens.popleft() for _ in before])
    while True:
        run = Alignment(report, tokens, None if answers is None else deque(answers))
        run.compare()
        unknown = [*takewhile(lambda token: not token.is_recognised, tokens)]
        has_more_dialogue = len(unknown) < len(tokens)
        has_heading = any(token.text.strip() and token.line >= run.next_line for token in unknown)
        if not (run.is_complete and has_more_dialogue and has_heading):
            break
        _add_doubts(report, [tokens.popleft() for _ in unknown])  # Another run follows them.
    _report_rest(report, run, [*tokens])
    run.finish(block.crash)


def _report_rest(report: Report, run: Alignment, rest: list[Token]) -> None:
    """Report what follows a block's last run as extra output, or else as in doubt."""
    if not rest or (run.has_diverged and not run.is_complete):
        return  # Once the answers no longer line up, nothing can be said about the rest.
    if run.is_complete and any(token.is_recognised for token in rest):
        while not rest[-1].text.strip():  # Blank lines at the end are unseen, and IDEs add them.
            rest.pop()
        run.add_extras(rest)
        return
    # Through a pipe, the last prompt's line goes on with a goodbye, or with a shell's prompt.
    if run.is_complete and rest[0].line < run.next_line and _PLAIN_WORDS.fullmatch(rest[0].text):
        run.add_extras([rest.pop(0)])
    _add_doubts(report, rest)


def _start_of_dialogue(tokens: list[Token]) -> int:
    """Return the place of the first recognised token, or of reworded prompts that lead up to it."""
    known = (n for n, token in enumerate(tokens) if token.is_recognised and not _is_banner(token))
    start = next(known, 0)
    while start and tokens[start - 1].is_unknown_prompt and not tokens[start].questions:
        start -= 1
    shares_line = start > 0 and tokens[start - 1].line == tokens[start].line
    return start - 1 if shares_line and tokens[start - 1].is_unknown_prompt else start


def _is_banner(token: Token) -> bool:
    """Say whether an opening line only resembles a prompt, like "Enter your cards:"."""
    is_unanswered = token.answer is not None and whole_number(token.answer) is None
    return is_unanswered and token.text.strip() != CARD_PROMPT


def _add_doubts(report: Report, tokens: list[Token]) -> None:
    """List the lines of some tokens as in doubt, except blank ones."""
    for line, parts in groupby(tokens, key=lambda token: token.line):
        if text := "".join(token.as_printed for token in parts).strip():
            report.doubts.append(LineInDoubt(line, text, UNKNOWN))
