"""Compares a program's output with the right dialogue for the same answers."""

from webapp.advisor.levels import Level
from webapp.checker.alignment import Alignment
from webapp.checker.report import Report, Verdict
from webapp.checker.text import UncheckableError, answers_on, lines_of
from webapp.checker.tokens import Token, has_answers, lacks_answers, piped_tokens, terminal_tokens


def check(level: Level, output: bytes | str, inputs: bytes | str = "") -> Report:
    """Check a saved run, from a terminal or from a pipe, amid whatever else was copied with it."""
    lines, input_lines = lines_of(output), lines_of(inputs, "inputs")
    if not lines:
        raise UncheckableError("There is no output to check: the text is empty.")
    piped = piped_tokens(lines)
    if has_answers(piped) or not (input_lines or lacks_answers(piped)):
        return _compare(level, terminal_tokens(lines), None, is_strict=False)
    if not input_lines:
        raise UncheckableError(
            "The inputs are missing. This output went through a pipe, so the answers are not in "
            "it. Give the inputs that the program read too.",
            "inputs",
        )
    answers = [answer for line in input_lines for answer in answers_on(line)]
    report = _compare(level, piped, [answer for answer in answers if answer], is_strict=False)
    if report.verdict is not Verdict.MATCH and "" in answers:
        # `scanf` skips an empty line, but a program that reads by lines takes it for an answer.
        by_lines = _compare(level, piped, answers, is_strict=False)
        return min(report, by_lines, key=_badness)
    return report


def check_run(level: Level, output: bytes, answers: list[str]) -> Report:
    """Check all that a program printed for some piped answers. Nothing is set aside."""
    return _compare(level, piped_tokens(lines_of(output)), answers, is_strict=True)


def _compare(
    level: Level, tokens: list[Token], inputs: list[str] | None, is_strict: bool
) -> Report:
    """Compare at one level. If that loses the thread, see whether another level keeps it."""
    report = Alignment(level, tokens, inputs, is_strict).run()
    if report.has_stopped:
        others = [
            Alignment(other, tokens, inputs, is_strict).run() for other in Level if other != level
        ]
        best = min(others, key=_badness)
        report.better_level = None if best.has_stopped else best.level
    return report


def _badness(report: Report) -> tuple[bool, int]:
    """Rank readings of one output: losing the thread is worse than any number of differences."""
    return report.has_stopped, len(report.differences)
