"""The function tests in `mark`, and the mark that it suggests."""

import pytest

from tests.support.advisors import (
    FREE_DESIGNS,
    GLOBALS,
    LOGIC,
    NEEDS_SET_UP,
    RUNNING,
    STREAMS,
    STUBS,
    at_level,
    edited,
    textbook,
)
from tests.support.classes import PROJECT, memorised
from webapp.handout.function_tests import Skill

pytestmark = pytest.mark.usefixtures("fewer_games")


def outcomes(assessment, wanted):
    functions = assessment.programs[0].functions
    return [
        function.signature.split()[1].partition("(")[0]
        for function in functions
        if function.outcome == wanted
    ]


def lost(assessment):
    return [score.skill for score in assessment.scores if score.earned < score.points]


@pytest.mark.slow
def test_empty_functions_go_to_review_and_lose_only_their_own_points(assess):
    found = assess(STUBS)
    assert found.status == "review"
    assert found.mark is None
    assert len(outcomes(found, "failed")) == 6
    assert "`value(1)` returned 0; expected 1" in found.reason
    assert found.suggested == 70
    assert lost(found) == [Skill.FUNCTIONS]


def test_globals_in_place_of_pointers_go_to_review(assess):
    found = assess(GLOBALS)
    assert found.status == "review"
    assert sorted(outcomes(found, "failed")) == ["getCard", "totals"]


def test_a_function_that_needs_main_is_not_tested_and_costs_nothing(assess):
    found = assess(NEEDS_SET_UP)
    assert found.mark == 100
    assert outcomes(found, "not tested") == ["value", "getCard"]


def test_a_macro_for_static_costs_nothing(assess):
    found = assess(FREE_DESIGNS["a macro for static"])
    assert (found.status, found.mark, len(outcomes(found, "passed"))) == ("marked", 100, 6)


UNREADABLE = {
    "two branches": ("    if (Lost) {", "#ifdef OLD\nif (Lost == 1) {\n#else\nif (Lost) {\n#endif"),
    "too deep": ("return card;", f"return {'(' * 1001}card{')' * 1001};"),
}


@pytest.mark.parametrize("limit", UNREADABLE)
@pytest.mark.slow
def test_what_our_parser_cannot_read_costs_nothing_but_is_shown(assess, limit):
    found = assess(textbook(*UNREADABLE[limit]))
    assert (found.status, found.mark, found.suggested) == ("review", 100, 100)
    assert "our parser" in found.reason
    assert lost(assess(edited(LOGIC["tie loses"], *UNREADABLE[limit]))) == [Skill.RESULTS]


@pytest.mark.slow
def test_functions_are_called_in_cpp_and_in_another_file(assess):
    assert len(outcomes(assess(STREAMS, "a.cpp"), "passed")) == 6
    files = {name: text for name, text in PROJECT.items() if name.lower().startswith("project/c")}
    files["Project/cards.c"] = edited(files["Project/cards.c"], "card > 10 ?", "card > 11 ?")
    del files["Project/cmake-build-debug/CMakeFiles/CMakeCCompilerId.c"]
    found = assess(PROJECT["Project/Main.c"], "Project/Main.c", others=files)
    (value,) = (function for function in found.programs[0].functions if function.failures)
    assert [failure.sentence for failure in value.failures] == [
        "`value(11)` returned 11; expected 10"
    ]


@pytest.mark.parametrize(
    ("source", "skill", "suggested"),
    [
        (textbook("card > 10 ?", "card > 11 ?"), Skill.VALUES, 90),
        (LOGIC["ace never high"], Skill.ACES, 85),
        (LOGIC["never handles a bust"], Skill.BUST, 90),
        (LOGIC["a card on a hard 21 does not lose"], Skill.BUST, 90),
        (LOGIC["tie loses"], Skill.RESULTS, 85),
        (RUNNING["aborts on a tie"], Skill.RESULTS, 85),
        (LOGIC["only one retry"], Skill.REJECTING, 90),
        (LOGIC["aces carry over"], Skill.FLOW, 90),
        (RUNNING["a line break in scanf"], Skill.FLOW, 90),
    ],
    ids=lambda text: "" if "\n" in str(text) else None,
)
@pytest.mark.slow_except("-Card values-90")
def test_one_mistake_costs_one_skill(assess, source, skill, suggested):
    found = assess(source)
    assert found.mark is None
    assert lost(found) == [skill]
    assert found.suggested == suggested


def test_a_slip_is_taken_off_a_suggestion_for_a_lower_level(assess):
    found = assess(edited(at_level("2-card"), '"TIE', '"YOU LOST!!', "dealer's", "dealers"))
    assert Skill.BUST not in [score.skill for score in found.scores]
    assert found.suggested == 45


def test_a_memorised_dialogue_earns_nothing(assess):
    assert assess(memorised()).suggested == 0


@pytest.mark.slow
def test_a_hang_costs_only_its_call_and_is_not_taken_for_a_memorised_dialogue(assess):
    found = assess(textbook("    return card > 10", "while (card == 13); return card > 10"))
    value = next(function for function in found.programs[0].functions if function.failures)
    assert ["`value(13)` never returned" in failure.sentence for failure in value.failures] == [
        True
    ]
    assert len(outcomes(found, "passed")) == 5
    assert found.suggested > 50


@pytest.mark.slow
def test_a_right_lower_level_does_not_lower_the_suggestion(assess):
    found = assess(at_level("2-card"), others={"b.c": LOGIC["tie loses"]})
    assert found.mark == 60
    assert found.suggested == 85
    assert lost(found) == [Skill.RESULTS]
