"""The checker's page and the page of test cases."""

import io
import zipfile

import pytest

from tests.support.advisors import TEXTBOOK
from tests.support.games import assignment
from tests.support.players import Page
from webapp.advisor.assignment import Level
from webapp.checker.cases import cases_for, files_of


@pytest.fixture
def check(app):
    def check(status=200, **fields):
        response = app.test_client().post("/check/", data={"level": "2-card"} | fields)
        assert response.status_code == status
        assert "Set-Cookie" not in response.headers
        return Page.checked(response.data)

    return check


def test_a_pasted_run_gets_its_verdict(check):
    assert check(transcript=assignment("2-card")).value("#verdict") == "match"
    assert check(transcript=assignment("2-card")[:43]).value("#verdict") == "incomplete"


def test_a_difference_is_shown_as_text_and_the_form_keeps_the_run(check):
    run = "\n" + assignment("2-card").replace("TIE", "</textarea><b>TIE</b>")
    page = check(transcript=run)
    assert page.value("#verdict") == "differs"
    assert page.value("#first-difference") == "12"
    assert page.words(".answers") == "11 10 17 1 1 12 21"
    assert page.select("main b") == []
    assert page.select_one("[name=transcript]").text == "\r\n" + run  # Browsers drop the first.


def test_a_file_from_powershell_is_read(check):
    saved = assignment("2-card").replace("\n", "\r\n").encode("utf-16")
    assert check(file=(io.BytesIO(saved), "run.txt")).value("#verdict") == "match"


def test_an_uploads_text_takes_the_place_of_an_older_paste_for_the_next_try(check):
    case = cases_for(Level.TWO_CARD)[0]
    upload = io.BytesIO(case.output.replace("TIE", "Tie").encode()), "out.txt"
    page = check(400, transcript=assignment("2-card"), file=upload)
    assert page.select_one("main > .note a")["href"] == "#field-inputs"
    again = check(transcript=page.select_one("[name=transcript]").text[2:], inputs=case.input)
    assert again.value("#verdict") == "differs"


def test_after_back_a_new_paste_wins_over_the_file_that_the_browser_still_holds(player, check):
    form = player.open("/check/").filled("#check")[1]
    old_file = io.BytesIO(assignment("2-card").replace("TIE", "Tie").encode()), "old.txt"
    page = check(
        transcript=assignment("2-card"), file=old_file, box_fingerprint=form["box_fingerprint"]
    )
    assert page.value("#verdict") == "match"
    assert "not the file old.txt" in page.words("main")


def test_a_doubt_is_in_the_headline_and_is_not_green(check):
    page = check(transcript=f"Welcome\n{assignment('2-card')}Bye")
    assert page.value("#verdict") == "match"
    assert page.value("#unchecked") == "2"
    assert "2 lines could not be checked" in page.words("#verdict")
    assert not page.select(".verdict.match")
    assert "Every line is right" not in page.text


def test_source_gets_a_verdict_on_each_function(check):
    page = check(transcript=TEXTBOOK)
    usages = [row["data-value"] for row in page.select("#functions tbody tr")]
    assert page.value("#verdict") == "differs"
    assert usages == ["right", "right", "wrongly declared"]


def test_a_source_that_was_only_read_is_amber_and_leads_to_the_self_test(app, monkeypatch, check):
    wrong_logic = TEXTBOOK.replace("card > 10 ? 10 : card", "0")
    page = check(transcript=wrong_logic, level="unlimited")
    assert page.value("#verdict") == "match"
    assert {row["data-value"] for row in page.select("#functions tbody tr")} == {"right"}
    assert page.select("main .match, main .good") == []
    assert page.words("#verdict").startswith("The program was not run.")
    assert "The self-test on the task's page runs it" in page.words(".verdict")
    assert page.select_one(".verdict a")["href"] == "/handout/?level=unlimited"
    monkeypatch.setitem(app.config, "TASKS", ("cherries",))
    assert check(transcript=wrong_logic).select(".verdict a") == []


@pytest.mark.parametrize(
    ("tasks", "links"),
    [(("cherries",), ["/handout/?level=cherries", "/shuffle/"]), (("advisor",), ["/shuffle/"])],
)
def test_cherries_is_sent_to_its_task_unless_that_is_hidden(app, monkeypatch, check, tasks, links):
    monkeypatch.setitem(app.config, "TASKS", tasks)
    page = check(400, transcript="Human: 10 (cherries)\nAnother card? y")
    assert "a cherries program" in page.words("[role=alert]")
    assert [link["href"] for link in page.select("#cherries a")] == links
    assert page.value("#verdict") is None


def test_a_terminals_run_with_inputs_left_over_is_told_to_empty_the_box(check):
    page = check(transcript=assignment("2-card"), inputs="1 13 20 0")
    assert "empty the Inputs box" in page.words(".verdict")


def test_the_link_to_the_checker_keeps_the_level(player):
    link = player.open("/cases/?level=3-card").select_one(".lead a")["href"]
    assert player.open(link).words("[name=level] [selected]") == "3-card"


def test_piped_output_needs_its_inputs(check):
    case = cases_for(Level.TWO_CARD)[0]
    assert "inputs are missing" in check(400, transcript=case.output).words("#field-inputs-error")
    assert check(transcript=case.output, inputs=case.input).value("#verdict") == "match"


@pytest.mark.parametrize("size", [2**20 + 1, 5 * 2**20])
def test_too_much_is_refused_with_the_limit(check, size):
    assert "1 MB" in check(413, file=(io.BytesIO(b"x" * size), "run.txt")).words(".error")
    assert "1 MB" in check(413, transcript="x" * size).words(".error")


def test_a_run_of_the_largest_size_is_taken(check):
    run = assignment("2-card").ljust(2**20)
    assert check(transcript=run, file=(io.BytesIO(), "")).value("#verdict") == "match"


def test_nothing_to_check_and_an_unknown_level_are_named(check):
    assert "empty" in check(400, transcript=" ").words("#field-transcript-error")
    assert check(400, transcript="x", level="9").words("#field-level-error")


def test_the_cases_can_be_read_and_downloaded(player):
    page = player.open("/cases/?level=unlimited&seed=5")
    cases = cases_for(Level.UNLIMITED, 5)
    assert [name.text for name in page.select("summary strong")] == [case.name for case in cases]
    assert len(page.select(".badge")) == sum(case.rests_on_ruling for case in cases) > 0
    reply = player.request(
        "GET", page.select_one("#cases [formaction]")["formaction"] + "?level=unlimited&seed=5"
    )
    assert page.select("a[href*=zip]") == []  # A link would keep the seed from before an edit.
    with zipfile.ZipFile(io.BytesIO(reply.body)) as archive:
        files = {name.split("/")[1]: archive.read(name).decode() for name in archive.namelist()}
    assert {entry.external_attr >> 16 & 0o777 for entry in archive.infolist()} == {0o644}
    assert files == files_of(cases)


@pytest.mark.parametrize(("path", "status"), [("/cases/", 200), ("/cases/cases.zip", 400)])
def test_a_bad_seed_gets_a_message(player, path, status):
    assert "whole number" in player.open(f"{path}?seed=x", status).words("#field-seed-error")


def test_one_very_long_word_among_the_inputs_is_answered(check):
    check(400, transcript="Enter card (1-13): Enter card (1-13): ", inputs="a" * 900_000)
