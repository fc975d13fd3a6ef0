"""Explains a report in sentences. The page and the command show the same ones."""

import re
import unicodedata
from collections.abc import Hashable
from difflib import SequenceMatcher
from typing import NamedTuple

from webapp.advisor.assignment import CARD, Level
from webapp.checker.comparison.report import Difference, Report, Verdict
from webapp.checker.comparison.tokens import LineKind, guess_line, guess_prompt
from webapp.common.text import counted, visible

MISTAKES_SHOWN = 10  # The page and the command explain this many, and count the rest.
LEGEND = "A space is shown as · and a line break as ↵."
DIVERGED = "After the last difference the answers no longer line up, so the rest was not checked."
SECOND_RUN = (
    "A card is asked for after the last 0. This may be a second run that you pasted along with "
    "the first. If so, check one run at a time."
)
TYPED_SPACE = (
    "A space or an Enter that is typed before an answer looks just like one that the program "
    "printed. If you typed it, run the program again without it."
)
PRINTED_BACK = "If the inputs were piped in, your program prints them, and that is a difference."
INPUTS_NOT_NEEDED = (
    "You gave inputs, but this run shows its own answers. If you typed them in the terminal, empty "
    "the Inputs box (or leave out `--inputs`) and check again."
)
LETTER_CASE = "letter case"  # The `rewording_key` of all changes of letter case.
_MOST_DIFFS = 300  # Comparing more different lines than this would take long, and help nobody.
_LONGEST = 120  # Characters shown of one line.
_LOOK_ALIKES = {
    "\N{RIGHT SINGLE QUOTATION MARK}": "a curly apostrophe",
    "\N{LEFT SINGLE QUOTATION MARK}": "a curly apostrophe",
    "\N{NO-BREAK SPACE}": "a no-break space",
    "\t": "a tab",
}

Highlighted = list[tuple[str, bool]]  # The pieces of a text, and whether each one differs.


class Explanation(NamedTuple):
    """One difference, ready to be shown."""

    line: int
    problem: str  # What kind of difference it is.
    expected: Highlighted | None
    actual: Highlighted | None
    rule: str
    ruling: str | None
    answers: str  # Those that lead to it.


class ExplainedMistake(NamedTuple):
    """The first difference that a mistake makes, and the lines of all that it makes."""

    first: Explanation
    lines: list[int]

    @property
    def repeats(self) -> str:
        """A sentence about the other lines, if there are any."""
        if len(self.lines) == 1:
            return ""
        lines = [*dict.fromkeys(self.lines)]  # Through a pipe, several prompts share a line.
        listed = ", ".join(map(str, lines[:12])) + (", …" if len(lines) > 12 else "")
        noun = "line" if len(lines) == 1 else "lines"
        return f"This mistake shows {len(self.lines):,} times: {noun} {listed}."


def headline(report: Report) -> str:
    """Give the verdict in a sentence, which also mentions any lines in doubt."""
    count, doubts = len(report.differences), len(report.doubts)
    if count:
        differs = f"It differs from the {report.level} dialogue in {counted(count, 'place')}"
        if all(difference.is_free for difference in report.differences):
            return f"No mistake was found. {differs}, but only where the task leaves a choice."
        if is_unsure(report):
            return f"{differs}, but how the answers were typed may be the cause."
        has_crashed = any(each.failure and not each.diverges for each in report.differences)
        crash = " It crashed." if has_crashed else ""
        return f"{differs}.{crash}"
    but = f"{counted(doubts, 'line')} could not be checked."
    if report.verdict is Verdict.INCOMPLETE:
        return f"It is right so far, but stops early{f', and {but}' if doubts else '.'}"
    if doubts:
        return f"It may match the {report.level} dialogue, but {but}"
    subject = f"All {report.runs} runs match" if report.runs > 1 else "It matches"
    return f"{subject} the {report.level} dialogue."


def is_unsure(report: Report) -> bool:
    """Say whether all that was found may come from the copying, the typing or our ruling."""
    are_excused = all(each.is_free or _may_have_been_typed(each) for each in report.differences)
    return are_excused and bool(report.differences or report.doubts)


