"""The page that shows the shuffle."""

import random

import pytest


def by_hand(numbers):
    deck = list(range(52))
    for position, number in zip(range(51, 0, -1), numbers, strict=False):
        other = number % (position + 1)
        deck[position], deck[other] = deck[other], deck[position]
    return " ".join(map(str, deck))


@pytest.mark.parametrize("count", [0, 1, 3, 50, 51, 52])
def test_the_deck_is_what_the_numbers_so_far_give(player, count):
    numbers = random.Random(count).choices(range(2**31), k=count)
    page = player.open(f"/shuffle/?rand={',%0D%0A'.join(map(str, numbers))}")
    assert page.value("#deck") == by_hand(numbers)
    assert len(page.select("#swaps tbody tr")) == min(count, 51)
    assert ("had no part" in page.text) == (count > 51)


def test_a_swap_shows_its_sum_and_both_cards_with_their_numbers(player):
    cells = player.open("/shuffle/?rand=41").select("#swaps tbody :is(th, td)")
    assert [cell.text for cell in cells] == ["51", "41 % 52 = 41", "3C 41", "KC 51"]


def test_a_students_own_deck_is_compared(player):
    assert player.open("/shuffle/?rand=0&deck=KC+1+3s").value("#comparison") == "0"
    assert "position 2" in player.open("/shuffle/?rand=0&deck=51+1+9").words("#comparison")


@pytest.mark.parametrize(
    "query", ["rand=4+-1", "rand=4+<b>", "rand=1.5", "deck=52", "deck=" + "1+" * 53]
)
def test_a_bad_number_gets_a_message_beside_its_field(player, query):
    page = player.open(f"/shuffle/?{query}")
    assert [error["id"] for error in page.select(".error")] == [f"field-{query[:4]}-error"]
    assert page.select(".error b") == []


def test_counting_shows_why_any_position_is_unfair(player):
    rows = [row.select("td")[1:] for row in player.open("/shuffle/").select("#unfair tbody tr")]
    assert (
        sorted(any_position.text for any_position, _ in rows) == ["4 of 27"] * 3 + ["5 of 27"] * 3
    )
    assert {prescribed.text for _, prescribed in rows} == {"1 of 6"}


def test_a_game_in_progress_makes_no_difference_to_it(player):
    before = str(player.open("/shuffle/?deal=week3"))
    player.start()
    assert str(player.open("/shuffle/?deal=week3")) == before
