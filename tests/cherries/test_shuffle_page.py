"""The page that shows the shuffle."""

import random

import pytest

from tests.support.players import Page
from webapp.cherries.cards import code
from webapp.cherries.shuffle.swaps import example_numbers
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
    assert ("only the first 51" in page.text) == (count > 51)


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
    "before and after": f"Unshuffled:\n{[*range(52)]}\nAfter the shuffle:\n{DECK}",
}


def pasted(player, numbers, deck, status=303):
    """Post the form, with no cookie or token, and follow it to its result."""
    rand, deck = (
        printout if isinstance(printout, str) else " ".join(map(str, printout))
        for printout in (numbers, deck)
    )
    reply = player.request("POST", "/shuffle/", {"rand": rand, "deck": deck})
    assert reply.status == status
    return player.open(reply.headers["Location"]) if status == 303 else Page.checked(reply.body)


@pytest.mark.parametrize(
    "printout", [*NUMBER_PRINTOUTS, *(f"deck: {printout}" for printout in DECK_PRINTOUTS)]
)
def test_a_right_shuffle_is_read_as_programs_print_it(player, printout):
    numbers = NUMBER_PRINTOUTS.get(printout, NUMBERS)
    page = pasted(player, numbers, DECK_PRINTOUTS.get(printout.removeprefix("deck: "), DECK))
    assert page.words("#comparison.match") == "Your deck is right."
    assert page.value("#deck") == page.value("#deck-read") == by_hand(NUMBERS)


@pytest.mark.parametrize("numbers", [NUMBERS, example_numbers()], ids=["Linux", "Windows"])
def test_one_whole_printout_is_read_from_either_box(player, numbers):
    whole = "".join(f"i={51 - i} rand()={n}\n" for i, n in enumerate(numbers))
    whole += "".join(f"deck[{i}] = {card}\n" for i, card in enumerate(by_hand(numbers).split()))
    for boxes in [(whole, ""), ("", whole + IDE_ENDING), (whole, whole)]:
        assert pasted(player, *boxes).words("#comparison") == "Your deck is right."


def test_the_deck_in_its_own_box_is_the_one_that_is_judged(player):
    with_deck_before = "\n".join(map(str, NUMBERS)) + f"\nDeck before: {[*range(52)]}"
    assert pasted(player, with_deck_before, DECK).words("#comparison") == "Your deck is right."


@pytest.mark.parametrize(
    ("numbers", "deck", "status"),
    [
        ([*NUMBERS, *DECK], "", 303),
        ([*example_numbers(), *DECK], "", 400),
        ("", [*NUMBERS, *DECK], 400),
        (DECK, [*NUMBERS, 77777], 400),
        (NUMBERS, DECK[:51], 400),
        ("".join(f"{51 - i} {n % 900} {n % 800}\n" for i, n in enumerate(NUMBERS)), DECK, 400),
        ("hello", DECK, 400),
        (NUMBERS * 6, DECK, 400),
    ],
)
def test_what_cannot_be_told_apart_gets_told_what_goes_where(player, numbers, deck, status):
    page = pasted(player, numbers, deck, status)
    assert "go in the first box" in page.words(".error, #comparison.unsure")


def test_a_long_paste_leads_to_a_short_address(player):
    numbers = "".join(f"{n} {'=' * 300}\n" for n in NUMBERS)
    reply = player.request("POST", "/shuffle/", {"rand": numbers, "deck": by_hand(NUMBERS)})
    address = f"/shuffle/?rand={' '.join(map(str, NUMBERS))}&deck={by_hand(NUMBERS)}"
    assert reply.headers["Location"] == address.replace(" ", "+")


def test_a_paste_over_the_limit_gets_a_page_that_names_it(player):
    assert player.open("/shuffle/").select_one("#shuffle")["method"] == "post"
    page = pasted(player, "41 " * 22_000, "", 413)
    assert "64 KB" in page.words(".message")
    assert page.select_one(".message a")["href"] == "/shuffle/"