def remarks(report: Report) -> list[str]:
    """Say what else the student should know."""
    said = [DIVERGED if report.has_diverged else None, report.unfinished]
    if any(doubt.why == PRINTED_BACK for doubt in report.doubts):
        said.append(INPUTS_NOT_NEEDED)
    if any(map(_may_begin_a_run, report.differences)):
        said.append(SECOND_RUN)
    if report.better_level:
        said.append(better_level_hint(report.better_level))
    if any(_may_have_been_typed(difference) for difference in report.differences):
        said.append(TYPED_SPACE)
    return [remark for remark in said if remark]


def better_level_hint(level: Level) -> str:
    """Suggest another level."""
    return f"It reads like the {level} level. Did you mean that one?"


def mistakes(report: Report, most: int) -> tuple[list[ExplainedMistake], int]:
    """Explain each of the first few mistakes once. Return them, and how many more there are."""
    found: dict[Hashable, list[Difference]] = {}
    keys: dict[tuple[str | None, str | None], Hashable] = {}
    key: Hashable = None
    for each in report.differences:
        texts = each.expected, each.actual
        if texts not in keys:
            keys[texts] = _key(each) if len(keys) < _MOST_DIFFS else texts
        key = keys[texts] if key is None or not each.is_knock_on else key
        found.setdefault(key, []).append(each)
    shown = [
        ExplainedMistake(explain(report, alike[0]), [each.line for each in alike])
        for alike in [*found.values()][:most]
    ]
    return shown, len(found) - len(shown)


def _key(difference: Difference) -> Hashable:
    """Return something that is equal for the differences which one mistake makes."""
    expected, actual = (text[:_LONGEST] for text in _without_answer(difference))
    without_numbers = tuple(re.sub(r"\d+", "0", text) for text in (expected, actual))
    if difference.diverges or not (expected and actual):
        return without_numbers
    if without_numbers[0] == without_numbers[1]:
        return guess_line(expected).kind, difference.is_about_aces  # Only the numbers are wrong.
    return rewording_key(expected, actual)


def _without_answer(difference: Difference) -> list[str]:
    """Return what was expected and what was printed, without anything that was typed."""
    texts = difference.expected or "", difference.actual or ""
    return [text.removesuffix(difference.typed) for text in texts]


def rewording_key(expected: str, actual: str) -> str:
    """Name a change of wording by its misspelt words, or else by the characters that it changes.

    So `Anotther` in two different prompts is one mistake, and so is a space that is missing after
    every prompt.

    >>> rewording_key("Enter card: ", "Enter card:") == rewording_key("total: ", "total:")
    True
    """
    if expected.lower() == actual.lower():
        return LETTER_CASE
    if letters_of(expected) != letters_of(actual):
        words = set(map(letters_of, actual.split())) ^ set(map(letters_of, expected.split()))
        return repr(sorted(words))
    return repr(sorted({(old, new) for old, new in diff(expected, actual) if old != new}))


def letters_of(text: str) -> str:
    """Keep just the letters, in lower case."""
    return "".join(filter(str.isalpha, text.lower()))


def _may_begin_a_run(difference: Difference) -> bool:
    """Say whether a difference is a prompt for a card, after the dialogue has ended."""
    is_extra = difference.diverges and difference.expected is None
    return is_extra and CARD in guess_prompt(difference.actual or "").questions


def quoted_doubts(report: Report, most: int) -> dict[str, list[str]]:
    """Quote the first lines that could not be checked, under the reason for each."""
    quoted: dict[str, list[str]] = {}
    for line, text, why in report.doubts[:most]:
        quoted.setdefault(why, []).append(f"{line}: {visible(text.strip()[:_LONGEST])}")
    return quoted


def _may_have_been_typed(difference: Difference) -> bool:
    """Say whether a prompt differs only by blanks before its answer."""
    expected, actual = _without_answer(difference)
    return bool(difference.typed) and expected.rstrip() == actual.rstrip() != actual


