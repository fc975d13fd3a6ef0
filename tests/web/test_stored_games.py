"""Nothing repeats, undoes or loses a move."""

import json
import re
import time
from pathlib import Path
from unittest import mock

import pytest

from tests.support.games import hand, played, stacked
from tests.support.players import ClientPlayer, Page
from webapp import create_app
from webapp.advisor.assignment import Answer, Level
from webapp.advisor.saved_dialogue import SavedDialogue
from webapp.sessions.database import UnavailableError
from webapp.web import stored_games


def stored_with(**fields):
    stored = stored_games.encode(stacked(""))
    return json.dumps(stored | {"state": stored["state"] | fields})


def test_reloading_repeats_no_move(player):
    player.start()
    player.move("draw")
    assert [player.open("/cherries/").cards("human") for _ in range(3)] == [["7C"]] * 3


def test_an_earlier_form_makes_no_move_even_in_a_later_game(player):
    earlier = player.start().filled("#move", action="draw")
    player.move("draw")
    assert player.post(*earlier).cards("human") == ["7C"]
    player.move("stand quit start")
    page = player.post(*earlier)
    assert page.cards("human") == []
    assert "out of date" in page.words("#note")


def test_a_note_shows_once_and_only_on_its_own_page(player):
    twice = player.start().filled("#move", action="draw")
    player.post(*twice)
    player.request("POST", *twice)
    assert player.open("/advisor/2-card/").words("#note") is None
    assert "no further move" in player.open("/cherries/").words("#note")
    assert player.open("/cherries/").words("#note") is None
    assert player.open("/?note=forgotten").words("#note") is None


def test_forgetting_overwrites_the_games_on_disk(app, player):
    def on_disk():
        return b"".join(path.read_bytes() for path in Path(app.instance_path).glob("*.sqlite3*"))

    player.open("/advisor/2-card/")
    player.answer("telltale " * 60)
    assert b"telltale" in on_disk()
    player.open("/forget/")
    player.submit("#forget")
    assert b"telltale" not in on_disk()


def test_a_move_in_one_game_leaves_the_other_games_form_valid(player):
    open_form = player.start().filled("#move", action="draw")
    player.open("/advisor/2-card/")
    player.answer("5")
    assert player.post(*open_form).cards("human") == ["7C"]


def test_the_cookie_is_only_an_id_so_an_old_one_undoes_nothing(player):
    player.start()
    earlier = dict(player.cookies)
    pot = player.move("stand").value("#human-pot")
    player.cookies = earlier
    assert player.open("/cherries/").value("#human-pot") == pot == "9"
    assert re.fullmatch(r"[\w-]{43}", *earlier.values())


def test_an_id_that_the_server_did_not_issue_is_never_adopted(player):
    player.open("/cherries/")
    (name,) = player.cookies
    player.cookies[name] = "x" * 43
    player.open("/cherries/")
    assert player.cookies[name] != "x" * 43


def test_after_a_restart_the_open_form_still_works(app, player):
    player.start()
    player.move("draw")
    later = player.joined_by(ClientPlayer(create_app(app.instance_path)))
    assert later.move("draw").cards("human") == ["7C", "3D"]


@pytest.mark.parametrize("hours", [2, 29 * 24])
def test_an_open_form_lasts_as_long_as_its_game(player, monkeypatch, hours):
    player.start()
    later = time.time() + hours * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    assert player.move("draw").cards("human") == ["7C"]


def test_an_expired_game_is_gone_even_before_the_sweep(player, monkeypatch):
    player.start()
    later = time.time() + 31 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    assert player.open("/cherries/").moves() == ["start"]
    assert player.move("start draw").value("#cards-left") == "51"


def test_forgetting_deletes_the_games_for_good(player):
    player.start()
    earlier = dict(player.cookies)
    player.open("/forget/")
    assert "deleted" in player.submit("#forget").words("#note")
    assert player.cookies == {}
    player.cookies = earlier
    assert player.open("/cherries/").moves() == ["start"]


@pytest.mark.parametrize("token", ["", "wrong", "é"])
def test_a_failed_csrf_check_changes_nothing_and_leads_back(player, token):
    reply = player.request("POST", *player.start().filled("#move", action="draw", csrf_token=token))
    page = Page.checked(reply.body)
    assert reply.status == 400
    assert page.words("h1") == "That form could not be verified"
    assert player.open(page.select_one("main a")["href"]).cards("human") == []


def test_another_players_token_is_refused(app, player):
    player.start()
    form = ClientPlayer(app).start().filled("#move", action="draw")
    assert player.request("POST", *form).status == 400


