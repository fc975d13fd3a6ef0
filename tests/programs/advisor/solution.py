"""A student's solution, written apart from the product: `python solution.py MOST_CARDS`."""

import sys


def read(prompt, low, high, error, again=None):
    number = int(input(prompt))
    while number < low or number > high:
        print(error)
        number = int(input(again or prompt))
    return number


def card():
    error = "Error card must be between 1 and 13!"
    return min(read("Enter card (1-13): ", 1, 13, error, "Enter card: "), 10)


def yes(what):
    return read(f"Another {what} (1:Yes/0:No): ", 0, 1, "Error! Enter 1 for yes or 0 for no.")


def hand(limit):
    cards = [card()]
    while True:
        cards.append(card())
        low = sum(cards)
        high = low + 10 if 1 in cards and low <= 11 else low
        if low < 21:
            print(f"Total(s): {low}" + (f", {high}" if high > low else ""))
        if high >= 21 or len(cards) == limit or not yes("card"):
            return high


def result(mine):
    if mine > 21:
        return "YOU LOST!!"
    dealer = read("Enter dealer's total: ", 17, 26, "Dealer total must be between 17 and 26!")
    if dealer > 21 or mine > dealer:
        return "YOU WON!!"
    return "TIE" if mine == dealer else "YOU LOST!!"


print(result(hand(int(sys.argv[1]))))
while yes("game"):
    print(result(hand(int(sys.argv[1]))))
