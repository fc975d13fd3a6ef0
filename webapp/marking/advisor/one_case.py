"""Runs a program on one test case, and has the checker compare all that it printed."""

import re
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from webapp.advisor.assignment import Level
from webapp.checker.cases import Case
from webapp.checker.comparison import (
    Failure,
    RecordedRun,
    Report,
    Verdict,
    compare_run,
    guess_line,
    guess_prompt,
)
from webapp.common.files import with_line_feeds
from webapp.common.text import as_displayed, visible
from webapp.marking.runner.pipe import run_piped
from webapp.marking.runner.runs import Command, Ending, Printed, Run
from webapp.marking.runner.terminal import run_on_terminal

MAX_ERROR_LINES = 300  # How much of standard error is searched for lines of the dialogue.
# What a shell says of `system("pause")` and the like, and what a sanitizer says of a leak.
_HARMLESS = re.compile(r"(?m)^\S*sh: .*not found\n|(?s:=*\n==\d+==ERROR: LeakSanitizer.*)")


class Remark(StrEnum):
    """Something that fails no case, but is worth knowing."""

    BUFFERED = "buffered"
    ON_STANDARD_ERROR = "on standard error"
    CASES_SKIPPED = "cases skipped"

    @property
    def sentence(self) -> str:
        """How it is shown."""
        return _SENTENCES[self]


_SENTENCES = {
    Remark.BUFFERED: (
        "Its prompts did not appear before the answers were typed, so only its whole output was "
        "compared. Behind a pipe or in a container that is usual. Otherwise, flush the output."
    ),
    Remark.ON_STANDARD_ERROR: (
        "It prints part of the dialogue on standard error. A terminal shows that, but other "
        "autograders will not see it."
    ),
    Remark.CASES_SKIPPED: (
        "The program had to be stopped so often that some cases were not run to their end. They "
        "are not counted as passed, and may hide other mistakes."
    ),
}


class CaseResult(NamedTuple):
    """How a program did on one case."""

    case: Case
    run: Run
    report: Report
    screen: str = ""  # The run as the student would have seen it.
    remark: Remark | None = None

    @property
    def has_passed(self) -> bool:
        """Whether the output was right, and the program ended well."""
        return self.report.verdict is Verdict.MATCH and not self.run.has_failed

    @property
    def failure(self) -> Failure | None:
        """Why the run broke off, if it did."""
        found = (difference.failure for difference in self.report.differences)
        return _failure_of(self.run) or next(filter(None, found), None)

    @property
    def reason(self) -> str | None:
        """Why it failed, for display. None if it passed."""
        return None if self.has_passed else str(self.failure or "Its output differs.")


def judge_piped(level: Level, case: Case, command: Command, time_limit: float) -> CaseResult:
    """Run a case through pipes, as an outside autograder would."""
    return _judge_whole_output(level, case, run_piped(command, case.input, time_limit))


def judge_typed(level: Level, case: Case, command: Command, time_limit: float) -> CaseResult:
    """Run a case on a terminal, where it is known which output follows which answer."""
    prompts = [part.rpartition("\n")[2] for part in case.parts]
    run = run_on_terminal(command, [*zip(prompts, case.answers, strict=True)], time_limit)
    if run.output_is_buffered:
        return _judge_whole_output(level, case, run)._replace(remark=Remark.BUFFERED)
    run, parts = _with_error_ending(run), [*map(_as_seen, run.printed)]
    uses_errors = parts != [_text(each.output) for each in run.printed]
    if run.ending is Ending.TOO_MUCH_OUTPUT:
        parts[-1] = ""  # A flood is one failure, and not a thousand extra lines.
    report = _compared(level, case, parts, run)
    typed = [f"{answer}\n" for answer in case.answers[: len(parts) - 1]]
    screen = "".join(part + answer for part, answer in zip(parts, [*typed, ""], strict=True))
    return CaseResult(case, run, report, screen, Remark.ON_STANDARD_ERROR if uses_errors else None)


def _judge_whole_output(level: Level, case: Case, run: Run) -> CaseResult:
    """Compare a run in which it is not known which output follows which answer."""
    run = _with_error_ending(replace(run, printed=(run.all_printed,)))
    output = _text(run.all_printed.output)
    return CaseResult(case, run, _compared(level, case, output, run), output)


def _compared(level: Level, case: Case, output: str | list[str], run: Run) -> Report:
    """Compare a run's output, and pass over what its case leaves free."""
    if output in (case.output, [*case.parts, ""]) and not run.has_failed:
        return Report(level)  # The usual result, for which no comparison is needed.
    report = compare_run(level, RecordedRun(case.answers, output, _failure_of(run)))
    if case.is_about_outcome:
        report.differences = [each for each in report.differences if not each.is_free]
    return report


def _with_error_ending(run: Run) -> Run:
    """Count an exit as a failure if it has both an error message and a status other than 0.

    A status alone fails nobody: the assignment asks for none, and `void main` leaves it to chance.
    """
    is_error = run.ending is Ending.EXITED and run.exit_status and _error_message(run)
    return replace(run, ending=Ending.ERROR_MESSAGE) if is_error else run


def _error_message(run: Run) -> str:
    """Return the most telling line of the last thing printed on standard error, if any."""
    lines = _HARMLESS.sub("", _text(run.printed[-1].errors)).strip().splitlines() or [""]
    message = next((line for line in lines if re.search("^Exception|ERROR", line)), lines[-1])
    return visible(message[:200])


def _failure_of(run: Run) -> Failure | None:
    """Describe how a run failed, in the checker's terms."""
    if not run.has_failed:
        return None
    message = _error_message(run) if run.ending is Ending.ERROR_MESSAGE else ""
    status = None if run.was_stopped else run.exit_status
    return Failure((run.ending, status, message.partition(":")[0]), run.failure, message)


def _text(output: bytes) -> str:
    """Return what some output shows on a terminal."""
    return as_displayed(with_line_feeds(output.decode(errors="replace")))


def _as_seen(printed: Printed) -> str:
    """Join both streams. Of standard error, only lines of the dialogue and a prompt count."""
    output = _text(printed.output)
    if not printed.errors:
        return output
    *lines, unfinished_line = _HARMLESS.sub("", _text(printed.errors)).split("\n")
    dialogue = "".join(
        f"{line}\n" for line in lines[:MAX_ERROR_LINES] if guess_line(line).is_nearly_exact
    )
    if not guess_prompt(output.rpartition("\n")[2]).questions:
        return dialogue + output + unfinished_line  # The prompt may be on standard error.
    return output if "\n" in output else dialogue + output
