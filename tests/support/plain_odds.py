"""The odds by plain memoised recursion, card by card. It shares no code with the product.

With fractions it is the tests' reference, and with floats the benchmark's baseline. A shoe is ten
counts, and an outcome is the chances of winning, tying and losing.
"""

from functools import cache

from gmpy2 import mpq  # Exact, like `Fraction`, and ten times as fast.


def shoe_of(decks, without=()):
    return tuple((16 if v == 10 else 4) * decks - list(without).count(v) for v in range(1, 11))


def draws(shoe, divide):
    """Yield each next card with its chance and the shoe that it leaves."""
    size = sum(shoe)
    for index, count in enumerate(shoe):
        if count:
            yield index + 1, divide(count, size), (*shoe[:index], count - 1, *shoe[index + 1 :])


def average(weighted):
    win = tie = lose = 0
    for chance, outcome in weighted:
        win += chance * outcome[0]
        tie += chance * outcome[1]
        lose += chance * outcome[2]
    return win, tie, lose


def versus(mine, theirs):
    return int(mine > theirs), int(mine == theirs), int(mine < theirs)


def better(stand, hit):
    return hit if hit[0] - hit[2] > stand[0] - stand[2] else stand


def best_total(hard, has_ace):
    return hard + 10 if has_ace and hard <= 11 else hard


def advisor_odds(cards, up, decks, most_cards=99, divide=mpq):
    """Return the outcomes of standing and of hitting. An `up` of 0 is unknown."""

    @cache
    def dealer(shoe, hard, has_ace, mine):
        total = best_total(hard, has_ace)
        if total >= 17:
            return versus(mine, total if total <= 21 else 0)
        return average(
            (chance, dealer(rest, hard + card, has_ace or card == 1, mine))
            for card, chance, rest in draws(shoe, divide)
        )

    def stand(shoe, hard, has_ace):
        return dealer(shoe, up, up == 1, best_total(hard, has_ace))

    def hit(shoe, hard, has_ace, size):
        return average(
            (chance, best(rest, hard + card, has_ace or card == 1, size + 1))
            for card, chance, rest in draws(shoe, divide)
        )

    @cache
    def best(shoe, hard, has_ace, size):
        if hard > 21:
            return 0, 0, 1
        if best_total(hard, has_ace) == 21 or size == most_cards:
            return stand(shoe, hard, has_ace)
        return better(stand(shoe, hard, has_ace), hit(shoe, hard, has_ace, size))

    hand = shoe_of(decks, [*cards, up]), sum(cards), 1 in cards
    return stand(*hand), hit(*hand, len(cards))


def cherries_odds(hand, unseen, divide=mpq):
    """Return the outcomes of standing and of drawing, for card values."""
    discards = shoe_of(1, [*hand, *unseen])

    def next_cards(shoe):
        return draws(shoe if any(shoe) else discards, divide)

    @cache
    def computer(shoe, total, mine):
        if total > 15:
            return versus(mine, total if total <= 21 else 0)
        return average(
            (chance, computer(rest, total + card, mine)) for card, chance, rest in next_cards(shoe)
        )

    def draw(shoe, total):
        return average(
            (chance, best(rest, total + card)) for card, chance, rest in next_cards(shoe)
        )

    @cache
    def best(shoe, total):
        if total > 21:
            return computer(shoe, 0, 0)
        return better(computer(shoe, 0, total), draw(shoe, total))

    shoe = tuple(list(unseen).count(value) for value in range(1, 11))
    return computer(shoe, 0, sum(hand)), draw(shoe, sum(hand))
