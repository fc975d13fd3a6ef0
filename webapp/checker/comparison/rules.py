"""The rule behind each step of the dialogue, in plain words."""

import re

from webapp.advisor.assignment import ANOTHER_CARD, CARD, DEALER_TOTAL, Level
from webapp.advisor.playback import Turn
from webapp.advisor.program import OPENING_CARDS, value
from webapp.blackjack import ACE, ACE_BONUS, BLACKJACK
from webapp.common.text import as_shown, whole_number

HARD_21_RULING = (
    "Either way passes the self-test and costs no mark. Your instructor will say so if "
    "they want our way, which is that of the 3-card level."
)
NUMBER_RULING = (
    "This rests on a ruling of ours: the assignment promises whole numbers, and we answer anything "
    "else with the error line. No test case depends on it."
)


def for_line(turn: Turn, actual: str = "") -> str:
    """Say why the dialogue has just printed its line. `actual` is what the program printed."""
    hand, question = turn.hand, turn.question
    if question and turn.is_retry:
        valid = f"{question.valid[0]} to {question.valid[-1]}"
        return f"An answer outside {valid} gets the line `{question.error}`"
    if turn.result and hand.lost:
        return f"A hard total of {hand.hard_total} is over 21, so only `{turn.result}` is printed."
    if turn.result and (turn.dealer_total or 0) > BLACKJACK:
        return f"The dealer's {turn.dealer_total} is over 21, so the result is `{turn.result}`"
    if turn.result:
        totals = f"a best total of {hand.best_total} against the dealer's {turn.dealer_total}"
        return f"With {totals}, the result is `{turn.result}`"
    return _for_totals(turn, actual)


def is_about_aces(turn: Turn, actual: str) -> bool:
    """Say whether a wrong totals line has the right sum, and only counts an ace wrongly."""
    printed = [int(number) for number in re.findall(r"\d{1,9}", actual)]
    # A program that counts some aces as 11 is off by tens.
    adds_up = any((number - turn.hand.hard_total) % ACE_BONUS == 0 for number in printed)
    return ACE in turn.cards and (adds_up or not printed)


def _for_totals(turn: Turn, actual: str) -> str:
    """Give the rule about the cards' values if they were added up wrongly, or else about aces."""
    hand, line = turn.hand, turn.printed[0]
    if not is_about_aces(turn, actual):
        courts = "A jack, a queen or a king counts 10. " if max(hand.cards) > 10 else ""
        points = " + ".join(str(value(card)) for card in hand.cards)
        return f"{courts}The cards add up to {points} = {hand.hard_total}, so the line is `{line}`"
    if hand.is_soft:
        return f"One ace can count 11, so both totals are printed, lowest first: `{line}`"
    return f"No ace can count 11, so only the hard total is printed: `{line}`"


def for_prompt(turn: Turn, level: Level) -> str:
    """Say why the dialogue asks what it does, or why it has ended."""
    if turn.question is None:
        return "After 0 at `Another game` the program ends, and prints nothing more."
    return f"{_occasion(turn, level)} the prompt is `{turn.prompt}`"


def for_extra_line(turn: Turn, level: Level) -> str:
    """Say why nothing else is printed here."""
    if is_open_hard_21(turn, level):
        return (
            "At the unlimited level, a hard 21 may print `Total(s): 21`, and may offer another "
            "card. It prints nothing else."
        )
    if _has_just_reached_hard_21(turn):
        return (
            "At the 3-card level, a hard 21 prints no `Total(s)` line, as the last game of the "
            "test dialogue shows. The dealer's total is asked for at once."
        )
    if turn.hand.lost and turn.has_new_card:
        return for_line(turn)
    if turn.question is None:
        return for_prompt(turn, level)
    return f"Nothing else is printed before the prompt `{turn.prompt}`"


def for_next(text: str) -> str:
    """Say what a run that broke off should have printed."""
    return f"Next should come `{text}`"


def for_accepting(answer: str) -> str:
    """Say why no error line is printed."""
    return f"{as_shown(answer)} is a valid answer to that question, so it gets no error line."


def ruling_on(last_answer: str | None) -> str | None:
    """Explain our ruling, if the last answer was one that the assignment never gives."""
    return NUMBER_RULING if last_answer is not None and whole_number(last_answer) is None else None


def is_open_hard_21(turn: Turn, level: Level) -> bool:
    """Say whether the assignment leaves it open if totals are printed and a card is offered now."""
    return level is Level.UNLIMITED and _has_just_reached_hard_21(turn)


def _has_just_reached_hard_21(turn: Turn) -> bool:
    """Say whether the last answer was the card that made a hard 21."""
    return turn.has_new_card and turn.hand.hard_total == BLACKJACK


def _occasion(turn: Turn, level: Level) -> str:
    """Name the situation that calls for the waiting prompt."""
    if turn.is_retry:
        return "After an error"
    if turn.question is CARD:
        return "For each card"
    if turn.question is ANOTHER_CARD:
        return f"With a best total of {turn.hand.best_total}, and another card allowed,"
    if turn.question is not DEALER_TOTAL:
        return "After the result"
    if len(turn.cards) == level.most_cards:
        cards = "two" if level.most_cards == OPENING_CARDS else "three"
        return f"This level stops at {cards} cards, so next"
    if turn.hand.best_total == BLACKJACK:
        return "No card is offered on 21, so next"
    return "Once the player wants no more cards,"
