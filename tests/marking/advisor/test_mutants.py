"""Changes each comparison, constant and operator of some right advisors, one at a time.

Each such mutant must fail a case, or else print what its original prints in thousands of random
games. Those games are made here, and share no code with the cases.
"""

import random
import re
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from tests.support.advisors import BY_LINES, FOLDER, TEXTBOOK, at_level, compiled
from webapp.advisor.assignment import Level
from webapp.checker.cases import cases_for
from webapp.marking.advisor.one_case import judge_piped
from webapp.marking.runner.runs import Command

PROGRAMS = {
    "textbook": (TEXTBOOK, Level.UNLIMITED),
    "by lines": (BY_LINES, Level.UNLIMITED),
    "aces high": ((FOLDER / "aces_high.c").read_text(), Level.UNLIMITED),
    "3-card": (at_level("3-card"), Level.THREE_CARD),
    "2-card": (at_level("2-card"), Level.TWO_CARD),
}
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
OTHER_OPERATORS = {"+": "-", "-": "+", "+=": "-=", "-=": "+=", "++": "--", "--": "++", "!": ""}
OTHER_OPERATORS |= {"&&": "||", "||": "&&"}
TOKEN = re.compile(
    r"""(?s:/\*.*?\*/)|//.*|\#include.*|"[^"\n]*"|[A-Za-z_]\w*|\d+|[-+<>=!]=|&&|\|\||\+\+|--|[-+<>!]"""
)
RESULTS = re.compile(r"YOU WON!!|YOU LOST!!|TIE")


def mutants_of(source):
    for token in TOKEN.finditer(source):
        old = token[0]
        others = [new for new in COMPARISONS if old in COMPARISONS and new != old]
        others += [OTHER_OPERATORS[old]] if old in OTHER_OPERATORS else []
        others += [f"({int(old) + step})" for step in (-1, 1)] if old.isdigit() else []
        for new in others:
            place = f"line {source.count(chr(10), 0, token.start()) + 1}: {old} to {new}"
            yield place, source[: token.start()] + new + source[token.end() :]


def random_game(rng, level):
    """Return one game's answers, and whether it reaches a hard 21 at the unlimited level."""
    answers, cards, ranks = [], [], rng.choice([range(1, 14), range(1, 4), (1, 1, 2, 10)])

    def give(answer, lowest, highest):
        while rng.random() < 0.1:
            answers.append(rng.choice([lowest - rng.randint(1, 30), highest + rng.randint(1, 30)]))
        answers.append(answer)

    while True:
        cards.append(rng.choice(ranks))
        give(cards[-1], 1, 13)
        hard = sum(min(card, 10) for card in cards)
        if len(cards) < 2:
            continue
        if hard > 21:
            return answers, False
        if hard == 21 and level is Level.UNLIMITED:
            return [*answers, 0, rng.randint(17, 26)], True
        is_offered = hard < 21 and not (hard == 11 and 1 in cards) and len(cards) < level.most_cards
        if is_offered:
            give(int(rng.random() < 0.85), 0, 1)
        if not (is_offered and answers[-1]):
            give(rng.randint(17, 26), 17, 26)
            return answers, False


def behaviour(program, games):
    """Return all that is printed in ordinary games, and only the results after a hard 21."""
    printed = []
    for is_wanted in (False, True):
        chosen = ["\n".join(map(str, answers)) for answers, is_21 in games if is_21 == is_wanted]
        typed = "\n1\n".join(chosen) + "\n0\n"
        run = chosen and subprocess.run(
            program, input=typed, capture_output=True, text=True, timeout=20
        )
        printed.append(run.stdout if run else "")
    return printed[0], RESULTS.findall(printed[1])


def fate_of_mutants(source, level, folder):
    rng, fates = random.Random(1), {}
    games = [random_game(rng, level) for _ in range(20_000)]
    right = behaviour(compiled(source, Path(folder)), games)
    cases = [case for case in cases_for(level) if not case.rests_on_ruling]
    for number, (place, mutant) in enumerate(mutants_of(source)):
        try:
            program = compiled(mutant, Path(folder))
        except subprocess.CalledProcessError:
            fates[number, place] = "does not compile"
            continue
        if not all(judge_piped(level, case, Command((program,)), 0.1).has_passed for case in cases):
            fates[number, place] = "fails a case"
        else:
            fates[number, place] = (
                "behaves alike" if behaviour(program, games) == right else "MISSED"
            )
    return fates


@pytest.mark.slow
@pytest.mark.parametrize("name", PROGRAMS)
def test_no_wrong_mutant_passes_every_case(in_worker, tmp_path, name):
    fates = in_worker(fate_of_mutants, *PROGRAMS[name], tmp_path)
    counts = Counter(fates.values())
    print(name, dict(counts))
    assert [place for (_, place), fate in fates.items() if fate == "MISSED"] == []
    assert counts["fails a case"] > counts["behaves alike"] > 0
