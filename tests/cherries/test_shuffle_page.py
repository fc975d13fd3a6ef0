"""The page that shows the shuffle."""

import random
import re
from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webapp.cherries.cards import code
from webapp.cherries.shuffle.swaps import compare
from webapp.web.pictures import card_name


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


NUMBERS = random.Random(5).choices(range(0, 2**31, 2), k=51)  # The last swap moves two cards.
DECK = [*map(int, by_hand(NUMBERS).split())]
CODES = [code(card) for card in DECK]
IDE_ENDING = "\nProcess returned 0 (0x0)   execution time : 0.031 s\r\nPress any key to continue."
RANK_WORDS = "Ace Two Three Four Five Six Seven Eight Nine Ten Jack Queen King"
NUMBER_PRINTOUTS = {
    "labels": "".join(f"rand() = {n}\n" for n in NUMBERS),
    "heading": f"Seed: 5\nThe 51 random numbers:\n{NUMBERS}",
    "positions": "".join(f"{51 - i} {n}\n" for i, n in enumerate(NUMBERS)),
    "positions in a row": " ".join(f"{51 - i} {n}" for i, n in enumerate(NUMBERS)),
    "counted": "".join(f"#{i}: {n}, " for i, n in enumerate(NUMBERS, 1)),
    "with the sum": "".join(
        f"i={51 - i} {n} % {52 - i} = {n % (52 - i)}\n" for i, n in enumerate(NUMBERS)
    ),
    "with the result": "".join(f"{n} -> {n % (52 - i)}\n" for i, n in enumerate(NUMBERS)),
    "in an IDE": " ".join(map(str, NUMBERS)) + IDE_ENDING,
    "a title": "Assignment 3\nShuffling 52 cards...\n" + "\n".join(map(str, NUMBERS)),
    "with the cards": "".join(f"{n}: swap 2C <-> 9D\n" for n in NUMBERS),
    "whole output": "\n".join(map(str, NUMBERS)) + f"\nDeck: {DECK}",
    "one too many": " ".join(map(str, [*NUMBERS, 77777])),
}
DECK_PRINTOUTS = {
    "heading": f"Shuffled deck: {' '.join(map(str, DECK))}",
    "indexes": "".join(f"deck[{i}] = {card}\n" for i, card in enumerate(DECK)),
    "downwards": "".join(f"deck[{i}] = {DECK[i]}\n" for i in reversed(range(52))),
    "from one": "".join(f"Card {i}: {card}\n" for i, card in enumerate(CODES, 1)),
    "brackets": "".join(f"[{card}]" for card in CODES),
    "tens": "Deck (52 cards):\n" + ", ".join(CODES).replace("T", "10").lower(),
    "both": " ".join(f"{card} ({code(card)})" for card in DECK),
    "words": "".join(f"{i}. {card_name(card).title()}\n" for i, card in enumerate(CODES, 1)),
    "only words": ", ".join(
        f"{RANK_WORDS.split()[card % 13]} of {card_name(code(card)).split()[-1].title()}"
        for card in DECK
    ),
    "in an IDE": " ".join(CODES) + IDE_ENDING,
    "signs": " ".join(card[0] + "♠♥♦♣"["SHDC".index(card[1])] for card in CODES),
    "spaced": ", ".join(" of ".join(card) for card in CODES),
    "suit first": " ".join(card[::-1] for card in CODES),
    "rows": "".join(f"Row {n + 1}: {DECK[13 * n : 13 * n + 13]}\n" for n in range(4)),
    "whole output": "\n".join(map(str, NUMBERS)) + f"\nDeck: {DECK}",
    "cards from one": " ".join(str(card + 1) for card in DECK),
    "before and after": f"Unshuffled:\n{[*range(52)]}\nAfter the shuffle:\n{DECK}",
}


def checked(player, numbers, deck):
    texts = (
        printout if isinstance(printout, str) else " ".join(map(str, printout))
        for printout in (numbers, deck)
    )
    return player.open(f"/shuffle/?{urlencode(dict(zip(('rand', 'deck'), texts, strict=True)))}")


@pytest.mark.parametrize(
    "printout", [*NUMBER_PRINTOUTS, *(f"deck: {printout}" for printout in DECK_PRINTOUTS)]
)
def test_a_right_shuffle_is_read_as_programs_print_it(player, printout):
    numbers = NUMBER_PRINTOUTS.get(printout, NUMBERS)
    page = checked(player, numbers, DECK_PRINTOUTS.get(printout.removeprefix("deck: "), DECK))
    assert page.words("#comparison") == "Your deck is right."
    assert page.value("#deck") == by_hand(NUMBERS)
    assert [card.text for card in page.select("#deck-read b")] == CODES


@pytest.mark.parametrize(
    ("numbers", "why"),
    [
        ("51: 3 40\n50: 7 22\n49: 9 31", "2 numbers that could be"),
        (
            "".join(f"{51 - i} {n % 900}\n" for i, n in enumerate(NUMBERS) if i != 20),
            "skips a number",
        ),
        ("hello", "No number"),
    ],
)
def test_an_ambiguous_text_is_refused_with_the_reason(player, numbers, why):
    page = checked(player, numbers, DECK)
    assert why in page.words("#field-rand-error")
    assert page.select("#wrong-swap, #comparison") == []


