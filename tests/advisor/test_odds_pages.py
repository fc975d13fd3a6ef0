"""The odds beside the advisor and in the calculator."""

import pytest
from threadpoolctl import threadpool_info

from tests.support.odds import figures, shown
from tests.support.players import ClientPlayer
from webapp import create_app
from webapp.advisor.assignment import Level
from webapp.advisor.odds import advise
from webapp.odds.wording import percent


def test_the_advisor_advises_beside_the_dialogue_and_never_in_it(player):
    player.open("/advisor/3-card/")
    assert player.answer("10").value("#best-move") is None
    assert shown(player.answer("2")) == figures(advise((10, 2), None, 6, Level.THREE_CARD))
    page = player.submit("#table", up="5", decks="2")
    assert shown(page) == figures(advise((10, 2), 5, 2, Level.THREE_CARD))
    assert page.words("#best-move").startswith("Stand against a 5.")
    assert player.transcript("3-card").splitlines()[2:] == ["Total(s): 12"]


@pytest.mark.parametrize(("level", "answers"), [("2-card", "10 9"), ("unlimited", "10 9 0")])
def test_at_the_dealers_question_only_standing_is_left(player, level, answers):
    player.open(f"/advisor/{level}/")
    expected = advise((10, 9), None, 6, Level(level)).stand.expected
    assert shown(player.answer(answers)) == (expected, None, None, "stand")


def test_the_up_card_lasts_one_game_and_the_decks_stay(player):
    player.open("/advisor/unlimited/")
    player.submit("#table", up="10", decks="1")
    page = player.answer("10 9 0 17 1 10 6")
    assert shown(page) == figures(advise((10, 6), None, 1, Level.UNLIMITED))


@pytest.mark.parametrize(("up", "decks"), [("14", "6"), ("5", "9"), ("x", "6"), ("5", "")])
def test_an_impossible_table_changes_nothing(player, up, decks):
    player.open("/advisor/unlimited/")
    before = shown(player.answer("10 6"))
    page = player.submit("#table", up=up, decks=decks)
    assert page.words("#note")
    assert shown(page) == before


def test_the_advice_says_which_up_card_it_assumes(player):
    player.open("/advisor/unlimited/")
    page = player.answer("13 6")
    assert page.value("#up-card") == "0"
    assert page.words("#best-move")[:21] == "Stand against 2 to 6."
    assert [button["value"] for button in page.select("#table button")][:13] == [
        str(card) for card in range(1, 14)
    ]
    page = player.submit("#table", up="12")
    assert page.value("#up-card") == "10"
    assert page.words("#best-move").startswith("Take a card against a queen.")


def test_an_up_card_chosen_after_the_result_holds_for_the_new_game(player):
    player.open("/advisor/2-card/")
    player.answer("10 9 17")
    player.submit("#table", up="7")
    assert player.answer("x 1").value("#up-card") == "7"
    player.submit("#undo")
    assert player.answer("1").value("#up-card") == "7"
    assert player.answer("10 9 17 1").value("#up-card") == "0"
    assert player.submit("#undo").value("#up-card") == "7"


def test_an_older_tabs_up_card_leaves_the_decks_alone(player):
    older = player.open("/advisor/2-card/").filled("#table", up="5")
    player.open("/advisor/3-card/")
    player.submit("#shoe", decks="1")
    assert player.post(*older).words("#decks [selected]") == "1"


@pytest.mark.parametrize(("query", "cards"), [("AK&up=?", (1, 10)), ("a10+5&up=%3F", (1, 10, 5))])
def test_the_calculator_takes_faces_run_together_and_an_unknown_up_card(player, query, cards):
    page = player.open(f"/odds/?cards={query}")
    assert shown(page) == figures(advise(cards, None, 6, Level.UNLIMITED))


def test_five_aces_from_one_deck_get_a_note_and_the_dialogue_goes_on(player):
    player.open("/advisor/unlimited/")
    player.submit("#table", up="0", decks="1")
    page = player.answer("1 1" + " 1 1" * 3)
    assert "only four aces" in page.words("#odds-note")
    assert page.words("#prompt") == "Another card (1:Yes/0:No):"
    assert "only four aces" in player.open("/odds/?cards=A+A+A+A&up=A&decks=1").words("#odds-note")


