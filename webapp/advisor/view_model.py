"""The view model of the advisor's page: what it shows of a dialogue."""

from typing import NamedTuple

from webapp.advisor.advice import Advice
from webapp.advisor.assignment import ANOTHER_CARD, ANOTHER_GAME, CARD, DEALER_TOTAL
from webapp.advisor.playback import Hand, Turn
from webapp.advisor.program import LOST, NO, TIE, WON, YES, value
from webapp.advisor.saved_dialogue import MAX_CLEARED, MAX_LINES, SavedDialogue
from webapp.blackjack import ACE, BLACKJACK, MAX_DECKS, RANK_LETTERS
from webapp.web.browser_memory import Note
from webapp.web.pictures import RANK_NAMES

SHOWN_LINES = 100  # The page shows the end of the transcript; the download has all of it.
RESULT_KINDS = {WON: "won", TIE: "tied", LOST: "lost"}


class AnswerButton(NamedTuple):
    """One answer that can be tapped."""

    number: int  # What one would type for it.
    face: str
    caption: str = ""  # In small print.
    spoken: str = ""  # For a screen reader, if the face is not enough.


class Picks(NamedTuple):
    """The answers that can be tapped."""

    kind: str  # Different for each question.
    choices: tuple[AnswerButton, ...]


CARD_CHOICES = tuple(
    AnswerButton(n, str(n))
    if ACE < n <= 10
    else AnswerButton(n, RANK_LETTERS[n - 1], str(n), RANK_NAMES[n - 1])
    for n in CARD.valid
)
UP_CARD_CHOICES = (*CARD_CHOICES, AnswerButton(0, "?", spoken="unknown"))
PICKS = {
    CARD: Picks("cards", CARD_CHOICES),
    ANOTHER_CARD: Picks(
        "another-card", (AnswerButton(YES, "Yes", "take a card"), AnswerButton(NO, "No", "stand"))
    ),
    DEALER_TOTAL: Picks("totals", tuple(AnswerButton(n, str(n)) for n in DEALER_TOTAL.valid)),
    ANOTHER_GAME: Picks(
        "another-game",
        (AnswerButton(YES, "Yes", "play a new game"), AnswerButton(NO, "No", "finish")),
    ),
}


class AdvisorView(NamedTuple):
    """What the page cannot read straight off the dialogue, its turn and the advice."""

    new_card: str | None  # The name of the card that the last answer brought.
    hand_class: str
    up_card_value: int  # 0 while it is unknown.
    result_kind: str | None
    explanation: str
    described_by: str  # The ids of what a screen reader says with the input.
    picks: Picks | None  # None once the dialogue has ended, or is full.
    picks_class: str
    badge: str  # On the advised answer.
    tally: list[tuple[str, int]]  # The games that were won, tied and lost.
    lines: list[str]
    line_count: int
    undoes: str | None  # What Undo would take back.
    restart_forgets: bool  # Whether Start over would forget a dialogue that was cleared earlier.
    max_lines: int = MAX_LINES
    up_card_choices: tuple[AnswerButton, ...] = UP_CARD_CHOICES
    deck_counts: range = range(1, MAX_DECKS + 1)


def view_of(saved: SavedDialogue, turn: Turn, advice: Advice, note: Note | None) -> AdvisorView:
    """Describe a dialogue at its current turn."""
    picks = PICKS[turn.question] if turn.question and not saved.is_full else None
    picks_class = f"picks {picks.kind}" if picks else ""
    said = ["error" if turn.is_retry else "status", advice.odds and "best-move", note and "note"]
    return AdvisorView(
        new_card=RANK_NAMES[turn.cards[-1] - 1] if turn.has_new_card else None,
        hand_class="hand arriving-last" if turn.has_new_card else "hand",
        up_card_value=value(saved.up_card or 0),
        result_kind=RESULT_KINDS.get(turn.result or ""),
        explanation=_explain(turn),
        described_by=" ".join(name for name in said if name),
        picks=picks,
        picks_class=f"{picks_class} depends" if advice.depends_on_up_card else picks_class,
        badge="best on average" if advice.depends_on_up_card else "best",
        tally=[(kind, saved.count(line)) for line, kind in RESULT_KINDS.items()],
        lines=saved.newest_lines(SHOWN_LINES),
        line_count=saved.line_count,
        undoes="answer" if saved.transcript else "start over" if saved.before_restart else None,
        restart_forgets=bool(saved.transcript) and len(saved.cleared) >= MAX_CLEARED,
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
