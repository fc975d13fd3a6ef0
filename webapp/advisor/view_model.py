"""The view model of the advisor's page: what it shows of a dialogue."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from webapp.advisor.assignment import ANOTHER_CARD, CARD, DEALER_TOTAL, Level, Question
from webapp.advisor.playback import Hand, Turn
from webapp.advisor.program import LOST, NO, TIE, WON, YES, value
from webapp.advisor.saved_dialogue import MAX_CLEARED, MAX_LINES, SavedDialogue
from webapp.advisor.trace import Trace
from webapp.blackjack import ACE, BLACKJACK, MAX_DECKS, RANK_LETTERS
from webapp.web.pictures import RANK_NAMES

SHOWN_LINES = 100  # The page shows the end of the transcript; the download has all of it.
RESULT_KINDS = {WON: "won", TIE: "tied", LOST: "lost"}


class AnswerButton(NamedTuple):
    """One answer that can be tapped."""

    number: int  # What one would type for it.
    face: str
    caption: str = ""  # In small print.
    spoken: str = ""  # For a screen reader, if the face is not enough.


CARD_CHOICES = tuple(
    AnswerButton(n, str(n))
    if ACE < n <= 10
    else AnswerButton(n, RANK_LETTERS[n - 1], str(n), RANK_NAMES[n - 1])
    for n in CARD.valid
)


@dataclass(frozen=True)
class Picks:
    """The answers that can be tapped."""

    kind: str  # Different for each question.
    choices: Sequence[AnswerButton]


@dataclass(frozen=True)
class AdvisorView:
    """Everything on the page but the odds."""

    level: Level
    hand: Hand
    new_card: str | None  # The name of the card that the last answer brought.
    totals_line: str | None
    tally: dict[str, int]  # The games that were won, tied and lost.
    dealer_total: int | None
    result: str | None
    result_kind: str | None
    explanation: str
    prompt: str
    picks: Picks | None
    lines: list[str]
    line_count: int
    is_full: bool
    undoes: str | None  # What Undo would take back.
    restart_forgets: int  # If Start over would forget a cleared dialogue, how many there are.
    trace: Trace | None
    up_card: int | None
    up_card_value: int  # 0 while it is unknown.
    up_card_stays: bool
    max_lines: int = MAX_LINES
    card_choices: Sequence[AnswerButton] = CARD_CHOICES
    deck_counts: range = range(1, MAX_DECKS + 1)


def view_of(saved: SavedDialogue, turn: Turn) -> AdvisorView:
    """Describe a dialogue at its current turn."""
    return AdvisorView(
        level=saved.level,
        hand=turn.hand,
        new_card=RANK_NAMES[turn.cards[-1] - 1] if turn.has_new_card else None,
        totals_line=turn.totals_line,
        tally={kind: saved.count(line) for line, kind in RESULT_KINDS.items()},
        dealer_total=turn.dealer_total,
        result=turn.result,
        result_kind=RESULT_KINDS.get(turn.result or ""),
        explanation=_explain(turn),
        prompt=turn.prompt,
        picks=_picks(turn.question) if turn.question else None,
        lines=saved.newest_lines(SHOWN_LINES),
        line_count=saved.line_count,
        is_full=saved.is_full,
        undoes="answer" if saved.transcript else "start over" if saved.before_restart else None,
        restart_forgets=MAX_CLEARED
        if saved.transcript and len(saved.cleared) >= MAX_CLEARED
        else 0,
        trace=turn.trace,
        up_card=saved.up_card,
        up_card_value=value(saved.up_card or 0),
        up_card_stays=saved.up_card_stays,
    )


def _explain(turn: Turn) -> str:
    """Say why the game ended as it did, or else what the hand is worth."""
    hand, dealer = turn.hand, turn.dealer_total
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
    if question is CARD:
        return Picks("cards", CARD_CHOICES)
    if question is DEALER_TOTAL:
        return Picks("totals", [AnswerButton(n, str(n)) for n in question.valid])
    if question is ANOTHER_CARD:
        kind, captions = "another-card", ("take a card", "stand")
    else:
        kind, captions = "another-game", ("play a new game", "finish")
    return Picks(kind, [AnswerButton(YES, "Yes", captions[0]), AnswerButton(NO, "No", captions[1])])
