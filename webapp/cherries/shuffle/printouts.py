"""Reads the random numbers and the deck out of whatever a student's program printed.

Words, brackets and other signs are passed over. What is left is a list of values, which may be a
table: `deck[0] = 34` has an index and a card in each row. A column that goes up or down
by 1 is taken as the index.
"""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from webapp.blackjack import RANK_LETTERS
from webapp.cherries.cards import FULL_DECK, SUIT_LETTERS, SUIT_SIZE, code
from webapp.common.ide_lines import IDE_LINE
from webapp.common.text import as_shown
from webapp.web.pictures import RANK_NAMES

DECK_SIZE = len(FULL_DECK)
MAX_VALUES = 2000
MAX_COLUMNS = 8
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
# A card like `13H`. Programs number the ranks from 0, 1 or 2, so it could be any of three.
_NUMBERED_RANK = re.compile(
    rf"(?<![\w.])(?ai:(?:[01]|1[1-4]|one)(?: of | )?[shdc♠♥♦♣]{_SUIT_ENDING}"
    r"|[shdc](?:[01]|1[1-4]))(?!\w)"
)
_LARGE = 1000  # No card, position or heading has such a number, but nearly all from rand() do.


class UnreadableError(ValueError):
    """The text cannot be read, or can be read in several ways. The message says why."""


class Value(NamedTuple):
    """A number in the text, or a card such as `9D` as its number."""

    number: int
    is_card: bool = False


class Reading(NamedTuple):
    """What was read, by position, with a sentence on each thing that was left out or changed."""

    values: dict[int, int]
    notes: list[str]


class _Table(NamedTuple):
    """The values of a text in columns. A plain list has one column and no index."""

    counter: list[int] | None  # The column with the index, if there is one.
    columns: list[list[Value]]


def read_numbers(text: str) -> Reading:
    r"""Read the numbers that `rand()` gave.

    >>> read_numbers("Random numbers:\ni=51 rand()=41\ni=50 rand()=18467").values
    {0: 41, 1: 18467}
    """
    rows, notes = _rows_of(text)
    rows = [numbers for row in rows if (numbers := [value for value in row if not value.is_card])]
    above_deck = [value.number for row in rows for value in row if value.number > DECK_SIZE]
    if len(above_deck) in (DECK_SIZE - 1, DECK_SIZE) and min(above_deck) > _LARGE:
        if sum(map(len, rows)) > len(above_deck):
            notes.append("The small numbers were left out.")
        return Reading(dict(enumerate(above_deck)), notes)
    table = _table_of(rows)
    if table.counter:
        notes.append("The column that counts the swaps was left out.")
    large = [column for column in table.columns if max(column, default=Value(0)).number > DECK_SIZE]
    columns = large or table.columns
    if len(columns) > 1:
        raise UnreadableError(
            f"Each line has {len(columns)} numbers that could be the one from rand(), such as "
            f"{columns[0][0].number} and {columns[1][0].number}. Print only that one."
        )
    if len(table.columns) > 1:
        notes.append("The large number on each line was taken as the one from rand().")
    return Reading(dict(enumerate(value.number for value in columns[0])), notes)


def read_deck(text: str) -> Reading:
    """Read a deck, or a part of one.

    >>> read_deck("Shuffled deck: [9D] [10D] [AS]").values
    {0: 34, 1: 35, 2: 0}
    """
    last, notes = _last_deck_in(text)
    if numbered_rank := _NUMBERED_RANK.search(last):
        raise UnreadableError(
            f"“{numbered_rank[0]}” could be more than one card, since programs number the ranks in "
            "different ways. Write the ranks as A, 2 to 10, J, Q and K, or each card as 0 to 51."
        )
    rows, left_out = _rows_of(last)
    of_cards = [row for row in rows if max(row).number < _LARGE] or rows
    notes += left_out
    if of_cards != rows:
        notes.append("The lines with numbers from rand() were left out.")
    table = _table_of(of_cards)
    numbered = [column for column in table.columns if not any(value.is_card for value in column)]
    columns = {tuple(value.number for value in column) for column in numbered or table.columns}
    if len(columns) > 1:
        raise UnreadableError(
            "Each line has several numbers that could be the card. Print only the card, or its "
            "position and the card."
        )
    cards = [*columns.pop()]
    if len(cards) > DECK_SIZE:
        raise UnreadableError(
            f"{len(cards)} cards were found, but a deck has only {DECK_SIZE}. Paste just the "
            "shuffled deck."
        )
    if sorted(cards) == [card + 1 for card in sorted(FULL_DECK)]:
        cards = [card - 1 for card in cards]
        notes.append("Your cards run from 1 to 52, so 1 was taken off each.")
    if wrong := [card for card in cards if card not in FULL_DECK]:
        raise UnreadableError(
            f"{wrong[0]} is no card. Use 0 to 51, or codes like TS. If your program put it in the "
            "deck, look for a loop that starts at position 52, which is past the array's end."
        )
    if len(set(cards)) < len(cards) < DECK_SIZE:
        twice = code(max(cards, key=cards.count))
        raise UnreadableError(
            f"Only {len(cards)} cards were found, some of them twice, such as {twice}, so they "
            "may have been misread. Print each as its number, or like 4H."
        )
    return Reading(dict(zip(_positions(table.counter, len(cards)), cards, strict=True)), notes)


