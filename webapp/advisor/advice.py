"""The advice for a hand, in a player's words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from webapp.advisor.assignment import ANOTHER_CARD, DEALER_TOTAL, Level
from webapp.advisor.odds import ImpossibleHandError, MovesByUpCard, advise, moves_by_up_card
from webapp.advisor.playback import Turn
from webapp.advisor.program import NO, YES
from webapp.advisor.saved_dialogue import SavedDialogue
from webapp.blackjack import ACE, BLACKJACK
from webapp.odds.play import Odds
from webapp.odds.wording import advantage, whole_percent
from webapp.web.pictures import rank_name

MOVE_WORDS = {"hit": "Take a card", "stand": "Stand"}


@dataclass(frozen=True)
class Advice:
    """The odds of a hand, or the reason why it has none, or neither if it is too early."""

    odds: Odds | None = None
    why_no_odds: str | None = None
    by_up_card: MovesByUpCard = ()  # Empty unless a card is offered.
    what_to_do: str = ""
    reason: str = ""
    depends_on_up_card: bool = False  # Whether that card matters, and is not yet known.

    @property
    def answer(self) -> int | None:
        """The best answer to `Another card`, if a card can be taken."""
        if self.odds is None or self.odds.hit is None:
            return None
        return YES if self.odds.best_move == "hit" else NO


def advice_on(cards: Sequence[int], up_card: int | None, decks: int, level: Level) -> Advice:
    """Return the odds of a hand, if the decks can hold it."""
    try:
        return Advice(advise(cards, up_card, decks, level))
    except ImpossibleHandError as error:
        return Advice(why_no_odds=str(error))


def advice_for(saved: SavedDialogue, turn: Turn, decks: int) -> Advice:
    """Return the advice that belongs beside the waiting question."""
    if turn.question not in (ANOTHER_CARD, DEALER_TOTAL):
        return Advice()
    advice = advice_on(turn.cards, saved.up_card, decks, saved.level)
    if turn.question is ANOTHER_CARD:
        return _with_words(advice, moves_by_up_card(turn.cards, decks, saved.level), saved.up_card)
    if advice.odds is None:
        return advice
    subject = f"Against {rank_name(saved.up_card)}, this" if saved.up_card else "This"
    chance = f"{subject} hand wins {whole_percent(advice.odds.stand.win)} of the time."
    return Advice(advice.odds._replace(hit=None), reason=chance)  # It is too late for a card.


def _with_words(advice: Advice, moves: MovesByUpCard, up_card: int | None) -> Advice:
    """Add the strip and the sentences to the odds of a hand that is offered a card."""
    odds = advice.odds
    if odds is None:
        return replace(advice, by_up_card=moves)
    if not up_card and {"hit", "stand"} <= {move for _, move in moves}:
        return Advice(odds, by_up_card=moves, what_to_do=rule_for(moves), depends_on_up_card=True)
    against = f"against {rank_name(up_card)}" if up_card else "against any up card"
    what_to_do = f"{MOVE_WORDS[odds.best_move]} {against}."
    return Advice(odds, by_up_card=moves, what_to_do=what_to_do, reason=_reason(odds))


def _reason(odds: Odds) -> str:
    """Say why the best move is the best."""
    assert odds.hit is not None
    if not odds.gain:
        return "A card would be just as good."
    if odds.gain > 0 and not odds.bust:
        return f"No card can take you over {BLACKJACK}, and it {advantage(odds.hit, odds.stand)}."
    if odds.gain < 0 and odds.bust >= 1 / 2:
        return f"{whole_percent(odds.bust)} of the cards would take you over {BLACKJACK}."
    better, worse = (odds.hit, odds.stand) if odds.gain > 0 else (odds.stand, odds.hit)
    if odds.better_move_wins_less:
        return f"That wins less often, but it ties more, and {advantage(better, worse)}."
    return f"That {advantage(better, worse)}."


def rule_for(moves: MovesByUpCard) -> str:
    """Put a row of a strategy card into words, naming the up cards of the rarer move.

    >>> rule_for(tuple(enumerate(["hit"] * 2 + ["stand"] * 3 + ["hit"] * 4, start=2)))
    'Stand against 4 to 6. Otherwise take a card.'
    """
    stands, hits = ([up for up, best in moves if best == move] for move in ("stand", "hit"))
    if len(stands) <= len(hits):
        return f"Stand against {_listed(stands)}. Otherwise take a card."
    return f"Take a card against {_listed(hits)}. Otherwise stand."


def _listed(up_cards: list[int]) -> str:
    """Name some up cards, with three or more in a row as a range.

    >>> _listed([2, 7, 8, 9, 1]), _listed([9, 10])
    ('2, 7 to 9 or an ace', '9 or 10')
    """
    names: list[str] = []
    numbers = [up for up in up_cards if up != ACE]
    # Consecutive numbers have the same difference between the number and its index.
    for _, places in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in places]
        names += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
    if ACE in up_cards:
        names.append("an ace")
    *others, last = names
    return f"{', '.join(others)} or {last}" if others else last