@pytest.mark.parametrize(
    "query", ["cards=1+10+5&up=10", "cards=a,K,5&up=q", "cards=A%2BT%2B5&up=13"]
)
def test_the_calculator_takes_numbers_and_letters(player, query):
    page = player.open(f"/odds/?{query}&decks=2&level=unlimited")
    assert shown(page) == figures(advise((1, 10, 5), 10, 2, Level.UNLIMITED))
    assert player.cookies == {}


def test_the_calculator_defaults_to_the_hosts_decks_and_no_up_card(tmp_path, monkeypatch):
    monkeypatch.setenv("BLACKJACK_DECKS", "3")
    page = ClientPlayer(create_app(tmp_path)).open("/odds/?cards=10+6&up=&decks=")
    assert shown(page) == figures(advise((10, 6), None, 3, Level.UNLIMITED))


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ("cards=10+14", "cards"),
        ("cards=10+<b>", "cards"),
        ("cards=10", "cards"),
        ("cards=2+3+4&level=2-card", "cards"),
        ("cards=" + "1+" * 500, "cards"),
        ("cards=10+6&up=0", "up"),
        ("cards=10+6&up=2+3", "up"),
        ("cards=10+6&decks=9", "decks"),
        ("cards=10+6&decks=" + "9" * 5000, "decks"),
        ("cards=10+6&level=4-card", "level"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_parameter_gets_a_message_beside_its_field(player, query, field):
    page = player.open(f"/odds/?{query}")
    assert [error["id"] for error in page.select(".error")] == [f"field-{field}-error"]
    assert not page.select("#stand-ev, main b")


def test_a_lost_hand_is_called_lost(player):
    page = player.open("/odds/?cards=K+Q+5")
    assert "already lost" in page.words("#odds")
    assert shown(page) == (-1, None, None, "stand")


def test_the_chart_follows_the_decks_and_the_level(player):
    def chart(query):
        rows = player.open(f"/odds/?{query}").select("#chart tbody tr")
        return {row.th.text: "".join(cell.text for cell in row.select("td"))[:10] for row in rows}

    assert chart("decks=8")["Hard 15"] == "SSSSSHHHHH"
    assert chart("decks=1")["Hard 12 10+2"] == "HHHSHHHHHH"
    assert chart("level=3-card") != chart("level=unlimited")
    assert set(chart("level=2-card").values()) == {"S" * 10}
    assert "no doubling, splitting, peek or blackjack bonus" in player.page.text


def test_rounding_never_makes_a_chance_look_impossible_or_certain():
    assert [*map(percent, (0, 1e-6, 0.5, 1 - 1e-6, 1))] == [
        "0.0%",
        "<0.1%",
        "50.0%",
        ">99.9%",
        "100.0%",
    ]


def test_numpy_keeps_to_one_thread(app):
    assert [pool for pool in threadpool_info() if pool["num_threads"] > 1] == []


@pytest.mark.parametrize("goes_on", ["", "1", "1 4"])
def test_undo_into_a_finished_game_brings_back_its_own_up_card(player, goes_on):
    player.open("/advisor/unlimited/")
    player.submit("#table", up="9")
    player.answer("10 6 0 20")
    player.submit("#table", up="4")
    player.submit("#table", up="5")
    player.answer(goes_on)
    for _ in range(len(goes_on.split()) + 1):
        page = player.submit("#undo")
    assert page.words("#best-move").startswith("Against a 9")


@pytest.mark.parametrize(
    ("cards", "word", "number"), [("5 6", "Take a card", "1"), ("10 9", "Stand", "0")]
)
def test_the_advice_marks_its_button(player, cards, word, number):
    player.open("/advisor/unlimited/")
    page = player.answer(cards)
    assert page.words("#best-move").startswith(word)
    assert [button["value"] for button in page.select("#pick .advised")] == [number]


def test_the_chart_marks_the_hands_own_cell(player):
    (cell,) = player.open("/odds/?cards=K+6&up=Q").select("#chart [aria-current]")
    assert cell.parent.th.text.startswith("Hard 16")
    assert len(cell.find_previous_siblings("td")) == 8
