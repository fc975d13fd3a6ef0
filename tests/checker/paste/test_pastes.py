"""What surrounds a run in a paste, how it was typed, and what it never tried."""

import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.support.advisors import TEXTBOOK
from tests.support.games import assignment, talk
from webapp.advisor.assignment import Level
from webapp.checker.cases import untried_situations
from webapp.checker.comparison import wording
from webapp.checker.paste.runs import check_paste as check
from webapp.checker.refusals import UncheckableError

UNLIMITED = Level.UNLIMITED
LINES = talk(UNLIMITED, "10 8 0 17 0")[0]
RUN = "\n".join(LINES) + "\n"
PIPED = re.sub(r"(?m)(?<=: )(10|8|0|17)\n", "", RUN)
GIT_BASH = "me@PC MINGW64 ~/cards (main)\n"


def outcome(text, inputs=""):
    """Return the verdict, the lines that differ, and the lines in doubt."""
    report = check(UNLIMITED, text, inputs)
    assert ("could not be checked" in wording.headline(report)) == bool(
        report.doubts and not report.differences
    )
    return (
        report.verdict,
        [difference.line for difference in report.differences],
        [doubt.line for doubt in report.doubts],
    )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("me@lab:~/cards$ gcc a.c\na.c:3: warning: x\nme@lab:~/cards$ ./a.out", "me@lab:~/cards$"),
        ("(base) me@Laptop cards % ./3card", "(base) me@Laptop cards % echo $?\n0"),
        ("[me@lab cards]$ ./totals", "^C\n[me@lab cards]$"),
        ("PS C:\\card> .\\a.exe", "\nPS C:\\card>"),
        (f"{GIT_BASH}$ gcc a.c\n\n{GIT_BASH}$ ./a.exe", f"\n{GIT_BASH}$ "),
        ("LAB+Ann Lee@PC-7 UCRT64 /c/My Work\n$ ./a", "\nLAB+Ann Lee@PC-7 UCRT64 /c/My Work\n$"),
        ("me@PC ~\n$ ./a.exe", "\nme@PC ~\n$"),
        ("C:\\card>a.exe", "Press any key to continue . . ."),
        ("Script started on 2026-01-01\n$ ./a.out", "$ exit\nScript done on 2026-01-01"),
        ("", "\nProcess returned 0 (0x0)   execution time : 8.1 s\nPress any key to continue."),
        ("", "\nC:\\a\\a.exe (process 44) exited with code 0."),
    ],
)
def test_a_shells_or_an_ides_lines_are_passed_over_quietly(before, after):
    assert outcome(f"{before}\n{RUN}{after}") == ("match", [], [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"$ ./a.out\nWelcome\n{RUN}", ("differs", [2], [])),
        (f"$ ./a.out\n\n{RUN}", ("differs", [2], [])),
        (f"$ ./a.out\n{RUN}Bye\n$", ("match", [], [9])),
        (f"{GIT_BASH}$ ./a.exe\nWelcome\n{RUN}\n{GIT_BASH}$", ("differs", [3], [])),
        (f"$ ./a.out\n{RUN}Saving session...\n[Process completed]", ("match", [], [9])),
        (f"lab λ ./a.out\nWelcome\n{RUN}lab λ", ("differs", [2], [10])),
        (f"Welcome\n{RUN}Bye", ("match", [], [1, 9])),
        (f"$ make run\ncc a.c\n{RUN}", ("match", [], [2])),
        (f"$ ./a.out\n{RUN}$ ./a.out\n{RUN}", ("match", [], [])),
        (f"$ ./a.out\n{RUN}$ ./a.out\n{RUN.replace('WON', 'LOST')}", ("differs", [15], [])),
        (f"{RUN}-- again --\n{RUN.replace('WON', 'LOST')}", ("differs", [14], [8])),
        (f"{RUN}\nEnter card (1-13): 5", ("differs", [8, 9], [])),
        (f"{RUN}Bye\nYOU WON!!", ("differs", [9], [8])),
        (f"$ ./a.out\n{LINES[0]}\n$ ./a.out\n{RUN}", ("incomplete", [], [])),
        (RUN.replace("WON!!\n", "WON!!\\n"), ("differs", [6], [])),
        (RUN.replace("game (1:Yes/", "game (1:Yes\\"), ("differs", [7], [])),
    ],
    ids=range(16),
)
def test_only_what_is_surely_the_programs_differs_and_every_run_is_checked(text, expected):
    assert outcome(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (RUN.replace("10\nEnter card (1-13): 8\n", "10 8\nEnter card (1-13): "), ("match", [], [])),
        (RUN.replace(": 10", ": \n10"), ("match", [], [2])),
        (RUN.replace(": 10", ": 0\b10\b"), ("match", [], [])),
        (RUN.replace("game (1:Yes/0:No): 0", "game (1:Yes/0:No): ^C"), ("incomplete", [], [])),
        ("10\n8\n0\n17\n0\n" + PIPED, ("match", [], [])),
        (re.sub(r"(?m)(?<!\(s\)): (\d+)\n", r":\1\n ", RUN), ("match", [], [])),
        (re.sub(r"(?m)(?<!\(s\)): (\d+)\n", r": \1\n\1\n", RUN), ("match", [], [2, 4, 7, 9, 12])),
    ],
    ids=["one line", "extra Enter", "cursor keys", "Ctrl-C", "delayed", "CLion", "double echo"],
)
def test_typing_and_echoing_are_not_blamed_on_the_program(text, expected):
    assert outcome(text) == expected


