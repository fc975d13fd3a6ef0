"""Words a report for people. The page and the console show the same findings."""

import unicodedata
from difflib import SequenceMatcher
from typing import NamedTuple

from webapp.checker.report import Difference, Report, Verdict
from webapp.text.typed import visible

LEGEND = "A space is shown as · and a line break as ↵."
STOPPED = "After the last difference the answers no longer line up, so the rest was not checked."
SET_ASIDE = "These lines were set aside. If your program printed them, they count as differences."
_LONGEST = 120  # Characters shown of one line.
_LOOK_ALIKES = {
    "\N{RIGHT SINGLE QUOTATION MARK}": "a curly apostrophe",
    "\N{LEFT SINGLE QUOTATION MARK}": "a curly apostrophe",
    "\N{NO-BREAK SPACE}": "a no-break space",
    "\t": "a tab",
}

Marked = list[tuple[str, bool]]  # Runs of text, and whether each differs.


class Finding(NamedTuple):
    """One difference, ready to be shown."""

    line: int
    problem: str
    expected: Marked | None
    actual: Marked | None
    rule: str
    ruling: str | None
    answers: str


def headline(report: Report) -> str:
    """Give the verdict in a sentence."""
    if report.verdict is Verdict.MATCH:
        return f"It matches the {report.level} dialogue."
    if report.verdict is Verdict.INCOMPLETE:
        return "It is right so far, but stops early."
    count = len(report.differences)
    return f"It differs from the {report.level} dialogue in {count:,} place{'s' * (count > 1)}."


def remarks(report: Report) -> list[str]:
    """Say what else the student should know."""
    said = [STOPPED if report.has_stopped else None, report.unfinished]
    if report.better_level:
        said.append(f"It reads like the {report.better_level} level. Did you mean that one?")
    return [remark for remark in said if remark]


def findings(report: Report, most: int) -> list[Finding]:
    """Explain the first differences."""
    return [_finding(report, difference) for difference in report.differences[:most]]


def set_aside(report: Report, most: int) -> list[str]:
    """List the lines that were not compared."""
    lines = [f"{n}: {visible(text) or '(blank)'}" for n, text in report.set_aside.items()]
    return lines if len(lines) <= most else [*lines[:most], f"and {len(lines) - most:,} more"]


def _finding(report: Report, difference: Difference) -> Finding:
    """Explain one difference."""
    expected, actual = difference.expected or "", difference.actual or ""
    if (expected or "\n").endswith("\n") and (actual or "\n").endswith("\n") and actual != "\n":
        expected, actual = expected[:-1], actual[:-1]  # The line break is not what differs.
    actual = actual if len(actual) <= _LONGEST else actual[:_LONGEST] + "…"
    expected_runs, actual_runs = _marked(expected[:_LONGEST], actual)
    return Finding(
        line=difference.line,
        problem=_problem(difference),
        expected=expected_runs if expected else None,
        actual=actual_runs if actual else None,
        rule=difference.rule,
        ruling=difference.ruling,
        answers=report.answers_before(difference),
    )


def _problem(difference: Difference) -> str:
    """Say what kind of difference it is."""
    expected, actual = difference.expected, difference.actual
    if difference.is_out_of_step:
        return "A prompt is missing or extra here."
    if actual is None:
        return "A line is missing."
    if expected is None:
        return "There is an extra line." if actual.strip() else "There is an extra blank line."
    return " ".join(_look_alikes(expected, actual) + _other_changes(expected, actual))


def _look_alikes(expected: str, actual: str) -> list[str]:
    """Name the characters that the dialogue never has, since many pass for ones that it has."""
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
        return [
            "A line break follows the prompt.",
            *_other_changes(expected, actual.replace("\n", " ")),
        ]
    if actual.count("\n") < expected.count("\n"):
        return ["The line break is missing.", *_other_changes(expected, actual + "\n")]
    want, got = "".join(expected.split()), "".join(actual.split())
    if want.lower() != got.lower():
        return ["The text differs."]
    spaces = ["The spaces differ."] if expected.lower() != actual.lower() else []
    return spaces + (["The letter case differs."] if want != got else [])


def _marked(expected: str, actual: str) -> tuple[Marked, Marked]:
    """Split both texts into runs that agree and runs that differ."""
    matcher = SequenceMatcher(None, expected, actual, autojunk=False)
    if matcher.ratio() < 0.5:  # Chance agreements in unrelated texts would only confuse.
        return [(_shown(expected), True)], [(_shown(actual), True)]
    steps = matcher.get_opcodes()
    return (
        [(_shown(expected[a:b]), tag != "equal") for tag, a, b, _, _ in steps if b > a],
        [(_shown(actual[a:b]), tag != "equal") for tag, _, _, a, b in steps if b > a],
    )


def _shown(text: str) -> str:
    """Make every character visible."""
    return visible(text.replace(" ", "·").replace("\n", "↵"))
