"""The match through its pages. The deal code week3 begins 7C 3D 6D 2C 2S 5H."""

import re
from datetime import date
from unittest import mock

import pytest

from tests.support.games import after_rounds, match_after
from tests.support.players import ClientPlayer
from webapp.cherries import match
from webapp.sessions.database import UnavailableError


def begin(player, kind="new", **fields):
    player.open("/cherries/")
    return player.submit("#move", match=kind, **fields)


def finish(player):
    """Draw below 17 until the game is over. Return every page on the way."""
    pages = [player.page]
    while player.page.moves() != ["start"]:
        wanted = "draw" if int(player.page.value("#human-score")) < 17 else "stand"
        pages.append(player.move(wanted if wanted in player.page.moves() else "continue"))
    return pages


@pytest.fixture
def today(monkeypatch):
    calendar = mock.Mock(**{"today.return_value": date(2027, 3, 1)})
    monkeypatch.setattr(match, "date", calendar)
    return calendar.today


def test_a_match_deals_the_safe_cards_and_ignores_the_pot(player):
    page = begin(player, deal="week3", cherries="none")
    assert page.cards("human") == ["7C", "3D", "6D"]
    assert page.value("#human-pot") == "10"
    assert page.moves() == ["draw", "stand"]
    assert player.move("stand").value("#round") == "1"
    assert player.move("continue").value("#round") == "2"
    assert [mark["class"][0] for mark in player.page.select("#rounds i")][1:3] == ["now", "later"]
    first = player.page.select("#rounds i")[0]["class"][0]
    assert player.page.select("#rounds")[0]["aria-label"] == f"Latest rounds: {first}, now"


def test_a_random_code_is_shown_only_at_the_end_and_is_not_used_again(player):
    begin(player)
    *during, last = finish(player)
    code = last.value("#deal-code")
    assert last.value("#round") == "10"
    assert not [page for page in during if code in str(page)]
    player.submit("#move", match="new")
    assert player.move("stand quit").value("#deal-code") != code


def test_the_review_gives_its_figures_and_then_each_mistake(player):
    begin(player, deal="week3")
    page, review = finish(player)[-1], match_after(10).review
    for name in ("choices", "best_choices", "mistake_cost", "expected", "luck", "coach_result"):
        assert float(page.value(f"#{name.replace('_', '-')}")) == getattr(review, name)
    assert [float(line["data-value"]) for line in page.select("#mistakes li")] == sorted(
        (mistake.cost for mistake in review.mistakes), reverse=True
    )
    assert "Round 9. You drew on 16." in page.words("#mistakes")
    assert "Every unseen card would have taken you over 21." in page.words("#mistakes")


def test_the_shared_text_names_no_card_and_its_link_brings_the_same_match(app, player):
    first = begin(player).cards("human")
    text = finish(player)[-1].select_one("#share").text
    _, marks, _, _, link = text.splitlines()
    assert len(marks) == 10
    assert not re.search(r"\b[2-9ATJQK][SHDC]\b|coach", text)
    friend = ClientPlayer(app)
    friend.open(link.removeprefix("http://localhost"))
    assert friend.page.select_one("#move .primary")["value"] == "new"
    assert friend.submit("#move", match="new").cards("human") == first


def test_even_a_look_at_the_coach_is_told(player):
    begin(player)
    player.submit("#coach")
    player.submit("#coach")
    page = player.move("stand quit")
    assert "with the coach on" in page.words("#share")
    assert "with the coach on" in page.words("#game-review")


def test_a_match_link_offers_to_leave_a_game_on_the_same_deal(player):
    player.start()
    assert "a match on the deal week3" in player.open("/cherries/?deal=week3&match=1").words(
        "#linked"
    )
    assert player.submit("#linked", switch="1").value("#round") == "1"
    assert player.open("/cherries/?deal=week3&match=1").words("#linked") is None


def test_the_record_counts_finished_matches_until_it_is_forgotten(player):
    begin(player)
    assert player.move("stand quit").value("#record") is None
    begin(player, deal="week3")
    assert finish(player)[-1].value("#record") == "1"
    player.start()
    assert player.move("stand quit").value("#record") == "1"
    player.open("/forget/")
    player.submit("#forget")
    assert player.open("/cherries/").value("#record") is None


def test_only_the_first_try_at_todays_deal_counts_however_it_is_started(player, today):
    player.open(player.open("/").select_one("#todays-deal")["href"])
    player.submit("#move", match="new")
    first = finish(player)[-1]
    assert first.value("#deal-code") == "day-2027-03-01"
    result = f"{first.value('#human-pot')} to {first.value('#computer-pot')}"
    begin(player, "daily")
    player.move("stand")
    second = finish(player)[-1]
    assert second.value("#record") == "1"
    assert result in second.words("#record")
    assert "not my first try" in second.words("#share")


def test_quitting_todays_deal_wins_no_second_first_try(player, today):
    begin(player, "daily")
    player.move("stand quit")
    begin(player, "daily")
    assert finish(player)[-1].value("#record") is None


def test_a_match_that_runs_past_midnight_keeps_its_code(player, today):
    begin(player, "daily")
    today.return_value = date(2027, 3, 2)
    page = finish(player)[-1]
    assert page.value("#deal-code") == "day-2027-03-01"
    assert "not played today" in page.words("#record")
    begin(player, "daily")
    assert finish(player)[-1].value("#record") == "2"


def test_a_typed_code_waits_while_todays_deal_is_played(player):
    begin(player, "daily", deal="mine")
    assert player.move("stand quit").select_one("[name=deal]")["value"] == "mine"


def test_a_game_of_an_earlier_version_is_reviewed_from_now_on(player):
    player.plant("cherries", after_rounds(20))
    player.open("/cherries/")
    page = player.move("continue stand quit")
    assert "This covers your last round." in page.words("#game-review")
    assert page.value("#choices") == "1"
    assert page.select("#share, #coach-result") == []


def test_home_offers_to_resume_only_a_running_game_and_opens_without_the_database(app, player):
    assert player.open("/").select("#resume-cherries") == []
    begin(player)
    assert player.open("/").select_one("a#resume-cherries")["href"] == "/cherries/"
    with mock.patch.object(app.extensions["store"], "load", side_effect=UnavailableError):
        assert player.open("/").select("#resume-cherries") == []
    player.open("/cherries/")
    player.move("stand quit")
    assert player.open("/").select("#resume-cherries") == []


def test_the_manifest_leads_to_the_game_and_to_icons_of_the_stated_sizes(app):
    client = app.test_client()
    manifest = client.get("/manifest.webmanifest", "http://localhost/cs101").json
    assert manifest["start_url"] == "/cs101/cherries/"
    for icon in manifest["icons"]:
        header = client.get(icon["src"].removeprefix("/cs101")).data
        assert icon["sizes"] == f"{int.from_bytes(header[16:20])}x{int.from_bytes(header[20:24])}"
