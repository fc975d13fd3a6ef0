"""Cuts a program's output into tokens: prompts, printed lines, and anything else.

Lines will not do, because a pipe puts several prompts on one line and a terminal puts an answer
after each.
"""

import re
from collections import deque
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from webapp.advisor.questions import QUESTIONS, Question
from webapp.checker.fuzzy_match import Guess, LineKind, as_line, as_prompt
from webapp.checker.surroundings import Line
from webapp.checker.text import TooLargeError, answers_on
from webapp.text.typed import whole_number

MAX_TOKENS = 20_000  # More than 5,000 piped lines of any real dialogue hold.
MAX_GUESSES = 1000  # Different texts that are not exact prompts. This bounds the checker's work.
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


class Tokenizer:
    """Cuts the lines of one text, and refuses one that would take too much work."""

    def __init__(self, *, is_bounded: bool = True) -> None:
        self._is_bounded = is_bounded
        self._guesses: dict[str, tuple[int, Guess, bool]] = {}
        self._count = 0

    def piped(self, lines: list[Line]) -> list[Token]:
        """Cut output that holds no answers. Every line ends with a line feed."""
        return [
            token._replace(text=token.text + "\n") if end == len(line.text) else token
            for line in lines
            for token, end in self._cut(line)
        ]

    def from_terminal(self, lines: list[Line]) -> list[Token]:
        """Cut a run in which each prompt is followed by the answer that was typed."""
        tokens: list[Token] = []
        ahead: deque[str] = deque()  # Answers that were typed on the line of an earlier one.
        for line, after in pairwise([*lines, Line(0, "")]):
            if tokens and tokens[-1].answer == "" and whole_number(line.text) is not None:
                # The prompt ended in a line break, so its answer stands on the next line.
                prompt = tokens.pop()
                tokens.append(prompt._replace(text=f"{prompt.text.rstrip()}\n", answer=line.text))
            else:
                tokens += self._with_answers(line, after, ahead)
        return tokens

    def _with_answers(self, line: Line, after: Line, ahead: deque[str]) -> Iterator[Token]:
        """Cut a terminal's line. All that follows a prompt was typed, unless answers are ahead."""
        for token, end in self._cut(line):
            rest = line.text[end:]
            prompt = token.text if rest else f"{token.text} "  # Its space went as a trailing blank.
            if token.asks and ahead:
                yield token._replace(text=prompt, answer=ahead.popleft())
            elif token.asks or (token.is_doubtful and whole_number(rest) is not None):
                row = answers_on(rest[:_REACH])
                if len(row) > 1 and as_line(after.text).says is not LineKind.ERROR:
                    rest, *more = row
                    ahead += more
                yield token._replace(text=prompt, answer=rest)
                return
            elif rest and token.says:
                yield token
            else:
                yield Token(line.number, token.text + rest + "\n", says=token.says)
                return

    def _cut(self, line: Line) -> Iterator[tuple[Token, int]]:
        """Yield each token of a line, and where it ends. A blank line is one empty token."""
        start = 0
        while True:
            length, guess, is_doubtful = self._next(line.text[start : start + _REACH])
            end = len(line.text) if length == _REACH else start + length
            text = line.text[start:end]
            yield Token(line.number, text, guess.asks, guess.says, None, is_doubtful), end
            if end == len(line.text):
                return
            start = end

    def _next(self, text: str) -> tuple[int, Guess, bool]:
        """Return the length of the token that a text begins with, and what it seems to be."""
        self._count += 1
        if self._is_bounded and self._count > 2 * MAX_TOKENS:  # Each line is cut at most twice.
            raise TooLargeError(f"{MAX_TOKENS:,} prompts and lines")
        for question in QUESTIONS:
            for prompt in (f"{question.prompt} ", f"{question.retry_prompt} "):
                if text.startswith(prompt) and not text.startswith(" ", len(prompt)):
                    return len(prompt), Guess(1.0, (question,)), False
        if text not in self._guesses:
            if self._is_bounded and len(self._guesses) >= MAX_GUESSES:
                raise TooLargeError(f"{MAX_GUESSES:,} different lines besides exact prompts")
            self._guesses[text] = _best_guess(text)
        return self._guesses[text]


def has_answers(piped: list[Token]) -> bool:
    """Say whether output came from a terminal: most prompts are followed by numbers."""
    answered = [_is_numbers(after.text) for token, after in pairwise(piped) if token.asks]
    return sum(answered) > len(answered) / 2


def lacks_answers(piped: list[Token]) -> bool:
    """Say whether output went through a pipe: its first prompt is followed by more output."""
    for first, after in pairwise(piped):
        if first.asks:
            return bool(after.asks) or (after.says is not None and after.line == first.line)
    return False


def _is_numbers(text: str) -> bool:
    """Say whether a text is one whole number, or a row of them."""
    return whole_number(answers_on(text[:_REACH])[0]) is not None


def _best_guess(text: str) -> tuple[int, Guess, bool]:
    """Find where a token ends, by trying each likely place and keeping the best likeness."""
    colon, number = _PROMPT_END.match(text), _LAST_NUMBER.search(text, 1)
    opener = _OPENER.search(text, 1 + len(text) - len(text.lstrip()))
    line_ends = [opener.start(), len(text)] if opener else [len(text)]
    prompt_ends = ([colon.end()] if colon else []) + ([number.start()] if number else [])
    guesses = [(end, as_prompt(text[:end])) for end in prompt_ends + line_ends]
    guesses += [(end, as_line(text[:end])) for end in line_ends]
    end, guess = max(guesses, key=lambda found: found[1].likeness)
    if guess.likeness:
        return end, guess, False
    return (colon.end(), guess, True) if colon else (line_ends[0], guess, False)
