"""The advisor through its pages."""

import shutil
from pathlib import Path
from unittest.mock import Mock

import pytest
from wtforms.validators import NoneOf

from tests.support.advisors import edited
from tests.support.games import answers_in, assignment, dialogue_after
from tests.support.players import HttpPlayer
from tests.support.servers import Server
from webapp.advisor import playback, program
from webapp.advisor.assignment import Level
from webapp.advisor.forms import CardForm, DealerTotalForm, YesOrNoForm
from webapp.advisor.saved_dialogue import SavedDialogue
from webapp.sessions.database import UnavailableError

CARD_ERROR = "Error card must be between 1 and 13!"


@pytest.fixture
def advisor(player):
    player.open("/advisor/unlimited/")
    return player


@pytest.mark.parametrize("level", Level)
def test_typing_the_assignments_answers_gives_its_dialogue_byte_for_byte(player, level):
    player.open(f"/advisor/{level}/")
    page = player.answer(answers_in(assignment(level)))
    assert player.transcript(level) == assignment(level)
    assert page.select_one("#transcript").text + "\n" == assignment(level)
    assert page.select_one("#ask") is None


def test_each_level_keeps_its_own_dialogue(advisor):
    advisor.answer("5")
    advisor.open("/advisor/2-card/")
    advisor.answer("9")
    assert advisor.transcript("unlimited") == "Enter card (1-13): 5\n"
    assert advisor.transcript("2-card") == "Enter card (1-13): 9\n"


@pytest.mark.parametrize(
    ("answers", "totals"),
    [("1 1 1 10", ["2, 12", "12"]), ("5 1 1 1 1 5", ["6, 16", "7, 17", "12"])],
)
def test_aces_drop_to_one_and_the_hand_goes_on(advisor, answers, totals):
    page = advisor.answer(answers)
    lines = advisor.transcript("unlimited").splitlines()
    assert [line[10:] for line in lines if line.startswith("Total(s): ")] == totals
    assert page.select_one("#prompt").text == "Another card (1:Yes/0:No):"


@pytest.mark.parametrize("typed", ["0", "14", "²", "9" * 400, "9" * 5000, "1.5", "1_0", "", "K"])
def test_a_bad_card_gets_only_the_exact_error_and_the_retry_prompt(advisor, typed):
    page = advisor.answer(["5", typed])
    assert [error.text for error in page.select(".error")] == [CARD_ERROR]
    assert page.select_one("#prompt").text == "Enter card:"
    assert page.title.text.startswith("Error:")
    assert [card["aria-label"] for card in page.select("#hand svg")] == ["5"]


@pytest.mark.parametrize(
    ("answers", "error"),
    [
        ("10 8 2", "Error! Enter 1 for yes or 0 for no."),
        ("10 8 0 16", "Dealer total must be between 17 and 26!"),
        ("10 8 0 27", "Dealer total must be between 17 and 26!"),
        ("10 8 0 17 -1", "Error! Enter 1 for yes or 0 for no."),
    ],
)
def test_each_question_enforces_its_bounds(advisor, answers, error):
    assert advisor.answer(answers).select_one("#error").text == error


def test_it_is_the_forms_validator_that_rejects(advisor, monkeypatch):
    monkeypatch.setitem(CardForm.answer.kwargs, "validators", [NoneOf([7], "Not a 7")])
    assert advisor.answer("10 7").words("#error") == "Not a 7"
    assert len(advisor.page.select("#hand svg")) == 1


@pytest.mark.parametrize(
    ("form", "answers"), [(CardForm, "14"), (YesOrNoForm, "5 6 2"), (DealerTotalForm, "5 6 0 2")]
)
def test_the_error_line_is_the_forms_own(advisor, monkeypatch, form, answers):
    monkeypatch.setattr(form.answer.kwargs["validators"][0], "message", "WRONG")
    assert advisor.answer(answers).words("#error") == "WRONG"


def test_each_request_of_a_move_runs_the_program_once(advisor, monkeypatch):
    advisor.answer("10 8")
    monkeypatch.setattr(playback, "run", Mock(wraps=playback.run))
    advisor.answer("0")
    assert playback.run.call_count == 2


def test_the_browser_is_given_no_reason_to_block_an_answer(advisor):
    assert advisor.page.select_one("#ask").has_attr("novalidate")
    assert not {"min", "max", "required", "pattern"} & set(advisor.page.select_one("#answer").attrs)


def test_an_answer_stays_text(advisor):
    page = advisor.answer(["<b>x</b>\nTIE"])
    assert not page.select("#transcript b")
    assert advisor.transcript("unlimited") == f"Enter card (1-13): <b>x</b>␊TIE\n{CARD_ERROR}\n"


@pytest.mark.parametrize(
    ("answers", "status"),
    [
        ("10 10 0 19", "YOU WON!! 20 beats 19."),
        ("10 8 0 19", "YOU LOST!! 19 beats 18."),
        ("10 9 0 19", "TIE You both have 19."),
        ("10 2 0 24", "YOU WON!! The dealer's 24 is over 21."),
        ("10 9 1 13", "New card: king. YOU LOST!! 29 is over 21."),
        ("10 5 1 6", "New card: 6. You have 21."),
    ],
)
def test_the_page_explains_the_hand_and_the_result(advisor, answers, status):
    assert advisor.answer(answers).words("#status").startswith(status)


