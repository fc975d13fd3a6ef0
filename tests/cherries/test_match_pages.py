"""The match through its pages. The deal code week3 begins 7C 3D 6D 2C 2S 5H."""

import re
from collections import Counter
from unittest import mock

import pytest

from tests.support.games import after_rounds, match_after
from tests.support.players import ClientPlayer
from webapp.cherries import coach
from webapp.cherries.cards import points
from webapp.sessions.database import UnavailableError


def seated(player, game):
    player.plant("cherries", game)
    return player.open("/cherries/")


def test_a_match_deals_the_safe_cards_and_ignores_the_pot(player):
    page = player.begin(deal="week3", cherries="none")
    assert page.cards("human") == ["7C", "3D", "6D"]
    assert page.value("#human-pot") == "10"
    assert page.moves() == ["draw", "stand"]
    assert player.move("stand").value("#round") == "1"
    assert player.move("continue").value("#round") == "2"
    assert [mark["class"][0] for mark in player.page.select("#rounds i")][1:3] == ["now", "later"]
    first = player.page.select("#rounds i")[0]["class"][0]
    assert player.page.select("#rounds")[0]["aria-label"] == f"Latest rounds: {first}, now"


def test_a_random_code_is_shown_only_at_the_end_and_is_not_used_again(player):
    player.begin()
    *during, last = player.finish()
    code = last.value("#deal-code")
    assert last.value("#round") == "10"
    assert not [page for page in during if code in str(page)]
    player.submit("#move", match="new")
    assert player.move("stand quit").value("#deal-code") != code


@pytest.mark.parametrize("deal", ["week3", "day-2026-03-01"])
@pytest.mark.parametrize("moves", ["continue", "continue stand"])
def test_the_unseen_cards_are_always_shown_and_nothing_hints_at_a_move(player, deal, moves):
    page = seated(player, game := match_after(3, deal, moves))
    values = page.select("#felt #unseen-cards [data-points]")
    shown = {int(value["data-points"]): int(value["data-count"]) for value in values}
    assert shown == Counter(map(points, game.deck))
    assert page.select("#unseen-cards .over, #move-draw.primary, #move-stand.primary") == []


def test_each_round_ends_with_its_verdict_and_the_shared_row_repeats_them(player):
    player.begin(deal="week3")
    pages = player.finish()
    assert all(bool(page.value("#round-verdict")) == bool(page.cards("computer")) for page in pages)
    verdicts = [page.value("#round-verdict") for page in pages if page.cards("computer")]
    row = "".join({"best": "\u2713", "mistake": "\u2717"}[verdict] for verdict in verdicts)
    assert pages[-1].select_one("#share").text.splitlines()[1] == row
    assert f"{verdicts.count('best')} of 10 rounds without a mistake" in pages[-1].words("#felt")
    assert set(verdicts) == {"best", "mistake"}


def test_the_last_move_works_out_the_odds_of_no_earlier_round(player):
    seated(player, match_after(9, moves="continue"))
    coach._solve.cache_clear()
    assert player.move("stand").value("#game-result")
    assert coach._solve.cache_info().misses < 10


def test_the_review_calls_the_worst_mistake_so_and_its_figures_add_up(player):
    def hundredths(text):
        return round(100 * float(text.replace("\u2212", "-")))

    game = match_after(10, "day-2026-03-01")
    page, review = seated(player, game), game.review
    for name in ("choices", "best_choices", "mistake_cost", "expected", "luck", "coach_result"):
        assert float(page.value(f"#{name.replace('_', '-')}")) == getattr(review, name)
    costs = [float(line["data-value"]) for line in page.select("#mistakes li")]
    assert costs == sorted((mistake.cost for mistake in review.mistakes), reverse=True)
    assert page.words("#mistakes li").startswith("Your worst mistake")
    assert f"in round {review.mistakes[0].round_number}," in page.words("#felt")
    assert "Goodbye" in page.words("#felt")
    expected, cost, luck, gained = (
        hundredths(cell.text) for cell in page.select("#figures td")[2:]
    )
    assert -cost == sum(map(hundredths, re.findall(r"cost ([\d.]+) ", page.words("#mistakes"))))
    assert expected + cost + luck == gained


def test_a_match_that_is_quit_is_compared_with_the_coach_over_the_same_rounds(player):
    page = seated(player, match_after(2, moves="quit"))
    assert abs(int(page.value("#coach-result"))) <= 2
    assert "would have ended as you did" in page.words("#coach-result")


def test_the_shared_text_names_no_card_and_its_link_brings_the_same_match(app, player):
    first = player.begin().cards("human")
    text = player.finish()[-1].select_one("#share").text
    _, marks, _, _, link = text.splitlines()
    assert len(marks) == 10
    assert not re.search(r"\b[2-9ATJQK][SHDC]\b|coach", text)
    friend = ClientPlayer(app)
    friend.open(link.removeprefix("http://localhost"))
    assert friend.page.select_one("#move .primary")["value"] == "new"
    assert friend.submit("#move", match="new").cards("human") == first


def test_even_a_look_at_the_coach_is_told(player):
    player.begin()
    player.submit("#coach")
    player.submit("#coach")
    page = player.move("stand quit")
    assert "with the coach on" in page.words("#share")
    assert "with the coach on" in page.words("#game-review")


def test_the_record_counts_finished_matches_until_it_is_forgotten(player):
    player.begin()
    assert player.move("stand quit").value("#record") is None
    player.begin(deal="week3")
    assert player.finish()[-1].value("#record") == "1"
    player.start()
    assert player.move("stand quit").value("#record") == "1"
    player.open("/forget/")
    player.submit("#forget")
    assert player.open("/cherries/").value("#record") is None


def test_a_game_of_an_earlier_version_is_reviewed_from_now_on(player):
    player.plant("cherries", after_rounds(20))
    player.open("/cherries/")
    page = player.move("continue stand quit")
    assert "This covers your last round." in page.words("#game-review")
    assert page.value("#choices") == "1"
    assert page.select("#share, #coach-result") == []


def test_home_offers_to_resume_only_a_running_game_and_opens_without_the_database(app, player):
    assert player.open("/").select("#resume-cherries") == []
    player.begin()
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
