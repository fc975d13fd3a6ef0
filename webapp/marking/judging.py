"""Runs a program on one test case, and compares all that it prints."""

import re
from collections import deque
from typing import NamedTuple

from webapp.advisor.levels import Level
from webapp.checker.alignment import Alignment
from webapp.checker.cases import Case
from webapp.checker.compare import piped_tokens
from webapp.checker.fuzzy_match import as_line, as_prompt
from webapp.checker.report import Report, Verdict
from webapp.checker.surroundings import Line
from webapp.checker.text import as_displayed
from webapp.checker.tokens import Token, Tokenizer
from webapp.marking.limits import TOO_MUCH_OUTPUT
from webapp.marking.pipe import run_piped
from webapp.marking.processes import Command
from webapp.marking.terminal import Printed, joined
from webapp.marking.typist import type_case
from webapp.text import files
from webapp.text.typed import visible

MAX_LINES, MAX_COLUMNS = 300, 400  # How much of a flood is compared. A case has at most 80 lines.
STOPS_EARLY = "It stops early."
HELD_BACK = (
    "Its prompts did not appear before the answers were typed, so only its whole output was "
    "compared. Behind a pipe or in a container that is usual. Otherwise, flush the output."
)
ON_STANDARD_ERROR = (
    "It prints part of the dialogue on standard error. A terminal shows that, but other "
    "autograders will not see it."
)
# What a shell says of `system("pause")` and the like, and what a sanitizer says of a leak.
_HARMLESS = re.compile(r"(?m)^\S*sh: .*not found\n|(?s:=*\n==\d+==ERROR: LeakSanitizer.*)")


class CaseResult(NamedTuple):
    """How a program did on one case."""

    case: Case
    report: Report
    screen: str = ""  # The run as the student would have seen it.
    notes: tuple[str, ...] = ()  # What costs nothing here, but is worth knowing.
    failure: str | None = None  # Why the program was stopped, or how it crashed.
    waited_out: float = 0.0  # If its time ran out, how long that takes on an idle machine.

    @property
    def reason(self) -> str | None:
        """Why it failed, or None if it passed."""
        if self.failure or self.report.verdict is Verdict.MATCH:
            return self.failure
        failures = (each.failure for each in self.report.differences if each.failure)
        return next(failures, "Its output differs.")


def judge_piped(level: Level, case: Case, command: Command, seconds: float) -> CaseResult:
    """Run a case as an outside autograder would."""
    run = run_piped(command, case.input, seconds)
    result = _judge_whole(
        level, case, Printed(run.output, run.errors), run.failure, run.exit_status
    )
    return result._replace(waited_out=run.waited_out)


def judge_typed(level: Level, case: Case, command: Command, seconds: float) -> CaseResult:
    """Run a case on a terminal, where it is known which output follows which answer."""
    printed, failure, status, is_blind, waited_out = type_case(command, case, seconds)
    if is_blind:
        result = _judge_whole(level, case, joined(printed), failure, status)
        return result._replace(notes=(HELD_BACK,), waited_out=waited_out)
    parts = [_as_seen(each) for each in printed]
    failure = failure or _complaint(status, printed[-1].errors)
    if failure == TOO_MUCH_OUTPUT:
        parts[-1] = ""  # A flood is one failure, and not a thousand extra lines.
    answers = [f"{answer}\n" for answer in case.answers[: len(parts) - 1]]
    screen = "".join(map(str.__add__, parts, [*answers, ""]))
    is_plainly_right = parts == [*case.parts, ""] and not failure
    tokens = [] if is_plainly_right else _typed_tokens(parts, case.answers)
    report = Report(level) if is_plainly_right else _compare(level, tokens, None, failure)
    uses_errors = any(part != _text(each.output) for part, each in zip(parts, printed, strict=True))
    notes = (ON_STANDARD_ERROR,) if uses_errors else ()
    return CaseResult(case, report, screen, notes, failure, waited_out)