def explain(report: Report, difference: Difference) -> Explanation:
    """Explain one difference."""
    expected, actual = difference.expected or "", difference.actual or ""
    if (expected or "\n").endswith("\n") and (actual or "\n").endswith("\n") and actual != "\n":
        expected, actual = expected[:-1], actual[:-1]  # The line break is not what differs.
    actual = actual if len(actual) <= _LONGEST else actual[:_LONGEST] + "…"
    expected_pieces, actual_pieces = _highlighted(expected[:_LONGEST], actual)
    return Explanation(
        line=difference.line,
        problem=_problem(difference),
        expected=expected_pieces if expected else None,
        actual=actual_pieces if actual else None,
        rule=difference.rule,
        ruling=difference.ruling,
        answers=report.answers_before(difference),
    )


def _problem(difference: Difference) -> str:
    """Say what kind of difference it is."""
    expected, actual = difference.expected, difference.actual
    if difference.failure:
        return str(difference.failure)
    if difference.is_free:
        return "On a hard 21, our dialogue prints no totals and offers no card."
    if difference.diverges and guess_line(actual or "").kind is LineKind.ERROR:
        return "An error line is printed where none belongs."
    if difference.diverges and guess_line(expected or "").similarity == 1 and actual:
        return "A line is missing, and the program goes another way."
    if difference.diverges:
        return "A prompt is missing or extra here."
    if actual is None:
        return "A line is missing."
    if expected is None:
        return "There is an extra line." if actual.strip() else "There is an extra blank line."
    return " ".join(_look_alikes(expected, actual) + _other_changes(expected, actual))


def _look_alikes(expected: str, actual: str) -> list[str]:
    """Name the characters outside plain ASCII, since many look just like the right ones."""
    odd = dict.fromkeys(c for c in actual[:_LONGEST] if not " " <= c <= "~" and c not in expected)
    names = [
        _LOOK_ALIKES.get(c) or f"the character U+{ord(c):04X} {unicodedata.name(c, '')}".strip()
        for c in odd
        if c != "\n"
    ]
    return [f"It has {name}." for name in names[:3]]


def _other_changes(expected: str, actual: str) -> list[str]:
    """Say whether line breaks, spaces, letter case or the text itself differ."""
    actual = actual.translate(str.maketrans("\u2018\u2019\u00a0\t", "''  "))
    if actual.count("\n") > expected.count("\n"):
        on_one_line = actual.replace("\n", " ")
        return ["A line break follows the prompt.", *_other_changes(expected, on_one_line)]
    if actual.count("\n") < expected.count("\n"):
        return ["The line break is missing.", *_other_changes(expected, actual + "\n")]
    want, got = "".join(expected.split()), "".join(actual.split())
    if want.lower() != got.lower():
        return ["The text differs."]
    spaces = ["The spaces differ."] if expected.lower() != actual.lower() else []
    return spaces + (["The letter case differs."] if want != got else [])


def diff(expected: str, actual: str) -> list[tuple[str, str]]:
    """Split two texts into pieces side by side. A pair that is not equal is a change.

    >>> diff("YOU WON!!", "YOU WIN!!")
    [('YOU W', 'YOU W'), ('O', 'I'), ('N!!', 'N!!')]
    """
    steps = SequenceMatcher(None, expected, actual, autojunk=False).get_opcodes()
    return [(expected[a:b], actual[c:d]) for _, a, b, c, d in steps]


def changed_characters(pieces: list[tuple[str, str]]) -> int:
    """Count the characters that a diff takes out or puts in."""
    return sum(len(old) + len(new) for old, new in pieces if old != new)


def _highlighted(expected: str, actual: str) -> tuple[Highlighted, Highlighted]:
    """Split both texts into the pieces that agree and those that differ."""
    pieces = diff(expected, actual)
    if changed_characters(pieces) > len(expected + actual) / 2:
        pieces = [(expected, actual)]  # Chance agreements in unrelated texts would only confuse.
    return (
        [(_shown(old), old != new) for old, new in pieces if old],
        [(_shown(new), old != new) for old, new in pieces if new],
    )


def _shown(text: str) -> str:
    """Make every character visible."""
    return visible(text.replace(" ", "·").replace("\n", "↵"))
