"""Aligns a program's output with the right dialogue, one answer at a time.

Between two prompts the dialogue prints at most one line. So each step pairs that line with the
best of what the program printed, calls the rest extra, and goes on from the next prompt. That is
why one missing line is reported once, and why the time is linear.
"""

import re
from collections import deque
from itertools import islice

from webapp.advisor import playback
from webapp.advisor.levels import Level
from webapp.advisor.playback import Turn
from webapp.advisor.questions import Answer
from webapp.checker import reasons
from webapp.checker.fuzzy_match import LineKind, as_line
from webapp.checker.report import Difference, Report
from webapp.checker.tokens import Token, opening_length

_LOOK_AHEAD = 5  # Tokens that are consulted to tell a reworded prompt from a stray line.


class Alignment:
    """One comparison. With `inputs` the output was piped; without, it holds its own answers."""

    def __init__(
        self, level: Level, tokens: list[Token], inputs: list[str] | None, is_strict: bool
    ) -> None:
        self.report = Report(level)
        self._now = Turn()
        self._tokens = deque(tokens)
        self._inputs = None if inputs is None else deque(inputs)
        self._is_strict = is_strict  # Whether all of the text is known to be the program's.

    def run(self) -> Report:
        """Compare as far as possible, and return the report."""
        if not self._is_strict:
            opening = opening_length(list(self._tokens))
            self._set_aside([self._tokens.popleft() for _ in range(opening)])
        self._now = playback.run(self.report.level, self._step)[-1]
        if self._now.question is None:
            self._after_the_end()
        return self.report

    def _step(self, now: Turn) -> Answer | None:
        """Compare up to the next prompt, and return its answer if there is one."""
        self._now = now
        lines = self._take_lines()
        if not self._tokens:
            self._stop_early(lines)
            return None
        prompt = self._tokens.popleft()
        if self._is_out_of_step(lines, prompt):
            self._stop_out_of_step(lines, prompt)
            return None
        self._compare_lines(lines, prompt.line)
        self._compare_prompt(prompt)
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
        if not token.is_doubtful or (self._now.printed and not has_printed):
            return bool(token.asks)
        known = next((p for p in islice(self._tokens, _LOOK_AHEAD) if p.is_recognised), None)
        return known is None or self._now.question not in known.asks

    def _is_out_of_step(self, lines: list[Token], prompt: Token) -> bool:
        """Say whether the program asks another question, or judged the last answer otherwise."""
        if prompt.asks and self._now.question not in prompt.asks:
            return True
        if prompt.text.strip() == self._prompt.strip():
            return False
        if self._now.is_retry:
            return not lines
        return any(token.says is LineKind.ERROR for token in lines)

    def _compare_lines(self, lines: list[Token], next_line: int) -> None:
        """Pair the expected line with its counterpart, and report the others as extra."""
        counterpart = _counterpart(self._line, lines) if self._line else None
        for token in lines:
            if token is not counterpart:
                self._add_extra(token)
            elif token.as_printed != self._line:
                self._add(token.line, self._line, token.as_printed, reasons.for_line(self._now))
        if self._line and counterpart is None:
            self._add(next_line, self._line, None, reasons.for_line(self._now), self._ruling)

    def _compare_prompt(self, prompt: Token) -> None:
        """Report a prompt that asks the right question in the wrong words."""
        if prompt.text != self._prompt:
            answer, rule = prompt.answer or "", reasons.for_prompt(self._now, self.report.level)
            self._add(prompt.line, self._prompt + answer, prompt.text + answer, rule)

    def _answer(self, prompt: Token) -> Answer | None:
        """Return the answer that the program got, if there was one."""
        if self._inputs is None:
            answer = prompt.answer if prompt.answer or self._tokens else None
        else:
            answer = self._inputs.popleft() if self._inputs else None
        if answer is None:
            self.report.unfinished = f"No answer is given for the prompt on line {prompt.line}."
            self._set_aside(list(self._tokens))
            return None
        self.report.answers.append(answer)
        return self._now.question.read(answer) if self._now.question else None

    def _stop_early(self, lines: list[Token]) -> None:
        """End where the output does. A shell's prompt may follow it."""
        end = max((n + 1 for n, token in enumerate(lines) if token.is_recognised), default=0)
        if self._is_strict or not self.report.answers:
            end = len(lines)
        if end:
            self._compare_lines(lines[:end], lines[end - 1].line)
        self._set_aside(lines[end:])
        missing = self._line if self._line and not end else self._prompt
        self.report.unfinished = f"Next should come `{missing.strip()}`"

    def _stop_out_of_step(self, lines: list[Token], prompt: Token) -> None:
        """Report the first thing that leaves the dialogue's path, and no more."""
        counterpart = _counterpart(self._line, lines) if self._line else None
        if self._line and counterpart is None:
            expected, rule = self._line, reasons.for_line(self._now)
        else:
            expected, rule = self._prompt, reasons.for_prompt(self._now, self.report.level)
        done = lines.index(counterpart) + 1 if counterpart else 0
        if done:
            self._compare_lines(lines[:done], prompt.line)
        stray = next((token for token in lines[done:] if token.is_recognised), prompt)
        actual = stray.as_printed.rstrip("\n")
        self._add(stray.line, expected.rstrip("\n"), actual, rule, self._ruling, is_last=True)

    def _after_the_end(self) -> None:
        """Deal with what follows the last answer. No shell would go on with the dialogue."""
        rest = list(self._tokens)
        if rest and (rest[0].asks or rest[0].says is LineKind.ERROR):
            rule = reasons.for_prompt(self._now, self.report.level)
            self._add(rest[0].line, None, rest[0].as_printed, rule, is_last=True)
        elif self._is_strict:
            for token in rest:
                self._add_extra(token)
        else:
            self._set_aside(rest)

    @property
    def _line(self) -> str | None:
        """The line that should come before the next prompt, if any."""
        return f"{self._now.printed[0]}\n" if self._now.printed else None

    @property
    def _prompt(self) -> str:
        """The next prompt, with its space."""
        return f"{self._now.prompt} " if self._now.prompt else ""

    @property
    def _ruling(self) -> str | None:
        """The ruling that this step rests on, if any."""
        answers = self.report.answers
        return reasons.ruling_at(self._now, self.report.level, answers[-1] if answers else None)

    def _add_extra(self, token: Token) -> None:
        """Report something that should not have been printed."""
        rule = reasons.for_extra_line(self._now, self.report.level)
        self._add(token.line, None, token.as_printed, rule, self._ruling if token.says else None)

    def _add(
        self,
        line: int,
        expected: str | None,
        actual: str | None,
        rule: str,
        ruling: str | None = None,
        is_last: bool = False,
    ) -> None:
        """Report a difference."""
        used = len(self.report.answers)
        self.report.differences.append(
            Difference(line, expected, actual, rule, used, ruling, is_last)
        )

    def _set_aside(self, tokens: list[Token]) -> None:
        """List text that is not compared."""
        for token in tokens:
            text = self.report.set_aside.get(token.line, "") + token.as_printed
            self.report.set_aside[token.line] = re.sub(r" ?\n", "", text)[:200]


def _counterpart(expected: str, lines: list[Token]) -> Token | None:
    """Find the program's attempt at a line: the same, else of its kind, else any that has text."""
    kind = as_line(expected).says
    written = (token for token in lines if token.text.strip())
    return max(
        written, key=lambda token: (token.text == expected, token.says is kind), default=None
    )