def test_with_too_few_numbers_nothing_is_blamed(player):
    for numbers in [*(NUMBERS[:count] for count in (0, 1, 10, 49, 50)), f"51 {NUMBERS[0]}"]:
        page = checked(player, numbers, DECK)
        assert "too few numbers" in page.words("#comparison")
        assert page.select("#wrong-swap") == []


def student_deck(other, positions=range(51, 0, -1)):
    deck = [*range(52)]
    for p, number in zip(positions, NUMBERS, strict=False):
        deck[p], deck[other(p, number)] = deck[other(p, number)], deck[p]
    return deck


@pytest.mark.parametrize(
    ("deck", "position", "named"),
    [
        (student_deck(lambda p, n: n % p), "51", "wrong modulus"),
        (student_deck(lambda p, n: n % 52), "50", "any position"),
        (student_deck(lambda p, n: n % (p + 1), range(51, 1, -1)), "1", "stops early"),
        (student_deck(lambda p, n: n % (p + 1), range(51, 26, -1)), "26", "stops early"),
        (student_deck(lambda p, n: p + n % (52 - p), range(51)), "51", "runs upwards"),
        (student_deck(lambda p, n: (n + (p == 30)) % (p + 1)), "30", "None of the usual"),
        (student_deck(lambda p, n: (n + (p == 51)) % (p + 1)), "51", "None of the usual"),
        (range(52), "51", "never changed"),
        ([(card + 13) % 52 for card in DECK], None, "your suits"),
        (random.Random(1).sample(range(52), 52), None, "the very numbers"),
        (DECK[::-1], None, "printed backwards"),
        (student_deck(lambda p, n: n % p)[:20], None, "Give the whole deck"),
    ],
)
def test_the_first_wrong_swap_is_named_with_its_mistake(player, deck, position, named):
    page = checked(player, NUMBERS, deck)
    assert page.value("#wrong-swap") == position
    assert named in page.words("#comparison")


@pytest.mark.parametrize("modulus", [lambda p: p, lambda p: p + 1])
def test_positions_in_place_of_the_numbers_never_prove_a_deck_right(player, modulus):
    printout = "".join(f"swap {51 - i} with {n % modulus(51 - i)}\n" for i, n in enumerate(NUMBERS))
    page = checked(player, printout, student_deck(lambda p, n: n % modulus(p)))
    assert "cannot judge your modulus. Print each number as rand()" in page.words("#comparison")
    assert page.select(".verdict.match, .verdict.differs") == []


@pytest.mark.parametrize(
    ("top", "body", "named"),
    [
        (51, "d[j] = d[i]; d[i] = d[j]", "loses a card"),
        (51, "d[i] = d[j]; d[j] = d[i]", "loses a card"),
        (51, "t = d[i - 1]; d[i - 1] = d[j]; d[j] = t", "deck[p - 1]"),
        (51, "t = d[i]; d[i] = d[i - 1]; d[i - 1] = t", "deck[p - 1]"),
        (51, "d[i] ^= d[j]; d[j] ^= d[i]; d[i] ^= d[j]", "XOR"),
        (52, "t = d[i]; d[i] = d[j]; d[j] = t", "position 52"),
        (51, "t = d[i]; d[i] = d[j]; d[j // 2] = t", "None of the usual"),
    ],
)
def test_a_wrong_swap_is_named_and_so_is_each_card_that_lies_twice(player, top, body, named):
    numbers, deck = [*NUMBERS[:50], 4321, 7777][:top], [*range(52), 0]  # 4321 picks j = i.
    for i, number in zip(range(top, 0, -1), numbers, strict=True):
        exec(body, {"d": deck, "i": i, "j": number % (i + 1)})
    deck = deck[:52]
    words = checked(player, numbers, deck).words("#comparison")
    assert named in words
    twice = {code(card) for card in deck if deck.count(card) > 1}
    assert twice == set(re.findall(r"\b\w[SHDC]\b", words.partition("Your deck holds")[2]))


@pytest.mark.parametrize("form", ["{rank}{suit}", "{suit}{rank}", "{rank} of {suit}"])
@pytest.mark.parametrize("lowest", [0, 1, 2])
def test_ranks_as_numbers_are_refused_with_the_reason(player, form, lowest):
    cards = (form.format(rank=card % 13 + lowest, suit=code(card)[1]) for card in DECK)
    page = checked(player, NUMBERS, " ".join(cards))
    assert "could be more than one card" in page.words("#field-deck-error")


def test_a_loop_that_drew_one_number_too_few_is_named_as_a_possibility(player):
    page = checked(player, NUMBERS[:50], by_hand(NUMBERS[:50]))
    assert "If your program asked for no more numbers, its loop stops early" in page.text


@given(st.lists(st.integers(0, 2**31), min_size=51, max_size=51), st.integers(0, 51))
def test_a_right_deck_never_has_a_wrong_swap(numbers, count):
    found = compare(numbers[:count], dict(enumerate(map(int, by_hand(numbers).split()))))
    assert found.wrong_swap is None
    assert [*found.differing] == []


@pytest.mark.parametrize(("step", "done"), [("0", 0), ("2", 2), ("-4", 0), ("99", 3), ("x", 3)])
def test_a_step_shows_the_deck_so_far(player, step, done):
    page = player.open(f"/shuffle/?rand=41+18467+6334&step={step}")
    assert page.value("#deck") == by_hand([41, 18467, 6334][:done])


@pytest.mark.parametrize(
    "query", ["rand=4+-1", "rand=<b>", "rand=1.5", "deck=52", "deck=" + "1+" * 53]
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