@pytest.mark.parametrize("count", [0, 1, 10, 49, 50])
def test_with_too_few_numbers_nothing_is_blamed(player, count):
    page = pasted(player, NUMBERS[:count], DECK)
    assert "too few numbers" in page.words("#comparison.unsure")
    assert page.select("#wrong-swap, .differs") == []


def student_deck(other, positions=range(51, 0, -1)):
    deck = [*range(52)]
    for p, number in zip(positions, NUMBERS, strict=False):
        deck[p], deck[other(p, number)] = deck[other(p, number)], deck[p]
    return deck


@pytest.mark.parametrize(
    ("deck", "wrong_swap", "step", "said"),
    [
        (student_deck(lambda p, n: n % p), "51", "1", "wrong modulus"),
        (student_deck(lambda p, n: n % 52), "50", "2", "any position"),
        (student_deck(lambda p, n: n % (p + 1), range(51, 1, -1)), "1", "51", "stops early"),
        (student_deck(lambda p, n: (n + (p == 30)) % (p + 1)), "30", "22", "differs is 30."),
        ([*DECK[:-1], DECK[0]], None, "1", f"once: {CODES[0]}. Missing: {CODES[-1]}."),
        ([-858993460, *DECK[1:]], None, "51", "0 to 51: -858993460."),
        (range(52), None, "1", "in order"),
        ([card + 1 for card in DECK], None, "1", "Missing: AS. Not among the cards 0 to 51: 52."),
        ([(card + 13) % 52 for card in DECK], None, "1", "Only the suits"),
        (DECK[::-1], None, "1", "Read backwards"),
    ],
)
def test_a_wrong_deck_is_told_what_is_known(player, deck, wrong_swap, step, said):
    page = pasted(player, NUMBERS, deck)
    assert said in page.words("#comparison.differs")
    assert page.value("#wrong-swap") == wrong_swap
    assert page.select_one("#comparison button")["value"] == step
    underlined = [int(place.text) for place in page.select("#deck-read .differs small")]
    assert underlined == [place for place in range(52) if deck[place] != DECK[place]]


@pytest.mark.parametrize("numbers", [[18467] * 51, [18467] * 20 + [6334] * 31])
def test_the_warning_about_srand_leads_and_is_not_green(player, numbers):
    for deck in (by_hand(numbers), DECK, ""):
        page = pasted(player, numbers, deck)
        assert "srand inside the loop" in page.words("#comparison:not(.match) h2")


@pytest.mark.parametrize("modulus", [lambda p: p, lambda p: p + 1])
def test_positions_in_place_of_the_numbers_never_prove_a_deck_right(player, modulus):
    printout = "".join(f"swap {51 - i} with {n % modulus(51 - i)}\n" for i, n in enumerate(NUMBERS))
    page = pasted(player, printout, student_deck(lambda p, n: n % modulus(p)))
    assert "cannot judge your modulus" in page.words("#comparison.unsure")


@pytest.mark.parametrize("form", ["{rank}{suit}", "{suit}{rank}", "{rank} of {suit}"])
@pytest.mark.parametrize("lowest", [0, 1, 2])
def test_ranks_as_numbers_are_refused_with_the_reason(player, form, lowest):
    cards = (form.format(rank=card % 13 + lowest, suit=code(card)[1]) for card in DECK)
    page = pasted(player, NUMBERS, " ".join(cards), 400)
    assert "Write the ranks as A" in page.words("#field-deck-error")


def test_a_card_beside_its_points_is_not_taken_for_a_wrong_deck(player):
    deck = " ".join(f"{code(card)} ({min(card % 13 + 1, 10)})" for card in DECK)
    assert "more than one deck" in pasted(player, NUMBERS, deck, 400).words("#field-deck-error")


def test_a_loop_that_drew_one_number_too_few_is_named_as_a_possibility(player):
    page = pasted(player, NUMBERS[:50], by_hand(NUMBERS[:50]))
    assert "If your program asked for no more numbers, its loop stops early" in page.text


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
