"""Reads the random numbers and the deck out of whatever a student's program printed.

Words, brackets and other signs are passed over. What is left is a list of values, which may be a
table: `deck[0] = 34` has an index and a card in each row. A column that goes up or down
by 1 is taken as the index. A text that cannot be read gets a `ValueError` that says why.
"""

import re
from itertools import pairwise
from typing import NamedTuple

from webapp.blackjack import RANK_LETTERS
from webapp.cherries.cards import SUIT_LETTERS, SUIT_SIZE, Cards
from webapp.cherries.shuffle.swaps import DECK_SIZE, SWAPS, TOP
from webapp.common.ide_lines import IDE_LINE
from webapp.common.text import counted
from webapp.web.pictures import RANK_NAMES

MAX_VALUES = 2000
MAX_NUMBERS = 300  # From `rand()`. So many still fit into an address of 8 KB, the limit of nginx.
MAX_DIGITS = 20
MAX_COLUMNS = 8
WINDOWS_RAND_MAX = 32767
WHAT_GOES_WHERE = (
    "The numbers from rand() go in the first box, and the 52 shuffled cards in the second."
)
_SUITS = dict(zip("shdc♠♥♦♣", SUIT_LETTERS * 2, strict=True))
_RANKS = {name: rank for rank, name in enumerate(RANK_NAMES)}
_RANKS |= {letter.lower(): rank for rank, letter in enumerate(RANK_LETTERS)}
_NUMBER_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_RANKS |= {word: rank for rank, word in enumerate(_NUMBER_WORDS, 1)}
_NUMBER = r"(?P<number>(?<![\w.])-\d+|\d+(?:\.\d+)?)"
_RANK, _SUIT = f"(?P<rank>{'|'.join(_RANKS)})", r"(?P<suit>[shdc♠♥♦♣])"
_SUIT_ENDING = r"(?:pades?|earts?|iamonds?|lubs?)?"
# The ways to write a card: `9D`, `9 D` or `9 of diamonds`, and `D9`.
_NOTATIONS = tuple(
    rf"(?<![^\W_])(?ai:{card})(?![^\W_])"
    for card in (rf"{_RANK}(?: of | ){{0,1}}{_SUIT}{_SUIT_ENDING}", rf"{_SUIT}{_RANK}")
)
_FROM_RAND = re.compile(r"\d{3,}")  # No card or position is so long, but most from `rand()` are.


class Value(NamedTuple):
    """A number in the text, or a card such as `9D` as its number."""

    number: int
    is_card: bool = False


def is_large(number: int) -> bool:
    """Say whether a number is too large for a card or a position, even if they count from 1."""
    return number > DECK_SIZE


def split_printout(text: str) -> tuple[str, str] | None:
    """Cut a whole printout into its numbers and the deck below them. Return None if it is none."""
    lines = _own_lines(text)
    end = max((count for count, line in enumerate(lines, 1) if _FROM_RAND.search(line)), default=0)
    numbers, deck = "\n".join(lines[:end]), "\n".join(lines[end:])
    try:
        is_whole = len(_FROM_RAND.findall(numbers)) > SWAPS / 2 and read_deck(deck)
    except ValueError:
        return None
    return (numbers, deck) if is_whole else None


def read_numbers(text: str) -> tuple[int, ...]:
    r"""Read the numbers that `rand()` gave.

    >>> read_numbers("Random numbers:\ni=51 rand()=41\ni=50 rand()=18467")
    (41, 18467)
    """
    rows = [[value.number for value in row if not value.is_card] for row in _rows_of(text)]
    numbers = _column_from_rand(rows) or [number for row in rows for number in row]
    large = [*filter(is_large, numbers)]
    if len(large) in (SWAPS, DECK_SIZE) and min(large) > WINDOWS_RAND_MAX:
        return tuple(large)  # A `rand()` with such a range hardly ever gives a small number.
    has_many_small = len(numbers) - len(large) > SWAPS / 2
    if len(numbers) > (DECK_SIZE if has_many_small else MAX_NUMBERS):
        raise ValueError(
            f"This page read {len(numbers):,} numbers, but a shuffle takes {SWAPS}. "
            f"{WHAT_GOES_WHERE}"
        )
    if min(numbers, default=0) < 0:
        raise ValueError(f"{min(numbers)} is below 0, which no number from rand() is.")
    return tuple(numbers)


