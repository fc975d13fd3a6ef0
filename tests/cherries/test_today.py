"""Today's deal, and first tries."""

from datetime import timedelta

import pytest

from webapp.cherries import player as stored
from webapp.cherries.first_try import KEY_PREFIX
from webapp.sessions.session import player_id

pytestmark = pytest.mark.usefixtures("clock")
TODAY = "/cherries/today/"


def play_link(player, deal):
    player.open(f"/cherries/?deal={deal}&match=1")
    player.submit("#move", match="new")
    return player.finish()[-1]


def test_home_leads_to_one_start_and_the_first_round_says_what_to_think_about(player):
    page = player.open(player.open("/").select_one("#todays-deal")["href"])
    assert [button["value"] for button in page.select("#move button")] == ["daily"]
    assert "about 4 hours" in page.words("#next-deal")
    page = player.submit("#move", match="daily")
    assert page.value("#cards-left") == "5"
    assert "the same 5 cards until it is over 15" in page.words("#status")
    assert "If you stand" in player.move("stand").words("#reasons")


def test_the_result_stays_all_day_and_the_next_day_offers_a_new_deal(player, clock):
    player.begin("daily")
    first = player.finish()[-1]
    player.begin("daily")
    player.move("stand")
    again = player.finish()[-1]
    assert (again.value("#record"), "not my first try" in again.words("#share")) == ("1", True)
    player.start(deal="")
    page = player.open(TODAY)
    assert [page.value(name) for name in ("#share", "#luck")] == [
        first.value(name) for name in ("#share", "#luck")
    ]
    clock.return_value += timedelta(days=1)
    page = player.open(TODAY)
    assert page.select("#share, #game-result") == []
    week = [" ".join(row.text.split()) for row in page.select("#week tr")]
    assert len(week) == 7
    assert week[0] == "Today Not played"
    assert week[1].startswith(f"Monday 1 March {first.value('#share').splitlines()[1]}")
    assert "ends your other game" in page.words("#move")
    assert "day-2027-03-02" in player.submit("#move", match="daily").words("#progress")


def test_a_page_from_yesterday_starts_the_new_day(player, clock):
    assert player.open(TODAY).select_one(".felt")["data-expires-in"] == str(230 * 60 + 1)
    clock.return_value += timedelta(days=1)
    assert "day-2027-03-02" in player.submit("#move", match="daily").words("#progress")


@pytest.mark.parametrize("slip", ["quit", "switch"])
def test_a_first_try_that_was_left_is_taken_up_again(player, slip):
    player.begin("daily")
    hand = player.move("stand continue stand").cards("human")
    if slip == "quit":
        player.move("quit")
    else:
        player.open("/cherries/?deal=week3")
        player.submit("#linked", switch="1")
    assert player.open(TODAY).words("#move button").startswith("Go on")
    page = player.submit("#move", match="daily")
    assert (page.value("#round"), page.cards("human")) == ("2", hand)
    assert player.finish()[-1].value("#record") == "1"


def test_a_match_that_runs_past_midnight_keeps_its_code(player, clock):
    player.begin("daily")
    clock.return_value += timedelta(days=1)
    page = player.finish()[-1]
    assert (page.value("#deal-code"), page.value("#record")) == ("day-2027-03-01", "1")
    assert player.open(TODAY).select("#share") == []


def test_a_day_that_has_not_come_is_refused_everywhere(player):
    refusal = "That day has not come yet."
    for address in ("/cherries/", "/cherries/class/"):
        assert refusal in player.open(f"{address}?deal=day-2027-03-02&match=1").words("main")
    assert refusal in player.begin(deal=" DAY-2027-03-02").words("#move")
    assert player.begin(deal="day-2027-02-30").value("#cards-left") not in ("5", None)


def test_each_day_has_one_first_try_in_any_order(player):
    pages = [play_link(player, f"day-2027-{day}") for day in ("02-28", "03-01", "02-28")]
    assert [page.value("#record") for page in pages] == ["1", "2", "2"]
    assert player.open(TODAY).value("#deal-code") == "day-2027-03-01"


def test_a_full_game_on_todays_code_is_the_first_try(player):
    player.start(deal="day-2027-03-01")
    player.move("stand quit")
    assert "only for practice" in player.open(TODAY).words("#earlier-try")
    player.submit("#move", match="daily")
    assert player.finish()[-1].value("#record") is None


def test_a_random_matchs_own_link_is_no_first_try(player):
    player.begin()
    assert play_link(player, player.finish()[-1].value("#deal-code")).value("#record") == "1"


def test_only_so_many_tries_of_each_kind_are_kept(database, app, player, monkeypatch):
    monkeypatch.setattr(stored, "MAX_FIRST_TRIES", 2)
    monkeypatch.setattr(stored, "MAX_RANDOM_TRIES", 1)
    for deal in ("oldest", "class", "", "", "third", ""):
        player.begin(deal=deal)
        player.move("stand quit")
    entries = app.extensions["store"].load(player_id(player.session_cookie)).entries
    assert sum(name.startswith(KEY_PREFIX) for name in entries) == 3
    counts = [
        player.open(f"/cherries/class/?deal={deal}").value("#players")
        for deal in ("oldest", "class")
    ]
    assert counts == ["0", "1"]


def test_a_slip_to_quit_after_midnight_loses_no_try(player, clock):
    player.begin("daily")
    hand = player.move("stand continue stand").cards("human")
    clock.return_value += timedelta(days=1)
    player.move("quit")
    assert "where you left it" in player.open("/cherries/?deal=day-2027-03-01&match=1").text
    page = player.submit("#move", match="new")
    assert (page.value("#round"), page.cards("human")) == ("2", hand)
    assert player.finish()[-1].value("#record") == "1"


def test_going_on_from_yesterdays_page_leaves_the_running_try_on_the_table(player, clock):
    player.begin("daily")
    player.move("stand")
    player.open(TODAY)
    clock.return_value += timedelta(days=1)
    assert "day-2027-03-01" in player.submit("#move", match="daily").words("#progress")


def test_going_on_keeps_a_link_that_waits(player):
    player.begin("daily")
    player.open("/cherries/?deal=week9&match=1")
    player.submit("#linked")
    player.open(TODAY)
    player.submit("#move", match="daily")
    assert "week9" in player.finish()[-1].words("#options summary")


def test_a_full_game_that_takes_the_place_of_an_unplayed_try_is_the_first(player):
    player.begin("daily")
    player.open("/cherries/?deal=day-2027-03-01")
    player.submit("#linked", switch="1")
    player.move("stand quit")
    assert player.open(TODAY).words("#move button").startswith("Start")
    player.submit("#move", match="daily")
    assert player.finish()[-1].value("#record") is None


def test_a_full_game_uses_up_no_day_that_is_still_to_come(player, clock):
    player.start(deal="day-2027-03-02")
    player.move("stand quit")
    clock.return_value += timedelta(days=1)
    player.begin("daily")
    assert player.finish()[-1].value("#record") == "1"


def test_whoever_leaves_without_a_move_is_no_player_of_the_class(player):
    player.begin(deal="class")
    player.open(TODAY)
    player.submit("#move", match="daily")
    assert player.open("/cherries/class/?deal=class&match=1").value("#players") == "0"


def test_a_replay_says_that_it_is_practice_before_and_at_its_start(player):
    player.begin("daily")
    page = player.finish()[-1]
    assert page.words("#move-daily").startswith("Today again")
    assert page.select_one(f".after-game a[href='{TODAY}#week']")
    assert player.submit("#move", match="daily").words("#status .headline").startswith("A practice")
