"""The rule behind each step of the dialogue, in plain words."""

from webapp.advisor.levels import Level
from webapp.advisor.playback import Turn
from webapp.advisor.program import OPENING_CARDS
from webapp.advisor.questions import ANOTHER_CARD, CARD, DEALER_TOTAL
from webapp.blackjack import BLACKJACK
from webapp.text.typed import as_shown, whole_number

HARD_21_RULING = (
    "This rests on a ruling of ours: the assignment never shows a hard 21 at the unlimited level, "
    "so we follow the 3-card dialogue. `grade` counts such cases only with --rulings."
)
NUMBER_RULING = (
    "This rests on a ruling of ours: the assignment promises whole numbers, and we answer anything "
    "else with the error line. No test case depends on it."
)


def for_line(now: Turn) -> str:
    """Say why the dialogue has just printed its line."""
    hand, question = now.hand, now.question
    if question and now.is_retry:
        valid = f"{question.valid[0]} to {question.valid[-1]}"
        return f"An answer outside {valid} gets the line `{question.error}`"
    if now.result and hand.lost:
        return f"A hard total of {hand.hard_total} is over 21, so only `{now.result}` is printed."
    if now.result and (now.dealer_total or 0) > BLACKJACK:
        return f"The dealer's {now.dealer_total} is over 21, so the result is `{now.result}`"
    if now.result:
        totals = f"a best total of {hand.best_total} against the dealer's {now.dealer_total}"
        return f"With {totals}, the result is `{now.result}`"
    if hand.is_soft:
        return f"One ace can count 11, so both totals are printed, lowest first: `{now.printed[0]}`"
    return f"No ace can count 11, so only the hard total is printed: `{now.printed[0]}`"


def for_prompt(now: Turn, level: Level) -> str:
    """Say why the dialogue asks what it does, or why it has ended."""
    if now.question is None:
        return "After 0 at `Another game` the program ends, and prints nothing more."
    return f"{_occasion(now, level)} the prompt is `{now.prompt}`"


def for_extra_line(now: Turn, level: Level) -> str:
    """Say why nothing else is printed here."""
    if _has_just_reached_hard_21(now):
        return "A hard 21 prints no `Total(s)` line, and the dealer's total is asked for at once."
    if now.hand.lost and now.has_new_card:
        return for_line(now)
    if now.question is None:
        return for_prompt(now, level)
    return f"Nothing else is printed before the prompt `{now.prompt}`"


def for_accepting(answer: str) -> str:
    """Say why no error line is printed."""
    return f"{as_shown(answer)} is a valid answer to that question, so it gets no error line."


def ruling_at(now: Turn, level: Level, last_answer: str | None) -> str | None:
    """Say so if what happens next is our ruling and not the assignment's word."""
    if level is Level.UNLIMITED and _has_just_reached_hard_21(now):
        return HARD_21_RULING
    return NUMBER_RULING if last_answer is not None and whole_number(last_answer) is None else None


def _has_just_reached_hard_21(now: Turn) -> bool:
    """Say whether the last answer was the card that made a hard 21."""
    return now.has_new_card and now.hand.hard_total == BLACKJACK


def _occasion(now: Turn, level: Level) -> str:
    """Name the situation that calls for the waiting prompt."""
    if now.is_retry:
        return "After an error"
    if now.question is CARD:
        return "For each card"
    if now.question is ANOTHER_CARD:
        return f"With a best total of {now.hand.best_total}, and another card allowed,"
    if now.question is not DEALER_TOTAL:
        return "After the result"
    if len(now.cards) == level.most_cards:
        cards = "two" if level.most_cards == OPENING_CARDS else "three"
        return f"This level stops at {cards} cards, so next"
    if now.hand.best_total == BLACKJACK:
        return "No card is offered on 21, so next"
    return "Once the player wants no more cards,"
