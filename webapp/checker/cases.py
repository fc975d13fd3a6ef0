"""The test cases: lists of answers, with the output that the model answer gives for them.

Each short case tries one situation. The same table also tells a student which situations their own
run never tried. A few long cases then play the games of `coverage.py`, one after another.
"""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import dropwhile
from types import MappingProxyType
from typing import NamedTuple

from webapp.advisor import playback
from webapp.advisor.assignment import (
    ALL_LEVELS,
    ANOTHER_CARD,
    ANOTHER_GAME,
    CARD,
    DEALER_TOTAL,
    DRAWING_LEVELS,
    Answer,
    Level,
    Question,
)
from webapp.advisor.playback import Player, Turn
from webapp.advisor.program import DEALER_HIGHEST, DEALER_LOWEST, LOST, NO, TIE, WON, YES
from webapp.blackjack import ACE, BLACKJACK
from webapp.checker import coverage
from webapp.checker.comparison import Report, rules

RANDOM_CASES = 10
MAX_SEED = 999_999_999
RULING_NOTE = "At this level, a hard 21 may also print its total, and may offer a card."

STAND = "stand"  # In a script, this answers 0 to `Another card`, but only if that is asked.

# The answers in the assignment's own three test dialogues.
ASSIGNMENT = MappingProxyType(
    {
        Level.TWO_CARD: ("11 10 17 1 1 12 21 1 2 1 22 -1 2 1 0 14 8 1 16 27 20 -1 2 0"),
        Level.THREE_CARD: (
            "11 8 0 17 1 10 1 21 1 13 5 1 7 1 2 3 1 9 22 -1 2 1 0 14 1 1 -1 2 0 17 1 12 11 1 1 16 "
            "27 26 0"
        ),
        Level.UNLIMITED: (
            "1 10 21 1 11 1 17 1 10 12 0 22 1 10 8 0 20 1 1 1 1 9 17 1 2 3 1 3 1 2 1 4 1 3 0 17 "
            "-1 2 1 0 14 8 2 -1 2 1 1 20 0"
        ),
    }
)


class Situation(NamedTuple):
    """A short case that tries one thing."""

    name: str
    about: str
    script: str  # The answers. Those before a `|` are enough to reach the situation.
    levels: tuple[Level, ...] = ALL_LEVELS
    untried: str = ""  # What to tell a student whose run has no turn that passes `is_reached`.
    is_reached: Callable[[Turn], object] = bool
    after: Callable[[Turn], object] = bool  # Only the turns from the first such one on count.

    @property
    def opening(self) -> str:
        """The answers that are enough to reach the situation."""
        return self.script.partition(" |")[0]


def _rejects(question: Question) -> Callable[[Turn], bool]:
    """Return a test for the error line of a question."""
    return lambda turn: turn.question is question and turn.is_retry


def _shows(result: str) -> Callable[[Turn], bool]:
    """Return a test for a result against a dealer who is not over 21."""
    return lambda turn: turn.result == result and 0 < (turn.dealer_total or 0) <= BLACKJACK


