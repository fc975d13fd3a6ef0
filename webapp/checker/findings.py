"""Words a report for people. The page and the console show the same findings."""

import unicodedata
from difflib import SequenceMatcher
from typing import NamedTuple

from webapp.advisor.levels import Level
from webapp.checker.functions import FunctionCheck, Usage
from webapp.checker.fuzzy_match import LineKind, as_line
from webapp.checker.report import Difference, Report, Verdict
from webapp.text.typed import visible

SOURCE_ONLY = "The source was only read. To check what the program prints, send a run of it."
LEGEND = "A space is shown as · and a line break as ↵."
STOPPED = "After the last difference the answers no longer line up, so the rest was not checked."
TYPED_SPACE = (
    "A space or an Enter that is typed before an answer looks just like one that the program "
    "printed. If you typed it, run the program again without it."
)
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
    """Give the verdict in a sentence. It carries any doubt."""
    count, doubts = len(report.differences), len(report.doubts)
    if count:
        differs = f"It differs from the {report.level} dialogue in {counted(count, 'place')}"
        if is_unsure(report):
            return f"{differs}, but how the answers were typed may be the cause."
        crash = " It crashed." if any(each.failure for each in report.differences) else ""
        return f"{differs}.{crash}"
    but = f"{counted(doubts, 'line')} could not be checked."
    if report.verdict is Verdict.INCOMPLETE:
        return f"It is right so far, but stops early{f', and {but}' if doubts else '.'}"
    if doubts:
        return f"It may match the {report.level} dialogue, but {but}"
    subject = f"All {report.runs} runs match" if report.runs > 1 else "It matches"
    return f"{subject} the {report.level} dialogue."


def is_unsure(report: Report) -> bool:
    """Say whether the text leaves open if the program is right."""
    is_open = bool(report.differences or report.doubts)
    return is_open and all(map(_may_have_been_typed, report.differences))


def functions_headline(level: Level, checks: list[FunctionCheck]) -> str:
    """Give the verdict on a program's functions in a sentence."""
    right = sum(check.usage is Usage.RIGHT for check in checks)
    share = "All" if right == len(checks) else f"{right} of the"
    verb = "is" if right == 1 else "are"
    return f"{share} {len(checks)} functions of the {level} level {verb} right."


def counted(count: int, noun: str) -> str:
    """Put a number before a noun."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def remarks(report: Report) -> list[str]:
    """Say what else the student should know."""
    said = [STOPPED if report.has_stopped else None, report.unfinished]
    if report.better_level:
        said.append(better_level_hint(report.better_level))
    if any(_may_have_been_typed(difference) for difference in report.differences):
        said.append(TYPED_SPACE)
    return [remark for remark in said if remark]


def better_level_hint(level: Level) -> str:
    """Suggest another level."""
    return f"It reads like the {level} level. Did you mean that one?"


def findings(report: Report, most: int) -> list[Finding]:
    """Explain the first differences."""
    return [finding_of(report, difference) for difference in report.differences[:most]]


def doubts(report: Report, most: int) -> dict[str, list[str]]:
    """Quote the first lines that could not be checked, under the reason for each."""
    quoted: dict[str, list[str]] = {}
    for line, text, why in report.doubts[:most]:
        quoted.setdefault(why, []).append(f"{line}: {visible(text.strip()[:_LONGEST])}")
    return quoted


def _may_have_been_typed(difference: Difference) -> bool:
    """Say whether a prompt differs only by blanks before its answer."""
    if not (difference.typed and difference.expected and difference.actual):
        return False
    expected, actual = (
        text.removesuffix(difference.typed) for text in (difference.expected, difference.actual)
    )
    return actual.rstrip() == expected.rstrip() and actual != actual.rstrip()


def finding_of(report: Report, difference: Difference) -> Finding:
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
    if difference.failure:
        return difference.failure
    if difference.is_out_of_step and as_line(actual or "").says is LineKind.ERROR:
        return "An error line is printed where none belongs."
    if difference.is_out_of_step and as_line(expected or "").likeness == 1 and actual:
        return "A line is missing, and the program goes another way."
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
