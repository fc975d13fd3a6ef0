"""The handout's files, and the self-test with each compiler."""

import io
import os
import re
import subprocess
import zipfile

import pytest
from bs4 import BeautifulSoup

from tests.support.advisors import (
    END,
    FREE_DESIGNS,
    GLOBALS,
    LOGIC,
    NEEDS_SET_UP,
    RIGHT,
    RUNNING,
    START,
    STUBS,
    TEXTBOOK,
    WORDING,
    at_level,
    edited,
    textbook,
)
from tests.support.games import assignment
from tests.support.requirements import need
from tests.support.servers import invoke
from webapp.advisor.assignment import Level
from webapp.handout.files import c_files

MINGW = "x86_64-w64-mingw32-gcc"
SAMPLES = RIGHT | FREE_DESIGNS | WORDING | LOGIC | RUNNING
SAMPLES |= {"stubs": STUBS, "globals": GLOBALS, "needs set-up": NEEDS_SET_UP}
SAMPLES["main calls value"] = textbook(
    *("value(validateCard());", "validateCard(); if (points > 10) points = 10;", START, "value(1);")
)


@pytest.fixture
def selftest(tmp_path):
    """Build and run the self-test. Return what it prints, and the names of the tests that fail."""
    folder = tmp_path / "my home work"
    folder.mkdir()

    def selftest(source, compiler="cc", level="unlimited", *, start=(), env=None):
        (folder / "selftest.c").write_text(c_files(Level(level))["selftest.c"])
        (folder / "advisor.c").write_text(source)
        subprocess.run([need(compiler), "selftest.c", "-o", "test.exe"], cwd=folder, check=True)
        ended = subprocess.run(
            [*start, "./test.exe"], cwd=folder, env=env, capture_output=True, text=True, timeout=120
        )
        failed = re.findall(r"(?m)^  FAIL  ([\w-]+)", ended.stdout)
        assert re.search(rf"\n\d+ passed, {len(failed)} failed\n\Z", ended.stdout)
        assert ended.returncode == bool(failed)
        assert len([*folder.iterdir()]) == 3
        return ended.stdout, failed

    return selftest


@pytest.mark.parametrize("level", Level)
def test_the_command_and_the_page_give_the_same_three_files(app, tmp_path, level):
    assert invoke("handout", level.value, "--out", tmp_path / "out")[0] == 0
    files = {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    page = BeautifulSoup(app.test_client().get("/handout/").text, "html.parser")
    download = app.test_client().get(page.select_one(f'a[href$="{level}.zip"]')["href"])
    with zipfile.ZipFile(io.BytesIO(download.data)) as archive:
        assert {
            entry.rpartition("/")[2]: archive.read(entry) for entry in archive.namelist()
        } == files
    assert sorted(files) == ["advisor.c", "selftest.c", "task.html"]
    task = BeautifulSoup(files["task.html"], "html.parser")
    assert task.select_one("#dialogue").text.strip() == assignment(level.value).strip()
    for compiler in ("cc", "clang"):
        command = [need(compiler), "-Wall", "-Werror", "advisor.c"]
        subprocess.run(command, cwd=tmp_path / "out", check=True)


def test_the_command_never_replaces_a_students_work(tmp_path):
    (tmp_path / "advisor.c").write_text("mine")
    status, _, stderr = invoke("handout", "2-card", "--out", tmp_path)
    assert status == 2
    assert str(tmp_path) in stderr
    assert (tmp_path / "advisor.c").read_text() == "mine"


@pytest.mark.parametrize("compiler", ["cc", "clang"])
@pytest.mark.parametrize("level", Level)
@pytest.mark.slow_except("unlimited-cc")
def test_a_right_program_passes_and_the_starter_fails_everything(selftest, level, compiler):
    assert selftest(at_level(level.value), compiler, level)[1] == []
    assert "\n0 passed" in selftest(c_files(level)["advisor.c"], compiler, level)[0]


@pytest.mark.parametrize("sample", SAMPLES)
@pytest.mark.slow_except(
    "textbook",
    "globals named like the library's functions",
)
def test_it_agrees_with_mark_on_every_function_and_fixed_case(selftest, assess, sample):
    is_cpp = "<iostream>" in SAMPLES[sample]
    (result,) = assess(SAMPLES[sample]).programs
    printed, failed = selftest(SAMPLES[sample], "c++" if is_cpp else "cc", result.level)
    tested = re.findall(r"(?m)^  (?:ok|FAIL) +([\w-]+)", printed)
    by_mark = {case for mistake in result.grade.mistakes for case in mistake.cases}
    by_mark |= {
        re.search(r"(\w+)\(", function.signature)[1]
        for function in result.functions
        if function.problem
    }
    assert set(failed) == by_mark & set(tested), printed
    assert (result.mark(5) == 100) == (sample in {*RIGHT, *FREE_DESIGNS, "needs set-up"})


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (textbook("card > 10 ?", "card > 11 ?"), "`value(11)` returned 11; expected 10"),
        (RUNNING["no ampersand"], "Your program crashed. Look for a missing &"),
        (edited(TEXTBOOK, "endResult", "result"), "It is missing. Define `void endResult("),
        (edited(TEXTBOOK, "int value(", "long value("), "Its types must be those of `int value("),
        (textbook("value(validateCard())", "validateCard()"), "but getCard never calls it"),
        (WORDING["a break after a prompt"], "Your line ends too early"),
        (textbook('printf("TIE\\n")', "for (;;)"), "endless loop"),
    ],
    ids=lambda text: "" if "\n" in text else None,
)
@pytest.mark.slow_except("-`value(11)` returned 11; expected 10")
def test_a_failure_is_explained_and_the_other_tests_still_run(selftest, source, words):
    printed = selftest(source)[0]
    assert words in printed
    assert "  ok    anotherCardOrGame" in printed


