"""A player's time with the advisor, as a value that can be stored between two pages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from webapp.rules.advisor import Level
from webapp.rules.blackjack import ACE, KING, IllegalMoveError
from webapp.rules.conversation import Conversation
from webapp.rules.questions import Answer

MAX_LINES = 5000  # The most lines that a transcript may have.
LINES_PER_ANSWER = 2  # The most that one answer adds: its own line, and one in reply.


@dataclass(frozen=True)
class Sitting:
    """All that is needed to go on with a dialogue."""

    level: Level  # Which version of the assignment is played.
    transcript: str = ""  # Every finished line, each ended by a line feed.
    answers: tuple[Answer, ...] = ()  # Those of the current game only: enough to resume it.
    up_card: int | None = None  # The dealer's open card in this game, 1 to 10, for the odds.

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


def resume(sitting: Sitting) -> Conversation:
    """Return the dialogue at the point where the player left it."""
    return _replay(sitting.level, sitting.answers)


def answer(sitting: Sitting, given: Answer) -> Sitting:
    """Return the sitting after one more answer."""
    if sitting.is_full:
        raise IllegalMoveError("the transcript is full")
    conversation = resume(sitting)
    transcript = sitting.transcript + _as_text(conversation.reply(given))
    if given.number is not None and not conversation.cards:  # A new game has begun.
        return Sitting(sitting.level, transcript)
    return replace(sitting, transcript=transcript, answers=(*sitting.answers, given))


def undo(sitting: Sitting) -> Sitting:
    """Return the sitting as it was before the current game's last answer."""
    if not sitting.answers:
        raise IllegalMoveError("this game has no answer to take back")
    *earlier, last = sitting.answers
    added = _as_text(_replay(sitting.level, earlier).reply(last))
    transcript = sitting.transcript.removesuffix(added)
    return replace(sitting, transcript=transcript, answers=tuple(earlier))


def is_replayable(sitting: Sitting) -> bool:
    """Say whether the answers are ones that the dialogue could have taken."""
    try:
        return all(ACE <= card <= KING for card in resume(sitting).cards)
    except IllegalMoveError:
        return False


def _replay(level: Level, answers: Sequence[Answer]) -> Conversation:
    """Give a fresh dialogue the answers of one game."""
    conversation = Conversation(level)
    # A rejected answer changes only the next prompt, so it matters only if it is the last.
    for given in [*(a for a in answers[:-1] if a.number is not None), *answers[-1:]]:
        conversation.reply(given)
    return conversation


def _as_text(lines: list[str]) -> str:
    """End each line with a line feed."""
    return "".join(f"{line}\n" for line in lines)
