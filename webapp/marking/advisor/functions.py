"""Calls each of a program's functions alone, with the tests that the self-test uses too.

The tests are C code that is linked with every program. A line that is appended to the student's own
file hands them each function, so that this also works for `static` functions and for C++.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from webapp.advisor.assignment import RequiredFunction
from webapp.checker.source.functions import FunctionCheck, ParsedProgram, SourceReport, Usage
from webapp.handout.files import pointer_to, render
from webapp.handout.function_tests import FUNCTION_TESTS, FUNCTIONS, Skill, key_of
from webapp.marking.runner.pipe import run_piped
from webapp.marking.runner.projects import Sources
from webapp.marking.runner.runs import Command

TIME_LIMIT = 25  # For all calls together. Each has a much shorter limit of its own.
_LINE = re.compile(r"(?m)^@ (\d+) ([012]) (.*)$")


class CallOutcome(StrEnum):
    """What came of calling a function alone. The order is that of `selftest_verdict` in C."""

    PASSED = "passed"
    NOT_TESTED = "not tested"
    FAILED = "failed"


class FailedCall(NamedTuple):
    """A call, what it gave, and what was expected."""

    sentence: str
    skill: Skill


class FunctionResult(NamedTuple):
    """All that is known of one required function."""

    signature: str
    usage: Usage  # What reading the source shows.
    detail: str
    outcome: CallOutcome
    failures: list[FailedCall]
    why_not_tested: str = ""
    fails_every_call: bool = False

    @property
    def problem(self) -> str | None:
        """Why it is not right, as part of a sentence. None if nothing wrong was seen."""
        if self.usage.is_fault:
            where = " where it must be" if self.usage is Usage.NEVER_CALLED else ""
            return f"`{self.signature}` is {self.usage}{where}"
        return self.failures[0].sentence if self.failures else None


def linked_source() -> str:
    """Return the C source of the tests."""
    return render("function_tests.c")


def endings_for(sources: Sources) -> Sources:
    """Return a line for each rightly declared function, to append to the file that has it."""
    program, paths = ParsedProgram(sources.values()), [*sources]
    endings: Sources = defaultdict(str)
    for key, function in FUNCTIONS:
        if (place := program.source_that_defines(function)) is not None:
            pointer = pointer_to(function, f"selftest_{key}")
            endings[paths[place]] += (
                f"#ifndef SELFTEST_{key}\n#define SELFTEST_{key}\n"
                f"__attribute__((weak)) {pointer} = {function.name};\n#endif\n"
            )
    return dict(endings)


def call_functions(command: Command, source: SourceReport) -> list[FunctionResult]:
    """Test the functions of the level that a report is about."""
    places = (FUNCTIONS.index((key_of(function), function)) for function in source.level.functions)
    command = command.with_variable("BLACKJACK_FUNCTIONS", "".join(map(str, places)))
    printed = run_piped(command, "", TIME_LIMIT).all_printed.output.decode(errors="replace")
    calls = {
        int(number): ([*CallOutcome][int(outcome)], sentence)
        for number, outcome, sentence in _LINE.findall(printed)
    }
    return [
        _summed_up(check, [*_calls_of(function, calls)])
        for function, check in zip(source.level.functions, source.checks, strict=True)
    ]


def _calls_of(
    function: RequiredFunction, calls: dict[int, tuple[CallOutcome, str]]
) -> Iterator[tuple[CallOutcome, FailedCall]]:
    """Yield the calls of one function that were made."""
    for number, test in enumerate(FUNCTION_TESTS):
        if test.function == key_of(function) and number in calls:
            outcome, sentence = calls[number]
            yield outcome, FailedCall(sentence, test.skill)


def _summed_up(check: FunctionCheck, calls: list[tuple[CallOutcome, FailedCall]]) -> FunctionResult:
    """Add a function's calls to what the source shows of it."""
    result = FunctionResult(check.signature, check.usage, check.detail, CallOutcome.PASSED, [])
    if failures := [call for outcome, call in calls if outcome is CallOutcome.FAILED]:
        are_all = len(failures) == len(calls)
        return result._replace(
            outcome=CallOutcome.FAILED, failures=failures, fails_every_call=are_all
        )
    untested = [call.sentence for outcome, call in calls if outcome is CallOutcome.NOT_TESTED]
    if untested or not calls:
        why = untested[0] if untested else "It could not be called alone"
        return result._replace(outcome=CallOutcome.NOT_TESTED, why_not_tested=why)
    return result