def test_undo_takes_back_answers_as_far_as_the_first(advisor):
    advisor.answer("10 8 0 17 x 1")
    before = advisor.transcript("unlimited")
    advisor.answer("4 99")
    assert advisor.submit("#undo").words("#prompt") == "Enter card (1-13):"
    advisor.submit("#undo")
    assert advisor.transcript("unlimited") == before
    page = advisor.submit("#undo")
    assert page.words("#result") == "YOU WON!!"
    assert page.words("#error")[:6] == "Error!"
    for _ in range(5):
        page = advisor.submit("#undo")
    assert page.select_one("#undo button").has_attr("disabled")
    assert "not possible" in advisor.submit("#undo").words("#note")
    assert advisor.transcript("unlimited") == ""


def test_start_over_can_be_undone_even_after_more_answers(advisor):
    advisor.answer("10 8 0 17 1 5")
    before = advisor.transcript("unlimited")
    advisor.submit("#restart")
    advisor.submit("#restart")
    advisor.answer("9")
    assert advisor.submit("#undo").words("#undo") == "Undo start over"
    assert advisor.submit("#undo").words("#status") == "New card: 5. You have 5."
    assert advisor.transcript("unlimited") == before


@pytest.mark.parametrize(
    ("level", "answers", "calls"),
    [
        (
            "unlimited",
            "10 6",
            [
                "getCard(2, &total, &numAces) returned 6",
                "  validateCard() returned 6",
                "  value(6) returned 6",
                "totals(16, 0, &lost, &highestTotal) set both variables",
                "anotherCardOrGame(1) is waiting for an answer",
            ],
        ),
        (
            "3-card",
            "10 6 1 12",
            [
                "validateCard() returned 12",
                "value(12) returned 10",
                "totals(26, 0, &lost, &highestTotal) set lost",
                "endResult(1, unused) printed the result",
            ],
        ),
        (
            "3-card",
            "1 6 0",
            ["anotherCard() returned 0", "endResult(0, 17) is waiting for an answer"],
        ),
        (
            "unlimited",
            "10 8 0 17 1",
            [
                "anotherCardOrGame(0) returned 1",
                "getCard(1, &total, &numAces) is waiting for an answer",
                "  validateCard() is waiting for an answer",
            ],
        ),
        ("2-card", "1 6 18", ["endResult(17) printed the result"]),
        ("2-card", "1 6 18 0", ["main() returned"]),
    ],
)
def test_the_trace_shows_the_last_answers_calls_in_the_levels_c(player, level, answers, calls):
    player.open(f"/advisor/{level}/")
    found = player.answer(answers).select("#trace li")
    indents = ["  " * len(call.find_parents("li")) for call in found]
    words = [f"{call.code.text} {call.select_one('.outcome').text}" for call in found]
    assert [*map(str.__add__, indents, words)] == calls


def test_the_trace_is_recorded_from_the_model_answer(advisor, monkeypatch):
    monkeypatch.setattr(
        program.value, "__code__", (lambda card: 3).__code__.replace(co_name="value")
    )
    assert "value(9) returned 3" in advisor.answer("9").words("#trace")


def test_starting_over_empties_the_transcript_and_outdates_old_forms(advisor):
    first_form = advisor.page.filled("#ask", answer="7")
    advisor.answer("10 8")
    advisor.submit("#restart")
    assert "out of date" in advisor.post(*first_form).words("#note")
    assert advisor.transcript("unlimited") == ""


def test_an_answer_after_the_end_changes_nothing(advisor):
    _, guard = advisor.answer("10 8 0 17 0").filled("#restart")
    before = advisor.transcript("unlimited")
    assert advisor.post("/advisor/unlimited/", guard | {"answer": "1"}).words("#note")
    assert advisor.transcript("unlimited") == before


def test_a_full_transcript_says_so_and_takes_no_more(advisor):
    advisor.plant("advisor/unlimited", SavedDialogue(Level.UNLIMITED, "TIE\n" * 4998))
    advisor.open("/advisor/unlimited/")
    page = advisor.answer("x")
    assert "5,000 lines" in page.words("#ending")
    assert page.select_one("#ask") is None
    assert len(page.select_one("#transcript").text.splitlines()) == 100
    advisor.post("/advisor/unlimited/", page.filled("#restart", answer="5")[1])
    assert advisor.transcript("unlimited").count("\n") == 5000
    assert advisor.submit("#restart").select_one("#ask")


@pytest.mark.slow
def test_three_hundred_games_lose_nothing_and_leave_the_cookie_alone(player):
    player.open("/advisor/2-card/")
    cookies = dict(player.cookies)
    address, fields = player.page.filled("#ask")
    for step, typed in enumerate(["10", "8", "17", "1"] * 300):
        player.request("POST", address, fields | {"step": step, "answer": typed})
    assert player.transcript("2-card").count("YOU WON!!\n") == 300
    assert player.cookies == cookies