def _last_deck_in(text: str) -> tuple[str, list[str]]:
    """If the sorted deck and the shuffled one each have a heading, keep the shuffled one."""
    parts = re.split(r"(?im)^(?=[^\d\n]*\b(?:shuffled|after)\b)", text)
    if len(parts) == 2 and len(re.findall(r"\d+", parts[0])) > DECK_SIZE / 2:
        return parts[1], ["The deck from before the shuffle was left out."]
    return text, []


def _positions(index: list[int] | None, count: int) -> Sequence[int]:
    """Return the position of each card. An index may start at 1, and may run downwards."""
    if index is None:
        return range(count)
    # 1 to 51 are the positions that a shuffle's loop visits, so they are taken as they are.
    starts_at_one = (index[0] == 1 and index[-1] != DECK_SIZE - 1) or DECK_SIZE in index
    return [place - starts_at_one for place in index]


def _rows_of(text: str) -> tuple[list[list[Value]], list[str]]:
    """Return the values on each line that has any, and a note on each heading that was left out."""
    text = "\n".join(line for line in text.splitlines() if not IDE_LINE.fullmatch(line.strip()))
    card = max(_NOTATIONS, key=lambda notation: len(re.findall(notation, text)))
    value = re.compile(f"{card}|{_NUMBER}")
    if len(value.findall(text)) > MAX_VALUES:
        raise UnreadableError(f"There are over {MAX_VALUES:,} numbers. Paste just one shuffle.")
    lines = [_without_label(line, value) for line in text.splitlines() if value.search(line)]
    if text.strip() and not lines:
        raise UnreadableError("No number or card was found in this.")
    # A heading such as "Assignment 3" has words, few numbers, and no other line like it.
    words = [" ".join(re.findall(r"[^\W\d_]{3,}", value.sub("", line))) for line in lines]
    headings = [
        line
        for line, its_words in zip(lines, words, strict=True)
        if its_words and words.count(its_words) == 1 < len(lines) and len(value.findall(line)) <= 3
    ]
    rows = [[*map(_value_of, value.finditer(line))] for line in lines if line not in headings]
    return rows, [f"“{as_shown(line)}” was taken for a heading." for line in headings[:5]]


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
    if not number.isdecimal() or len(number) > 20:
        raise UnreadableError(f"“{number:.24}” cannot be used. Give whole numbers from 0 up.")
    return Value(int(number))


def _table_of(rows: list[list[Value]]) -> _Table:
    """Find the narrowest table that the values make, or else take them as a plain list."""
    values = [value for row in rows for value in row]
    layouts = [
        [values[start::width] for start in range(width)]
        for width in range(2, MAX_COLUMNS + 1)
        if len(values) % width == 0
        and (len(values) > 2 * width or [*map(len, rows)] == [width] * 2)
    ]
    for columns in layouts:
        if index := next(filter(_is_index, columns), None):
            others = [column for column in columns if not _is_index(column)]
            return _Table([value.number for value in index], others or columns[-1:])
    _refuse_broken_table(rows)
    return _Table(None, next(filter(_differ_in_kind, layouts), [values]))


def _is_index(column: list[Value]) -> bool:
    """Say whether a column counts up from 0 or 1, or down from the top of the deck."""
    if any(value.is_card for value in column):
        return False
    steps = {after.number - before.number for before, after in pairwise(column)}
    first = column[0].number
    return (steps == {1} and first <= 1) or (steps == {-1} and abs(first - (DECK_SIZE - 1)) <= 1)


def _differ_in_kind(columns: list[list[Value]]) -> bool:
    """Say whether the columns hold different things: cards, small numbers or large ones."""
    cards = {all(value.is_card for value in column) for column in columns}
    small = {all(value.number <= DECK_SIZE for value in column) for column in columns}
    return len(columns[0]) > 2 and len(cards) + len(small) > 2


def _refuse_broken_table(rows: list[list[Value]]) -> None:
    """Refuse lines that begin with an index, but do not all have the same form."""
    steps = (abs(after[0].number - before[0].number) for before, after in pairwise(rows))
    counting = max((len([*run]) for step, run in groupby(steps) if step == 1), default=0)
    if counting >= 4 and sum(len(row) > 1 for row in rows) > len(rows) / 2:
        raise UnreadableError(
            "The lines seem to begin with an index, but it skips a number, or some lines have "
            "more numbers than others. So it is not clear which numbers to leave out."
        )
