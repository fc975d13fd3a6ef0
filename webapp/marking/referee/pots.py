"""Finds the two pots among the numbers on the screen, and follows them from round to round."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations, pairwise

from webapp.blackjack import BLACKJACK
from webapp.cherries.rules import Winner
from webapp.marking.referee.hands import Interpretation, ScoredRound, score_of, with_sum
from webapp.marking.referee.screens import NumberKey, Numbers, SeenNumber, points
from webapp.marking.referee.verdicts import (
    MIN_SIGHTINGS,
    Evidence,
    RuleVerdict,
    broken_if_repeated,
    held,
    unknown,
)

Samples = list[list[Numbers]]  # The numbers of each round of each game.
Pair = tuple[int, int]  # The human's pot, and the computer's.
_HUMAN = re.compile(r"(?i)\b(human|you|your|yours|player|user)\b")
_COMPUTER = re.compile(r"(?i)\b(computer|comp|cpu|dealer|house|machine)\b")

RELIABLE_AGREEMENT = 0.8  # Two numbers that are not the pots hardly fit this well by chance.
ROUNDS_PER_MISREADING = 25  # One wrong round in so many is more likely misread.
# What a number must be like to be taken for a pot. Scores and counters of rounds are not.
MIN_ROUNDS = 4  # In the game whose numbers are tried. A shorter one may have been cut off.
MAX_CANDIDATES = 12  # Each pair of them is followed through every round, which takes time.
MAX_GAP_AT_START = 8  # The pots begin equal, but are first read after a round or two.
MIN_SUM_AT_START = 4  # Smaller numbers are more likely a menu's keys, or counters.
MAX_STEP = 3  # In one round. It is more than 1, so that a pot that moves wrongly is still found.
MIN_SHARE_SHOWN = 0.6  # Of the rounds. The screen after a bust or a tie may leave the pots out.
MIN_SHARE_OF_SMALL_STEPS = 0.95  # Less than 1, since a screen may be misread.


@dataclass
class Pots:
    """One guess at which two numbers are the pots, with how well it fits the rounds."""

    knows_owners: bool  # Whether labels or positions tell whose pot is whose.
    series: list[list[Pair | None]]  # The pots after each round of each game.
    wins: int = 0  # Rounds that the human won, and that moved one cherry the right way.
    losses: int = 0  # The same, for rounds that the human lost.
    busts_lost: int = 0  # Rounds in which the human went over 21, and rightly paid.
    against: list[Evidence] = field(default_factory=list)  # Rounds that moved the pots wrongly.
    won_by_busts: list[Evidence] = field(default_factory=list)  # Rounds won by a hand over 21.

    @property
    def agreement(self) -> float:
        """How well the rounds in which nobody went over 21 fit the rule."""
        return (self.wins + self.losses) / (self.wins + self.losses + len(self.against) + 1)

    @property
    def is_reliable(self) -> bool:
        """Whether they fit well enough for a verdict on another rule to rest on them."""
        return self.agreement > RELIABLE_AGREEMENT


def find_pots(interpretation: Interpretation) -> Pots | None:
    """Return the guess that fits the rule best, if there is any. That favours the program."""
    found = []
    for from_end in (False, True):
        samples = [
            [_numbers(scored, from_end) for scored in record] for record in interpretation.games
        ]
        for human, computer, knows_owners in _likely_pairs(samples):
            shown = [[_pair(played, human, computer) for played in record] for record in samples]
            # Pots that are shown at a round's start, or before it is settled, are a round behind.
            behind = [[*each[1:], None] for each in shown]
            for series in (behind, shown) if from_end else (behind,):
                found.append(_followed(Pots(knows_owners, series), interpretation))
    return max(found, key=lambda pots: (pots.agreement, pots.knows_owners), default=None)


def judge_pots(pots: Pots | None, interpretation: Interpretation) -> RuleVerdict:
    """Compare each change of the pots with the scores. A tie may do anything."""
    if pots is None or not interpretation.is_trusted:
        return unknown("pots", "The two pots and the scores could not all be found on the screen.")
    if pots.against and not pots.knows_owners:
        why = "The pots do not follow the scores, but whose is whose is not clear."
        return unknown("pots", why)
    is_rare = len(pots.against) <= (pots.wins + pots.losses) / ROUNDS_PER_MISREADING
    if not is_rare and (verdict := broken_if_repeated("pots", pots.against)):
        return verdict
    if min(pots.wins, pots.losses) >= MIN_SIGHTINGS and not pots.against:
        return held("pots", f"{pots.wins} wins and {pots.losses} losses each moved one cherry.")
    return unknown("pots", "Too few wins and losses could be read beyond doubt.")


def _numbers(scored: ScoredRound, from_end: bool) -> Numbers:
    """Return the numbers at a round's start or at its end."""
    if not from_end:
        return scored.played.start.numbers_from_top
    return scored.played.end.numbers_from_bottom if scored.played.end else {}


