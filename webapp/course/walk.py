"""Walks through a program's output and the right dialogue side by side, one answer at a time.

Between two prompts the dialogue prints at most one line. So each step pairs that line with the
best of what the program printed, calls the rest extra, and goes on from the next prompt. That is
why one missing line is reported once, and why the time is linear.
"""

import re
from collections import deque
from itertools import islice

from webapp.course import reasons
from webapp.course.likeness import LineKind, as_line
from webapp.course.pieces import Piece, opening_length
from webapp.course.report import Difference, Report
from webapp.rules.advisor import Level
from webapp.rules.conversation import Conversation

_LOOK_AHEAD = 5  # Pieces that are consulted to tell a reworded prompt from a stray line.


class Walk:
    """One comparison. With `inputs` the output was piped; without, it holds its own answers."""

    def __init__(
        self, level: Level, pieces: list[Piece], inputs: list[str] | None, is_strict: bool
    ) -> None:
        self.report = Report(level)
        self._now = Conversation(level)
        self._pieces = deque(pieces)
        self._inputs = None if inputs is None else deque(inputs)
        self._is_strict = is_strict  # Whether all of the text is known to be the program's.

    def run(self) -> Report:
        """Compare as far as possible, and return the report."""
        if not self._is_strict:
            opening = opening_length(list(self._pieces))
            self._set_aside([self._pieces.popleft() for _ in range(opening)])
        while self._now.asking and self._step():
            pass
        if self._now.asking is None:
            self._after_the_end()
        return self.report

    def _step(self) -> bool:
        """Compare up to the next prompt, and answer it. Return whether to go on."""
        lines = self._take_lines()
        if not self._pieces:
            self._stop_early(lines)
            return False
        prompt = self._pieces.popleft()
        if self._is_out_of_step(lines, prompt):
            self._stop_out_of_step(lines, prompt)
            return False
        self._compare_lines(lines, prompt.line)
        self._compare_prompt(prompt)
        return self._answer(prompt)

    def _take_lines(self) -> list[Piece]:
        """Take all that comes before the next prompt."""
        lines: list[Piece] = []
        while self._pieces and not self._is_at_prompt(has_printed=bool(lines)):
            lines.append(self._pieces.popleft())
        return lines

    def _is_at_prompt(self, has_printed: bool) -> bool:
        """Say whether a prompt is next. A doubtful one counts where the right one is absent."""
        piece = self._pieces[0]
        if not piece.is_doubtful or (self._now.printed and not has_printed):
            return bool(piece.asks)
        known = next((p for p in islice(self._pieces, _LOOK_AHEAD) if p.is_recognised), None)
        return known is None or self._now.question not in known.asks

    def _is_out_of_step(self, lines: list[Piece], prompt: Piece) -> bool:
        """Say whether the program asks another question, or judged the last answer otherwise."""
        if prompt.asks and self._now.question not in prompt.asks:
            return True
        if prompt.text.strip() == self._prompt.strip():
            return False
        if self._now.was_rejected:
            return not lines
        return any(piece.says is LineKind.ERROR for piece in lines)

    def _compare_lines(self, lines: list[Piece], next_line: int) -> None:
        """Pair the expected line with its counterpart, and report the others as extra."""
        counterpart = _counterpart(self._line, lines) if self._line else None
        for piece in lines:
            if piece is not counterpart:
                self._add_extra(piece)
            elif piece.as_printed != self._line:
                self._add(piece.line, self._line, piece.as_printed, reasons.for_line(self._now))
        if self._line and counterpart is None:
            self._add(next_line, self._line, None, reasons.for_line(self._now), self._ruling)

    def _compare_prompt(self, prompt: Piece) -> None:
        """Report a prompt that asks the right question in the wrong words."""
        if prompt.text != self._prompt:
            answer, rule = prompt.answer or "", reasons.for_prompt(self._now, self.report.level)
            self._add(prompt.line, self._prompt + answer, prompt.text + answer, rule)

    def _answer(self, prompt: Piece) -> bool:
        """Give the dialogue the answer that the program got. Return whether there was one."""
        if self._inputs is None:
            answer = prompt.answer if prompt.answer or self._pieces else None
        else:
            answer = self._inputs.popleft() if self._inputs else None
        if answer is None:
            self.report.unfinished = f"No answer is given for the prompt on line {prompt.line}."
            self._set_aside(list(self._pieces))
            return False
        self.report.answers.append(answer)
        self._now.reply_typed(answer)
        return True

    def _stop_early(self, lines: list[Piece]) -> None:
        """End where the output does. A shell's prompt may follow it."""
        end = max((n + 1 for n, piece in enumerate(lines) if piece.is_recognised), default=0)
        if self._is_strict or not self.report.answers:
            end = len(lines)
        if end:
            self._compare_lines(lines[:end], lines[end - 1].line)
        self._set_aside(lines[end:])
        missing = self._line if self._line and not end else self._prompt
        self.report.unfinished = f"Next should come `{missing.strip()}`"

    def _stop_out_of_step(self, lines: list[Piece], prompt: Piece) -> None:
        """Report the first thing that leaves the dialogue's path, and no more."""
        counterpart = _counterpart(self._line, lines) if self._line else None
        if self._line and counterpart is None:
            expected, rule = self._line, reasons.for_line(self._now)
        else:
            expected, rule = self._prompt, reasons.for_prompt(self._now, self.report.level)
        done = lines.index(counterpart) + 1 if counterpart else 0
        if done:
            self._compare_lines(lines[:done], prompt.line)
        stray = next((piece for piece in lines[done:] if piece.is_recognised), prompt)
        actual = stray.as_printed.rstrip("\n")
        self._add(stray.line, expected.rstrip("\n"), actual, rule, self._ruling, is_last=True)

    def _after_the_end(self) -> None:
        """Deal with what follows the last answer. No shell would go on with the dialogue."""
        rest = list(self._pieces)
        if rest and (rest[0].asks or rest[0].says is LineKind.ERROR):
            rule = reasons.for_prompt(self._now, self.report.level)
            self._add(rest[0].line, None, rest[0].as_printed, rule, is_last=True)
        elif self._is_strict:
            for piece in rest:
                self._add_extra(piece)
        else:
            self._set_aside(rest)

    @property
    def _line(self) -> str | None:
        """The line that should come before the next prompt, if any."""
        return f"{self._now.printed[0]}\n" if self._now.printed else None

    @property
    def _prompt(self) -> str:
        """The next prompt, with its space."""
        return f"{self._now.asking.prompt} " if self._now.asking else ""

    @property
    def _ruling(self) -> str | None:
        """The ruling that this step rests on, if any."""
        answers = self.report.answers
        return reasons.ruling_at(self._now, self.report.level, answers[-1] if answers else None)

    def _add_extra(self, piece: Piece) -> None:
        """Report something that should not have been printed."""
        rule = reasons.for_extra_line(self._now, self.report.level)
        self._add(piece.line, None, piece.as_printed, rule, self._ruling if piece.says else None)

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

    def _set_aside(self, pieces: list[Piece]) -> None:
        """List text that is not compared."""
        for piece in pieces:
            text = self.report.set_aside.get(piece.line, "") + piece.as_printed
            self.report.set_aside[piece.line] = re.sub(r" ?\n", "", text)[:200]


def _counterpart(expected: str, lines: list[Piece]) -> Piece | None:
    """Find the program's attempt at a line: the same, else of its kind, else any that has text."""
    kind = as_line(expected).says
    written = (piece for piece in lines if piece.text.strip())
    return max(
        written, key=lambda piece: (piece.text == expected, piece.says is kind), default=None
    )