def read_deck(text: str) -> Cards:
    """Read a whole deck, or none from an empty text. A wrong program may print any number in it."""
    values = [value for row in _rows_of(_last_deck_in(text)) for value in row]
    if not values:
        return ()
    width, left_over = divmod(len(values), DECK_SIZE)
    if left_over or sum(is_large(value.number) for value in values) > SWAPS / 2:
        raise ValueError(
            f"This page read {counted(len(values), 'value')}, and found no deck in that. "
            f"{WHAT_GOES_WHERE}"
        )
    table = [values[start::width] for start in range(width)]
    if any(len({value.is_card for value in column}) > 1 for column in table):
        raise ValueError(
            "Some of this was read as cards, and some as numbers. Write the ranks as A, 2 to 10, "
            "J, Q and K, or each card as 0 to 51."
        )
    columns = [[value.number for value in column] for column in table]
    decks = {tuple(column) for column in columns if not _is_index(column)} or {tuple(columns[-1])}
    if len(decks) > 1:
        raise ValueError(
            "This can be read as more than one deck. Paste just the shuffled one, with each card "
            "alone or after its position."
        )
    runs_down = width > 1 and _is_index(columns[0]) and columns[0][0] >= TOP
    return decks.pop()[::-1] if runs_down else decks.pop()


def _column_from_rand(rows: list[list[int]]) -> list[int] | None:
    """If the numbers make a table, return its one column that can come from `rand()`."""
    numbers = [number for row in rows for number in row]
    for width in range(2, min(MAX_COLUMNS, len(numbers) // 2) + 1):
        columns = [numbers[start::width] for start in range(width)]
        has_index = len(numbers) > 2 * width and any(map(_is_index, columns))
        is_table = has_index or {len(row) for row in rows if row} == {width}
        large = [column for column in columns if is_large(max(column))]
        likely = large or [column for column in columns if not _is_index(column)]
        if is_table and len(likely) == 1:
            return likely[0]
    return None


def _is_index(column: list[int]) -> bool:
    """Say whether a column counts up from 0 or 1, or down from the top of the deck."""
    steps = {after - before for before, after in pairwise(column)}
    return (steps == {1} and column[0] in (0, 1)) or (steps == {-1} and abs(column[0] - TOP) <= 1)


def _last_deck_in(text: str) -> str:
    """If the sorted deck and the shuffled one each have a heading, keep the shuffled one."""
    parts = re.split(r"(?im)^(?=[^\d\n]*\b(?:shuffled|after)\b)", text)
    has_two = len(parts) == 2 and all(len(re.findall(r"\d+", part)) > SWAPS / 2 for part in parts)
    return parts[1] if has_two else text


def _own_lines(text: str) -> list[str]:
    """Return the lines that the program printed, without those of an IDE."""
    return [line for line in text.splitlines() if not IDE_LINE.fullmatch(line.strip())]


def _rows_of(text: str) -> list[list[Value]]:
    """Return the values on each line that has any, and is no heading."""
    text = "\n".join(_own_lines(text))
    card = max(_NOTATIONS, key=lambda notation: len(re.findall(notation, text)))
    value = re.compile(f"{card}|{_NUMBER}")
    if len(value.findall(text)) > MAX_VALUES:
        raise ValueError(f"This has over {MAX_VALUES:,} values. {WHAT_GOES_WHERE}")
    lines = [_without_label(line, value) for line in text.splitlines() if value.search(line)]
    # A heading such as "Assignment 3" has words, few numbers, and no other line like it.
    words = [" ".join(re.findall(r"[^\W\d_]{3,}", value.sub("", line))) for line in lines]
    headings = [
        line
        for line, its_words in zip(lines, words, strict=True)
        if its_words and words.count(its_words) == 1 < len(lines) and len(value.findall(line)) <= 3
    ]
    rows = [[*map(_value_of, value.finditer(line))] for line in lines if line not in headings]
    if text.strip() and not rows:
        raise ValueError(f"No list of numbers or cards was found in this. {WHAT_GOES_WHERE}")
    return rows


def _without_label(line: str, value: re.Pattern[str]) -> str:
    """Drop a label such as "Row 1:" from a line that goes on with a list."""
    label, _, rest = line.partition(":")
    is_list = len(value.findall(rest)) > 4 and not re.search(r"[^\W\d_]|[:=]", value.sub("", rest))
    return rest if is_list and len(value.findall(label)) <= 2 else line


def _value_of(found: re.Match[str]) -> Value:
    """Read one number or card."""
    if (number := found["number"]) is None:
        suit = SUIT_LETTERS.index(_SUITS[found["suit"].casefold()])
        return Value(suit * SUIT_SIZE + _RANKS[found["rank"].casefold()], is_card=True)
    if "." in number or len(number) > MAX_DIGITS:
        raise ValueError(
            f"“{number:.24}” is no whole number of up to {MAX_DIGITS} digits. "
            "Put a space or a line break between the numbers."
        )
    return Value(int(number))