def test_a_space_that_may_have_been_typed_is_said_to_be_unsettled():
    report = check(UNLIMITED, RUN.replace(": 17", ":  17"))
    assert wording.TYPED_SPACE in wording.remarks(report)
    assert report.verdict == "differs"
    assert wording.is_unsure(report)
    assert wording.headline(report).endswith("but how the answers were typed may be the cause.")


@pytest.mark.parametrize("change", [(": 17", ":17"), ("(s): 18", "(s):  18"), ("WON!!", "WON!")])
def test_what_no_typing_explains_is_surely_the_programs(change):
    report = check(UNLIMITED, RUN.replace(": 10", ":  10").replace(*change))
    assert wording.headline(report) == "It differs from the unlimited dialogue in 2 places."


def test_piped_output_is_never_green_where_it_cannot_be_told():
    inputs = "10, 8, 0, 17, 0"
    assert outcome(PIPED, inputs) == ("match", [], [])
    assert outcome(RUN, inputs) == ("match", [], [1, 2, 4, 5, 7])
    assert outcome(PIPED.rstrip(), inputs) == ("match", [], [3])
    assert outcome(PIPED + "Bye", inputs) == ("differs", [3], [])
    assert outcome(PIPED.replace("game (1:Yes/0:No):", "game?"), inputs)[0] == "differs"


@pytest.mark.parametrize("inputs", ["10 8 0 17 0", "1 13 20 0"])
@pytest.mark.parametrize("text", [RUN, "10\n8\n0\n17\n0\n" + PIPED], ids=["typed", "delayed"])
def test_a_terminals_run_with_inputs_is_told_to_leave_them_out(text, inputs):
    report = check(UNLIMITED, text, inputs)
    assert report.verdict == "match"
    assert wording.remarks(report) == [wording.INPUTS_NOT_NEEDED]
    assert wording.remarks(check(UNLIMITED, text)) == []


def test_a_piped_run_in_git_bash_matches():
    assert outcome(f"{GIT_BASH}$ ./a < in\n{PIPED}\n{GIT_BASH}$", "10 8 0 17 0") == (
        "match",
        [],
        [],
    )


@pytest.mark.parametrize(
    "line",
    [
        "Segmentation fault (core dumped)",
        "zsh: segmentation fault  ./a.out",
        "\nProcess returned -1073741819 (0xC0000005)   execution time : 3 s",
        "Process finished with exit code 139 (interrupted by signal 11: SIGSEGV)",
    ],
)
def test_a_crash_is_called_a_crash(line):
    report = check(UNLIMITED, f"{LINES[0]}\n{line}")
    assert "crashed" in wording.headline(report)
    assert "missing `&`" in wording.mistakes(report, 9)[0][0].first.problem


@pytest.mark.parametrize(
    "saved",
    [
        *(b"Hello\nworld", b"PS C:\\a> .\\a.exe", b"PK\3\4"),
        *(start + RUN.encode() for start in (b"{\\rtf1 ", b"%PDF-1.4\n")),
        b"\x7fELF\2\1\1" + bytes(range(256)) + RUN.encode(),
    ],
    ids=range(6),
)
def test_a_text_with_no_run_says_so_and_what_to_send(saved):
    with pytest.raises(UncheckableError, match=r"No run was found.*plain text"):
        check(UNLIMITED, saved)


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (
            "Enter card (1-13): 13\nError card must be between 1 and 13!\nEnter card: 5",
            "13 is a valid",
        ),
        (RUN.replace(": 17", ": 22").replace("WON", "LOST"), "The dealer's 22 is over 21"),
    ],
)
def test_the_rule_given_is_the_one_that_was_broken(text, rule):
    assert check(UNLIMITED, text).differences[0].rule.startswith(rule)


def test_the_assignments_third_dialogue_never_goes_over_21():
    gaps = untried_situations(check(UNLIMITED, assignment(UNLIMITED)))
    assert gaps[0] == "You never went over 21. Try `10 5 1 7`."


@pytest.mark.parametrize("level", Level)
def test_each_suggestion_tries_what_it_says(level):
    gaps = untried_situations(check(level, "Enter card (1-13): 5"))
    assert len(gaps) >= 12
    for gap in gaps:
        run = "\n".join(talk(level, gap.split("`")[-2])[0])
        assert gap not in untried_situations(check(level, run))


LONGER = talk(UNLIMITED, "0 1 6 2 1 10 0 27 17 1 10 5 1 9 0")[0]
PASTE = ["$ ./a.out", *LONGER, "$ ./a.out", *LINES, "$", *LINES]
EDITS = st.sampled_from(["", " ", "$", "$ ", "\\", "@", "./", ":", "!", "x", "Bye", "% ", "0"])