_LOW, _HIGH = DEALER_LOWEST, DEALER_HIGHEST
_THREE_CARD, _UNLIMITED = (Level.THREE_CARD,), (Level.UNLIMITED,)
# fmt: off
SITUATIONS = (
    Situation("win", "One more than the dealer wins.", "10 9 stand 18 | 0", ALL_LEVELS,
              "You never beat the dealer's total.", _shows(WON)),
    Situation("loss", "One less than the dealer loses.", "10 9 stand 20 | 0", ALL_LEVELS,
              "You never lost to the dealer's total.", _shows(LOST)),
    Situation("tie", "Equal totals tie.", "10 8 stand 18 | 0", ALL_LEVELS,
              "You never tied.", _shows(TIE)),
    Situation("dealer-bust", "A dealer on 22 loses to any hand.", "2 3 stand 22 | 0", ALL_LEVELS,
              "The dealer never went over 21.", lambda turn: (turn.dealer_total or 0) > BLACKJACK),
    Situation("dealer-21", "A dealer on 21 has not gone over.", "10 10 stand 21 0"),
    Situation("court-cards", "Court cards count 10.", "11 12 | stand 19 1 13 7 stand 17 0",
              ALL_LEVELS,
              "You never had a court card.", lambda turn: max(turn.cards, default=0) > 10),
    Situation("king", "A king counts 10 too.", "13 4 stand 17 0"),
    Situation("soft-total", "The higher total of an ace decides.", "1 8 | stand 18 0", ALL_LEVELS,
              "No ace counted 11.", lambda turn: len(turn.cards) > 1 and turn.hand.is_soft),
    Situation("two-aces", "Only one ace can count 11.", "1 1 | stand 17 0", ALL_LEVELS,
              "You never had two aces.", lambda turn: turn.cards.count(ACE) > 1),
    Situation("soft-21", "An ace and a king make 21, which ties 21.", "1 13 | 21 0", ALL_LEVELS,
              "You never had 21.", lambda turn: turn.hand.best_total == BLACKJACK),
    Situation("new-game", "No ace or total carries over.", "1 5 stand 17 1 4 5 | stand 17 0",
              ALL_LEVELS,
              "You never played a second game.",
              lambda turn: turn.question is ANOTHER_GAME and turn.answer and turn.answer.number),
    Situation("card-bounds", "1 and 13 are cards; 0 and 14 are not.", "0 1 14 13 | 17 0",
              ALL_LEVELS,
              "You never gave a wrong card.", _rejects(CARD)),
    Situation("dealer-bounds",
              f"{_LOW} and {_HIGH} are totals; {_LOW - 1} and {_HIGH + 1} are not.",
              f"10 8 stand {_LOW - 1} | {_LOW} 1 10 8 stand {_HIGH + 1} {_HIGH} 0", ALL_LEVELS,
              "You never gave a wrong dealer's total.", _rejects(DEALER_TOTAL)),
    Situation("game-error", "Another game takes only 1 or 0.",
              "10 8 stand 17 2 | 1 9 9 stand 17 -1 0", ALL_LEVELS,
              "You never gave a wrong answer to `Another game`.", _rejects(ANOTHER_GAME)),
    Situation("repeated-errors", "Errors in a row.",
              f"0 14 -3 10 8 stand 0 {_LOW - 1} {_HIGH + 1} 17 2 -1 9 0"),
    Situation("choice-error", "Another card takes only 1 or 0.", "5 6 2 | -1 1 7 stand 17 0",
              DRAWING_LEVELS,
              "You never gave a wrong answer to `Another card`.", _rejects(ANOTHER_CARD)),
    Situation("bust", "22 loses at once.", "10 5 1 7 | 1 10 9 stand 17 0", DRAWING_LEVELS,
              "You never went over 21.", lambda turn: turn.hand.lost),
    Situation("game-after-bust", "A new game after going over 21 starts afresh.",
              "10 9 1 10 1 10 2 1 7 stand 18 | 0", DRAWING_LEVELS,
              "You never finished a new game after going over 21.", lambda turn: turn.dealer_total,
              after=lambda turn: turn.hand.lost and turn.answer and turn.answer.number == YES),
    Situation("ace-drops", "An ace falls from 11 to 1.", "1 6 1 10 | stand 17 0", DRAWING_LEVELS,
              "No ace had to count 1.", lambda turn: ACE in turn.cards and not turn.hand.is_soft),
    Situation("three-aces", "Three aces make 3 or 13.", "1 1 1 1 stand 17 0", DRAWING_LEVELS),
    Situation("aces-and-ten", "Two aces and a ten make 12.", "1 1 1 10 stand 17 0", DRAWING_LEVELS),
    Situation("drawn-soft-21", "No card is offered on a soft 21.", "4 6 1 1 | 20 0", DRAWING_LEVELS,
              "You never took a third card.", lambda turn: len(turn.cards) > 2),
    Situation("hard-21", "A hard 21 prints no totals.", "10 5 1 6 20 0", DRAWING_LEVELS),
    Situation("card-limit", "No fourth card is offered.", "2 3 1 4 17 0", _THREE_CARD),
    Situation("many-aces", "Aces amid other cards.", "5 1 1 1 1 5 1 1 stand 17 0", _UNLIMITED),
    Situation("long-hand", "A hand of twelve cards.",
              "2 2" + " 1 2" * 4 + " 1 1" * 6 + " stand 17 0", _UNLIMITED),
    Situation("late-bust", "A fifth card goes over 21.", "2 3 1 4 1 10 | 1 13 0", _UNLIMITED,
              "You never took a fourth card.", lambda turn: len(turn.cards) > 3),
)
# fmt: on
LONG_CASES = (
    ("every-total", "Every hard total, with up to four aces.", coverage.every_total),
    ("every-bust", "Every way over 21, with up to four aces.", coverage.every_bust),
    ("every-result", "Every card, and every result against the dealer.", coverage.every_result),
    ("every-restart", "A fresh start after every kind of ending.", coverage.every_restart),
    ("hard-21-result", "Who wins on a hard 21. Any card on it loses.", coverage.every_hard_21),
)


@dataclass(frozen=True)
class Case:
    """One run of the dialogue, from its first prompt to its end."""

    name: str
    about: str
    answers: tuple[str, ...]
    parts: tuple[str, ...]  # What is printed before each answer.
    transcript: str  # As a terminal shows it.
    rests_on_ruling: bool  # Whether it goes where only our ruling says what is right.
    games: tuple[coverage.Answers, ...] = ()  # Only a long case lists them.
    is_about_outcome: bool = False  # Whether it leaves free what our ruling settles, and counts.
    is_random: bool = False

    @property
    def is_fixed_and_short(self) -> bool:
        """Whether it is the assignment's own case, or that of one situation."""
        return not (self.games or self.is_random)

    @property
    def has_one_right_output(self) -> bool:
        """Whether an outside autograder, which compares the whole output, can count it."""
        return not (self.rests_on_ruling or self.is_about_outcome)

    @property
    def output(self) -> str:
        """What a pipe gets, with no echo."""
        return "".join(self.parts)

    @property
    def input(self) -> str:
        """The answers, one to a line."""
        return "".join(f"{answer}\n" for answer in self.answers)