def test_another_visitors_token_is_refused_before_anything_is_stored(app, player):
    player.open("/cherries/")
    form = ClientPlayer(app).open("/cherries/").filled("#move", action="start")
    assert player.request("POST", *form).status == 400
    player.cookies = {}
    assert player.request("POST", *form).status == 400


def test_two_tabs_of_a_new_visitor_can_both_make_their_first_move(player):
    other_tab = player.open("/advisor/2-card/").filled("#ask", answer="5")
    player.start()
    assert player.post(*other_tab).words("#status").endswith("You have 5.")


def test_blocked_cookies_are_named_as_the_cause(player):
    form = player.open("/cherries/").filled("#move", action="start")
    player.cookies = {}
    assert "cookies are blocked" in Page.checked(player.request("POST", *form).body).words("main")


@pytest.mark.parametrize(
    "damaged",
    [
        "{not json",
        "[]",
        '{"format": 1, "state": {"deck": "x"}}',
        json.dumps(stored_games.encode(stacked("")) | {"format": 99}),
        stored_with(deck=[52]),
        stored_with(human=hand("4H")),
        stored_with(lost=11),
    ],
    ids=["not JSON", "a list", "types", "later format", "no such card", "card twice", "pot"],
)
def test_an_unreadable_game_costs_only_that_game(player, damaged):
    player.open("/advisor/2-card/")
    player.answer("5")
    player.plant("cherries", damaged)
    assert "could not be read" in player.open("/cherries/").words("#note")
    assert player.move("start").words("#note") is None
    assert player.transcript("2-card") == "Enter card (1-13): 5\n"


@pytest.mark.parametrize("numbers", [(99,), (10, 8, 17, 0, 5)])
def test_a_dialogue_that_cannot_be_replayed_starts_afresh(player, numbers):
    answers = tuple(Answer(str(number), number) for number in numbers)
    player.plant("advisor/2-card", SavedDialogue(Level.TWO_CARD, answers=answers))
    assert "could not be read" in player.open("/advisor/2-card/").words("#note")
    assert player.answer("5").words("#note") is None


PREFER = {"Prefer": "handling=lenient, return=representation"}
PUBLIC = "[data-value], [data-card], form, input:not([name=csrf_token]), button, #transcript"


@pytest.mark.parametrize(
    ("path", "presses"),
    [
        (
            "/cherries/",
            [("#move", {"action": "start", "cherries": "0"}), ("#move", {"quick": "1"})],
        ),
        ("/cherries/?deal=a", [("#coach", {}), ("#move", {"action": "start"}), ("#coach", {})]),
        ("/advisor/3-card/", [("#ask", {"answer": "x"}), ("#table", {"up": 9}), ("#undo", {})]),
    ],
)
def test_a_move_can_be_answered_with_the_game_as_a_get_shows_it(database, player, path, presses):
    def public(page):
        found = page.select_one("main").select(PUBLIC)
        return [(tag.name, tag.attrs, tag.text) for tag in found]

    player.open(path)
    for form, fields in presses:
        reply = player.request("POST", *player.page.filled(form, **fields), PREFER)
        assert reply.status == 200
        assert reply.headers["Preference-Applied"] == "return=representation"
        answered = Page.checked(reply.body)
        assert public(answered) == public(player.open(reply.headers["Content-Location"]))
        player.page = answered


def test_such_a_move_loads_the_session_once_and_is_stored_before_the_answer(app, player):
    form, store = player.start().filled("#move", action="draw"), app.extensions["store"]
    with mock.patch.object(store, "load", wraps=store.load) as load:
        assert Page.checked(player.request("POST", *form, PREFER).body).cards("human") == ["7C"]
    assert load.call_count == 1
    with mock.patch.object(store, "save", side_effect=UnavailableError):
        form = player.open("/cherries/").filled("#move", action="draw")
        assert player.request("POST", *form, PREFER).status == 503


def test_the_loser_of_a_race_is_answered_with_the_winners_game(app, player):
    form, store = player.start().filled("#move", action="stand"), app.extensions["store"]
    save = store.save

    def lose_the_race(*arguments):
        player.plant("cherries", played(stacked("4H"), "draw"))
        save(*arguments)

    with mock.patch.object(store, "save", lose_the_race):
        page = Page.checked(player.request("POST", *form, PREFER).body)
    assert page.cards("human") == ["4H"]
    assert page.cards("computer") == []
    assert "out of date" in page.words("#note")
    assert player.open("/cherries/").words("#note") is None
