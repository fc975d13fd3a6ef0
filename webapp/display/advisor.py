"""What the advisor's page shows of a sitting."""

from dataclasses import dataclass

from webapp.display.pictures import RANK_NAMES
from webapp.rules.advisor import MAX_DECKS, Ask, Level, Result
from webapp.rules.blackjack import BLACKJACK, RANK_LETTERS
from webapp.rules.conversation import Conversation, Hand
from webapp.rules.questions import CARD, DEALER_TOTAL, NO, YES, Question
from webapp.rules.sitting import MAX_LINES, Sitting

SHOWN_LINES = 100  # The page shows the end of the transcript; the download has all of it.
UP_CARD_FACES = tuple(enumerate(("?", "A", *map(str, range(2, 11)))))


@dataclass(frozen=True)
class Picks:
    """The answers that can be tapped."""

    kind: str
    choices: list[tuple[int, str, str]]  # The answer, its face, and its spoken name.


@dataclass(frozen=True)
class AdvisorView:
    """Everything on the page but the odds."""

    level: Level
    hand: Hand
    new_card: str | None  # The name of the card that the last answer brought.
    dealer_total: int | None
    result: Result | None
    explanation: str
    asking: Ask | None
    picks: Picks | None
    error: str | None
    lines: list[str]
    line_count: int
    is_full: bool
    can_undo: bool
    up_card: int  # 0 while it is unknown.
    max_lines: int = MAX_LINES
    up_cards: tuple[tuple[int, str], ...] = UP_CARD_FACES
    deck_counts: range = range(1, MAX_DECKS + 1)


def view_of(sitting: Sitting, conversation: Conversation) -> AdvisorView:
    """Describe a sitting, given its resumed dialogue."""
    question = conversation.question
    error = question.error if question and conversation.was_rejected else None
    return AdvisorView(
        level=sitting.level,
        hand=conversation.hand,
        new_card=RANK_NAMES[conversation.cards[-1] - 1] if conversation.has_new_card else None,
        dealer_total=conversation.dealer_total,
        result=conversation.result,
        explanation=_explain(conversation),
        asking=conversation.asking,
        picks=_picks(question) if question else None,
        error=error,
        lines=sitting.newest_lines(SHOWN_LINES),
        line_count=sitting.line_count,
        is_full=sitting.is_full,
        can_undo=bool(sitting.answers),
        up_card=sitting.up_card or 0,
    )


def _explain(conversation: Conversation) -> str:
    """Say why the game ended as it did, or else what the hand is worth."""
    hand, dealer = conversation.hand, conversation.dealer_total
    if hand.lost:
        return f"{hand.hard_total} is over {BLACKJACK}."
    if dealer is None:
        return _explain_hand(hand)
    if dealer > BLACKJACK:
        return f"The dealer's {dealer} is over {BLACKJACK}."
    if dealer == hand.best_total:
        return f"You both have {dealer}."
    return f"{max(dealer, hand.best_total)} beats {min(dealer, hand.best_total)}."


def _explain_hand(hand: Hand) -> str:
    """Say what a hand that is still in play is worth."""
    if not hand.cards:
        return "Enter the two cards that you were dealt."
    if hand.is_soft:
        return f"You have {hand.best_total}, or {hand.hard_total} if every ace counts 1."
    return f"You have {hand.best_total}."


def _picks(question: Question) -> Picks:
    """List a question's valid answers."""
    numbers = range(question.lowest, question.highest + 1)
    if question is CARD:
        faces = [RANK_LETTERS[n - 1].replace("T", "10") for n in numbers]
        return Picks("cards", list(zip(numbers, faces, RANK_NAMES, strict=True)))
    if question is DEALER_TOTAL:
        return Picks("totals", [(n, str(n), "") for n in numbers])
    return Picks("yes-no", [(YES, "Yes", ""), (NO, "No", "")])
