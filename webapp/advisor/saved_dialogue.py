"""A dialogue as it is stored between two pages.

A running program cannot be stored. So the answers of the current game are, and each request
replays them once.
"""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from webapp.advisor import playback
from webapp.advisor.levels import Level
from webapp.advisor.playback import Turn
from webapp.advisor.questions import Answer, Question
from webapp.blackjack import IllegalMoveError
from webapp.errors import DamagedGameError

MAX_LINES = 5000  # The most lines that a transcript may have.
LINES_PER_ANSWER = 2  # The most that one answer adds: its own line, and one in reply.


@dataclass(frozen=True)
class SavedDialogue:
    """All that is needed to go on with a dialogue."""

    level: Level  # Which version of the assignment is played.
    transcript: str = ""  # Every finished line, each ended by a line feed.
    answers: tuple[Answer, ...] = ()  # Those of the current game only: enough to resume it.
    up_card: int | None = None  # The dealer's open card in this game, 1 to 10, for the odds.

    def __post_init__(self) -> None:
        if self.up_card not in (None, *range(1, 11)):
            raise DamagedGameError("there is no such up card")

    @property
    def line_count(self) -> int:
        """How long the transcript is."""
        return self.transcript.count("\n")

    @property
    def is_full(self) -> bool:
        """Whether one more answer could take the transcript past its limit."""
        return self.line_count + LINES_PER_ANSWER > MAX_LINES

    def newest_lines(self, count: int) -> list[str]:
        """Return the end of the transcript."""
        return self.transcript.rsplit("\n", count + 1)[-count - 1 : -1]

    def resume(self) -> Turn:
        """Return the turn at which the player left the dialogue."""
        return self._replay(self.answers)[-1]

    def answer(self, read: Callable[[Question], Answer]) -> "SavedDialogue":
        """Return the dialogue after one more answer, which `read` gives to the waiting question."""
        if self.is_full:
            raise IllegalMoveError("the transcript is full")
        *_, asked, now = self._replay(self.answers, read)
        assert asked.answer is not None
        transcript = self.transcript + _text_between(asked, now)
        if asked.cards and not now.cards:  # A new game has begun.
            return SavedDialogue(self.level, transcript)
        return replace(self, transcript=transcript, answers=(*self.answers, asked.answer))

    def undo(self) -> "SavedDialogue":
        """Return the dialogue as it was before the current game's last answer."""
        if not self.answers:
            raise IllegalMoveError("this game has no answer to take back")
        *_, asked, now = self._replay(self.answers)
        transcript = self.transcript.removesuffix(_text_between(asked, now))
        return replace(self, transcript=transcript, answers=self.answers[:-1])

    def _replay(
        self, answers: Sequence[Answer], read: Callable[[Question], Answer] | None = None
    ) -> list[Turn]:
        """Run the program on a game's answers, and then on one more if `read` is given."""
        # A rejected answer changes only the next prompt, so only the last two can matter.
        stored = deque([*(each for each in answers[:-2] if each.number is not None), *answers[-2:]])
        fresh = [read] if read else []

        def player(turn: Turn) -> Answer | None:
            assert turn.question is not None
            if not stored:
                return fresh.pop()(turn.question) if fresh else None
            return stored.popleft() if stored[0].number in (None, *turn.question.valid) else None

        turns = playback.run(self.level, player)
        if stored:
            raise DamagedGameError("the program does not take the stored answers")
        if fresh:
            raise IllegalMoveError("the dialogue has ended")
        return turns


def _text_between(asked: Turn, now: Turn) -> str:
    """Return what one answer adds to the transcript: its own line, and the lines in reply."""
    return "".join(f"{line}\n" for line in (asked.lines[-1], *now.printed))
