"""A dialogue as it is stored between two pages.

A running program cannot be stored. So the answers of the current game are, and each request
replays them once.
"""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from webapp.advisor import playback
from webapp.advisor.assignment import ANOTHER_GAME, CARD, Answer, Level, Question, read_line
from webapp.advisor.playback import Turn
from webapp.advisor.program import YES
from webapp.blackjack import IllegalMoveError
from webapp.common.errors import DamagedGameError

MAX_LINES = 5000  # The most lines that a transcript may have.
MAX_CLEARED = 4  # How many dialogues that Start over has cleared are kept.
LINES_PER_ANSWER = 2  # The most that one answer adds: its own line, and one in reply.

Reader = Callable[[Question], Answer]  # Validates what was typed, as the answer to a question.


@dataclass(frozen=True)
class SavedDialogue:
    """All that is needed to go on with a dialogue."""

    level: Level  # Which version of the assignment is played.
    transcript: str = ""  # Every finished line, each ended by a line feed.
    answers: tuple[Answer, ...] = ()  # Those of the current game only: enough to resume it.
    up_card: int | None = None  # The dealer's open card, 1 to 13, for the odds.
    up_card_stays: bool = False  # Whether it was chosen after the result, for the next game.
    finished_up_card: int | None = None  # If so, that of the game which has its result.
    last_up_card: int | None = None  # The last game's, in case its `Another game` is undone.
    earlier_up_cards: tuple[int | None, ...] = ()  # Those of the games before it, oldest first.
    before_restart: "SavedDialogue | None" = None  # What Start over cleared, newest first.

    def __post_init__(self) -> None:
        up_cards = {self.up_card, self.finished_up_card, self.last_up_card, *self.earlier_up_cards}
        if not up_cards <= {None, *CARD.valid}:
            raise DamagedGameError("there is no such up card")

    @property
    def line_count(self) -> int:
        """How long the transcript is."""
        return self.transcript.count("\n")

    @property
    def is_full(self) -> bool:
        """Whether one more answer could take the transcript past its limit."""
        return self.line_count + LINES_PER_ANSWER > MAX_LINES

    @property
    def cleared(self) -> list["SavedDialogue"]:
        """The dialogues that Start over has cleared, and that `undo` can still bring back."""
        return [self.before_restart, *self.before_restart.cleared] if self.before_restart else []

    def count(self, line: str) -> int:
        """Count the times that the program has printed a line, such as a game's result."""
        return self.transcript.count(f"\n{line}\n")

    def newest_lines(self, count: int) -> list[str]:
        """Return the end of the transcript."""
        return self.transcript.rsplit("\n", count + 1)[-count - 1 : -1]

    def resume(self) -> Turn:
        """Return the turn at which the player left the dialogue."""
        if not self.answers:  # The trace is then about the answer that began this game.
            with suppress(DamagedGameError):
                turn = self._replay(self._last_game().answers, traced=True)[-1]
                if turn.question is CARD and not (turn.cards or turn.is_retry):
                    return turn
        return self._replay(self.answers, traced=True)[-1]

    def answer(self, read: Reader) -> "SavedDialogue":
        """Return the dialogue after one more answer, which `read` gives to the waiting question."""
        if self.is_full:
            raise IllegalMoveError("the transcript is full")
        *_, asked, now = self._replay(self.answers, then=read)
        assert asked.answer is not None
        transcript = self.transcript + _text_between(asked, now)
        if asked.cards and not now.cards:  # A new game has begun.
            has_earlier = self.earlier_up_cards or self.last_up_card
            return replace(
                self,
                transcript=transcript,
                answers=(),
                up_card=self.up_card if self.up_card_stays else None,
                up_card_stays=False,
                finished_up_card=None,
                last_up_card=self._own_up_card,
                earlier_up_cards=(*self.earlier_up_cards, self.last_up_card) if has_earlier else (),
            )
        return replace(self, transcript=transcript, answers=(*self.answers, asked.answer))

    def with_up_card(self, card: int | None) -> "SavedDialogue":
        """Note the dealer's up card: for this game, or once that has its result, for the next."""
        if self.resume().result is None:
            return replace(self, up_card=card)
        return replace(self, up_card=card, up_card_stays=True, finished_up_card=self._own_up_card)

    def restart(self) -> "SavedDialogue":
        """Return an empty dialogue, from which `undo` leads back to this one.

        Past `MAX_CLEARED`, the shortest of the dialogues that were cleared earlier is forgotten.
        """
        kept = [self, *self.cleared] if self.transcript else self.cleared
        if len(kept) > MAX_CLEARED:
            kept.remove(min(kept[1:], key=lambda dialogue: dialogue.line_count))
        chain = None
        for dialogue in reversed(kept):
            chain = replace(dialogue, before_restart=chain)
        return SavedDialogue(self.level, before_restart=chain)

    def undo(self) -> "SavedDialogue":
        """Return the dialogue as it was before its last answer, or else before Start over."""
        if not self.transcript and self.before_restart:
            return self.before_restart
        game = self if self.answers else self._last_game()
        if not game.answers:
            raise IllegalMoveError("there is no answer to take back")
        *_, asked, now = self._replay(game.answers)
        if game.up_card_stays and asked.result is None:  # The finished game is in play again.
            game = replace(
                game, up_card=game.finished_up_card, up_card_stays=False, finished_up_card=None
            )
        transcript = game.transcript.removesuffix(_text_between(asked, now))
        return replace(game, transcript=transcript, answers=game.answers[:-1])

    @property
    def _own_up_card(self) -> int | None:
        """The up card of the game on the table, even if the next game's has been chosen."""
        return self.finished_up_card if self.up_card_stays else self.up_card

    def _last_game(self) -> "SavedDialogue":
        """Go back into the game that has just ended. Its answers are read off the transcript."""
        answers: list[Answer] = []
        for question, answer in filter(None, map(read_line, reversed(self.transcript.split("\n")))):
            if answers and question is ANOTHER_GAME and answer.number == YES:
                break
            answers.append(answer)
        return replace(
            self,
            answers=tuple(reversed(answers)),
            up_card=self.up_card or self.last_up_card,
            up_card_stays=self.up_card is not None,
            finished_up_card=self.last_up_card if self.up_card else None,
            last_up_card=self.earlier_up_cards[-1] if self.earlier_up_cards else None,
            earlier_up_cards=self.earlier_up_cards[:-1],
        )

    def _replay(
        self, answers: Sequence[Answer], *, then: Reader | None = None, traced: bool = False
    ) -> list[Turn]:
        """Run the program on a game's answers, and on one more from `then` if that is given."""
        player = _Replay(answers, then)
        turns = playback.run(self.level, player.answer, traced=traced)
        if player.stored:
            raise DamagedGameError("the program ends before its stored answers do")
        if player.read_new_answer:
            raise IllegalMoveError("the dialogue has ended")
        return turns


class _Replay:
    """Gives the program the stored answers, then perhaps one new answer, and then stops it."""

    def __init__(self, answers: Sequence[Answer], read_new_answer: Reader | None) -> None:
        # Rejected answers can be left out, except the last two, which show in the last two turns.
        accepted = (answer for answer in answers[:-2] if answer.number is not None)
        self.stored = deque([*accepted, *answers[-2:]])
        self.read_new_answer = read_new_answer

    def answer(self, turn: Turn) -> Answer | None:
        """Answer one question, or return None to stop."""
        assert turn.question is not None
        if self.stored:
            if self.stored[0].number not in (None, *turn.question.valid):
                raise DamagedGameError("the program does not take a stored answer")
            return self.stored.popleft()
        read, self.read_new_answer = self.read_new_answer, None
        return read(turn.question) if read else None


def _text_between(asked: Turn, now: Turn) -> str:
    """Return what one answer adds to the transcript: its own line, and the lines in reply."""
    return "".join(f"{line}\n" for line in (asked.lines[-1], *now.printed))