@settings(max_examples=600)
@given(st.data())
@pytest.mark.slow
def test_no_change_to_a_line_of_dialogue_anywhere_gives_a_match(data):
    place = data.draw(st.sampled_from([n for n, line in enumerate(PASTE) if line[0] != "$"]))
    printed, answer = re.fullmatch(r"((?:Enter|Another).*: |.*)(.*)", PASTE[place]).groups()
    start = data.draw(st.integers(0, len(printed) - 1))
    end = data.draw(st.integers(start, len(printed)))
    edit = data.draw(EDITS | st.text(st.characters(categories=["L", "P", "S"]), max_size=9))
    changed = (printed[:start] + edit + printed[end:] + answer).rstrip(" ")
    assume(changed != PASTE[place] and not (changed.startswith(printed) and answer))
    paste = [*PASTE[:place], changed, *PASTE[place + 1 :]]
    assert check(UNLIMITED, "\n".join(paste)).verdict != "match"


@pytest.mark.parametrize("prompt", ["$", "%", "% ", "lab λ ", "me@lab:~$ ", "Exit code: 0"])
def test_whatever_prompt_follows_piped_output_on_its_line_is_no_difference(prompt):
    assert outcome(PIPED + prompt, "10 8 0 17 0")[:2] == ("match", [])


def test_piped_output_that_begins_with_a_blank_line_differs():
    assert outcome(f"\n{PIPED}", "10 8 0 17 0") == ("differs", [1], [])


@pytest.mark.parametrize("between", ["", "\n"])
def test_two_runs_in_a_row_differ_with_a_hint(between):
    report = check(UNLIMITED, RUN + between + RUN)
    assert report.verdict == "differs"
    assert wording.SECOND_RUN in wording.remarks(report)


def test_a_line_break_in_scanf_is_one_mistake_with_its_hint():
    late = (
        "Enter card (1-13): 10\n8\nEnter card (1-13): 0\nTotal(s): 18\n"
        "Another card (1:Yes/0:No): Enter dealer's total: 18\nTIE\nAnother game (1:Yes/0:No): 0\n"
    )
    report = check(UNLIMITED, late)
    ((mistake,), _) = wording.mistakes(report, 9)
    assert mistake.first.line == 2
    assert "scanf" in mistake.first.problem
    assert "crashed" not in wording.headline(report)
    typed_ahead = RUN.replace("10\nEnter card (1-13): 8\n", "10\n8\nEnter card (1-13): ")
    assert outcome(typed_ahead) == ("match", [], [2])


JACK = "\n".join(talk(UNLIMITED, "11 7 0 17 0")[0])


@pytest.mark.parametrize(
    ("text", "times", "rule"),
    [
        (re.sub(r"(?m)(?<!\(s\)): (\d+)$", r":\1", RUN), 5, "For each card"),
        (JACK.replace("(s): 17", "(s): 18").replace("TIE", "YOU WON!!"), 2, "A jack, a queen"),
        (RUN.replace(": 17", ": 27"), 1, "An answer outside 17 to 26"),
    ],
    ids=["no space after prompts", "a jack is 11", "27 is accepted"],
)
def test_one_mistake_is_reported_once_with_the_rule_that_it_breaks(text, times, rule):
    ((mistake,), _) = wording.mistakes(check(UNLIMITED, text), 9)
    assert len(mistake.lines) == times
    assert mistake.first.rule[: len(rule)] == rule


def test_a_new_game_after_going_over_21_is_a_situation_to_try():
    def untried(answers):
        return " ".join(
            untried_situations(check(UNLIMITED, "\n".join(talk(UNLIMITED, answers)[0])))
        )

    assert "new game after going over 21" in untried("10 9 0 17 1 10 9 1 9 0")
    assert "new game after going over 21" not in untried("10 9 1 9 1 10 9 0 17 0")


@pytest.mark.parametrize(
    ("inputs", "cause"), [('"10 8 0 17 0"', "in quotes"), ("in.txt", "file's name")]
)
def test_inputs_that_are_no_inputs_are_named_as_the_cause(inputs, cause):
    with pytest.raises(UncheckableError, match=cause):
        check(UNLIMITED, PIPED, inputs)


@pytest.mark.parametrize(
    ("before", "doubts"),
    [
        (f"$ cat advisor.c\n{TEXTBOOK}$ ./a.out\n", 0),
        ("$ ./selftest\nThe functions of the unlimited level, each called alone:\n  ok    totals\n"
         "  Line 1 should be: Enter card (1-13): 4\n\n1 passed, 1 failed\n$ ./a.out\n", 0),
        ("$ ./a.out\nsh: 1: cls: not found\n", 1),
    ],
    ids=["a listing", "the self-test", "a missing command"],
)  # fmt: skip
def test_what_only_quotes_the_dialogue_or_comes_from_a_shell_is_no_difference(before, doubts):
    report = check(Level.UNLIMITED, before + assignment("unlimited"))
    assert report.differences == []
    assert len(report.doubts) == doubts