def _pair(numbers: Numbers, human: NumberKey, computer: NumberKey) -> Pair | None:
    """Return the values of two numbers, if both are on the screen."""
    are_shown = human in numbers and computer in numbers
    return (numbers[human].value, numbers[computer].value) if are_shown else None


def _likely_pairs(samples: Samples) -> Iterator[tuple[NumberKey, NumberKey, bool]]:
    """Yield pairs of numbers that may be the pots, since they begin alike and change slowly.

    Each comes as the human's key, the computer's, and whether it is sure which is whose.
    """
    first = next((record[0] for record in samples if len(record) >= MIN_ROUNDS), {})
    steady = [key for key in first if first[key].value > 0 and _changes_like_a_pot(samples, key)]
    for one, other in combinations(steady[:MAX_CANDIDATES], 2):
        start = first[one].value, first[other].value
        if max(start) - min(start) > MAX_GAP_AT_START or sum(start) < MIN_SUM_AT_START:
            continue
        pairs = {pair for game in samples for each in game if (pair := _pair(each, one, other))}
        is_balanced = len({sum(pair) for pair in pairs}) == 1 < len(pairs)
        for human, computer in ((one, other), (other, one)):
            owners = _owner_of(first[human]), _owner_of(first[computer])
            is_labelled = owners == (Winner.HUMAN, Winner.COMPUTER)
            is_contradicted = owners[0] is Winner.COMPUTER or owners[1] is Winner.HUMAN
            is_beside = first[human].row == first[computer].row
            is_left = is_beside and first[human].column < first[computer].column
            if is_labelled or (is_balanced and not is_contradicted and (is_left or not is_beside)):
                yield human, computer, is_labelled or is_left


def _owner_of(number: SeenNumber) -> Winner | None:
    """Return the side that a number's label names, unless it names both or neither."""
    is_humans, is_computers = (bool(side.search(number.label)) for side in (_HUMAN, _COMPUTER))
    if is_humans == is_computers:
        return None
    return Winner.HUMAN if is_humans else Winner.COMPUTER


def _changes_like_a_pot(samples: Samples, key: NumberKey) -> bool:
    """Say whether a number is nearly always there, and changes as little as a pot does."""
    steps = [
        abs(after[key].value - before[key].value) <= MAX_STEP
        for record in samples
        for before, after in pairwise(record)
        if key in before and key in after
    ]
    rounds = sum(max(0, len(record) - 1) for record in samples)
    is_usually_shown = len(steps) >= MIN_SHARE_SHOWN * rounds
    return is_usually_shown and sum(steps) >= MIN_SHARE_OF_SMALL_STEPS * len(steps)


def _followed(pots: Pots, interpretation: Interpretation) -> Pots:
    """Count every round whose scores are beyond doubt, and return the same `pots`."""
    for series, rounds in zip(pots.series, interpretation.games, strict=True):
        for (before, after), scored in zip(pairwise(series), rounds[1:], strict=False):
            if before and after and min(before) > 0 and scored.is_confirmed and scored.computer:
                _count_round(pots, scored, before, after)
    return pots


def _count_round(pots: Pots, scored: ScoredRound, before: Pair, after: Pair) -> None:
    """Compare one round's change with its scores."""
    human, computer = score_of(scored.human), score_of(scored.computer)
    if human == computer:
        return
    gain = 1 if human > computer else -1
    is_right = after == (before[0] + gain, before[1] - gain)
    sums = points(scored.human), points(scored.computer)
    evidence = Evidence(
        f"With the human on {with_sum(scored.human)} and the computer on "
        f"{with_sum(scored.computer)}, the pots went from {before[0]} and {before[1]} "
        f"to {after[0]} and {after[1]}.",
        scored.played.end_excerpt,
    )
    if max(sums) <= BLACKJACK:
        if not is_right:
            pots.against.append(evidence)
        pots.wins += is_right and gain > 0
        pots.losses += is_right and gain < 0
    elif is_right:
        pots.busts_lost += sums[0] > BLACKJACK
    elif after == (before[0] - gain, before[1] + gain):
        pots.won_by_busts.append(evidence)
