"""The referee, on right programs of many kinds and on each with a mistake for every rule."""

import csv
import json
import os
import re
import subprocess
from functools import cache
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from tests.support.advisors import edited
from tests.support.requirements import need, need_sandbox
from tests.support.servers import COMMAND, invoke
from webapp.handout.tasks import REFEREE_RULES
from webapp.marking.referee import judge
from webapp.marking.referee.discovery import NamedKeys
from webapp.marking.referee.evidence import CherriesAssignment
from webapp.marking.referee.playing import ProgramUnderTest
from webapp.marking.runner.runs import Command

FOLDER = Path(__file__).parents[2] / "programs/cherries"
KINDS = {
    "notation": ["ten as 10", "small suits", "suit first"],
    "deck": ["early reshuffle", "shuffle each round", "crash at the end"],
    "scores": ["ace is 11", "king is 13", "a bust counts"],
    "computer": ["stands on 17", "stands on 15"],
    "pots": ["lower score wins", "two cherries", "nobody pays"],
    "ending": ["plays into debt", "cannot decline"],
    "input": ["nonsense is no", "nonsense is yes"],
    "random": ["fixed seed"],
}
# Each program takes the kind of mistake at its own place in those lists.
PROGRAMS = {"scanf_style": 0, "whole_words": 1, "columns": 2, "scrolling": 5, "german": 0}
PROGRAMS |= {"menus": 1, "cursor": 4, "single_keys": 3}


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    @cache
    def built(name):
        program = tmp_path_factory.mktemp(name) / name
        sources = FOLDER / f"{name}.c", FOLDER / "fake_clock.c"
        subprocess.run([need("cc"), "-w", *sources, "-o", program], check=True)
        return str(program)

    return built


def refereed(command, mistake="", *named):
    os.environ["MISTAKE"], judge.SECONDS_APART = mistake, 0  # The programs' clock is a fake.
    verdicts = judge.referee(ProgramUnderTest(command), NamedKeys(*named))
    return {verdict.name: verdict for verdict in verdicts}


@pytest.mark.parametrize("program", PROGRAMS)
@pytest.mark.slow_except("scanf_style")
def test_every_rule_holds_for_a_right_program(in_worker, built, tmp_path, program):
    found = in_worker(refereed, Command((built(program),), tmp_path))
    results = {name: verdict.result for name, verdict in found.items() if verdict.result != "held"}
    # Its offer of a rematch hides whether a game ended at an empty pot.
    assert results == ({"ending": "unknown"} if program == "whole_words" else {})


@pytest.mark.parametrize("rule", REFEREE_RULES)
@pytest.mark.parametrize("program", PROGRAMS)
@pytest.mark.slow_except(*(f"scanf_style-{rule}" for rule in REFEREE_RULES))
def test_a_planted_mistake_breaks_its_own_rule_and_no_other(
    in_worker, built, tmp_path, program, rule
):
    mistake = KINDS[rule][PROGRAMS[program] % len(KINDS[rule])]
    found = in_worker(refereed, Command((built(program),), tmp_path), mistake)
    assert [name for name, verdict in found.items() if verdict.result == "broken"] == [rule]
    assert found[rule].screen or rule == "input"