def _judge_whole(
    level: Level, case: Case, printed: Printed, failure: str | None, status: int
) -> CaseResult:
    """Compare output in which the answers do not show."""
    text = _text(printed.output)
    failure = failure or _complaint(status, printed.errors)
    tokens = piped_tokens(_numbered(text, 1), Tokenizer(is_bounded=False))
    return CaseResult(
        case, _compare(level, tokens, deque(case.answers), failure), text, (), failure
    )


def _compare(
    level: Level, tokens: list[Token], inputs: deque[str] | None, failure: str | None
) -> Report:
    """Compare a run. All of it is the program's, so nothing is set aside."""
    report, queue = Report(level), deque(tokens)
    run = Alignment(report, queue, inputs)
    run.compare()
    if not run.has_stopped:
        run.add_extras([*queue])
    run.finish(failure or (None if run.is_complete else STOPS_EARLY))
    return report


def _typed_tokens(parts: list[str], answers: tuple[str, ...]) -> list[Token]:
    """Cut a typed run. Just the text at which the program waited counts as a prompt."""
    tokens: list[Token] = []
    line = 1
    for part, answer in zip(parts[:-1], answers, strict=False):
        cut = _cut(part, line)
        line += part.count("\n")
        prompt = Token(line, "", answer=answer)  # It waits, but has not asked.
        if cut and not cut[-1].says:
            last, blanks = cut.pop(), part[len(part.rstrip()) :]
            prompt = Token(last.line, last.text.rstrip() + blanks, last.asks, answer=answer)
        tokens += [*(Token(each.line, each.text, says=each.says) for each in cut), prompt]
        line += 1
    ending = _cut(parts[-1], line)
    if len(parts) <= len(answers):  # It ended early, so it waited at none of these.
        ending = [token._replace(asks=()) for token in ending]
    return tokens + [token._replace(is_doubtful=False) for token in ending]


def _cut(part: str, first_line: int) -> list[Token]:
    """Cut what came between two answers. Unknown text on one line is one token, colons or not."""
    tokens: list[Token] = []
    for token in Tokenizer(is_bounded=False).piped(_numbered(part, first_line)):
        is_unknown = bool(tokens) and not (token.is_recognised or tokens[-1].is_recognised)
        if is_unknown and tokens[-1].line == token.line:
            token = token._replace(text=tokens.pop().text + token.text)
        tokens.append(token)
    return tokens


def _numbered(text: str, first: int) -> list[Line]:
    """Return lines without trailing blanks, which nobody can see."""
    lines = text.rstrip().split("\n")[:MAX_LINES] if text.strip() else []
    return [Line(n, line[:MAX_COLUMNS].rstrip(" \t")) for n, line in enumerate(lines, first)]


def _text(data: bytes) -> str:
    """Return what some output shows."""
    return as_displayed(files.decode(data)) if data else ""


def _as_seen(printed: Printed) -> str:
    """Join both streams. Of standard error, only what is meant as dialogue counts."""
    output = _text(printed.output)
    if not printed.errors:
        return output
    *lines, last = _HARMLESS.sub("", _text(printed.errors)).split("\n")
    said = [f"{line}\n" for line in lines[:MAX_LINES] if as_line(line).likeness > 0.8]
    is_own_prompt = bool(as_prompt(output.rpartition("\n")[2]).asks)
    if is_own_prompt:
        return output if "\n" in output else "".join(said) + output
    return "".join(said) + output + last


def _complaint(exit_status: int, errors: bytes) -> str | None:
    """Word an end with an error message, such as an uncaught exception.

    The assignment asks for no exit status, and `void main` leaves one to chance. So a status
    alone fails nobody.
    """
    lines = _HARMLESS.sub("", _text(errors)).strip().splitlines()
    if not (exit_status and lines):
        return None
    message = next((line for line in lines if re.search("^Exception|ERROR", line)), lines[-1])
    return f"It ended with exit status {exit_status}. {visible(message[:200])}"
