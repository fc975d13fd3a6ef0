"""Cuts a program's output into tokens: prompts, printed lines, and anything else.

Lines will not do, because a pipe puts several prompts on one line and a terminal puts an answer
after each.
"""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from webapp.advisor.questions import CARD, QUESTIONS, Question
from webapp.checker.fuzzy_match import Guess, LineKind, as_line, as_prompt, is_from_shell
from webapp.checker.text import TooLargeError
from webapp.text.typed import whole_number

MAX_TOKENS = 20_000  # More than 5,000 piped lines of any real dialogue hold.
_REACH = 200  # How far ahead the end of a token is looked for, which keeps long lines cheap.

_PROMPT_END = re.compile(
    r"""(?: \([^()]{0,30}\) | \d:[A-Za-z] | [^:?>] )*+    # Words; "(1:Yes/0:No)" ends nothing.
        [:?>]+ \s*
        (?: \(\d+[-:/ ][^()]{1,20}\) [:?]? \s* )?         # Choices that were put after the colon.
    """,
    re.VERBOSE,
)
_LAST_NUMBER = re.compile(r"(?<=[\s)])[+-]?\d+$")
_OPENER = re.compile(r"Enter |Another |Total\(s\)|Error|Dealer |YOU |TIE\b")


class Token(NamedTuple):
    """One thing that the program printed."""

    line: int  # Its line in the text as given, from 1.
    text: str  # With the line feed that follows it, unless that came from typing an answer.
    asks: tuple[Question, ...] = ()  # The questions that it may be the prompt of.
    says: LineKind | None = None  # The kind of printed line that it seems to be.
    answer: str | None = None  # What was typed after it, in a terminal.
    is_doubtful: bool = False  # Shaped like a prompt, but like none that we know.

    @property
    def is_recognised(self) -> bool:
        """Whether it is an attempt at something that the dialogue has."""
        return bool(self.asks or self.says)

    @property
    def as_printed(self) -> str:
        """The token as a line of its own, with whatever was typed after it."""
        return self.text if self.answer is None else f"{self.text}{self.answer}\n"


def piped_tokens(lines: list[str]) -> list[Token]:
    """Cut output that holds no answers."""
    tokens = _bounded(
        token._replace(text=token.text + "\n") if end == len(line) else token
        for number, line in enumerate(lines, 1)
        for token, end in _cut(number, line)
    )
    # The last prompt's space went as a trailing blank, and a line break there is no mistake.
    last_known = max((n for n, token in enumerate(tokens) if token.is_recognised), default=0)
    for n, token in enumerate(tokens[last_known:], last_known):
        if (token.asks or token.is_doubtful) and token.text.endswith("\n"):
            tokens[n] = token._replace(text=token.text[:-1] + " ")
    return tokens


def terminal_tokens(lines: list[str]) -> list[Token]:
    """Cut a run in which each prompt is followed by the answer that was typed."""
    tokens = _bounded(p for number, line in enumerate(lines, 1) for p in _with_answer(number, line))
    joined: list[Token] = []
    for token in tokens:
        if joined and joined[-1].answer == "" and whole_number(token.text) is not None:
            # The prompt ended in a line break, so its answer stands on the next line.
            prompt = joined.pop()
            token = prompt._replace(text=prompt.text.rstrip() + "\n", answer=token.text.strip())
        joined.append(token)
    return joined


def has_answers(piped: list[Token]) -> bool:
    """Say whether output came from a terminal: most prompts are followed by a number."""
    answered = [whole_number(after.text) is not None for p, after in pairwise(piped) if p.asks]
    return sum(answered) > len(answered) / 2


def lacks_answers(piped: list[Token]) -> bool:
    """Say whether output went through a pipe: its first prompt is followed by more output."""
    for first, after in pairwise(piped):
        if first.asks:
            return bool(after.asks) or (after.says is not None and after.line == first.line)
    return False


def opening_length(tokens: list[Token]) -> int:
    """Count the tokens that come before the first prompt and all that clearly leads to it."""
    prompts = [n for n, token in enumerate(tokens) if token.asks]
    start = next((n for n in prompts if not _is_banner(tokens[n])), prompts[0] if prompts else 0)
    while start and _leads_into(tokens[start - 1], tokens[start]):
        start -= 1
    return start


def _is_banner(token: Token) -> bool:
    """Say whether an opening line only resembles a prompt, like "Enter your cards:"."""
    is_unanswered = token.answer is not None and whole_number(token.answer) is None
    return is_unanswered and token.text.strip() != CARD.prompt


def _leads_into(token: Token, following: Token) -> bool:
    """Say whether a token is part of a dialogue whose first prompts could not be recognised."""
    return bool(token.says) or (token.is_doubtful and not following.asks)


def _bounded(tokens: Iterator[Token]) -> list[Token]:
    """Collect tokens, or refuse too many."""
    collected = list(islice(tokens, MAX_TOKENS + 1))
    if len(collected) > MAX_TOKENS:
        raise TooLargeError(f"{MAX_TOKENS:,} prompts and lines")
    return collected


def _with_answer(number: int, line: str) -> Iterator[Token]:
    """Cut a terminal's line. All that follows a prompt is its answer."""
    for token, end in _cut(number, line):
        rest = line[end:]
        if token.asks or (token.is_doubtful and whole_number(rest) is not None):
            yield token._replace(text=token.text + ("" if rest else " "), answer=rest)
            return
        if not rest or not token.says:
            yield Token(number, token.text + rest + "\n", says=token.says)
            return
        yield token


def _cut(number: int, line: str) -> Iterator[tuple[Token, int]]:
    """Yield each token of a line, and where it ends. A blank line is one empty token."""
    start = 0
    while True:
        end, guess, is_doubtful = _next_token(line, start)
        yield Token(number, line[start:end], guess.asks, guess.says, None, is_doubtful), end
        if end == len(line):
            return
        start = end


def _next_token(line: str, start: int) -> tuple[int, Guess, bool]:
    """Find where a token ends, by trying each likely place and keeping the best likeness."""
    reach = min(start + _REACH, len(line))
    colon = _PROMPT_END.match(line, start, reach)
    for question in QUESTIONS:
        if colon and line[start : colon.end()] == f"{question.prompt} ":
            return colon.end(), Guess(1.0, (question,)), False
    number = _LAST_NUMBER.search(line, start + 1) if reach == len(line) else None
    opener = _OPENER.search(line, start + 1, reach)
    line_ends = [opener.start(), len(line)] if opener else [len(line)]
    prompt_ends = ([colon.end()] if colon else []) + ([number.start()] if number else [])
    guesses = [(end, as_prompt(line[start : min(end, reach)])) for end in prompt_ends + line_ends]
    guesses += [(end, as_line(line[start : min(end, reach)])) for end in line_ends]
    end, guess = max(guesses, key=lambda found: found[1].likeness)
    if guess.likeness:
        return end, guess, False
    if colon and not is_from_shell(colon[0]):
        return colon.end(), guess, True
    return line_ends[0], guess, False