@lru_cache(maxsize=12)
def cases_for(level: Level, seed: int | None = None) -> tuple[Case, ...]:
    """Return a level's cases: the assignment's, the short and long ones, and any random ones."""
    scripts = [("assignment", "The assignment's own dialogue.", scripted(ASSIGNMENT[level]))]
    scripts += [(s.name, s.about, scripted(s.script)) for s in SITUATIONS if level in s.levels]
    cases = [_case(level, *script) for script in scripts]
    for name, about, games_at in LONG_CASES:
        if games := games_at(level):
            cases.append(case_of_games(level, name, about, games))
    if seed is not None:
        rng, about = random.Random(seed), f"Random, from seed {seed}."
        for number in range(1, RANDOM_CASES + 1):
            case = _case(level, f"random-{number:02}", about, _random_player(rng))
            cases.append(replace(case, is_random=True))
    return tuple(cases)


def case_of_games(level: Level, name: str, about: str, games: Sequence[coverage.Answers]) -> Case:
    """Make a case that plays some games, one after another."""
    case = _case(level, name, about, _in_a_row(games))
    return replace(
        case, games=tuple(games), rests_on_ruling=False, is_about_outcome=case.rests_on_ruling
    )


@lru_cache(maxsize=12)
def joined(level: Level, cases: tuple[Case, ...]) -> Case:
    """Make one case of several, by asking for another game where each would end."""
    return _case(level, "joined", "", _in_a_row(case.answers[:-1] for case in cases))


def _in_a_row(games: Iterable[Iterable[int | str]]) -> Player:
    """Return a player who gives each game's answers, and asks for another game between them."""
    script = f" {YES} ".join(" ".join(map(str, game)) for game in games)
    return scripted(f"{script} {NO}")


def untried_situations(report: Report) -> list[str]:
    """Say what a report's runs never tried, and what to type. Its level's own cases come first."""
    stand = "" if report.level is Level.TWO_CARD else f" {NO}"
    return [
        f"{situation.untried} Try `{situation.opening.replace(f' {STAND}', stand)}`."
        for situation in sorted(SITUATIONS, key=lambda situation: situation.levels == ALL_LEVELS)
        if situation.untried
        and report.level in situation.levels
        and not _has_reached(situation, report.turns)
    ]


def _has_reached(situation: Situation, turns: list[Turn]) -> bool:
    """Say whether some turns include a situation."""
    return any(map(situation.is_reached, dropwhile(lambda turn: not situation.after(turn), turns)))


def files_of(cases: Iterable[Case]) -> dict[str, str]:
    """Return plain files for any autograder, by name."""
    files: dict[str, str] = {}
    index = []
    for case in cases:
        stem = case.name if case.has_one_right_output else f"{case.name}.ruling"
        files |= {f"{stem}.in": case.input, f"{stem}.out": case.output}
        files[f"{stem}.txt"] = case.transcript
        note = "" if case.has_one_right_output else f" {RULING_NOTE}"
        index.append(f"- {stem}: {case.about}{note}\n")
    heading = (
        "For each case, NAME.in is the input, NAME.out is the output through a pipe, and NAME.txt\n"
        "is the run as a terminal shows it. Leave cases named .ruling out of a student's mark.\n\n"
    )
    return files | {"README.md": heading + "".join(index)}


def _case(level: Level, name: str, about: str, player: Player) -> Case:
    """Run the model answer with a player's answers."""
    turns = playback.run(level, player)
    answers = tuple(turn.answer.text for turn in turns if turn.answer)
    parts = tuple("\n".join([*turn.printed, f"{turn.prompt} "]) for turn in turns[:-1])
    transcript = "".join(f"{line}\n" for turn in turns for line in turn.lines)
    rests_on_ruling = any(rules.is_open_hard_21(turn, level) for turn in turns)
    return Case(name, about, answers, parts, transcript, rests_on_ruling)


def scripted(script: str) -> Player:
    """Return a player who follows a script."""
    words = iter(script.replace("|", "").split())

    def player(turn: Turn) -> Answer:
        assert turn.question is not None
        word = next(words)
        if word == STAND:
            word = str(NO) if turn.question is ANOTHER_CARD else next(words)
        return turn.question.read(word)

    return player


def _random_player(rng: random.Random) -> Player:
    """Return a player of two games with random cards, who now and then goes out of bounds."""
    another_game = iter((YES, NO))

    def pick(lowest: int, highest: int) -> int:
        # Only `random()` is promised to give the same numbers on every Python version.
        return lowest + int(rng.random() * (highest - lowest + 1))

    def player(turn: Turn) -> Answer:
        assert turn.question is not None
        lowest, highest = turn.question.valid[0], turn.question.valid[-1]
        if pick(1, 10) == 1:
            number = lowest - pick(1, 5) if pick(0, 1) else highest + pick(1, 9)
        elif turn.question is ANOTHER_GAME:
            number = next(another_game)
        elif turn.question is ANOTHER_CARD:
            number = YES if turn.hand.best_total < pick(14, 20) else NO
        else:
            number = pick(lowest, highest)
        return turn.question.read(str(number))

    return player
