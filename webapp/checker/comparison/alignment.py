"""Pairs one run of a program with the model answer's, one answer at a time.

Between two prompts the dialogue prints at most one line. So each step takes what the program
printed up to its next prompt, pairs the most fitting token with that line, and calls the others
extra. Every step starts afresh from a prompt, so one missing line is reported only once.
"""

import re
from collections import deque
from collections.abc import Callable, Iterable
from itertools import islice

from webapp.advisor import playback
from webapp.advisor.assignment import ANOTHER_CARD, Answer, Level
from webapp.advisor.playback import Turn
from webapp.advisor.program import LOST, TIE, WON
from webapp.blackjack import BLACKJACK
from webapp.checker.comparison import rules
from webapp.checker.comparison.report import Difference, Failure, Report
from webapp.checker.comparison.tokens import LineKind, Token, guess_line

_LOOK_AHEAD = 5  # How many tokens are searched for the right prompt, past an unknown one.
WAITS_WITHOUT_PROMPT = Failure("no prompt", "It waits for input here, but has printed no prompt.")
SCANF_HINT = 'A common cause is a space or `\\n` after `%d` in `scanf("%d\\n", ...)`.'


def detect_level(
    levels: Iterable[Level], compare: Callable[[Level], Report | None]
) -> Level | None:
    """Return the level whose questions a program follows, or None if it follows none of them.

    `compare` checks the program at one level, and returns None if that could not be done. Of two
    levels that it follows, the one with fewer differences wins.
    """
    followed = [report for report in map(compare, levels) if report and not report.has_diverged]
    return min(followed, key=lambda report: len(report.differences)).level if followed else None