@pytest.mark.slow
def test_our_own_console_game_keeps_every_rule(tmp_path, monkeypatch):
    """Each run gets the next deal code, so that the test is repeatable."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(judge, "SECONDS_APART", 0)
    numbered = "sh", "-c", 'echo >> runs; exec "$@" --deal $(wc -l < runs)', "sh"
    game = *numbered, *COMMAND, "cherries", "--cherries", "8"
    status, printed, _ = invoke("referee", "--json", "--no-sandbox", "--timeout", "20", "--", *game)
    results = [(rule["name"], rule["result"]) for rule in json.loads(printed)["rules"]]
    assert status == 0
    assert results == [(name, "held") for name in REFEREE_RULES]


def test_a_broken_rule_comes_with_the_sum_and_the_screen(built, tmp_path, monkeypatch):
    monkeypatch.setenv("MISTAKE", "stands on 17")
    monkeypatch.setattr(judge, "SECONDS_APART", 0)
    monkeypatch.chdir(tmp_path)
    status, printed, _ = invoke("referee", "--", built("columns"))
    cards = printed.partition("The computer drew on 16 (")[2].partition(")")[0].split()
    assert status == 1
    assert re.match(
        r"\d of 8 checked rules held; broken: computer.* Not checked: .*winner", printed
    )
    assert len(cards) >= 2
    assert all(card in printed.partition("  | Human: ")[2] for card in cards)


def variant(folder, name, *changes):
    (folder / "odd.c").write_text(edited((FOLDER / f"{name}.c").read_text(), *changes))
    sources = folder / "odd.c", FOLDER / "fake_clock.c"
    subprocess.run([need("cc"), "-w", f"-I{FOLDER}", *sources, "-o", folder / "odd"], check=True)
    return Command(("./odd",), folder)


@pytest.mark.parametrize(
    "changes",
    [
        ("hands[side][i]", "hands[side][side ? sizes[1] - 1 - i : i]"),
        ('menu("Take a card", "Stay")', '!menu("Stay", "Take a card")', '"1) %s', '"\\n1) %s'),
    ],
    ids=["the computer's cards from right to left", "one key to stand and to go on"],
)
@pytest.mark.slow
def test_an_unusual_right_program_breaks_nothing(in_worker, tmp_path, changes):
    found = in_worker(refereed, variant(tmp_path, "menus", *changes))
    assert {verdict.result for verdict in found.values()} == {"held"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("printf 'Name? '; read a; kill -SEGV $$", "It stopped before a round"),
        (
            "while printf 'Go? ' && read a && printf 'Seven. More? ' && read a; do :; done",
            "no card",
        ),
    ],
)
def test_naming_the_keys_is_not_advised_where_that_cannot_help(script, words):
    stderr = invoke("referee", "--", "sh", "-c", script)[2]
    assert words in stderr
    assert "--draw-key" not in stderr


@pytest.mark.slow
def test_keys_that_cannot_be_found_can_be_named(in_worker, tmp_path):
    command = variant(tmp_path, "columns", "'y', 'n'", "'+', '-'", " (y/n)", "")
    status, _, stderr = invoke("referee", "--", "env", "-C", tmp_path, "./odd")
    assert status == 2
    assert "--draw-key" in stderr
    found = in_worker(refereed, command, "", *"+-+-")
    assert {verdict.result for verdict in found.values()} == {"held"}


@pytest.mark.parametrize(("program", "words"), [("true", "without a question"), ("yes", "64 KB")])
def test_what_is_no_game_cannot_be_played(program, words):
    status, _, stderr = invoke("referee", "--", program)
    assert status == 2
    assert words in stderr


def test_mark_gives_evidence_on_cherries_and_no_mark(tmp_path):
    need_sandbox()
    source = (FOLDER / "scanf_style.c").read_text()
    (tmp_path / "in").mkdir()
    (tmp_path / "in/Seeded.c").write_text(source.replace("time(NULL)", "1").replace(": 15", ": 16"))
    (tmp_path / "in/Missing Semicolon.c").write_text(source.replace("top = 0;", "top = 0"))
    options = "--assignment", "cherries", "--otherwise", "50", "--out", tmp_path / "out"
    assert invoke("mark", tmp_path / "in", *options)[0] == 0
    with (tmp_path / "out/marks.csv").open() as file:
        rows = [
            (row["mark"], row["broken"], row["computer"], row["deck"])
            for row in csv.DictReader(file)
        ]
    assert rows == [("", "", "", ""), ("", "2", "broken", "held")]
    sheet = BeautifulSoup((tmp_path / "out/feedback/Seeded.html").read_text(), "html.parser")
    assert "The computer drew on 16" in sheet.select_one("[data-rule=computer]").text
    assert "humanCherries (line 10)" in sheet.text
    assert re.search("checked rules held; broken: computer.* Not checked: .*winner", sheet.text)
    assert "Welcome to BLACKJACK" in sheet.select_one(".screens").text


def refereed_by_mark(assess, *changes):
    source = edited((FOLDER / "scanf_style.c").read_text(), *changes)
    return assess(source, assignment=CherriesAssignment()).programs[0]


@pytest.mark.slow
def test_a_program_that_deals_both_hands_unasked_is_played_alike_each_time(assess):
    dealt = """human = computer = 0; printf("You:"); human += drawCard(1); human += drawCard(1);
        printf("\\nComputer:"); computer += drawCard(1); computer += drawCard(1);
        printf("\\nYour score: %d\\n", human); if (yesNo("Draw again? "))"""
    changes = "human = computer = 0;", dealt
    first, second = (refereed_by_mark(assess, *changes) for _ in range(2))
    results = {verdict.name: verdict.result for verdict in first.rules}
    assert results["deck"] == "held"
    assert "broken" not in results.values()
    assert first.rules == second.rules
    assert first.screens == second.screens


def test_a_program_without_a_deck_breaks_that_rule(assess):
    found = refereed_by_mark(assess, "cards[top++]", "rand() % 52")
    assert [verdict.name for verdict in found.rules if verdict.result == "broken"] == ["deck"]


@pytest.mark.slow
def test_a_shuffle_that_is_seeded_by_the_process_id_is_random(assess):
    found = refereed_by_mark(assess, "time(NULL)", "getpid()")
    assert {verdict.result for verdict in found.rules} == {"held"}
