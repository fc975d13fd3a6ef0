"""Splits a program's output into tokens: prompts, printed lines, and anything else.

Splitting at line breaks is not enough. Through a pipe, several prompts share one line, and on a
terminal an answer follows each prompt. A token is recognised by its similarity to the assignment's
exact words, so `Entr crad:` is still known to ask for a card.
"""

import re
from collections import deque
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from webapp.advisor.assignment import QUESTIONS, Question
from webapp.advisor.program import LOST, TIE, TOTALS_LABEL, WON
from webapp.checker.refusals import TooLargeError
from webapp.common.text import split_answers, whole_number

# These two bound the work on a paste.
MAX_TOKENS = 20_000  # A real dialogue has fewer, even on the most lines that a paste may have.
MAX_GUESSES = 1000  # Different texts that are not exact prompts, and so need comparing.

_RECOGNISED = 0.5  # Text that is at least this similar to a known line is an attempt at it.
_NEARLY_EXACT = 0.8  # Text that is more similar than this can be nothing else.
_AMBIGUOUS = 0.1  # A prompt may ask any question whose similarity is this close to the best.
_COMPARED_LENGTH = 80  # No line of the dialogue is longer, so no more is compared.
_MAX_TOKEN_LENGTH = 200  # The end of a token is looked for only this far ahead.

# Three places where a token may end: after a prompt's colon, before a typed number at the end of
# the line, and before a word with which the dialogue begins a prompt or a line.
_PROMPT_END = re.compile(
    r"""(?: \([^()]{0,30}\) | \d:[A-Za-z] | [^:?>] )*+    # Words; "(1:Yes/0:No)" ends nothing.
        [:?>]+ \s*
        (?: \(\d+[-:/ ][^()]{1,20}\) [:?]? \s* )?         # Choices that were put after the colon.
    """,
    re.VERBOSE,
)
_LAST_NUMBER = re.compile(r"(?<=[\s)])[+-]?\d+$")
_RESULT_STARTS = "|".join(rf"{re.escape(result.split()[0])}(?!\w)" for result in (WON, TIE, LOST))
_FIRST_WORD = re.compile(rf"Enter |Another |Total\(s\)|Error|Dealer |{_RESULT_STARTS}")


class LineKind(Enum):
    """The lines that the dialogue prints, other than prompts."""

    TOTALS = auto()
    RESULT = auto()
    ERROR = auto()


_KNOWN_LINES = (
    (LineKind.TOTALS, TOTALS_LABEL),
    *((LineKind.RESULT, result) for result in (WON, TIE, LOST)),
    *((LineKind.ERROR, question.error) for question in QUESTIONS),
)


class Line(NamedTuple):
    """A line of output."""

    number: int  # From 1.
    text: str


class Guess(NamedTuple):
    """What some text seems to be: a prompt, a printed line, or by default neither."""

    similarity: float = 0.0
    questions: tuple[Question, ...] = ()  # If it is a prompt, those that it may be asking.
    kind: LineKind | None = None  # If it is a printed line, which.

    @property
    def is_nearly_exact(self) -> bool:
        """Whether the text has a small typo at most."""
        return self.similarity > _NEARLY_EXACT


class Token(NamedTuple):
    """One thing that the program printed."""

    line: int
    text: str  # With the line feed that follows it, unless that came from typing an answer.
    questions: tuple[Question, ...] = ()  # As in `Guess`.
    kind: LineKind | None = None  # As in `Guess`.
    answer: str | None = None  # What was typed after it, on a terminal.
    is_unknown_prompt: bool = False  # It ends like a prompt, as `Gimme:` does, but resembles none.

    @property
    def is_recognised(self) -> bool:
        """Whether it is an attempt at something that the dialogue has."""
        return bool(self.questions or self.kind)

    @property
    def as_printed(self) -> str:
        """The token as a line of its own, with whatever was typed after it."""
        return self.text if self.answer is None else f"{self.text}{self.answer}\n"


def similarity(some: str, other: str) -> float:
    """Return the share of neighbouring pairs of letters that two texts have in common, from 0 to 1.

    This is Dice's coefficient. It ignores digits, so a wrong number does not hide what kind of line
    it is in, and a typo changes only a few pairs.

    >>> similarity("Total(s): 20", "totals 7"), similarity("YOU LOST!!", "You lose")
    (1.0, 0.75)
    """
    pairs, other_pairs = (_letter_pairs(text[:_COMPARED_LENGTH]) for text in (some, other))
    return 2 * len(pairs & other_pairs) / (len(pairs) + len(other_pairs))


@lru_cache(maxsize=256)
def _letter_pairs(text: str) -> frozenset[tuple[str, str]]:
    """Return a text's pairs of letters. Its start and its end count as letters too."""
    return frozenset(pairwise(["^", *filter(str.isalpha, text.lower()), "$"]))


def guess_prompt(text: str) -> Guess:
    """Guess which question some text asks."""
    scores = [(similarity(text, question.prompt), question) for question in QUESTIONS]
    best = max(score for score, _ in scores)
    questions = tuple(question for score, question in scores if score >= best - _AMBIGUOUS)
    return Guess(best, questions) if best >= _RECOGNISED else Guess()


def guess_line(text: str) -> Guess:
    """Guess which kind of printed line some text is."""
    guesses = (Guess(similarity(text, known), kind=kind) for kind, known in _KNOWN_LINES)
    best = max(guesses, key=lambda guess: guess.similarity)
    return best if best.similarity >= _RECOGNISED else Guess()