class Alignment:
    """Takes one run's tokens off a queue, and adds the differences that it finds to a report.

    Piped output comes with `inputs`. Without them, each prompt's token holds its answer.
    """

    def __init__(self, report: Report, tokens: deque[Token], inputs: deque[str] | None) -> None:
        self._report, self._tokens, self._inputs = report, tokens, inputs
        self._turn = Turn()  # What the model answer has just printed, and is now asking.
        self._first_answer = len(report.answers)  # Earlier ones belong to earlier runs.
        self._missing: str | None = None  # Once the output has ended, what should have come next.
        self.next_line = tokens[0].line if tokens else 1  # The one after those compared so far.
        self._has_wrong_total = False  # In the current game.
        self.has_diverged = False

    def compare(self) -> None:
        """Compare until the dialogue or the output ends. What follows stays in the queue."""
        turns = playback.run(self._report.level, self._step)
        while self._is_offered_a_card:
            turns += playback.run_with_offer(turns.pop().hand, self._step)
        self._turn = turns[-1]
        self._report.turns += turns
        self._report.runs += 1

    @property
    def is_complete(self) -> bool:
        """Whether the dialogue has reached its end."""
        return self._turn.question is None

    def add_extras(self, tokens: list[Token]) -> None:
        """Report tokens that the program should not have printed.

        If the program asks again after the dialogue's end, the rest is not reported.
        """
        for token in tokens:
            rule = rules.for_extra_line(self._turn, self._report.level)
            ruling = self._ruling if token.kind else None
            goes_on = self.is_complete and (bool(token.questions) or token.kind is LineKind.ERROR)
            extra = Difference(token.line, None, token.as_printed, rule, ruling, goes_on)
            is_total_of_21 = set(re.findall(r"\d+", token.text)) == {str(BLACKJACK)}
            if self._is_open_hard_21 and token.kind is LineKind.TOTALS and is_total_of_21:
                extra = extra._replace(ruling=rules.HARD_21_RULING, is_free=True)
            self._add(extra)
            if goes_on:
                return

    def finish(self, failure: Failure | None) -> None:
        """Report how the run ended, if that was with a failure or too early."""
        if self.has_diverged:
            return
        if failure:
            rule = rules.for_next(self._missing) if self._missing else self._prompt_rule
            self._add(Difference(self.next_line, self._missing, None, rule, failure=failure))
        elif self._missing and not self._report.unfinished:
            self._report.unfinished = rules.for_next(self._missing)

    def _step(self, turn: Turn) -> Answer | None:
        """Compare up to the next prompt. Return its answer, or None to stop the model answer."""
        self._turn = turn
        self._has_wrong_total &= bool(turn.cards)
        lines = self._take_lines()
        if not self._tokens:
            self._stop_at_end_of_output(lines)
            return None
        if self._is_offered_a_card:
            self._stop_at_offer_of_card(lines)
            return None
        prompt = self._tokens.popleft()
        self.next_line = prompt.line + 1
        if self._diverges(lines, prompt):
            self._stop_at_divergence(lines, prompt)
            return None
        self._compare_lines(lines, prompt.line)
        if prompt.text != self._prompt:
            typed = prompt.answer or ""
            expected, actual = self._prompt + typed, prompt.text + typed
            self._add(Difference(prompt.line, expected, actual, self._prompt_rule, typed=typed))
        return self._answer(prompt)

    def _stop_at_offer_of_card(self, lines: list[Token]) -> None:
        """Note a card that is offered on a hard 21. `compare` goes on from that prompt."""
        self.add_extras(lines)
        prompt, rule = self._tokens[0], rules.for_extra_line(self._turn, self._report.level)
        offer = Difference(prompt.line, None, prompt.as_printed, rule, rules.HARD_21_RULING)
        self._add(offer._replace(is_free=True))

    def _take_lines(self) -> list[Token]:
        """Take all that comes before the next prompt."""
        lines: list[Token] = []
        while self._tokens and not self._is_at_prompt(has_printed=bool(lines)):
            lines.append(self._tokens.popleft())
        return lines

    def _is_at_prompt(self, has_printed: bool) -> bool:
        """Say whether the next token is a prompt.

        An unknown one, like `Hand:`, is a reworded prompt only if the right one does not follow,
        and if no printed line is still due.
        """
        token = self._tokens[0]
        if not token.is_unknown_prompt:
            return bool(token.questions) or token.answer is not None
        if self._turn.printed and not has_printed:
            return False
        ahead = islice(self._tokens, _LOOK_AHEAD)
        known = next((each for each in ahead if each.is_recognised), None)
        return known is None or self._turn.question not in known.questions

    def _diverges(self, lines: list[Token], prompt: Token) -> bool:
        """Say whether the program asks another question, or judged the last answer otherwise."""
        if not prompt.text or (prompt.questions and self._turn.question not in prompt.questions):
            return True
        if prompt.text.strip() == self._prompt.strip():
            return False
        if self._turn.is_retry:
            return not lines
        return any(token.kind is LineKind.ERROR for token in lines)

    def _compare_lines(self, lines: list[Token], next_line: int) -> None:
        """Pair the expected line with the program's attempt, and report the others as extra."""
        attempt = _attempt_at(self._line, lines)
        for token in lines:
            if token is not attempt:
                self.add_extras([token])
            elif token.as_printed != self._line:
                rule = rules.for_line(self._turn, token.text)
                wrong = Difference(token.line, self._line, token.as_printed, rule)
                is_about_aces = rules.is_about_aces(self._turn, token.text)
                self._add(wrong._replace(is_about_aces=is_about_aces and self._turn.has_new_card))
        if self._line and attempt is None:
            rule = rules.for_line(self._turn)
            self._add(Difference(next_line, self._line, None, rule, self._ruling))

    def _answer(self, prompt: Token) -> Answer | None:
        """Return the answer that the program got, if there was one."""
        if self._inputs is None:
            answer = prompt.answer if prompt.answer or self._tokens else None
        else:
            answer = self._inputs.popleft() if self._inputs else None
        if answer is None or self._turn.question is None:
            self._report.unfinished = f"No answer is given for the prompt on line {prompt.line}."
            self._missing = self._prompt.strip()
            return None
        self._report.answers.append(answer)
        return self._turn.question.read(answer)

    def _stop_at_end_of_output(self, lines: list[Token]) -> None:
        """Compare up to the last recognised line, and put what follows it back in the queue."""
        end = max((n + 1 for n, token in enumerate(lines) if token.is_recognised), default=0)
        if end:
            self._compare_lines(lines[:end], lines[end - 1].line)
            self.next_line = lines[end - 1].line + 1
        self._tokens += lines[end:]
        self._missing = (self._line if self._line and not end else self._prompt).strip()

    def _stop_at_divergence(self, lines: list[Token], prompt: Token) -> None:
        """Compare the expected line if it is there, and report the first wrong token after it."""
        attempt = _attempt_at(self._line, lines)
        if attempt and attempt.kind and (attempt.kind is LineKind.ERROR) != self._turn.is_retry:
            attempt = None  # An error line is no attempt at a total or a result, nor the reverse.
        expected, rule = self._prompt, self._prompt_rule
        if self._line and attempt is None:
            expected, rule = self._line, rules.for_line(self._turn)
        compared = lines.index(attempt) + 1 if attempt else 0
        if compared:
            self._compare_lines(lines[:compared], prompt.line)
        wrong = next((token for token in lines[compared:] if token.is_recognised), prompt)
        if wrong.kind is LineKind.ERROR and self._last_answer is not None:
            rule = rules.for_accepting(self._last_answer)
        if wrong.text:
            expected, actual = expected.rstrip("\n"), wrong.as_printed.rstrip("\n")
            self._add(Difference(wrong.line, expected, actual, rule, self._ruling, diverges=True))
        else:
            failure = WAITS_WITHOUT_PROMPT._replace(hint="" if lines else SCANF_HINT)
            expected, rule = expected.strip(), rules.for_next(expected.strip())
            self._add(Difference(prompt.line, expected, None, rule, failure=failure))
        self.has_diverged = True

    @property
    def _line(self) -> str | None:
        """The line that should come before the next prompt, if any."""
        return f"{self._turn.printed[0]}\n" if self._turn.printed else None

    @property
    def _prompt(self) -> str:
        """The prompt that should come next, with its space."""
        return f"{self._turn.prompt} " if self._turn.prompt else ""

    @property
    def _prompt_rule(self) -> str:
        """Why that prompt comes next, or why none does."""
        return rules.for_prompt(self._turn, self._report.level)

    @property
    def _last_answer(self) -> str | None:
        """This run's latest answer, if it has had one."""
        answers = self._report.answers
        return answers[-1] if len(answers) > self._first_answer else None

    @property
    def _ruling(self) -> str | None:
        """The ruling that this step rests on, if any."""
        return rules.ruling_on(self._last_answer)

    @property
    def _is_open_hard_21(self) -> bool:
        """Whether the program is free to print totals and to offer a card at this step."""
        return rules.is_open_hard_21(self._turn, self._report.level)

    @property
    def _is_offered_a_card(self) -> bool:
        """Whether it is free to do so, and its next prompt does offer one."""
        is_next = bool(self._tokens) and self._tokens[0].questions == (ANOTHER_CARD,)
        return is_next and self._is_open_hard_21 and not self.has_diverged

    def _add(self, difference: Difference) -> None:
        """Report a difference, with the answers that led to it."""
        answers = range(self._first_answer, len(self._report.answers))
        changes_meaning = _changes_meaning(difference)
        is_knock_on = self._has_wrong_total and (difference.diverges or changes_meaning)
        self._report.differences.append(
            difference._replace(answer_indexes=answers, is_knock_on=is_knock_on)
        )
        self._has_wrong_total |= self._turn.has_new_card and changes_meaning
        self.has_diverged |= difference.diverges


def _changes_meaning(difference: Difference) -> bool:
    """Say whether a line has other numbers than it should, or is exactly some other line."""
    expected, actual = difference.expected or "", difference.actual or ""
    if not (expected.endswith("\n") and actual.strip()):
        return False
    is_result = actual.strip() in (WON, TIE, LOST)
    return is_result or re.findall(r"\d+", expected) != re.findall(r"\d+", actual)


def _attempt_at(expected: str | None, lines: list[Token]) -> Token | None:
    """Find the program's attempt at a line: the same text, or the same kind, or else any text."""
    if expected is None:
        return None
    kind = guess_line(expected).kind
    written = (token for token in lines if token.text.strip())
    return max(
        written, key=lambda token: (token.text == expected, token.kind is kind), default=None
    )
