"""One run of a student's program, seen as questions and responses."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from webapp.marking.processes import Command
from webapp.marking.referee.screens import NOTATIONS, Display, Response
from webapp.marking.terminal import Terminal, on_terminal
from webapp.text import files

MAX_PAUSES = 14  # In a row, as when each of the computer's cards waits for Enter.


class OutOfTimeError(Exception):
    """The referee's time for this program is used up."""


@dataclass
class Venue:
    """A program, and what has been learnt about reading it."""

    command: Command
    seconds: float  # For one answer.
    deadline: float
    notation: re.Pattern[str] = NOTATIONS[0]
    # For the waits that do not look like questions: whether Enter alone moved on, the first time.
    only_pauses: dict[str, bool] = field(default_factory=dict)

    @contextmanager
    def seat(self) -> Iterator["Seat"]:
        """Start the program afresh."""
        with on_terminal(self.command, joins_errors=True) as terminal:
            yield Seat(self, terminal)


class Seat:
    """Presses keys, and presses Enter wherever the program only pauses."""

    def __init__(self, venue: Venue, terminal: Terminal) -> None:
        self._venue, self.terminal, self._display = venue, terminal, Display()
        self._standing: frozenset[str] = frozenset()
        self.greeting = self.last = self._past_pauses(self._read())
        lines = (line.strip() for line in self.greeting.text.split("\n"))
        self._standing = frozenset(it for it in lines if len(re.findall(r"[^\W\d]{2,}", it)) >= 5)

    @property
    def is_over(self) -> bool:
        """Whether the program has ended, or had to be stopped."""
        return self.terminal.is_over

    def press(self, key: str) -> Response:
        """Give one answer, and return all that comes of it."""
        self.last = self._past_pauses(self._answer(key))
        return self.last

    def _past_pauses(self, frames: list[str]) -> Response:
        """Press Enter until something is asked. What Enter does not move on is a question too."""
        now = self._response(frames)
        for _ in range(MAX_PAUSES):
            if self.is_over or self._is_question(now):
                break
            more = self._answer("") or ([] if self.is_over else self._answer(""))
            after = self._response(frames + more)
            is_progress = {it.code for it in after.cards} != {it.code for it in now.cards}
            has_moved_on = is_progress or self.is_over or after.question_id != now.question_id
            self._venue.only_pauses.setdefault(now.question_id, has_moved_on)
            frames, now = frames + more, after
        return now

    def _is_question(self, response: Response) -> bool:
        """Say whether the program wants a choice, by the look of it or from experience."""
        offered = [key for key in response.offered_keys if len(key) == 1 or key.lower() == "yes"]
        is_pause = re.search(r"(?i)\b(enter|return|any key)\b", response.question.split("\n")[-1])
        is_asking = len(offered) > 1 or "?" in response.question
        is_known = self._venue.only_pauses.get(response.question_id) is False
        return (
            is_known or (is_asking and not (is_pause and len(offered) < 2)) or not response.frames
        )

    def _answer(self, key: str) -> list[str]:
        """Type an answer. A program that takes single keys gets no Enter after one."""
        self.terminal.type(key if key and not self.terminal.takes_lines else f"{key}\n")
        return self._read()

    def _read(self) -> list[str]:
        """Wait for the program's next question."""
        if time.monotonic() > self._venue.deadline:
            raise OutOfTimeError
        self.terminal.renew_output_limit()
        output = self.terminal.read(self._venue.seconds).output
        return self._display.frames(files.decode(output).replace("\n", "\r\n")) if output else []

    def _response(self, frames: list[str]) -> Response:
        """Prepare some frames for reading."""
        return Response(frames, self._venue.notation, self._standing)
