"""Test cases: lists of answers, with the output that the dialogue gives for them."""

import random
from collections.abc import Iterator
from dataclasses import dataclass

from webapp.course import reasons
from webapp.course.situations import ASSIGNMENT, SITUATIONS, STAND
from webapp.rules.advisor import Level
from webapp.rules.conversation import Conversation
from webapp.rules.questions import ANOTHER_CARD, ANOTHER_GAME, NO, YES

RANDOM_CASES = 10
MAX_SEED = 999_999_999
RULING_NOTE = "Reaches a hard 21, which the assignment does not show at this level."


@dataclass(frozen=True)
class Case:
    """One run of the dialogue, from its first prompt to its end."""

    name: str
    about: str
    answers: tuple[str, ...]
    output: str  # As a pipe gets it, with no echo.
    transcript: str  # As a terminal shows it.
    rests_on_ruling: bool

    @property
    def input(self) -> str:
        """The answers, one to a line."""
        return "".join(f"{answer}\n" for answer in self.answers)


def cases_for(level: Level, seed: int | None = None) -> list[Case]:
    """Return a level's cases: the assignment's, the named ones, and with a seed random ones."""
    scripts = [("assignment", "The assignment's own dialogue.", ASSIGNMENT[level].split())]
    scripts += [(s.name, s.about, s.script.split()) for s in SITUATIONS if level in s.levels]
    if seed is not None:
        rng = random.Random(seed)
        scripts += [
            (f"random-{n:02}", f"Random, from seed {seed}.", list(_random_answers(level, rng)))
            for n in range(1, RANDOM_CASES + 1)
        ]
    return [_case(level, *script) for script in scripts]


def files_of(cases: list[Case]) -> dict[str, str]:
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


def _case(level: Level, name: str, about: str, script: list[str]) -> Case:
    """Play a script through the dialogue."""
    now = Conversation(level)
    answers, output, transcript, rests_on_ruling = [], "", "", False
    for word in script:
        if word == STAND and now.question is not ANOTHER_CARD:
            continue
        answers.append(str(NO) if word == STAND else word)
        output += f"{now.waiting().prompt} "
        transcript += "".join(f"{line}\n" for line in now.reply_typed(answers[-1]))
        output += "".join(f"{line}\n" for line in now.printed)
        rests_on_ruling |= reasons.ruling_at(now, level, answers[-1]) is not None
    return Case(name, about, tuple(answers), output, transcript, rests_on_ruling)


def _random_answers(level: Level, rng: random.Random) -> Iterator[str]:
    """Play two games with random cards, and now and then a number that is out of bounds."""

    def pick(lowest: int, highest: int) -> int:
        # Only `random()` is promised to give the same numbers on every Python version.
        return lowest + int(rng.random() * (highest - lowest + 1))

    now, games_left = Conversation(level), 2
    while question := now.question:
        if pick(1, 10) == 1:
            number = question.lowest - pick(1, 5) if pick(0, 1) else question.highest + pick(1, 9)
        elif question is ANOTHER_GAME:
            games_left -= 1
            number = YES if games_left else NO
        elif question is ANOTHER_CARD:
            number = YES if now.hand.best_total < pick(14, 20) else NO
        else:
            number = pick(question.lowest, question.highest)
        now.reply_typed(str(number))
        yield str(number)
