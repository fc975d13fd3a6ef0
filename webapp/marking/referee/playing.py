"""Plays a program: presses keys, reads the screens that follow, and records each round's cards.

Whose card is whose is known from the key that brought it: the key to draw brings the human's, and
the key to stand brings the computer's.
"""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from webapp.blackjack import BLACKJACK
from webapp.common import files
from webapp.marking.referee.screens import NOTATIONS, Display, Screen, SeenCard, points
from webapp.marking.runner.runs import DEFAULT_TIME_LIMIT, Command, Ending
from webapp.marking.runner.terminal import Terminal, open_terminal

MAX_PAUSES = 14  # In a row, as when each of the computer's cards waits for Enter.
KEPT_SCREENS, MAX_SCREEN_LENGTH = 8, 2500  # For the instructor to read.
MAX_DRAWS = 12  # In one turn. Any twelve cards of one deck add up to more than 21.
PROSE_WORDS = 5  # A line of the greeting with so many words is prose, whose cards are examples.
MAX_CARD_GAP = 8  # Columns between two cards of a hand. The other hand is further away.
MIN_COMPUTER_CARDS = 2  # In one turn, since no single card reaches the sum on which it stands.
AT_ONCE = 2  # A sum to stand on that nearly every first card reaches.

Split = Callable[[list[SeenCard]], list[SeenCard]]
# Some programs deal first cards without being asked. The human's are then all of those, or the
# upper half, or the left half.
SPLITS: tuple[Split, ...] = (
    lambda dealt: dealt,
    lambda dealt: dealt[: (len(dealt) + 1) // 2],
    lambda dealt: sorted(dealt, key=lambda card: card.column)[: (len(dealt) + 1) // 2],
)


class OutOfTimeError(Exception):
    """The referee's time for this program is used up."""


@dataclass
class ProgramUnderTest:
    """A student's program, and what has been learnt about how to read its screens."""

    command: Command
    time_limit: float = DEFAULT_TIME_LIMIT  # For one answer.
    deadline: float = 0  # By `time.monotonic`. After it, any read raises `OutOfTimeError`.
    notation: re.Pattern[str] = NOTATIONS[0]  # How it writes cards.
    # For each wait that does not look like a question, by its `question_id`: whether Enter alone
    # moved the program on. If it did not, that wait is a question after all.
    enter_moves_on: dict[str, bool] = field(default_factory=dict)
    # What its clock says at each start, if `mark` has built it with a clock that we set.
    clock: Iterator[int] | None = None
    # The first screens of the run that has got furthest, each with the key that led to it.
    screens: list[tuple[str, str]] = field(default_factory=list)

    @contextmanager
    def start(self) -> Iterator["RunningGame"]:
        """Start the program afresh."""
        command = self.command
        if self.clock:
            command = command.with_variable("BLACKJACK_CLOCK", next(self.clock))
        with open_terminal(command, self.time_limit, errors_as_output=True) as terminal:
            game = RunningGame(self, terminal)
            try:
                yield game
            finally:
                if len(set(game.screens)) > len(set(self.screens)):
                    self.screens[:] = game.screens


class RunningGame:
    """One run of a program. Wherever the program only pauses, this presses Enter by itself."""

    def __init__(self, program: ProgramUnderTest, terminal: Terminal) -> None:
        self._program, self.terminal, self._display = program, terminal, Display()
        self._greeting_lines: frozenset[str] = frozenset()
        self.greeting = self.last = self._past_pauses(self._read())
        self.screens = [("", self.greeting.text[-MAX_SCREEN_LENGTH:])]
        lines = (line.strip() for line in self.greeting.text.split("\n"))
        self._greeting_lines = frozenset(
            line for line in lines if len(re.findall(r"[^\W\d]{2,}", line)) >= PROSE_WORDS
        )

    @property
    def has_ended(self) -> bool:
        """Whether the program has ended, or had to be stopped."""
        return self.terminal.has_ended

    @property
    def failure(self) -> str:
        """How the program crashed or why it was stopped. Empty if it was neither."""
        return self.terminal.result().failure

    def press(self, key: str) -> Screen:
        """Give one answer, and return all that the program shows up to its next question."""
        self.last = self._past_pauses(self._answer(key))
        if len(self.screens) < KEPT_SCREENS:
            self.screens.append((key, self.last.excerpt[-MAX_SCREEN_LENGTH:]))
        return self.last

    def _past_pauses(self, frames: list[str]) -> Screen:
        """Press Enter until the program asks a question, and return all that it showed."""
        now = self._screen_of(frames)
        for _ in range(MAX_PAUSES):
            if self.has_ended or self._is_question(now):
                break
            more = self._answer("") or ([] if self.has_ended else self._answer(""))
            after = self._screen_of(frames + more)
            is_progress = after.codes != now.codes
            has_moved_on = is_progress or self.has_ended or after.question_id != now.question_id
            self._program.enter_moves_on.setdefault(now.question_id, has_moved_on)
            frames, now = frames + more, after
        return now

    def _is_question(self, screen: Screen) -> bool:
        """Say whether the program wants a choice, by the look of it or from experience."""
        offered = [key for key in screen.offered_keys if len(key) == 1 or key.lower() == "yes"]
        is_pause = re.search(r"(?i)\b(enter|return|any key)\b", screen.question.split("\n")[-1])
        is_asking = len(offered) > 1 or "?" in screen.question
        is_known = self._program.enter_moves_on.get(screen.question_id) is False
        return is_known or (is_asking and not (is_pause and len(offered) < 2)) or not screen.frames

    def _answer(self, key: str) -> list[str]:
        """Type an answer. A program that takes single keys gets no Enter after one."""
        self.terminal.send(key if key and not self.terminal.takes_lines else f"{key}\n")
        return self._read()

    def _read(self) -> list[str]:
        """Wait for the program's next question."""
        if time.monotonic() > self._program.deadline:
            raise OutOfTimeError
        self.terminal.reset_output_limit()
        output = self.terminal.read().output
        text = files.with_line_feeds(output.decode(errors="replace"))
        return self._display.frames(text.replace("\n", "\r\n")) if text else []

    def _screen_of(self, frames: list[str]) -> Screen:
        """Prepare some frames for reading."""
        return Screen(frames, self._program.notation, self._greeting_lines)


class Controls(NamedTuple):
    """The keys with which one program is played."""

    opening: tuple[str, ...]  # Answers that lead from the greeting into the first round.
    stand: str
    go_on: str = ""  # Begins another round.
    draw: str = ""
    continue_question: str = ""  # The `question_id` of what it asks after a round.
    questions_differ: bool = True  # Whether that differs from the question about a card.


@dataclass
class Round:
    """One round, as far as it could be followed."""

    start: Screen
    dealt: list[SeenCard]  # Those on the table before the first question.
    draws: list[tuple[SeenCard, Screen]] = field(default_factory=list)  # The human's, in order.
    computer: list[SeenCard] = field(default_factory=list)  # Those that came at the round's end.
    end: Screen | None = None  # None if the round could not be followed to its end.
    has_stood: bool = False

    @property
    def cards(self) -> list[SeenCard]:
        """All its cards."""
        return [*self.dealt, *(card for card, _ in self.draws), *self.computer]

    @property
    def human(self) -> list[SeenCard]:
        """The human's cards, as well as this round alone shows. It is enough for playing on."""
        hands = (split(self.dealt) for split in SPLITS)
        scored = (hand for hand in hands if self.start.shows(points(card.code for card in hand)))
        return [*next(scored, self.dealt), *(card for card, _ in self.draws)]

    @property
    def codes(self) -> set[str]:
        """Which cards those are."""
        return {card.code for card in self.cards}

    @property
    def end_excerpt(self) -> str:
        """What its last screen showed, to be quoted."""
        return self.end.excerpt if self.end else ""


@dataclass
class GameRecord:
    """What one game showed. The greeting may show examples, so the first round is not judged."""

    first: Round
    rounds: list[Round] = field(default_factory=list)
    last: Screen | None = None
    has_exited: bool = False  # By itself, and without a failure.
    failure: str = ""  # A crash, or a limit that it passed other than by sleeping.


def new_cards(screen: Screen, known: set[str]) -> list[SeenCard]:
    """Return the cards that a screen shows for the first time, in reading order."""
    first_seen = {card.code: card for card in reversed(screen.cards) if card.code not in known}
    return sorted(first_seen.values(), key=lambda card: (card.row, card.column))


def play_first_round(game: RunningGame, controls: Controls) -> Round:
    """Get from the greeting to the end of the first round, by standing at once."""
    shown = [game.greeting, *(game.press(key) for key in controls.opening)]
    first = Round(shown[-1], [card for screen in shown for card in screen.cards])
    _stand(game, first, controls)
    return first


def play_round(game: RunningGame, controls: Controls, before: Round, stands_on: int) -> Round:
    """Go on to a new round, draw until the sum is at least `stands_on`, and stand."""
    start = game.press(controls.go_on)
    # The last round's cards may still be in view. If just some are, they were dealt again.
    is_left_over = before.codes <= start.codes
    now = Round(start, new_cards(start, before.codes if is_left_over else set()))
    for _ in range(MAX_DRAWS):
        total = points(card.code for card in now.human)
        if game.has_ended:
            break
        if now.cards and total >= stands_on:
            _stand(game, now, controls)
            break
        if not _draw(game, now, controls):
            break
    if game.failure:
        now.end = None
    return now


def play_game(
    game: RunningGame,
    controls: Controls,
    plan: Callable[[GameRecord], int | None],
    records: list[GameRecord],
) -> None:
    """Play a round for each sum to stand on that `plan` gives, and add the game to `records`.

    The record is added at the start, so that it is kept even if time runs out.
    """
    records.append(record := GameRecord(now := play_first_round(game, controls)))
    while not game.has_ended and is_between_rounds(game, controls) and (target := plan(record)):
        now = play_round(game, controls, now, target)
        if now.cards:
            record.rounds.append(now)
    run, record.last = game.terminal.result(), game.last
    record.has_exited = run.ending is Ending.EXITED
    record.failure = "" if run.timed_out_asleep else run.failure


def is_between_rounds(game: RunningGame, controls: Controls) -> bool:
    """Say whether the program asks what it asks after a round."""
    return game.last.question_id == controls.continue_question


def is_surely_between_rounds(game: RunningGame, controls: Controls) -> bool:
    """Say whether it does, with a question that cannot be the one about a card."""
    return controls.questions_differ and is_between_rounds(game, controls)


def _stand(game: RunningGame, now: Round, controls: Controls) -> None:
    """End the turn. Every new card is then the computer's."""
    now.end, now.has_stood = game.press(controls.stand), True
    now.computer = new_cards(now.end, now.codes)


def _draw(game: RunningGame, now: Round, controls: Controls) -> bool:
    """Take a card, and say whether the turn goes on."""
    screen = game.press(controls.draw)
    fresh = new_cards(screen, now.codes)
    if not fresh:  # As after a reshuffle that brings a card of the table again.
        if not (game.has_ended or is_surely_between_rounds(game, controls)):
            now.computer = new_cards(game.press(controls.stand), now.codes)
        return False
    mine = _next_in_hand(screen, fresh, now.human[-1].code if now.cards else "")
    now.draws.append((mine, screen))
    now.computer = [card for card in fresh if card is not mine]
    is_bust = points(card.code for card in now.human) > BLACKJACK
    is_asked = is_between_rounds(game, controls) if controls.questions_differ else is_bust
    now.end = screen if game.has_ended or is_asked or now.computer else None
    return now.end is None


def _next_in_hand(screen: Screen, fresh: list[SeenCard], previous: str) -> SeenCard:
    """Tell the human's last card from the computer's: it lies after or below the one before."""
    for last in (card for card in screen.cards if card.code == previous):
        for card in fresh:
            is_after = card.row == last.row and 0 < card.column - last.column <= MAX_CARD_GAP
            if is_after or (card.column == last.column and card.row == last.row + 1):
                return card
    return fresh[0]
