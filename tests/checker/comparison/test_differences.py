"""The checker."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.games import assignment, talk
from webapp.advisor.assignment import Level
from webapp.checker.cases import cases_for
from webapp.checker.comparison import wording
from webapp.checker.paste.runs import check_paste as check
from webapp.checker.refusals import TooLargeError, UncheckableError

TWO, THREE, UNLIMITED = Level
RUN = "\n".join(talk(UNLIMITED, "0 10 5 1 4 0 18 0")[0]) + "\n"
PIPED = (
    "Enter card (1-13): Enter card (1-13): Total(s): 20\n"
    "Enter dealer's total: YOU WON!!\nAnother game (1:Yes/0:No): "
)
HARD_21 = "Enter card (1-13): 10\nEnter card (1-13): 5\nTotal(s): 15\n"
HARD_21 += "Another card (1:Yes/0:No): 1\nEnter card (1-13): 6\n"
DRAW = "Another card (1:Yes/0:No): 1\nEnter card (1-13): 5\n"
OFFER, DEALER = "Another card (1:Yes/0:No): 0\n", "Enter dealer's total: 17\n"
END = "Another game (1:Yes/0:No): 0\n"


def doubted(report):
    return {doubt.line: doubt.text for doubt in report.doubts}


def only_explanation(report):
    (difference,) = report.differences
    return wording.explain(report, difference)


@pytest.mark.parametrize("level", Level)
def test_every_case_matches_from_a_terminal_and_from_a_pipe(level):
    for case in cases_for(level, seed=1):
        for given_too, is_sure in (
            ((case.transcript,), True),
            ((case.transcript, case.input), False),
            ((case.output, case.input), True),
        ):
            report = check(level, *given_too)
            assert report.verdict == "match"
            assert tuple(report.answers) == case.answers
            assert (not report.doubts) == is_sure


@given(
    st.lists(
        st.sampled_from(["1", "0", "5", "10", "18", "", "TIE", "a: 5"]) | st.text(), min_size=1
    )
)
def test_whatever_is_typed_the_products_own_transcript_has_no_difference(answers):
    lines, _ = talk(UNLIMITED, ["5", *answers])
    assert check(UNLIMITED, "\n".join(lines)).differences == []


@pytest.mark.parametrize(
    "saved",
    [
        RUN.replace("\n", "\r\n"),
        RUN.replace("\n", "\r\r\n"),
        RUN.replace("\n", " \t\n") + "\n\n",
        RUN.rstrip(),
        RUN.replace("YOU WON!!", "\x1b[1;32mYOU WON!!\x1b[0m\x1b[K"),
        RUN.replace(": 18", ": 19\b \b8"),
        *(RUN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32")),
    ],
    ids=range(10),
)
def test_how_a_run_was_saved_makes_no_difference(saved):
    assert check(UNLIMITED, saved) == check(UNLIMITED, RUN)


@pytest.mark.parametrize(
    ("right", "wrong", "line", "problem"),
    [
        ("Total(s): 15", "Total(s):  15", 5, "The spaces differ."),
        ("Total(s): 15", " Total(s): 15", 5, "The spaces differ."),
        ("Total(s): 15", "Total(s):\u00a015", 5, "It has a no-break space."),
        ("Total(s): 15", "Total(s): 16", 5, "The text differs."),
        ("Total(s): 15", "Your hand: 15", 5, "The text differs."),
        ("Total(s): 15\n", "Total(s): 15", 5, "The line break is missing."),
        ("Total(s): 15\n", "", 5, "A line is missing."),
        ("Total(s): 15\n", "Total(s): 15\n\n", 6, "There is an extra blank line."),
        ("Total(s): 15\n", "Total(s): 15\naces: 0\n", 6, "There is an extra line."),
        ("YOU WON!!", "You won!!", 11, "The letter case differs."),
        ("YOU WON!!", "Hooray", 11, "The text differs."),
        ("dealer's", "dealer\u2019s", 10, "It has a curly apostrophe."),
        ("total: 18", "total:18", 10, "The spaces differ."),
        ("total: 18", "total: \n18", 10, "A line break follows the prompt."),
        ("total: 18", "total 18", 10, "The text differs."),
        ("Enter dealer's total:", "Dealer total:", 10, "The text differs."),
        ("Enter dealer's total:", "What has the bank?", 10, "The text differs."),
        ("Enter card (1-13): 0", "Entr crad (1-13): 0", 1, "The text differs."),
        ("Enter card (1-13): 0", "Gimme: 0", 1, "The text differs."),
        ("Enter card: ", "Enter card (1-13): ", 3, "The text differs."),
        ("Another game (", "Another game? (", 12, "The text differs."),
        ("Error card", "Error: card", 2, "The text differs."),
    ],
)
def test_one_mistake_is_one_difference_and_its_kind_is_named(right, wrong, line, problem):
    report = check(UNLIMITED, RUN.replace(right, wrong))
    explanation = only_explanation(report)
    assert explanation.line == line
    assert explanation.problem == problem
    assert report.answers == ["0", "10", "5", "1", "4", "0", "18", "0"]


def test_a_finding_marks_the_extra_space_and_gives_the_answers():
    explanation = only_explanation(check(UNLIMITED, RUN.replace("Total(s): 19", "Total(s):  19")))
    assert "".join(text for text, _ in explanation.actual) == "Total(s):··19"
    assert [text for text, differs in explanation.actual if differs] == ["·"]
    assert explanation.answers == "0 10 5 1 4"


def test_a_finding_gives_the_rule_in_plain_words():
    explanation = only_explanation(
        check(UNLIMITED, RUN.replace("Enter card:", "Enter card (1-13):"))
    )
    assert explanation.rule == "After an error the prompt is `Enter card:`"


@pytest.mark.parametrize("level", Level)
def test_any_one_missing_output_line_is_reported_once(level):
    lines, case = assignment(level).splitlines(keepends=True), cases_for(level)[0]
    printed = [n for n, line in enumerate(lines) if not line.startswith(("Enter", "Another"))]
    for n in printed:
        (difference,) = check(level, "".join(lines[:n] + lines[n + 1 :])).differences
        assert difference.line == n + 1
        assert difference.expected == lines[n]
        assert difference.actual is None
        piped = check(level, case.output.replace(lines[n], "", 1), case.input)
        assert [each.expected for each in piped.differences] == [lines[n]]


@pytest.mark.parametrize(
    ("right", "wrong", "line"),
    [
        ("Enter dealer's total: 18\n", "", 10),
        ("Enter card (1-13): 5\n", "", 4),
        ("Another card (1:Yes/0:No): 1\n", "", 6),
        ("Total(s): 15\n", "Total(s): 15\nEnter card (1-13): 2\n", 6),
        ("Error card must be between 1 and 13!\nEnter card:", "Enter card (1-13):", 2),
        (
            "Another game (1:Yes/0:No): 0\n",
            "Another game (1:Yes/0:No): 0\nEnter card (1-13): 2",
            13,
        ),
    ],
)
def test_a_missing_or_extra_prompt_stops_the_comparison(right, wrong, line):
    report = check(UNLIMITED, RUN.replace(right, wrong))
    assert only_explanation(report).line == line
    assert wording.DIVERGED in wording.remarks(report)


@pytest.mark.parametrize("kept", range(1, 12))
def test_a_run_that_stops_early_is_right_so_far(kept):
    text = "".join(RUN.splitlines(keepends=True)[:kept])
    assert check(UNLIMITED, text).verdict == "incomplete"
    assert check(UNLIMITED, text + "me@lab:~$ ").verdict == "incomplete"
    assert check(UNLIMITED, text + "Segmentation fault\nme@lab:~$ ").verdict == "differs"


@pytest.mark.parametrize(
    "before",
    [
        "Version: 2",
        "Enter your cards:",
        "Card: the game",
        "2-card",
    ],
)
def test_lines_around_the_dialogue_are_doubted_and_keep_their_numbers(before):
    report = check(UNLIMITED, f"{before}\n{RUN}Bye!\n")
    assert report.verdict == "match"
    assert doubted(report) == {1: before, 14: "Bye!"}
    assert only_explanation(check(UNLIMITED, f"{before}\n" + RUN.replace(": 15", ": 5"))).line == 6


@pytest.mark.parametrize("shell", ["$ ./2card < in", "PS C:\\card> cat in | .\\card"])
def test_a_command_before_piped_output_is_not_the_programs(shell):
    report = check(TWO, f"{shell}\n{PIPED}", "11 10 17 0")
    assert report.verdict == "match"
    assert doubted(report) == {}


@pytest.mark.parametrize("inputs", ["11 10 17 0", "11\r\n10\r\n\r\n17\r\n0\r\n"])
def test_piped_output_is_checked_with_its_inputs(inputs):
    assert check(TWO, PIPED, inputs).verdict == "match"
    assert check(TWO, PIPED + "me@lab:~$ ", inputs).doubts == []
    assert only_explanation(check(TWO, PIPED.replace("total: ", "totl "), inputs)).line == 2


@pytest.mark.parametrize("output", [PIPED, PIPED.replace("13): ", "13):\n"), PIPED.lower()])
def test_piped_output_without_inputs_says_what_is_missing(output):
    with pytest.raises(UncheckableError, match="The inputs are missing"):
        check(TWO, output)


def test_a_shell_prompt_after_a_piped_run_that_stops_early_is_no_prompt_of_the_programs():
    report = check(TWO, PIPED.splitlines()[0] + "\nme@lab:~$ ", "11 10 17 0")
    assert report.verdict == "incomplete"
    assert doubted(report) == {}


@pytest.mark.parametrize("after", ["me@lab:~$", "Bye!", "Process returned 0, time: 1 s"])
def test_a_line_after_a_piped_run_is_not_the_programs(after):
    report = check(TWO, f"{PIPED}\n{after}\n", "11 10 17 0")
    assert report.verdict == "match"
    assert doubted(report) == ({4: after} if after == "Bye!" else {})


def test_too_few_inputs_are_named():
    assert "No answer is given for the prompt on line 2" in check(TWO, PIPED, "11 10").unfinished


@pytest.mark.parametrize(("real", "chosen"), [(a, b) for a in Level for b in Level if a != b])
def test_a_transcript_of_another_level_gets_a_hint(real, chosen):
    assert check(chosen, assignment(real)).better_level == real


def test_the_total_of_a_hard_21_is_a_mistake_at_the_3_card_level():
    report = check(THREE, f"{HARD_21}Total(s): 21\n{DEALER}YOU WON!!\n{END}")
    explanation = only_explanation(report)
    assert wording.headline(report) == "It differs from the 3-card dialogue in 1 place."
    assert explanation.rule.startswith("At the 3-card level, a hard 21 prints no `Total(s)` line")
    assert explanation.ruling is None


@pytest.mark.parametrize("choice", ["Total(s): 21\n", OFFER])
def test_the_total_and_the_offer_on_a_hard_21_are_allowed_at_the_unlimited_level(choice):
    report = check(UNLIMITED, f"{HARD_21}{choice}{DEALER}YOU WON!!\n{END}")
    explanation = only_explanation(report)
    assert wording.headline(report).startswith("No mistake was found.")
    assert "may print `Total(s): 21`, and may offer another card" in explanation.rule
    assert "passes the self-test and costs no mark" in explanation.ruling


def test_five_thousand_lines_are_checked_even_if_all_differ():
    lines = talk(TWO, "10 9 18 1 " * 833 + "10 9")[0][:5000]
    assert len(check(TWO, "\n".join(lines).swapcase()).differences) == 5000


@pytest.mark.parametrize(
    "text",
    ["x\n" * 5001, "x" * (2**20 + 1), "a: " * 50_000, "\n".join(map(hex, range(1001)))],
    ids=range(4),
)
def test_past_a_limit_comes_a_refusal(text):
    with pytest.raises(TooLargeError, match="over the limit"):
        check(TWO, text)


@given(
    st.lists(
        st.sampled_from([*RUN.splitlines(), "\n", "\n", "\n", "x: ", "7", " ", "\b"]) | st.text()
    ),
    st.sampled_from(["", "1 2 0 17"]),
)
def test_any_jumble_gets_a_report_or_a_clear_refusal(parts, inputs):
    text = "".join(parts)
    try:
        report = check(UNLIMITED, text, inputs)
    except UncheckableError as error:
        assert "missing" in str(error) or "empty" in str(error) or "No run" in str(error)  # noqa: PT017
    else:
        assert all(
            explanation.problem and explanation.rule
            for explanation, _ in wording.mistakes(report, 99)[0]
        )


@pytest.mark.parametrize(
    ("rest", "rest_on_the_ruling"),
    [
        (f"Total(s): 21\n{DEALER}YOU WON!!\n", [True]),
        (f"Total(s): 21\n{OFFER}{DEALER}YOU WON!!\n", [True, True]),
        (f"{OFFER}{DEALER}YOU LOST!!\n", [True, False]),
        (f"{DRAW}YOU LOST!!\n", [True]),
        (f"{DRAW}YOU WON!!\n", [True, False]),
        (f"{DRAW}{DEALER}YOU WON!!\n", [True, False]),
        (f"Total(s): 21, 31\n{DEALER}YOU WON!!\n", [False]),
        ("YOU LOST!!\n", [False]),
    ],
)
def test_on_a_hard_21_only_the_totals_and_the_offer_rest_on_our_ruling(rest, rest_on_the_ruling):
    report = check(UNLIMITED, HARD_21 + rest + END)
    assert [bool(difference.ruling) for difference in report.differences] == rest_on_the_ruling
    assert ("leaves a choice" in wording.headline(report)) == all(rest_on_the_ruling)


def test_totals_that_are_all_one_too_high_are_one_mistake():
    text = "\n".join(talk("2-card", "5 4 17 1 12 4 17 0")[0])
    report = check(TWO, text.replace("): 9", "): 10").replace("): 14", "): 15"))
    (mistake,), _ = wording.mistakes(report, 10)
    assert len(mistake.lines) == 2


def test_a_line_that_has_one_mistake_twice_is_listed_once():
    (mistake,), _ = wording.mistakes(check(TWO, PIPED.replace("card", "Card"), "11 10 17 0"), 10)
    assert mistake.repeats == "This mistake shows 2 times: line 1."


def test_a_line_break_after_each_card_prompt_differs():
    text = "\n".join(talk("2-card", "14 5 4 17 0")[0])
    assert check(TWO, text).verdict == "match"
    assert check(TWO, text.replace("(1-13): ", "(1-13): \n")).verdict == "differs"