class _FirstToken(NamedTuple):
    """The token that a text begins with."""

    length: int
    guess: Guess
    is_unknown_prompt: bool = False


class Tokenizer:
    """Splits the lines of one text. If `is_limited`, it raises `TooLargeError` on too much work."""

    def __init__(self, *, is_limited: bool) -> None:
        self._is_limited = is_limited
        self._guessed: dict[str, _FirstToken] = {}
        self._count = 0

    def split(self, lines: list[Line]) -> list[Token]:
        r"""Split output that holds no answers.

        >>> tokens = Tokenizer(is_limited=True).split([Line(1, "Enter card: Total(s): 20")])
        >>> [token.text for token in tokens]
        ['Enter card: ', 'Total(s): 20\n']
        """
        return [
            token._replace(text=token.text + "\n") if end == len(line.text) else token
            for line in lines
            for token, end in self._split_line(line)
        ]

    def split_piped(self, lines: list[Line]) -> list[Token]:
        """Split a whole piped run. Its last prompt gets back the space that trimming took."""
        tokens = self.split(lines)
        last_known = max((n for n, token in enumerate(tokens) if token.is_recognised), default=0)
        for n, token in enumerate(tokens[last_known:], last_known):
            if (token.questions or token.is_unknown_prompt) and token.text.endswith("\n"):
                tokens[n] = token._replace(text=token.text[:-1] + " ")
        return tokens

    def split_typed(self, lines: list[Line]) -> list[Token]:
        """Split a run as a terminal shows it, with each prompt followed by its answer."""
        tokens: list[Token] = []
        typed_ahead: deque[str] = deque()  # Answers that were typed on the line of an earlier one.
        for line, following in pairwise([*lines, Line(0, "")]):
            if tokens and tokens[-1].answer == "" and whole_number(line.text) is not None:
                # The prompt ended in a line break, so its answer stands on the next line.
                prompt = tokens.pop()
                tokens.append(prompt._replace(text=f"{prompt.text.rstrip()}\n", answer=line.text))
            else:
                tokens += self._split_typed_line(line, following, typed_ahead)
        return tokens

    def _split_typed_line(
        self, line: Line, following: Line, typed_ahead: deque[str]
    ) -> Iterator[Token]:
        """Split a terminal's line. What follows a prompt is its answer, unless one is waiting."""
        for token, end in self._split_line(line):
            rest = line.text[end:]
            prompt = token.text if rest else f"{token.text} "  # Trimming the line took its space.
            if token.questions and typed_ahead:
                yield token._replace(text=prompt, answer=typed_ahead.popleft())
            elif token.questions or (token.is_unknown_prompt and whole_number(rest) is not None):
                # "10 8" is two answers, unless the program rejected it as one.
                answers = split_answers(rest[:_MAX_TOKEN_LENGTH])
                if len(answers) > 1 and guess_line(following.text).kind is not LineKind.ERROR:
                    rest = answers[0]
                    typed_ahead += answers[1:]
                yield token._replace(text=prompt, answer=rest)
                return
            elif rest and token.kind:
                yield token
            else:
                yield Token(line.number, token.text + rest + "\n", kind=token.kind)
                return

    def _split_line(self, line: Line) -> Iterator[tuple[Token, int]]:
        """Yield each token of a line, and where it ends. A blank line is one empty token."""
        start = 0
        while True:
            length, guess, is_unknown = self._first(line.text[start : start + _MAX_TOKEN_LENGTH])
            end = len(line.text) if length == _MAX_TOKEN_LENGTH else start + length
            text = line.text[start:end]
            yield Token(line.number, text, guess.questions, guess.kind, None, is_unknown), end
            if end == len(line.text):
                return
            start = end

    def _first(self, text: str) -> _FirstToken:
        """Find the token that a text begins with: an exact prompt, or else the best guess."""
        self._count += 1
        if self._is_limited and self._count > 2 * MAX_TOKENS:  # A line is split at most twice.
            raise TooLargeError(f"{MAX_TOKENS:,} prompts and lines")
        for question in QUESTIONS:
            for prompt in (f"{question.prompt} ", f"{question.retry_prompt} "):
                if text.startswith(prompt) and not text.startswith(" ", len(prompt)):
                    return _FirstToken(len(prompt), Guess(1.0, (question,)))
        if text not in self._guessed:
            if self._is_limited and len(self._guessed) >= MAX_GUESSES:
                raise TooLargeError(f"{MAX_GUESSES:,} different lines besides exact prompts")
            self._guessed[text] = _guess_first_token(text)
        return self._guessed[text]


def _guess_first_token(text: str) -> _FirstToken:
    """Try each place where a token may end, and keep the one most similar to a known text."""
    colon, number = _PROMPT_END.match(text), _LAST_NUMBER.search(text, 1)
    next_word = _FIRST_WORD.search(text, 1 + len(text) - len(text.lstrip()))
    line_ends = [next_word.start(), len(text)] if next_word else [len(text)]
    prompt_ends = ([colon.end()] if colon else []) + ([number.start()] if number else [])
    candidates = [_FirstToken(end, guess_prompt(text[:end])) for end in prompt_ends + line_ends]
    candidates += [_FirstToken(end, guess_line(text[:end])) for end in line_ends]
    best = max(candidates, key=lambda candidate: candidate.guess.similarity)
    if best.guess.similarity:
        return best
    length = colon.end() if colon else line_ends[0]
    return _FirstToken(length, Guess(), is_unknown_prompt=bool(colon))
