"""Games that together cover the advisor's logic, which the short cases only sample.

A game's result depends on just three things: the hard total, the number of aces, and the dealer's
total. So a few hundred games can try them all. A list has its shortest games first, except for
`every_restart`, which tests that one game leaves nothing behind for the next.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import cycle, product

from webapp.advisor.assignment import CARD, DEALER_TOTAL, Level
from webapp.advisor.playback import Hand, hand_of
from webapp.advisor.program import DEALER_HIGHEST, DEALER_LOWEST, NO, OPENING_CARDS, YES
from webapp.blackjack import ACE, BLACKJACK, KING

MOST_ACES = 4  # Each hard total is tried with 0 to 4 aces, where that is possible.
MOST_ACES_ALONE = 11  # Eleven aces make a soft 21, and then no card is offered.
# A hand of 20 cards that goes over 21. An eleventh ace would end it early, so a 2 comes instead.
LONGEST_HAND = (*[ACE] * 10, 2, *[ACE] * 8, 10)
BYTE = 256  # Catches a program that keeps answers in a `char`: it takes 256 + 1 for a valid 1.
Answers = tuple[int, ...]  # One game's answers, without the final 1 or 0 for `Another game`.


def every_total(level: Level) -> list[Answers]:
    """End a game on every hard total under 22, with each number of aces.

    The dealer ties where that is possible, since a tie shows any error in the best total. A hard 21
    at the unlimited level is left to `every_hard_21`.
    """
    hands = (hand for hand in _hands(level) if not (hand.lost or _needs_our_ruling(hand, level)))
    only_aces = (hand_of([ACE] * count) for count in range(MOST_ACES + 1, MOST_ACES_ALONE + 1))
    return _sorted(
        _game(hand, level, max(hand.best_total, DEALER_LOWEST))
        for hand in (*hands, *only_aces)
        if len(hand.cards) <= level.most_cards
    )


def every_bust(level: Level) -> list[Answers]:
    """Go over 21 with every hard total, with each number of aces, and with the longest hand."""
    hands = (*_hands(level), hand_of(LONGEST_HAND))
    return _sorted(
        _entered(hand) for hand in hands if hand.lost and len(hand.cards) <= level.most_cards
    )


def every_result(level: Level) -> list[Answers]:
    """Play each best total from 16 to 21 against each of the dealer's totals.

    Lower totals meet a dealer who is over 21. These games also bring every card in each of the
    first three places, and wrong answers at every question.
    """
    hands = [hand_of((10, second)) for second in (6, 7, 8, 9, 10, ACE)]
    games = [_game(hand, level, dealer) for hand in hands for dealer in DEALER_TOTAL.valid]
    for total, dealer in product(range(4, 16), (BLACKJACK + 1, DEALER_HIGHEST)):
        games.append(_game(hand_of((total // 2, total - total // 2)), level, dealer))
    return _sorted([*games, *_every_card(level), *_wrong_answers(level)])


def every_restart(level: Level) -> list[Answers]:
    """End a game in each way, with and without aces. Follow each with a low hand and a high one.

    The low hand shows any total or ace that was left over, and the high one a leftover loss.
    """
    standing = [hand_of(cards) for cards in ((10, 8), (ACE, 7), (ACE, ACE, 6), (ACE, 10))]
    lost = [hand_of(cards) for cards in ((10, 5, 10), (ACE, 5, 6, 10))]
    dealer_totals = (DEALER_LOWEST, 18, BLACKJACK, DEALER_HIGHEST)
    endings = [
        _entered(hand) if hand.lost else _game(hand, level, dealer)
        for hand, dealer in product((*standing, *lost), dealer_totals)
        if len(hand.cards) <= level.most_cards
    ]
    followers = [_game(hand_of(cards), level, DEALER_LOWEST) for cards in ((5, 3), (10, 9))]
    return [game for pair in product(_sorted(endings), followers) for game in pair]


def every_hard_21(level: Level) -> list[Answers]:
    """Reach a hard 21 where the assignment does not say whether a card is offered.

    The answers suit both kinds of program. One that offers a card gets a 0 and the dealer's total,
    or else a 1, a card that loses the hand, and a 17 that `Another game` rejects. One that offers
    none rejects all but the last of those as a dealer's total.
    """
    games: list[Answers] = []
    for hand in (hand for hand in _hands(level) if _needs_our_ruling(hand, level)):
        totals = (DEALER_LOWEST, BLACKJACK) if ACE in hand.cards else DEALER_TOTAL.valid
        games += [(*_entered(hand), NO, dealer) for dealer in totals]
        games += [(*_entered(hand), YES, card, DEALER_LOWEST) for card in (5, KING, ACE)]
    return _sorted(games)


def _every_card(level: Level) -> Iterator[Answers]:
    """Take each card in each of the first three places, and aces in any mix of those places."""
    hands: list[tuple[int, ...]] = [*product((ACE, 3), (ACE, 4), (ACE, 2))]
    for card in CARD.valid:
        hands += [(card, 7), (8, card), (card, 4, 3), (4, card, 3), (4, 3, card)]
    return (_game(hand_of(cards), level, 18) for cards in hands if len(cards) <= level.most_cards)


def _wrong_answers(level: Level) -> Iterator[Answers]:
    """Give answers that are a little and far out of range, at each question of one game."""
    cards = (KING + 2, ACE - 2, 99, BYTE + ACE)
    totals = (DEALER_HIGHEST + 2, DEALER_LOWEST - 2, -20, 99, BYTE + DEALER_LOWEST)
    choices = (YES + 2, NO - 2, BYTE + YES)
    third_card = (*choices, YES, *cards, 2) if level.most_cards > OPENING_CARDS else ()
    stand = (YES + 1, NO) if level is Level.UNLIMITED else ()
    yield (*cards, 9, *cards, 8, *third_card, *stand, *totals, 19, *choices)


@cache
def _hands(level: Level) -> list[Hand]:
    """Find a shortest hand for each hard total and number of aces that a level can reach."""
    found: dict[tuple[int, int], Hand] = {}
    growing = [hand_of((card,)) for card in range(ACE, 11)]
    tens = cycle(range(10, KING + 1))  # The ten, jack, queen and king take turns.
    while growing:
        shorter, growing = growing, []
        for cards in (hand.cards for hand in shorter):
            for card in (*range(ACE, 10), next(tens)):
                hand = hand_of((*cards, card))
                key = hand.hard_total, hand.cards.count(ACE)
                if key not in found and key[1] <= MOST_ACES:
                    found[key] = hand
                    growing += [hand] if _is_offered_a_card(hand, level) else []
    return [*found.values()]


def _is_offered_a_card(hand: Hand, level: Level) -> bool:
    """Say whether the program asks `Another card` after a hand."""
    return hand.best_total < BLACKJACK and len(hand.cards) < level.most_cards


def _needs_our_ruling(hand: Hand, level: Level) -> bool:
    """Say whether only our ruling settles what is printed and asked after a hand."""
    return level is Level.UNLIMITED and hand.hard_total == BLACKJACK


def _entered(hand: Hand) -> Answers:
    """Return the answers that enter a hand: two cards, and then a 1 before each further card."""
    drawn = (answer for card in hand.cards[OPENING_CARDS:] for answer in (YES, card))
    return (*hand.cards[:OPENING_CARDS], *drawn)


def _game(hand: Hand, level: Level, dealer_total: int) -> Answers:
    """Return the answers that play a hand against a dealer's total."""
    stand = (NO,) if _is_offered_a_card(hand, level) else ()
    return (*_entered(hand), *stand, dealer_total)


def _sorted(games: Iterable[Answers]) -> list[Answers]:
    """Put the shortest games first, and drop any that come twice."""
    return sorted(dict.fromkeys(games), key=len)
