"""What the page says of a shuffle is true, whatever the program did wrong."""

import random
import re
from itertools import zip_longest
from typing import NamedTuple

import pytest

from webapp.cherries.cards import code
from webapp.cherries.shuffle.verdict import judge

SWAP = "t = d[i]; d[i] = d[j]; d[j] = t"


class Program(NamedTuple):
    """A student's shuffle. It is the right one, but for the parts that are given."""

    named: str | None = None  # What the page calls its mistake, if it knows it.
    deck: tuple = (*range(52), 9999)  # With what lies past the array's end.
    loop: range = range(51, 0, -1)
    choice: str = "n % (i + 1)"
    swap: str = SWAP

    def run(self, seed):
        """Return its numbers, its deck, and the cards that each of its swaps moved."""
        generator, deck, moves = random.Random(seed), [*self.deck], []
        numbers = [generator.randrange(2**31 if seed % 2 else 2**15) for _ in self.loop]
        body = compile(f"j = {self.choice}; {self.swap}", "student", "exec")
        for i, n in zip(self.loop, numbers, strict=True):
            before = deck[:52]
            exec(body, {"d": deck, "i": i, "n": n})
            moves.append({p: deck[p] for p in range(52) if deck[p] != before[p]})
        return numbers, tuple(deck[:52]), moves


PROGRAMS = {
    "right": Program(),
    "right, down to 0": Program(loop=range(51, -1, -1)),
    "% p": Program("`rand() % p`", choice="n % i"),
    "% p + 1": Program("`rand() % p + 1`", choice="n % i + 1"),
    "% 51": Program("`rand() % 51`", choice="n % 51"),
    "% 52": Program("`rand() % 52`", choice="n % 52"),
    "% 52, upwards": Program("`rand() % 52`", loop=range(52), choice="n % 52"),
    "upwards": Program("upwards", loop=range(1, 52)),
    "from 50": Program("position 50", loop=range(50, 0, -1)),
    "from 52": Program("position 52", loop=range(52, 0, -1)),
    "idle below 2": Program("stops early", choice="n % (i + 1) if i > 1 else i"),
    "no third variable": Program("loses a card", swap="d[i] = d[j]; d[j] = d[i]"),
    "the other way": Program("loses a card", swap="d[j] = d[i]; d[i] = d[j]"),
    "stops at 2": Program(loop=range(51, 1, -1)),
    "stops at 26": Program(loop=range(51, 25, -1)),
    "% 52 + 1": Program(choice="n % 52 + 1"),
    "% (p + 1) + 1": Program(choice="n % (i + 1) + 1"),
    "% (p - 1)": Program(choice="n % max(i - 1, 1)"),
    "upwards, above p": Program(loop=range(51), choice="i + 1 + n % (51 - i)"),
    "one odd choice": Program(choice="(n + (i == 30)) % (i + 1)", named="one swap"),
    "saves the position": Program(swap="t = i; d[i] = d[j]; d[j] = t"),
    "XOR": Program(swap="d[i] ^= d[j]; d[j] ^= d[i]; d[i] ^= d[j]"),
    "p - 1": Program(swap=SWAP.replace("[i]", "[i - 1]")),
    "by value": Program(swap="pass"),
    "last card 0": Program(deck=(*range(51), 0, 0)),
    "last card never filled": Program(deck=(*range(51), -858993460, 0)),
    "cards from 1": Program(deck=tuple(range(1, 54))),
    "filled backwards": Program(deck=tuple(range(51, -2, -1))),
}


def listed_after(label, words):
    found = re.search(rf"{label}: (.*?)\.", words)
    return found[1].split(", ") if found else []


def assert_facts_are_true(verdict, deck, right, judged):
    words = " ".join(verdict.sentences)
    differing = [p for p in judged if deck[p] != right[p]]
    assert [*verdict.differing] == differing
    is_counted = f"All {len(differing)} positions" in words
    assert is_counted or listed_after("found to differ", words) == [*map(str, differing)]
    assert re.findall(r"that differs is (\d+)", words) == [*map(str, differing[:1])]
    assert listed_after("than once", words) == [code(c) for c in range(52) if deck.count(c) > 1]
    assert listed_after("Missing", words) == [code(c) for c in range(52) if c not in deck]
    assert (verdict.tone == "match") == (len(judged) == 52 and deck == right)
    assert ("Your deck is right" in words) == (verdict.tone == "match")


@pytest.mark.parametrize("name", PROGRAMS)
def test_nothing_false_is_said_of_any_program(name):
    program = PROGRAMS[name]
    for seed in range(20):
        numbers, deck, moves = program.run(seed)
        _, right, right_moves = Program().run(seed)
        pairs = enumerate(zip_longest(moves, right_moves, fillvalue={}))
        first_wrong = next((51 - done for done, (ours, due) in pairs if ours != due), None)
        for given in (numbers[: seed + 2], numbers):
            verdict = judge(given, deck)
            judged = range(51, 51 - len(given) if len(given) < 51 else -1, -1)
            assert_facts_are_true(verdict, deck, right, judged)
            assert verdict.wrong_swap in (None, first_wrong)
            is_named = program.named and given == numbers and verdict.differing
            assert bool(verdict.wrong_swap) == bool(is_named)
            assert (program.named if is_named else "") in verdict.sentences[0]
            assert ("comes of" in verdict.sentences[0]) == bool(is_named)


def test_a_deck_in_order_is_no_loop_that_stopped_after_an_idle_swap():
    numbers = [51, *Program().run(seed=1)[0][1:]]
    assert judge(numbers, tuple(range(52))).wrong_swap is None
