"""Groups the differences of many cases into the few mistakes that cause them.

A missing `!` after `YOU WON!` shows in twenty cases, but is one mistake. So each difference gets a
key that leaves out its line and its numbers, and differences with equal keys are one mistake.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from webapp.advisor.program import CARD_PROMPT, LOST, TIE, WON
from webapp.checker.comparison import (
    Difference,
    Explanation,
    LineKind,
    changed_characters,
    diff,
    explain,
    guess_line,
    guess_prompt,
)
from webapp.checker.comparison.wording import LETTER_CASE, letters_of, rewording_key
from webapp.common.text import visible
from webapp.marking.advisor.one_case import CaseResult

# A line still has only typos if at most this percentage of its letters and digits are changed.
# A result gets a higher limit, because one wrong letter, as in `YOU LOSE`, is a large share of it.
MAX_TYPO_PERCENT, MAX_RESULT_TYPO_PERCENT = 15, 30
_CHARACTER_NAMES = {" ": "a space", "\n": "a line break"}


class MistakeKind(StrEnum):
    """What a mistake concerns."""

    WORDING = "wording"
    LOGIC = "logic"
    RUN = "run"

    @property
    def noun(self) -> str:
        """Its name in a sentence."""
        return "running" if self is MistakeKind.RUN else self.value


class Diagnosis(NamedTuple):
    """What mistake one difference shows."""

    kind: MistakeKind
    key: str  # Equal for the differences that come from one mistake, in any program.
    summary: str
    is_slip: bool = False  # Whether it surely leaves every question, number and outcome right.


@dataclass
class Mistake:
    """One mistake, shown by the shortest case that has it. Its first four fields are as above."""

    kind: MistakeKind
    key: str
    summary: str
    is_slip: bool
    sentence: str  # The summary as one sentence, for marks.csv.
    explanation: Explanation
    answers: str  # The whole input of that case.
    cases: list[str]  # The names of all cases that have it.


def mistakes_in(results: list[CaseResult]) -> list[Mistake]:
    """Return the distinct mistakes: those of running first, then of logic, then of wording."""
    found: dict[str, Mistake] = {}
    for result in sorted(results, key=lambda result: len(result.case.answers)):
        for difference, diagnosis in diagnosed(result):
            if diagnosis.key not in found:
                found[diagnosis.key] = _new_mistake(diagnosis, difference, result)
            mistake = found[diagnosis.key]
            mistake.is_slip &= diagnosis.is_slip
            if result.case.name not in mistake.cases:
                mistake.cases.append(result.case.name)
            if diagnosis.kind is not MistakeKind.WORDING:
                break  # The rest of the case may only follow from this.
    return sorted(
        found.values(),
        key=lambda mistake: (-[*MistakeKind].index(mistake.kind), -len(mistake.cases)),
    )


def _new_mistake(diagnosis: Diagnosis, difference: Difference, result: CaseResult) -> Mistake:
    """Describe a mistake by the first difference in which it shows."""
    answers, sentence = " ".join(result.case.answers), diagnosis.summary
    if difference.failure:
        sentence = f"{difference.failure.summary.rstrip('.')}, with the input {answers}."
    return Mistake(*diagnosis, sentence, explain(result.report, difference), answers, [])


def diagnosed(result: CaseResult) -> Iterator[tuple[Difference, Diagnosis]]:
    """Yield each of a case's differences, with the mistake that it shows."""
    extras = [each for each in result.report.differences if each.actual and not each.expected]
    with_extra_text = {len(each.answer_indexes) for each in extras if each.actual != "\n"}
    for difference in result.report.differences:
        if difference.actual == "\n" and len(difference.answer_indexes) in with_extra_text:
            continue  # A blank line beside a greeting is part of the greeting.
        yield difference, _diagnose(difference, len(result.case.answers))


def _diagnose(difference: Difference, answer_count: int) -> Diagnosis:
    """Say what mistake one difference shows."""
    expected, actual = (
        (text or "").removesuffix(difference.typed)
        for text in (difference.expected, difference.actual)
    )
    if difference.failure:
        summary = f"{difference.failure} {difference.rule}"
        return Diagnosis(MistakeKind.RUN, str(difference.failure.cause), summary)
    if difference.diverges or not actual:
        return _logic_mistake(expected, actual)
    if not expected:
        role = {0: "greeting", answer_count: "goodbye"}.get(len(difference.answer_indexes))
        return _extra_line(actual, role)
    if _says_something_else(expected, actual):
        return _logic_mistake(expected, actual)
    key, summary = _describe_rewording(expected, actual)
    return Diagnosis(MistakeKind.WORDING, key, summary, _is_slip(expected, actual))


