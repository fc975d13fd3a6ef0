"""Aligns one run of a program with the model answer's, one answer at a time.

Between two prompts the dialogue prints at most one line. So each step pairs that line with the
best of what the program printed, calls the rest extra, and goes on from the next prompt. That is
why one missing line is reported once, and why the time is linear.
"""

from collections import deque
from itertools import islice
from typing import Any

from webapp.advisor import playback
from webapp.advisor.playback import Turn
from webapp.advisor.questions import Answer
from webapp.checker import reasons
from webapp.checker.fuzzy_match import LineKind, as_line
from webapp.checker.report import Difference, Report
from webapp.checker.tokens import Token

_LOOK_AHEAD = 5  # Tokens that are consulted to tell a reworded prompt from a stray line.
STALL = "It waits for input here, but has printed no prompt."
STALL_CAUSE = ' A common cause is a space or `\\n` after `%d` in `scanf("%d\\n", ...)`.'


class Alignment:
    """Takes one run's tokens off a queue, and adds what it finds to a report.

    With `inputs` the output was piped. Without, its prompts carry their answers.
    """

    def __init__(self, report: Report, tokens: deque[Token], inputs: deque[str] | None) -> None:
        self._report, self._tokens, self._inputs = report, tokens, inputs
        self._now = Turn()
        self._start = len(report.answers)
        self._next_line = tokens[0].line if tokens else 1
        self._missing: str | None = None  # What should have come next, once the output has ended.
        self.has_stopped = False  # Whether the program has left the dialogue's path.

    def compare(self) -> None:
        """Compare until the dialogue or the output ends. What follows stays in the queue."""
        turns = playback.run(self._report.level, self._step)
        self._now = turns[-1]
        self._report.turns += turns
        self._report.runs += 1

    @property
    def is_complete(self) -> bool:
        """Whether the dialogue has reached its end."""
        return self._now.question is None

    def add_extras(self, tokens: list[Token]) -> None:
        """Report what the program should not have printed. A prompt ends the comparison."""
        for token in tokens:
            rule = reasons.for_extra_line(self._now, self._report.level)
            ruling = self._ruling if token.says else None
            goes_on = self.is_complete and (bool(token.asks) or token.says is LineKind.ERROR)
            self._add(
                token.line, None, token.as_printed, rule, ruling=ruling, is_out_of_step=goes_on
            )
            if goes_on:
                return

    def finish(self, failure: str | None) -> None:
        """Say how the run ended: with a failure such as a crash, or just too early."""
        if self.has_stopped:
            return
        if failure:
            rule = f"Next should come `{self._missing}`" if self._missing else self._prompt_rule
            self._add(self._next_line, self._missing, None, rule, failure=failure)
        elif self._missing and not self._report.unfinished:
            self._report.unfinished = f"Next should come `{self._missing}`"

    def _step(self, now: Turn) -> Answer | None:
        """Compare up to the next prompt, and return its answer if there is one."""
        self._now = now
        lines = self._take_lines()
        if not self._tokens:
            self._stop_early(lines)
            return None
        prompt = self._tokens.popleft()
        self._next_line = prompt.line + 1
        if self._is_out_of_step(lines, prompt):
            self._stop_out_of_step(lines, prompt)
            return None
        self._compare_lines(lines, prompt.line)
        if prompt.text != self._prompt:
            typed = prompt.answer or ""
            expected, actual = self._prompt + typed, prompt.text + typed
            self._add(prompt.line, expected, actual, self._prompt_rule, typed=typed)
        return self._answer(prompt)

    def _take_lines(self) -> list[Token]:
        """Take all that comes before the next prompt."""
        lines: list[Token] = []
        while self._tokens and not self._is_at_prompt(has_printed=bool(lines)):
            lines.append(self._tokens.popleft())
        return lines

    def _is_at_prompt(self, has_printed: bool) -> bool:
        """Say whether a prompt is next. A doubtful one counts where the right one is absent."""
        token = self._tokens[0]
        if not token.is_doubtful:
            return bool(token.asks) or token.answer is not None
        if self._now.printed and not has_printed:
            return False
        known = next((p for p in islice(self._tokens, _LOOK_AHEAD) if p.is_recognised), None)
        return known is None or self._now.question not in known.asks

    def _is_out_of_step(self, lines: list[Token], prompt: Token) -> bool:
        """Say whether the program asks another question, or judged the last answer otherwise."""
        if not prompt.text or (prompt.asks and self._now.question not in prompt.asks):
            return True
        if prompt.text.strip() == self._prompt.strip():
            return False
        if self._now.is_retry:
            return not lines
        return any(token.says is LineKind.ERROR for token in lines)

    def _compare_lines(self, lines: list[Token], next_line: int) -> None:
        """Pair the expected line with its counterpart, and report the others as extra."""
        counterpart = _counterpart(self._line, lines)
        for token in lines:
            if token is not counterpart:
                self.add_extras([token])
            elif token.as_printed != self._line:
                self._add(token.line, self._line, token.as_printed, reasons.for_line(self._now))
        if self._line and counterpart is None:
            rule = reasons.for_line(self._now)
            self._add(next_line, self._line, None, rule, ruling=self._ruling)

    def _answer(self, prompt: Token) -> Answer | None:
        """Return the answer that the program got, if there was one."""
        if self._inputs is None:
            answer = prompt.answer if prompt.answer or self._tokens else None
        else:
            answer = self._inputs.popleft() if self._inputs else None
        if answer is None or self._now.question is None:
            self._report.unfinished = f"No answer is given for the prompt on line {prompt.line}."
            self._missing = self._prompt.strip()
            return None
        self._report.answers.append(answer)
        return self._now.question.read(answer)

    def _stop_early(self, lines: list[Token]) -> None:
        """End where the output does. What follows its last line of dialogue is put back."""
        end = max((n + 1 for n, token in enumerate(lines) if token.is_recognised), default=0)
        if end:
            self._compare_lines(lines[:end], lines[end - 1].line)
            self._next_line = lines[end - 1].line + 1
        self._tokens += lines[end:]
        self._missing = (self._line if self._line and not end else self._prompt).strip()

    def _stop_out_of_step(self, lines: list[Token], prompt: Token) -> None:
        """Report the first thing that leaves the dialogue's path, and no more."""
        counterpart = _counterpart(self._line, lines)
        if counterpart and counterpart.says is LineKind.ERROR and not self._now.is_retry:
            counterpart = None
        expected, rule = self._prompt, self._prompt_rule
        if self._line and counterpart is None:
            expected, rule = self._line, reasons.for_line(self._now)
        done = lines.index(counterpart) + 1 if counterpart else 0
        if done:
            self._compare_lines(lines[:done], prompt.line)
        stray = next((token for token in lines[done:] if token.is_recognised), prompt)
        if stray.says is LineKind.ERROR and len(self._report.answers) > self._start:
            rule = reasons.for_accepting(self._report.answers[-1])
        if stray.text:
            actual, ruling = stray.as_printed.rstrip("\n"), self._ruling
            self._add(stray.line, expected.rstrip("\n"), actual, rule, ruling, is_out_of_step=True)
        else:
            expected, failure = expected.strip(), STALL if lines else STALL + STALL_CAUSE
            self._add(
                prompt.line, expected, None, f"Next should come `{expected}`", failure=failure
            )
        self.has_stopped = True

    @property
    def _line(self) -> str | None:
        """The line that should come before the next prompt, if any."""
        return f"{self._now.printed[0]}\n" if self._now.printed else None

    @property
    def _prompt(self) -> str:
        """The next prompt, with its space."""
        return f"{self._now.prompt} " if self._now.prompt else ""

    @property
    def _prompt_rule(self) -> str:
        """Why that prompt comes next, or why none does."""
        return reasons.for_prompt(self._now, self._report.level)

    @property
    def _ruling(self) -> str | None:
        """The ruling that this step rests on, if any."""
        answers = self._report.answers
        last = answers[-1] if len(answers) > self._start else None
        return reasons.ruling_at(self._now, self._report.level, last)

    def _add(
        self,
        line: int,
        expected: str | None,
        actual: str | None,
        rule: str,
        ruling: str | None = None,
        **more: Any,
    ) -> None:
        """Report a difference."""
        used = len(self._report.answers)
        difference = Difference(line, expected, actual, rule, used, ruling, **more)
        self._report.differences.append(difference._replace(run_start=self._start))
        self.has_stopped |= difference.is_out_of_step


def _counterpart(expected: str | None, lines: list[Token]) -> Token | None:
    """Find the program's attempt at a line: the same, else of its kind, else any that has text."""
    if expected is None:
        return None
    kind = as_line(expected).says
    written = (token for token in lines if token.text.strip())
    return max(
        written, key=lambda token: (token.text == expected, token.says is kind), default=None
    )
