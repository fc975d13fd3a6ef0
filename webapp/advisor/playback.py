"""Runs the model answer on answers that come from other code, and records what it does."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from webapp.advisor import program
from webapp.advisor.assignment import (
    ANOTHER_GAME,
    DEALER_TOTAL,
    Answer,
    Level,
    Question,
    question_of,
)
from webapp.advisor.console import NOT_A_NUMBER
from webapp.advisor.program import totals, value
from webapp.advisor.trace import Recorder, Trace, trace_of
from webapp.blackjack import ACE


class Hand(NamedTuple):
    """The player's cards, with their totals."""

    cards: tuple[int, ...]  # Card numbers, 1 to 13, in the order entered.
    hard_total: int  # With every ace as 1.
    best_total: int  # The highest total that is at most 21; for a lost hand, the hard total.
    lost: bool  # Whether the hard total is over 21.

    @property
    def is_soft(self) -> bool:
        """Whether an ace counts 11."""
        return self.best_total != self.hard_total


def hand_of(cards: Iterable[int]) -> Hand:
    """Add up some cards.

    >>> hand_of([1, 12])
    Hand(cards=(1, 12), hard_total=11, best_total=21, lost=False)
    """
    held = tuple(cards)
    hard_total = sum(map(value, held))
    lost, best_total = totals(hard_total, held.count(ACE))
    return Hand(held, hard_total, best_total, lost)


@dataclass
class Turn:
    """What the program did from one answer up to its next prompt, and where the game stands."""

    printed: list[str] = field(default_factory=list)  # The lines before the prompt.
    prompt: str = ""  # Empty if the program ended.
    question: Question | None = None  # What the prompt asks.
    answer: Answer | None = None  # What the prompt got, unless it is still waiting.
    cards: tuple[int, ...] = ()  # The hand of the current game.
    has_new_card: bool = False  # Whether this turn added a card to it.
    totals_line: str | None = None  # What the hand's last card made the program print, if anything.
    dealer_total: int | None = None  # The current game's, once it is given.
    result: str | None = None  # The line that ended the current game, once it is printed.
    trace: Trace | None = None  # Only the last turn of a traced run has one.

    @property
    def hand(self) -> Hand:
        """The cards with their totals."""
        return hand_of(self.cards)

    @property
    def is_retry(self) -> bool:
        """Whether the program rejected the last answer, and asks again."""
        return self.question is not None and self.question.error in self.printed

    @property
    def lines(self) -> list[str]:
        """The turn's finished lines, as a terminal shows them."""
        return [*self.printed, f"{self.prompt} {self.answer.text}"] if self.answer else self.printed


Player = Callable[[Turn], Answer | None]  # Answers a turn's question. None stops the program.


class _OutOfAnswersError(Exception):
    """Leaves the program while it waits for an answer that has not been given yet."""


class RecordingConsole:
    """A console that gets its answers from a function, and keeps a list of the turns."""

    def __init__(self, player: Player) -> None:
        self.turns = [Turn()]
        self._player = player

    def ask(self, prompt: str) -> int:
        """Finish this turn, and begin the next with the player's answer."""
        turn = self.turns[-1]
        turn.prompt, turn.question = prompt, question_of(prompt)
        turn.answer = self._player(turn)
        if turn.answer is None:
            raise _OutOfAnswersError
        number = turn.answer.number
        self.turns.append(_turn_after(turn, number))
        return NOT_A_NUMBER if number is None else number

    def say(self, line: str) -> None:
        """Record a line."""
        self.turns[-1].printed.append(line)
        if line in (program.WON, program.TIE, program.LOST):
            self.turns[-1].result = line
        elif line.startswith(program.TOTALS_LABEL):
            self.turns[-1].totals_line = line

    def show_card(self, num: int, card: int) -> None:
        """Record a card."""
        turn = self.turns[-1]
        turn.cards, turn.has_new_card = (*turn.cards[: num - 1], card), True
        turn.totals_line = None


def run(level: Level, player: Player, *, traced: bool = False) -> list[Turn]:
    """Run the program until it ends or the answers run out. The last turn has no answer.

    >>> answers = iter([Answer("1", 1), Answer("8", 8), Answer("18", 18), None])
    >>> run(Level.TWO_CARD, lambda turn: next(answers))[-1].printed
    ['YOU WON!!']
    """
    console = RecordingConsole(player)
    recorder = Recorder(lambda: len(console.turns) - 1)
    main = recorder.traced_main() if traced else program.main
    with suppress(_OutOfAnswersError):
        main(console, level.most_cards)
    if traced:
        console.turns[-1].trace = trace_of(recorder.calls, len(console.turns) - 1, level)
    return console.turns


def run_with_offer(hand: Hand, player: Player) -> list[Turn]:
    """Go on from a hard 21 by offering a card, which the unlimited level allows but does not ask.

    Any card loses the hand. The games that follow are the model answer's again.
    """
    console = RecordingConsole(player)
    console.turns[0].cards = hand.cards
    with suppress(_OutOfAnswersError):
        draws = program.another_card_or_game(console, program.FOR_CARD) == program.YES
        if draws:
            program.get_card(console, len(hand.cards) + 1, hand.hard_total, hand.cards.count(ACE))
        program.end_result(console, lost=draws, highest_total=hand.best_total)
        if program.another_card_or_game(console, program.FOR_GAME) == program.YES:
            program.main(console, Level.UNLIMITED.most_cards)
    return console.turns


def _turn_after(turn: Turn, number: int | None) -> Turn:
    """Begin the turn that follows an answer. A new game begins with a cleared table."""
    if turn.question is ANOTHER_GAME and number == program.YES:
        return Turn()
    dealer_total = number if turn.question is DEALER_TOTAL else turn.dealer_total
    return Turn(
        cards=turn.cards,
        totals_line=turn.totals_line,
        dealer_total=dealer_total,
        result=turn.result,
    )
