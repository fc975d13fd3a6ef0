"""Test cases: lists of answers, with the output that the dialogue gives for them."""

import random
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from webapp.advisor import playback
from webapp.advisor.levels import Level
from webapp.advisor.playback import Player, Turn
from webapp.advisor.program import NO, YES
from webapp.advisor.questions import ANOTHER_CARD, ANOTHER_GAME, Answer
from webapp.checker import reasons
from webapp.checker.situations import ASSIGNMENT, SITUATIONS, STAND

RANDOM_CASES = 10
MAX_SEED = 999_999_999
RULING_NOTE = "Reaches a hard 21, which the assignment does not show at this level."


@dataclass(frozen=True)
class Case:
    """One run of the dialogue, from its first prompt to its end."""

    name: str
    about: str
    answers: tuple[str, ...]
    parts: tuple[str, ...]  # What is printed before each answer.
    transcript: str  # As a terminal shows it.
    rests_on_ruling: bool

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
    """Return a level's cases: the assignment's, the named ones, and with a seed random ones."""
    scripts = [("assignment", "The assignment's own dialogue.", _scripted(ASSIGNMENT[level]))]
    scripts += [(s.name, s.about, _scripted(s.script)) for s in SITUATIONS if level in s.levels]
    if seed is not None:
        rng = random.Random(seed)
        scripts += [
            (f"random-{n:02}", f"Random, from seed {seed}.", _random_player(rng))
            for n in range(1, RANDOM_CASES + 1)
        ]
    return tuple(_case(level, *script) for script in scripts)


def files_of(cases: Iterable[Case]) -> dict[str, str]:
    """Return plain files for any autograder, by name."""
    files: dict[str, str] = {}
    index = []
    for case in cases:
        stem = case.name + (".ruling" if case.rests_on_ruling else "")
        files |= {f"{stem}.in": case.input, f"{stem}.out": case.output}
        files[f"{stem}.txt"] = case.transcript
        index.append(f"- {stem}: {case.about}{f' {RULING_NOTE}' if case.rests_on_ruling else ''}\n")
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
    rests_on_ruling = any(reasons.ruling_at(turn, level, None) for turn in turns)
    return Case(name, about, answers, parts, transcript, rests_on_ruling)


def _scripted(script: str) -> Player:
    """Return a player who follows a script."""
    words = iter(script.split())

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
