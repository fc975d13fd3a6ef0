"""Reads cards, numbers and the waiting question off what a program printed."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import pyte

from webapp.blackjack import RANK_LETTERS
from webapp.common.text import as_displayed
from webapp.marking.runner.terminal import COLUMNS, ROWS

_CLEAR = re.compile(r"(?:\x1b\[[0-9;]*H)?\x1b\[[23]J|\x1b\[(?:1;1)?H\x1b\[0?J|\x1bc|\f")
_CURSOR_MOVE = re.compile(r"\x1b\[[0-9;]*[A-DGdf]|\x1b\[[0-9;]*[2-9][0-9;]*H|\x1b\[1\d;")
_PIP_WORDS = ("ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_RANK_WORDS = (*_PIP_WORDS, "jack", "queen", "king")
_POINTS = {letter: min(rank, 10) for rank, letter in enumerate(RANK_LETTERS, 1)}
_SUIT_SIGNS = dict(zip("♠♥♦♣♤♡♢♧", "SHDCSHDC", strict=True))
_RANK = r"(?P<rank>1[0-3]?|[02-9ATJQK])"
# The ways to write a card: `4H` as the assignment says, `H4`, `4h`, and `four of hearts`. The wrong
# ones are read too, so that the other rules can still be judged.
NOTATIONS = tuple(
    re.compile(rf"(?<![^\W_]){pattern}(?![^\W_]|')")
    for pattern in (
        rf"{_RANK}(?P<suit>[SHDC♠♥♦♣♤♡♢♧])",
        rf"(?P<suit>[SHDC♠♥♦♣♤♡♢♧]){_RANK}",
        rf"(?i:(?!as [a-z]{{2}}){_RANK}(?P<suit>[SHDC]))",
        rf"(?i:(?P<rank>1[0-3]?|[2-9ATJQK]|{'|'.join(_RANK_WORDS)})(?: of |[ -])"
        r"(?P<suit>(?:spade|heart|diamond|club)s?|[SHDC♠♥♦♣]))",
    )
)
# A key that a question may be offering: a letter in brackets or on its own, or a word like "yes".
_KEY = re.compile(r"(?i)(?<=[(\[<])\w(?=[)\]>])|(?<![\w'])(?:\w|yes|no|hit|stand|draw)(?![\w'])")

# Identifies a number on the screen by its label and its occurrence, counted from 0. So
# ("score", 1) is the second number that follows the word Score.
NumberKey = tuple[str, int]
Numbers = dict[NumberKey, "SeenNumber"]

MAX_REPLAYED = 20_000  # Characters kept in case a program starts to move the cursor: a few screens.
EXCERPT_LINES = 30  # About what a student's terminal shows.
QUESTION_LINES = 8  # Enough for a question with a menu above it.
QUESTION_LETTERS = 10  # A line with fewer, such as "Choice:", asks nothing by itself.
QUESTION_ID_LETTERS = 12  # Enough to tell questions apart. More could take in a changing remark.


class SeenCard(NamedTuple):
    """A card on the screen."""

    code: str  # In the assignment's notation.
    written: str
    row: int
    column: int


class SeenNumber(NamedTuple):
    """A number on the screen."""

    value: int
    label: str  # The text before it, back to the last number or card.
    row: int
    column: int


def points(codes: Iterable[str]) -> int:
    """Add up some cards, with an ace as 1."""
    return sum([_POINTS[code[0]] for code in codes])


class Display:
    """Turns output into frames. A frame is what a person saw before the screen was cleared."""

    def __init__(self) -> None:
        self._since_clear = ""
        self._screen: pyte.Screen | None = None  # Only for programs that move the cursor.

    def frames(self, output: str) -> list[str]:
        """Return what some more output shows."""
        frames = []
        for place, part in enumerate(_CLEAR.split(output)):
            if place:
                self._since_clear, self._screen = "", None
            frames.append(self._shown(part))
        return [frame for frame in frames if frame.strip()]

    def _shown(self, part: str) -> str:
        """Return new lines as they are, or the whole screen if the program moves the cursor."""
        self._since_clear = self._since_clear[-MAX_REPLAYED:] + part
        if self._screen is None and not _CURSOR_MOVE.search(part):
            return as_displayed(part.replace("\r", "")).expandtabs()
        unseen = part if self._screen else self._since_clear
        self._screen = screen = self._screen or pyte.Screen(COLUMNS, ROWS)
        pyte.Stream(screen).feed(unseen)
        rows = (screen.buffer[y] for y in range(max(screen.buffer, default=0) + 1))
        lines = [
            "".join(row[x].data for x in range(max(row, default=0) + 1)).rstrip() for row in rows
        ]
        return "\n".join(lines).rstrip() if part else ""


@dataclass
class Screen:
    """All that a program showed between one answer and its next question."""

    frames: list[str]
    notation: re.Pattern[str]
    greeting_lines: frozenset[str] = frozenset()  # Lines of the greeting, whose cards are examples.

    @cached_property
    def text(self) -> str:
        """Every frame, in order."""
        return "\n".join(self.frames)

    @property
    def excerpt(self) -> str:
        """The end of what was shown, to be quoted."""
        with_cards = [frame for frame in self.frames if self.notation.search(frame)]
        last = (with_cards or self.frames or [""])[-1]
        return "\n".join(last.strip("\n").split("\n")[-EXCERPT_LINES:])

    @cached_property
    def cards(self) -> list[SeenCard]:
        """The cards in reading order, as often as they are shown."""
        return [
            SeenCard(_code(found["rank"], found["suit"]), found[0], row, found.start())
            for row, line in enumerate(self.text.split("\n"))
            if line.strip() not in self.greeting_lines
            for found in self.notation.finditer(line)
        ]

    @property
    def codes(self) -> set[str]:
        """Which cards those are."""
        return {card.code for card in self.cards}

    @cached_property
    def numbers(self) -> list[SeenNumber]:
        """The numbers that are no part of a card."""
        return [
            SeenNumber(int(found[2]), found[1].rpartition("\0")[2], row, found.start(2))
            for row, line in enumerate(self.notation.sub("\0", self.text).split("\n"))
            for found in re.finditer(r"(\D*?)((?<![\w-])-\d{1,6}|\d{1,6})", line[:COLUMNS])
        ]

    def shows(self, value: int) -> bool:
        """Say whether a number is on the screen."""
        return any(number.value == value for number in self.numbers)

    @cached_property
    def numbers_from_top(self) -> Numbers:
        """The numbers by their keys, with occurrences counted from the top."""
        return _by_key(self.numbers)

    @cached_property
    def numbers_from_bottom(self) -> Numbers:
        """The numbers by their keys, with occurrences counted from the bottom."""
        return _by_key(reversed(self.numbers))

    @cached_property
    def question(self) -> str:
        """The last line. A short one, such as "> ", is taken with the menu above it."""
        taken: list[str] = []
        for line in reversed(self.text.split("\n")[-QUESTION_LINES:]):
            is_menu = re.match(r"\W*\w\s*[-.:=)\]]", line) or "?" in line
            so_far = "".join(taken)
            if "?" in so_far or (len(_letters_in(so_far)) >= QUESTION_LETTERS and not is_menu):
                break
            if line.strip():
                taken.append(line)
        return self.notation.sub("", "\n".join(reversed(taken)))

    @cached_property
    def question_id(self) -> str:
        """The question's last few letters, which stay the same each time that it is asked."""
        asking = self.question.rpartition("?")
        return "".join(_letters_in(part.lower())[-QUESTION_ID_LETTERS:] for part in asking)

    @cached_property
    def offered_keys(self) -> list[str]:
        """The keys that the question seems to offer, single characters first."""
        keys = [key for key in _KEY.findall(self.question) if key not in ("a", "I")]
        return sorted(dict.fromkeys(keys), key=len)


def _letters_in(text: str) -> str:
    """Return a text without its digits, spaces and punctuation."""
    return re.sub(r"[\W\d]", "", text)


def _by_key(numbers: Iterable[SeenNumber]) -> Numbers:
    """Give each number its key."""
    seen: Counter[str] = Counter()
    keyed = {}
    for number in numbers:
        word = ["", *re.findall(r"[^\W\d_]+", number.label.lower())][-1]
        keyed[word, seen[word]] = number
        seen[word] += 1
    return keyed


def _code(rank: str, suit: str) -> str:
    """Write a card in the assignment's notation."""
    if rank.lower() in _RANK_WORDS:
        rank = str(_RANK_WORDS.index(rank.lower()) + 1)
    letter = "TA23456789TJQK"[int(rank)] if rank.isdigit() else rank.upper()
    return letter + _SUIT_SIGNS.get(suit, suit[0].upper())
