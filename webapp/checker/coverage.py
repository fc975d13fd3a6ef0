"""Names the situations that a matching run never tried, each with answers that lead there."""

from collections.abc import Callable
from typing import NamedTuple

from webapp.advisor import program
from webapp.advisor.levels import Level
from webapp.advisor.playback import Turn
from webapp.advisor.questions import ANOTHER_CARD, ANOTHER_GAME, CARD, DEALER_TOTAL, Question
from webapp.blackjack import ACE, BLACKJACK
from webapp.checker.report import Report
from webapp.checker.situations import DRAWING, STAND


class Gap(NamedTuple):
    """A situation that a run may leave out."""

    sentence: str
    script: str
    is_tried_by: Callable[[Turn], object]
    levels: tuple[Level, ...] = tuple(Level)


def _rejects(question: Question) -> Callable[[Turn], bool]:
    """Return a test for the error line of a question."""
    return lambda turn: turn.question is question and turn.is_retry


def _shows(result: str) -> Callable[[Turn], bool]:
    """Return a test for a result against a dealer who is not over 21."""
    return lambda turn: turn.result == result and 0 < (turn.dealer_total or 0) <= BLACKJACK


GAPS = (
    Gap("You never went over 21.", "10 5 1 7", lambda turn: turn.hand.lost, DRAWING),
    Gap("You never beat the dealer's total.", "10 9 stand 18", _shows(program.WON)),
    Gap("You never lost to the dealer's total.", "10 9 stand 20", _shows(program.LOST)),
    Gap("You never tied.", "10 8 stand 18", _shows(program.TIE)),
    Gap(
        "The dealer never went over 21.",
        "2 3 stand 22",
        lambda turn: (turn.dealer_total or 0) > BLACKJACK,
    ),
    Gap("You never had a court card.", "11 13", lambda turn: max(turn.cards, default=0) > 10),
    Gap("No ace counted 11.", "1 8", lambda turn: len(turn.cards) > 1 and turn.hand.is_soft),
    Gap("You never had two aces.", "1 1", lambda turn: turn.cards.count(ACE) > 1),
    Gap(
        "No ace had to count 1.",
        "1 6 1 10",
        lambda turn: ACE in turn.cards and not turn.hand.is_soft,
        DRAWING,
    ),
    Gap("You never had 21.", "1 13", lambda turn: turn.hand.best_total == BLACKJACK),
    Gap("You never took a third card.", "2 3 1 4", lambda turn: len(turn.cards) > 2, DRAWING),
    Gap(
        "You never took a fourth card.",
        "2 3 1 4 1 5",
        lambda turn: len(turn.cards) > 3,
        (Level.UNLIMITED,),
    ),
    Gap(
        "You never played a second game.",
        "1 5 stand 17 1 4 5",
        lambda turn: turn.question is ANOTHER_GAME and turn.answer and turn.answer.number,
    ),
    Gap("You never gave a wrong card.", "0 14 5", _rejects(CARD)),
    Gap(
        "You never gave a wrong answer to `Another card`.", "5 6 2", _rejects(ANOTHER_CARD), DRAWING
    ),
    Gap("You never gave a wrong dealer's total.", "10 8 stand 16 27", _rejects(DEALER_TOTAL)),
    Gap("You never gave a wrong answer to `Another game`.", "1 13 17 2", _rejects(ANOTHER_GAME)),
)


def untried(report: Report) -> list[str]:
    """Say what the report's runs never tried, and what to type to try it."""
    stand = " " if report.level is Level.TWO_CARD else f" {program.NO} "
    return [
        f"{gap.sentence} Try `{gap.script.replace(f' {STAND} ', stand)}`."
        for gap in GAPS
        if report.level in gap.levels and not any(map(gap.is_tried_by, report.turns))
    ]