@pytest.mark.slow
def test_one_constant_sets_the_dealers_limit_for_the_form_and_the_program(tmp_path):
    root = Path(__file__).parents[2]
    for folder in ("webapp", "templates", "static"):
        shutil.copytree(root / folder, tmp_path / folder)
    model_answer = tmp_path / "webapp/advisor/program.py"
    model_answer.write_text(edited(model_answer.read_text(), "HIGHEST = 26", "HIGHEST = 27"))
    with Server(tmp_path / "instance", "--workers", "1", cwd=tmp_path) as server:
        player = HttpPlayer(server.url)
        player.open("/advisor/2-card/")
        assert player.answer("10 8 28").words("#error") == "Dealer total must be between 17 and 27!"
        assert player.answer("27").words("#result") == "YOU WON!!"
        assert "17 and 27 are totals" in player.open("/cases/").text


def test_starting_over_again_and_again_keeps_the_real_work(advisor):
    advisor.answer("10 8 0 17 1 9")
    work = advisor.transcript("unlimited")
    for _ in range(6):
        advisor.submit("#restart")
        advisor.answer("5")
    assert "forget the shortest" in advisor.page.text
    while advisor.transcript("unlimited") != work:
        assert advisor.submit("#undo").words("#note") is None


@pytest.mark.parametrize(
    ("level", "answers", "boxes"),
    [
        ("unlimited", "", {"total": "0", "numAces": "0", "lost": "unset", "highestTotal": "unset"}),
        ("2-card", "1 6", {"total": "1 → 7", "numAces": "1", "highestTotal": "unset → 17"}),
        (
            "unlimited",
            "1 6 1 13 1 9",
            {"total": "17 → 26", "numAces": "1", "lost": "0 → 1", "highestTotal": "17 → unused"},
        ),
        (
            "3-card",
            "1 6 0 17 1",
            {
                "total": "7 → 0",
                "numAces": "1 → 0",
                "lost": "0 → unset",
                "highestTotal": "17 → unset",
            },
        ),
    ],
)
def test_the_trace_shows_mains_variables_with_what_changed(player, level, answers, boxes):
    player.open(f"/advisor/{level}/")
    found = player.answer(answers).select("#trace [data-variable]")
    assert {box["data-variable"]: box.dd.text for box in found} == boxes
    assert [box["data-value"] for box in found] == [box.split()[-1] for box in boxes.values()]


@pytest.mark.parametrize("page", ["/advisor/2-card/", "/cherries/"])
def test_the_teaching_panel_is_folded_until_a_link_opens_it_for_good(player, page):
    assert not player.open(page).select_one("#trace").has_attr("open")
    assert player.open(f"{page}?teach=1").select_one("#trace").has_attr("open")
    assert player.open(page).select_one("#trace").has_attr("open")
    assert not player.open(f"{page}?teach=0").select_one("#trace").has_attr("open")


def test_the_same_page_under_two_paths_leads_to_its_own_addresses(app):
    for path in ("", "/lab"):
        page = app.test_client().get("/advisor/2-card/", base_url=f"http://localhost{path}/").text
        assert f'action="{path}/advisor/2-card/undo"' in page


def press_advisor(player):
    link = player.open("/rules/").find("header").find("a", string="Advisor")
    return player.request("GET", link["href"]).headers["Location"]


def test_the_navigation_leads_to_the_game_in_progress(player):
    assert press_advisor(player) == "/advisor/unlimited/"
    for level in ("3-card", "unlimited", "2-card"):
        player.open(f"/advisor/{level}/")
        player.answer("5")
        assert press_advisor(player) == f"/advisor/{level}/"
    assert player.open("/advisor/unlimited/").words("main [aria-current=page]") == "unlimited"


def test_an_empty_or_ended_dialogue_is_no_game_in_progress(player):
    player.plant("advisor/2-card", dialogue_after(Level.TWO_CARD, "10 8 17 0"))
    player.plant("advisor/3-card", dialogue_after(Level.THREE_CARD, "5"))
    for level in ("3-card", "2-card", "unlimited"):
        player.open(f"/advisor/{level}/")
    assert press_advisor(player) == "/advisor/3-card/"
    player.open("/advisor/3-card/")
    player.answer("9 0 17 0")
    assert press_advisor(player) == "/advisor/unlimited/"


def test_the_way_to_the_game_needs_no_database_and_is_forgotten_with_the_games(player, monkeypatch):
    player.open("/advisor/3-card/")
    player.answer("5")
    with monkeypatch.context() as patch:
        patch.setattr(player.app.extensions["store"], "load", Mock(side_effect=UnavailableError))
        assert press_advisor(player) == "/advisor/3-card/"
    player.open("/forget/")
    player.submit("#forget")
    assert press_advisor(player) == "/advisor/unlimited/"


def test_a_level_that_the_browser_made_up_is_ignored(advisor):
    advisor.cookies[f"{min(advisor.cookies, key=len)}-level"] = "4-card"
    assert press_advisor(advisor) == "/advisor/unlimited/"
