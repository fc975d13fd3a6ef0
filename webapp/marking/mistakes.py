"""Groups the differences of many cases into the few mistakes that cause them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import StrEnum
from typing import NamedTuple

from webapp.advisor.program import CARD_PROMPT, LOST, TIE, WON
from webapp.checker.findings import Finding, finding_of
from webapp.checker.fuzzy_match import LineKind, as_line, as_prompt
from webapp.checker.report import Difference
from webapp.marking.judging import CaseResult
from webapp.text.typed import visible

SAME_WORDS = 0.85  # Lines this alike, in their letters and digits, differ by a typo.
SAME_RESULT = 0.7  # Results are short, so one wrong letter counts for more.
_CHARACTER_NAMES = {" ": "a space", "\n": "a line break"}


class MistakeKind(StrEnum):
    """What a mistake concerns."""

    WORDING = "wording"
    LOGIC = "logic"
    RUN = "run"


class Diagnosis(NamedTuple):
    """What one difference is."""

    kind: MistakeKind
    key: tuple[object, ...]  # Equal for the differences that come from one mistake.
    summary: str
    is_slip: bool = False  # Surely leaves every question, number and outcome right.


@dataclass
class Mistake:
    """One mistake, shown by the shortest case that has it."""

    kind: MistakeKind
    summary: str
    is_slip: bool
    finding: Finding
    answers: str  # The whole input of that case.
    cases: list[str]
    key: tuple[object, ...]  # Equal for the same mistake in another program.

    @property
    def sentence(self) -> str:
        """The summary as one sentence."""
        if self.kind is not MistakeKind.RUN:
            return self.summary
        return (
            f"{self.finding.problem.partition('. ')[0].rstrip('.')}, with the input {self.answers}."
        )


def mistakes_in(results: list[CaseResult]) -> list[Mistake]:
    """Return the distinct mistakes: those of running first, then of logic, then of wording."""
    found: dict[tuple[object, ...], Mistake] = {}
    for result in sorted(results, key=lambda result: len(result.case.answers)):
        for difference, (kind, key, summary, is_slip) in _diagnosed(result):
            if key not in found:
                finding, answers = finding_of(result.report, difference), result.case.answers
                found[key] = Mistake(kind, summary, is_slip, finding, " ".join(answers), [], key)
            found[key].is_slip &= is_slip
            if result.case.name not in found[key].cases:
                found[key].cases.append(result.case.name)
    return sorted(found.values(), key=lambda it: (-[*MistakeKind].index(it.kind), -len(it.cases)))


def _diagnosed(result: CaseResult) -> Iterator[tuple[Difference, Diagnosis]]:
    """Yield a case's differences, up to the first that is not of wording."""
    extras = [each for each in result.report.differences if each.actual and not each.expected]
    written = {each.answers_used for each in extras if each.actual != "\n"}
    for difference in result.report.differences:
        if difference.actual == "\n" and difference.answers_used in written:
            continue  # A blank line beside a greeting is part of the greeting.
        diagnosis = _diagnose(difference, len(result.case.answers))
        yield difference, diagnosis
        if diagnosis.kind is not MistakeKind.WORDING:
            return


def _diagnose(difference: Difference, answer_count: int) -> Diagnosis:
    """Say what one difference is."""
    expected, actual = (
        (text or "").removesuffix(difference.typed)
        for text in (difference.expected, difference.actual)
    )
    if difference.failure:
        summary = f"{difference.failure} {difference.rule}"
        return Diagnosis(MistakeKind.RUN, (difference.failure[:30],), summary)
    if difference.is_out_of_step or not actual:
        return _logic(expected, actual)
    if not expected:
        return _extra(actual, {0: "greeting", answer_count: "goodbye"}.get(difference.answers_used))
    if _says_something_else(expected, actual):
        return _logic(expected, actual)
    key, summary = _edits(expected, actual)
    return Diagnosis(MistakeKind.WORDING, key, summary, _is_slip(expected, actual))