@pytest.mark.slow
def test_it_works_on_windows(selftest, tmp_path):
    quiet = {"WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml=;winemenubuilder.exe=d"}
    wine = {"start": [need("wine")], "env": os.environ | quiet}
    wine["env"]["WINEPREFIX"] = str(tmp_path / "wine")
    source = "#include <windows.h>\n#include <conio.h>\n#include <unistd.h>\n" + textbook(
        *(START, 'system("cls"); Sleep(9000); sleep(9);', END, 'system("pause"); _getch();'),
        *('printf("TIE\\n")', "*(volatile int *)0 = 0"),
        *("    return card > 10", "while (card == 9 && ftell(stdout) == 0); return card > 10"),
    )
    printed, failed = selftest(source, MINGW, **wine)
    assert {"value", "endResult", "tie"} <= set(failed)
    assert not {"validateCard", "totals", "getCard", "win", "loss", "dealer-bust"} & set(failed)
    assert "`value(9)` never returned" in printed
    assert "program crashed" in printed


@pytest.mark.slow
def test_on_windows_the_programs_globals_clash_with_none_of_ours(tmp_path):
    (tmp_path / "selftest.c").write_text(c_files(Level.UNLIMITED)["selftest.c"])
    (tmp_path / "advisor.c").write_text(RIGHT["globals named like the library's functions"])
    assert subprocess.run([need(MINGW), "-w", "selftest.c"], cwd=tmp_path).returncode == 0


def test_a_mistake_in_a_long_case_is_shown_by_one_game(selftest):
    printed, failed = selftest(LOGIC["no bust with two aces"])
    assert failed == ["every-bust"]
    assert len(re.search("one to a line:(.*)", printed)[1].split()) <= 10


def test_a_card_on_a_hard_21_must_lose_the_hand(selftest):
    printed, failed = selftest(LOGIC["a card on a hard 21 does not lose"])
    assert failed == ["hard-21-result"]
    assert "should be: YOU LOST!!" in printed


def test_aces_that_are_left_over_from_a_bust_fail(selftest):
    assert selftest(LOGIC["aces carry over from a bust"])[1] == ["every-restart"]


def test_a_line_that_is_merely_too_short_gets_no_hint_about_line_breaks(selftest):
    assert "\\n" not in selftest(WORDING["one exclamation mark"])[0]


@pytest.mark.parametrize("compiler", ["cc", "clang"])
def test_the_compiler_speaks_of_the_students_own_file(tmp_path, compiler):
    def messages(source):
        (tmp_path / "advisor.c").write_text(source)
        command = [need(compiler), "-Wreturn-type", "selftest.c"]
        said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr
        return re.findall(r"(?m)^.*: (?:warning|error): .*", said)

    (tmp_path / "selftest.c").write_text(c_files(Level.UNLIMITED)["selftest.c"])
    assert messages(edited(TEXTBOOK, "    return 0;\n", "")) == []
    assert "advisor.c:53" in messages(edited(TEXTBOOK, "    return points;\n", ""))[0]
    unclosed = messages(edited(TEXTBOOK, "return points;\n}", "return points;"))
    assert "advisor.c" in unclosed[0]
    assert not [line for line in unclosed if line.startswith("selftest.c")]


def test_a_failed_case_shows_the_game_that_led_to_it(selftest):
    printed = selftest(LOGIC["tie loses"])[0]
    shown = re.search(r"so far:\n((?: +\d+ \| .*\n)+) +Line (\d+) should be: TIE", printed)
    lines = [line.partition(" | ")[2] for line in shown[1].splitlines()]
    assert len(lines) == int(shown[2]) - 1
    assert lines[0].startswith("Enter card (1-13): ")
    assert lines[-1].startswith("Enter dealer's total: ")


def test_totals_that_leaves_lost_alone_is_pointed_out_and_costs_no_mark(selftest, assess):
    assert "  ok    totals\n" in selftest(TEXTBOOK)[0]
    source = textbook("*pLost = total > 21;", "if (total > 21) *pLost = 1;")
    source = edited(source, "totals(total, numAces, &", "lost = 0; totals(total, numAces, &")
    printed, failed = selftest(source)
    assert "  NOTE  totals\n        `totals(15, 0, &lost, &highestTotal)`, called with" in printed
    assert (failed, assess(source).mark) == ([], 100)


def test_a_parameter_named_value_is_no_call_of_that_function(selftest):
    source = at_level("3-card").replace("value(validateCard())", "points(validateCard())")
    source = "int points(int value) { int n = value; return n > 10 ? 10 : n; }\n" + source
    assert selftest(source, level="3-card")[1] == ["value"]
