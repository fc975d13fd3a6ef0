"""`dialogue`, `check` and `cases` on the console."""

import os
import signal
import subprocess
import sys
from unittest.mock import ANY

import pytest

from tests.support.advisors import TEXTBOOK
from tests.support.games import answers_in, assignment
from tests.support.servers import COMMAND, command, invoke, press_ctrl_c
from webapp.advisor.assignment import Level
from webapp.checker.cases import cases_for


@pytest.mark.parametrize("level", Level)
def test_dialogue_in_a_terminal_is_the_assignments_dialogue(level):
    terminal, program_side = os.openpty()
    shown = b""
    with subprocess.Popen([*COMMAND, "dialogue", level], stdin=program_side, stdout=program_side):
        for typed in answers_in(assignment(level)):
            shown += os.read(terminal, 999)
            while not shown.endswith((b"): ", b"card: ", b"total: ")):
                shown += os.read(terminal, 999)
            os.write(terminal, f"{typed}\n".encode())
    while not shown.endswith(b"\n"):
        shown += os.read(terminal, 999)
    assert shown.decode().replace("\r\n", "\n") == assignment(level)


@pytest.mark.parametrize("given", [b"11 10 17 0", b"\xef\xbb\xbf11\r\n10\r\n17\r\n0\r\n"])
def test_dialogue_through_a_pipe_does_not_echo(given):
    assert command("dialogue", "2-card", given=given) == (
        0,
        "Enter card (1-13): Enter card (1-13): Total(s): 20\n"
        "Enter dealer's total: YOU WON!!\nAnother game (1:Yes/0:No): ",
        "",
    )


def test_dialogue_rejects_stray_bytes_and_ends_quietly_with_its_input():
    printed = "Enter card (1-13): Error card must be between 1 and 13!\nEnter card: "
    assert command("dialogue", "2-card", given=b"\xff\n") == (0, printed, "")


def test_dialogue_ends_quietly_on_ctrl_c():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        [*COMMAND, "dialogue", "2-card"],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **pipes,
    ) as program:
        assert program.stdout.read(19) == b"Enter card (1-13): "
        press_ctrl_c(program)
        assert program.wait(10) == 130
        assert program.stdout.read() == b""
        assert program.stderr.read() == b""


def test_the_console_commands_load_no_heavy_library():
    listing = [
        sys.executable,
        "-c",
        "import sys, webapp.cli.check, webapp.cli.play; print(*sys.modules)",
    ]
    loaded = set(subprocess.check_output(listing, text=True).split())
    assert "webapp.checker.paste.runs" in loaded
    assert not loaded & {"numpy", "sqlalchemy", "flask", "uvicorn"}


def test_check_exits_0_1_or_2(tmp_path):
    case = cases_for(Level.TWO_CARD)[0]
    (tmp_path / "in").write_text(case.input)

    def status(text, *options):
        return invoke("check", "2-card", "-", *options, given=text.encode())[0]

    assert status(case.transcript) == status(case.output, "--inputs", tmp_path / "in") == 0
    assert status(case.transcript.lower()) == status(case.transcript[:43]) == 1
    assert status(case.output) == status("") == invoke("check", "2-card", tmp_path / "no")[0] == 2


def test_check_reads_source_too():
    assert invoke("check", "unlimited", "-", given=TEXTBOOK)[:2] == (0, ANY)
    status, printed, _ = invoke("check", "2-card", "-", given=TEXTBOOK)
    assert status == 1
    assert "void endResult(int): wrongly declared. Line 80" in printed


def test_check_prints_the_difference_and_keeps_control_characters_from_the_terminal():
    run = "\x07$\n" + assignment("2-card").replace("Total(s): 20", "Total(s):  20")
    printed = invoke("check", "2-card", "-", given=run.encode())[1]
    assert (
        "Line 4: The spaces differ.\n"
        "  expected: Total(s):·20\n"
        "  yours:    Total(s):··20\n"
        "                      ^\n"
    ) in printed
    assert "  answers:  11 10\n" in printed
    assert printed.endswith("they differ.\n  1: ␇$\n")


@pytest.mark.parametrize("level", Level)
def test_cases_writes_three_plain_files_for_each_case(tmp_path, level):
    assert invoke("cases", level, "--seed", "7", "--out", tmp_path / "new")[0] == 0
    assert (tmp_path / "new/assignment.txt").read_bytes().decode() == assignment(level)
    inputs = list((tmp_path / "new").glob("*.in"))
    assert len(inputs) == len(cases_for(level)) + 10
    for path in inputs:
        largest = 273 if path.stem == "every-result" else 99  # That case tries a total plus 256.
        assert all(-99 <= int(line) <= largest for line in path.read_text().splitlines())
        assert path.with_suffix(".out").read_text().endswith("Another game (1:Yes/0:No): ")
        assert path.with_suffix(".txt").read_text().endswith("Another game (1:Yes/0:No): 0\n")


def test_cases_overwrites_no_file_of_the_users(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    assert invoke("cases", "2-card", "--out", tmp_path)[0] == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_seed_always_gives_the_same_cases_and_another_seed_others():
    assert " ".join(cases_for(Level.UNLIMITED, 7)[-1].answers) == "12 12 0 17 1 1 3 1 5 0 18 0"
    assert cases_for(Level.UNLIMITED, 8)[-1].answers != cases_for(Level.UNLIMITED, 7)[-1].answers


def test_just_the_unlimited_cases_that_reach_a_hard_21_are_labelled():
    cases = [case for seed in range(10) for case in cases_for(Level.UNLIMITED, seed)]
    for case in cases:  # Only after a hard 21 does the dealer's prompt follow a card's.
        skips_totals = any(f"{end} Enter dealer" in case.output for end in ("13):", "card:"))
        assert case.has_one_right_output != skips_totals
    assert any(case.rests_on_ruling for case in cases if case.name.startswith("random"))
    assert not any(case.rests_on_ruling for case in cases_for(Level.THREE_CARD, 1))
