"""Cherries through its pages. The deal code week3 begins 7C 3D 6D 2C 2S 5H."""

import pytest

from tests.support.games import after_rounds, stacked
from tests.support.players import ClientPlayer


def seated(player, game):
    player.plant("cherries", game)
    player.open("/cherries/")
    return player


def test_the_game_opens_with_a_greeting_the_rules_and_ten_cherries(player):
    page = player.open("/cherries/")
    assert "Welcome" in page.words("h1")
    assert "An ace is always 1" in page.words("main")
    assert page.moves() == ["start"]
    page = player.move("start")
    assert page.words("#human-pot") == "Human: 10 (cherries)"
    assert page.words("#computer-pot") == "Computer: 10 (cherries)"
    assert page.value("#cards-left") == "52"


def test_a_round_shows_cards_scores_winner_and_reason(player):
    page = seated(player, stacked("KS QH JD 9C")).move("draw")
    assert page.cards("human") == ["KS"]
    assert page.words("#human-score") == "Score: 10"
    assert page.words("#status").startswith("You drew the king of spades. Your score is 10.")
    page = player.move("draw stand")
    assert page.cards("computer") == ["JD", "9C"]
    assert page.value("#computer-score") == "19"
    assert page.words("#round-result") == "The human won this round!"
    assert page.words("#status").endswith("20 beats 19.")
    assert page.words("#move .question") == "Shall we continue?"
    assert page.value("#human-pot") == "11"
    assert page.value("#computer-pot") == "9"
    assert len(page.select("#human-pot + .pot-picture use")) == 11
    assert [page.value(f"#rounds-{name}") for name in ("won", "lost", "tied")] == ["1", "0", "0"]


def test_going_over_21_is_explained(player):
    page = seated(player, stacked("KS QH 4D 9C 6C TC")).move("draw draw draw")
    assert page.words("#round-result") == "This round is a tie."
    assert [remark.text for remark in page.select(".scoring .aside")] == [
        "24 is over 21, so it scores 0.",
        "25 is over 21, so it scores 0.",
    ]


def test_the_buttons_are_just_the_legal_moves(player):
    assert player.start().moves() == ["draw", "stand", "quit"]
    assert player.move("draw").moves() == ["draw", "stand"]
    assert player.move("stand").moves() == ["continue", "quit"]
    assert player.move("quit").moves() == ["start"]


def test_an_empty_pot_ends_the_game_with_its_winner_and_a_goodbye(player):
    page = seated(player, stacked("KS QH", pot=1)).move("stand")
    assert page.words("#round-result") == "The computer won this round!"
    assert page.value("#game-result") == "computer"
    assert "Goodbye" in page.words("#status")
    assert "continue?" not in page.words("main")
    assert page.words("h1") == "Cherries: Game over"


@pytest.mark.parametrize("moves", ["draw draw", "stand"])
def test_the_page_says_that_the_deck_was_reshuffled(player, moves):
    assert "reshuffled" not in seated(player, stacked("4H", only=True)).page.text
    page = player.move(moves)
    table = page.cards("human") + page.cards("computer")
    assert "The deck was reshuffled" in page.words(".deck")
    assert int(page.value("#cards-left")) == 52 - len(set(table))


def test_a_code_that_grows_in_lower_case_is_accepted(player):
    typed = "Große Übung am Freitag, Hörsaal Süd 2026"
    assert typed in player.start(deal=typed).words("#progress")


def test_the_unseen_cards_are_a_tap_away(player):
    values = seated(player, stacked("KS")).move("draw").select("details #unseen-cards [data-count]")
    assert [value["data-count"] for value in values] == ["4"] * 9 + ["15"]


def test_each_sides_stake_lies_on_the_table_during_a_round(player):
    page = player.start()
    assert len(page.select("#stakes use")) == 2
    assert len(page.select("#human-pot + .pot-picture use")) == 9
    assert player.move("stand").select("#stakes") == []


def test_quitting_after_continue_heads_the_page_with_no_unplayed_round(player):
    player.start()
    assert player.move("stand continue quit").words("h1") == "Cherries: Game over"


def test_the_trace_shows_how_the_last_card_came_from_its_number(player):
    page = seated(player, stacked("KS 4H")).move("draw draw")
    assert "16 / 13 = 1, hearts; 16 % 13 = 3, the 4." in page.words("#trace")


def test_without_a_deal_code_games_differ(app):
    def computers_hand(player):
        player.start(deal="")
        return tuple(player.move("stand").cards("computer"))

    assert len({computers_hand(ClientPlayer(app)) for _ in range(5)}) > 1


def test_a_quick_game_has_three_cherries(player):
    player.open("/cherries/")
    assert player.submit("#move", quick="1").value("#human-pot") == "3"


@pytest.mark.parametrize(
    ("name", "typed"),
    [*(("cherries", bad) for bad in ("0", "1000", "2.5", "", "9" * 99)), ("deal", '"<b>' * 11)],
)
def test_a_bad_start_keeps_what_was_typed_and_says_why_beside_it(player, name, typed):
    page = player.start(**{name: typed})
    assert [error["id"] for error in page.select(".error")] == [f"field-{name}-error"]
    assert page.select_one(f"[name={name}]")["value"] == typed
    assert page.moves() == ["start"]


@pytest.mark.parametrize("action", ["continue", "quit", "start", "split", ""])
def test_an_illegal_move_changes_nothing(player, action):
    player.start()
    player.move("draw")
    page = player.submit("#move", action=action)
    assert "not possible" in page.words("#note")
    assert page.cards("human") == ["7C"]


def test_the_order_of_the_deck_never_reaches_the_browser(app):
    def page_for(deck):
        page = seated(ClientPlayer(app), stacked(deck)).move("draw")
        for token in page.select("[name=csrf_token]"):
            token.decompose()
        return str(page)

    assert page_for("4H KS 2C") == page_for("4H 3D 9H")


def test_the_chart_of_a_long_game_stays_small_and_ends_at_the_right_edge(player):
    page = seated(player, after_rounds(1000)).page
    points = page.select_one(".pot-chart polyline")["points"].split()
    assert page.words("h1") == "Cherries: Round 1000"
    assert 24 <= len(points) <= 49
    assert points[0] == "0,30"
    assert points[-1].split(",")[0] == "240"