def _logic_mistake(expected: str, actual: str) -> Diagnosis:
    """Describe a wrong number, outcome or question."""
    expected, actual = expected.strip(), actual.strip()
    if guess_prompt(actual).similarity > guess_line(actual).similarity:
        actual = re.sub(r"(?<=[:?]) *-?\d+$", "", actual)  # What was typed at the wrong prompt.
    if not actual:
        summary = f"It does not print {_quoted(expected)}."
    elif not expected:
        summary = f"It prints {_quoted(actual)} where nothing belongs."
    else:
        summary = f"It prints {_quoted(actual)} where {_quoted(expected)} belongs."
    return Diagnosis(MistakeKind.LOGIC, f"{letters_of(expected)}/{letters_of(actual)}", summary)


def _extra_line(actual: str, role: str | None) -> Diagnosis:
    """Describe a line that the dialogue does not have. `role` names one at its start or end."""
    if not actual.strip():
        return Diagnosis(MistakeKind.WORDING, "blank line", "It prints an extra blank line.", True)
    if guess_line(actual).is_nearly_exact or guess_prompt(actual).is_nearly_exact:
        return _logic_mistake("", actual)
    summary = f"It prints {f'a {role}' if role else 'an extra line'}: {_quoted(actual.strip())}."
    is_slip = role is not None and not guess_line(actual).kind
    return Diagnosis(MistakeKind.WORDING, role or letters_of(actual), summary, is_slip)


def _says_something_else(expected: str, actual: str) -> bool:
    """Say whether a line gives other totals, or another result."""
    kind = guess_line(expected).kind if expected.endswith("\n") else None
    if kind is LineKind.TOTALS:
        return _numbers(expected) != _numbers(actual)
    if kind is LineKind.RESULT:
        nearest = min((WON, TIE, LOST), key=lambda result: _percent_changed(result, actual))
        return nearest != expected.strip() and _has_only_typos(nearest, actual)
    return False


def _is_slip(expected: str, actual: str) -> bool:
    """Say whether a reworded line surely means the same. When in doubt, it does not."""
    if (
        actual.strip() == CARD_PROMPT
        and guess_prompt(expected).questions == guess_prompt(actual).questions
    ):
        return True  # The first prompt, where the one after an error belongs.
    is_negated = re.search(r"(?i)\bnot\b|n't", actual) is not None
    has_same_numbers = _numbers(expected) == _numbers(actual)
    return _has_only_typos(expected, actual) and has_same_numbers and not is_negated


def _has_only_typos(expected: str, actual: str) -> bool:
    """Say whether so few letters were changed that a line must be meant as the expected one."""
    most = MAX_RESULT_TYPO_PERCENT if expected.strip() in (WON, TIE, LOST) else MAX_TYPO_PERCENT
    return _percent_changed(expected, actual) <= most


def _percent_changed(expected: str, actual: str) -> float:
    """Count the letters and digits that were changed, as a percentage of those in both lines."""
    expected, actual = (re.sub(r"[\W_]", "", text.lower()) for text in (expected, actual))
    return 100 * changed_characters(diff(expected, actual)) / len(expected + actual)


def _describe_rewording(expected: str, actual: str) -> tuple[str, str]:
    """Return the key and the summary of a mistake of wording.

    >>> _describe_rewording("YOU WON!!", "YOU WON!")[1]
    '`YOU WON!` lacks a `!`.'
    """
    if expected.endswith("\n") and actual.endswith("\n"):
        expected, actual = expected[:-1], actual[:-1]
    key, quoted = rewording_key(expected, actual), _quoted(actual.strip())
    if key == LETTER_CASE:
        return key, f"{quoted} differs from {_quoted(expected.strip())} in letter case."
    (lacks, adds), *others = [(old, new) for old, new in diff(expected, actual) if old != new]
    if not others and not (lacks and adds) and len(lacks + adds) == 1:
        name = _CHARACTER_NAMES.get(lacks + adds, f"a {_quoted(lacks + adds)}")
        return key, f"{quoted} lacks {name}." if lacks else f"{quoted} has {name} too many."
    if expected.strip() == actual.strip() and "\n" in adds:
        return key, f"A line break follows {quoted}."
    return key, f"{quoted} should be {_quoted(expected.strip())}."


def _numbers(text: str) -> list[str]:
    """Return the numbers in a line. A dash between two is no minus sign."""
    return re.findall(r"(?<=: )-\d+|\d+", text)


def _quoted(text: str) -> str:
    """Quote a program's text, cut short and with nothing in it that a terminal would act on."""
    return f"`{visible(text[:80]).replace('`', chr(39))}`"
