"""Cherries on the console."""

import os
import re
import signal
import subprocess

from tests.support.servers import COMMAND, invoke, press_ctrl_c


def test_a_deal_code_gives_the_browsers_cards_in_two_columns(player):
    player.start()
    page = player.move("draw draw stand")
    status, printed, _ = invoke("cherries", "--deal", " WEEK3", given="y\nY\nn\nn\n")
    table = printed.rpartition("Human: ")[2].splitlines()[1:]
    assert [line[:2] for line in table[:2]] == page.cards("human")
    assert re.findall(r"(?m)^.{32}(\w\w)$", "\n".join(table)) == page.cards("computer")
    assert f"Score: {page.value('#human-score')}" in printed
    assert f"{page.words('#round-result')}\nShall we continue? (y/n) " in printed
    assert status == 0
    assert printed.startswith("Welcome")
    assert printed.endswith("Goodbye!\n")
    assert printed.replace("\n", "").isprintable()


def test_every_answer_is_validated_and_the_end_of_input_is_quiet():
    status, printed, stderr = invoke("cherries", given=b"\n1\nyy\n\xff\nn\nmaybe\n")
    assert status == 0
    assert printed.count("Please answer y or n.") == 5
    assert stderr == ""


def test_an_empty_pot_ends_the_game_without_a_question():
    printed = invoke("cherries", "--cherries", "1", "--deal", "week3", given="n\n")[1]
    assert "continue?" not in printed
    assert "The computer won the game!" in printed


def test_bad_options_are_named():
    assert "--cherries" in invoke("cherries", "--cherries", "0")[2]
    assert "40 characters" in invoke("cherries", "--deal", "x" * 41)[2]


def test_on_a_terminal_each_round_clears_the_screen_and_ctrl_c_is_quiet():
    terminal, program_side = os.openpty()
    with subprocess.Popen(
        [*COMMAND, "cherries"],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **dict.fromkeys(("stdin", "stdout"), program_side),
        stderr=subprocess.PIPE,
    ) as program:
        for answer in (b"n\n", b"y\n", b""):
            shown = b""
            while not shown.endswith(b"(y/n) "):
                shown += os.read(terminal, 999)
            os.write(terminal, answer)
        press_ctrl_c(program)
        assert program.wait(10) == 130
        assert program.stderr.read() == b""
    assert b"\x1b[2J" in shown.partition(b"Human: ")[0]