def _logic(expected: str, actual: str) -> Diagnosis:
    """Describe a wrong number, outcome or question."""
    expected, actual = expected.strip(), actual.strip()
    if as_prompt(actual).likeness > as_line(actual).likeness:
        actual = re.sub(r"(?<=[:?]) *-?\d+$", "", actual)  # What was typed at the wrong prompt.
    if not actual:
        summary = f"It does not print {_quoted(expected)}."
    elif not expected:
        summary = f"It prints {_quoted(actual)} where nothing belongs."
    else:
        summary = f"It prints {_quoted(actual)} where {_quoted(expected)} belongs."
    return Diagnosis(MistakeKind.LOGIC, (_letters(expected), _letters(actual)), summary)


def _extra(actual: str, place: str | None) -> Diagnosis:
    """Describe a line that the dialogue does not have."""
    if not actual.strip():
        return Diagnosis(MistakeKind.WORDING, ("blank",), "It prints an extra blank line.", True)
    if max(as_line(actual).likeness, as_prompt(actual).likeness) > 0.8:
        return _logic("", actual)
    summary = f"It prints {f'a {place}' if place else 'an extra line'}: {_quoted(actual.strip())}."
    is_slip = place is not None and not as_line(actual).says
    return Diagnosis(MistakeKind.WORDING, (place or _letters(actual),), summary, is_slip)


def _says_something_else(expected: str, actual: str) -> bool:
    """Say whether a line gives other totals, or another result."""
    kind = as_line(expected).says if expected.endswith("\n") else None
    if kind is LineKind.TOTALS:
        return _numbers(expected) != _numbers(actual)
    if kind is LineKind.RESULT:
        nearest = max((WON, TIE, LOST), key=lambda result: _similarity(result, actual))
        return nearest != expected.strip() and _similarity(nearest, actual) >= SAME_RESULT
    return False


def _is_slip(expected: str, actual: str) -> bool:
    """Say whether a reworded line surely means the same. When in doubt, it does not."""
    if actual.strip() == CARD_PROMPT and as_prompt(expected).asks == as_prompt(actual).asks:
        return True  # The first prompt, where the one after an error belongs.
    least = SAME_RESULT if expected.strip() in (WON, TIE, LOST) else SAME_WORDS
    is_negated = re.search(r"(?i)\bnot\b|n't", actual) is not None
    is_alike = _similarity(expected, actual) >= least and not is_negated
    return is_alike and _numbers(expected) == _numbers(actual)


def _edits(expected: str, actual: str) -> tuple[tuple[object, ...], str]:
    """Return what identifies a slip wherever it is made, and a sentence about it."""
    if expected.endswith("\n") and actual.endswith("\n"):
        expected, actual = expected[:-1], actual[:-1]
    quoted = _quoted(actual.strip())
    if expected.lower() == actual.lower():
        return (
            "letter case",
        ), f"{quoted} differs from {_quoted(expected.strip())} in letter case."
    steps = SequenceMatcher(None, expected, actual, autojunk=False).get_opcodes()
    edits = [(expected[a:b], actual[c:d]) for tag, a, b, c, d in steps if tag != "equal"]
    (lacks, adds), *others = edits
    summary = f"{quoted} should be {_quoted(expected.strip())}."
    if not others and not (lacks and adds) and len(lacks + adds) == 1:
        name = _CHARACTER_NAMES.get(lacks + adds, f"a {_quoted(lacks + adds)}")
        summary = f"{quoted} lacks {name}." if lacks else f"{quoted} has {name} too many."
    elif expected.strip() == actual.strip() and "\n" in adds:
        summary = f"A line break follows {quoted}."
    changed_words = set(map(_letters, actual.split())) ^ set(map(_letters, expected.split()))
    is_spelling = _letters(expected) != _letters(actual)
    return (frozenset(changed_words if is_spelling else edits),), summary


def _similarity(some: str, other: str) -> float:
    """Compare letters and digits alone, from 0 to 1."""
    some, other = (re.sub(r"[\W_]", "", text.lower()) for text in (some, other))
    return SequenceMatcher(None, some, other).ratio()


def _letters(text: str) -> str:
    """Keep just the letters."""
    return "".join(filter(str.isalpha, text.lower()))


def _numbers(text: str) -> list[str]:
    """Return the numbers in a line. A dash between two is no minus sign."""
    return re.findall(r"(?<=: )-\d+|\d+", text)


def _quoted(text: str) -> str:
    """Quote a program's text, cut short and with nothing in it that a terminal would act on."""
    return f"`{visible(text[:80]).replace('`', chr(39))}`"
