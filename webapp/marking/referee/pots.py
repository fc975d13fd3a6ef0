"""Finds the two pots among the numbers on the screen, and follows them from round to round."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations, pairwise

from webapp.blackjack import BLACKJACK
from webapp.marking.referee.hands import Interpretation, ScoredRound, score_of
from webapp.marking.referee.screens import NumberKey, SeenNumber, points
from webapp.marking.referee.verdicts import Evidence, RuleVerdict, broken_if_repeated, held, unknown

Samples = list[list[dict[NumberKey, SeenNumber]]]  # The numbers of each round of each game.
Pair = tuple[int, int]  # The human's pot, and the computer's.
_HUMAN = re.compile(r"(?i)\b(human|you|your|yours|player|user)\b")
_COMPUTER = re.compile(r"(?i)\b(computer|comp|cpu|dealer|house|machine)\b")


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
        return self.agreement > 0.8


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
        return unknown(
            "pots", "The pots do not follow the scores, but whose is whose is not clear."
        )
    # One or two among very many rounds are more likely misread than wrong.
    if len(pots.against) > (pots.wins + pots.losses) / 25 and (
        verdict := broken_if_repeated("pots", pots.against)
    ):
        return verdict
    if min(pots.wins, pots.losses) >= 2 and not pots.against:
        return held("pots", f"{pots.wins} wins and {pots.losses} losses each moved one cherry.")
    return unknown("pots", "Too few wins and losses could be read beyond doubt.")


def _numbers(scored: ScoredRound, from_end: bool) -> dict[NumberKey, SeenNumber]:
    """Return the numbers at a round's start or at its end."""
    if not from_end:
        return scored.played.start.numbers_from_top
    return scored.played.end.numbers_from_bottom if scored.played.end else {}


def _pair(
    numbers: dict[NumberKey, SeenNumber], human: NumberKey, computer: NumberKey
) -> Pair | None:
    """Return the values of two numbers, if both are on the screen."""
    return (
        (numbers[human].value, numbers[computer].value) if {human, computer} <= {*numbers} else None
    )


def _likely_pairs(samples: Samples) -> Iterator[tuple[NumberKey, NumberKey, bool]]:
    """Yield pairs of numbers that may be the pots, since they begin alike and change slowly.

    Each comes as the human's key, the computer's, and whether it is sure which is whose.
    """
    first = next((record[0] for record in samples if len(record) > 3), {})
    steady = [key for key in first if first[key].value > 0 and _changes_like_a_pot(samples, key)]
    for one, other in combinations(steady[:12], 2):
        if (
            abs(first[one].value - first[other].value) > 8
            or first[one].value + first[other].value < 4
        ):
            continue
        pairs = [
            pair for record in samples for played in record if (pair := _pair(played, one, other))
        ]
        is_balanced = len({sum(pair) for pair in pairs}) == 1 < len(set(pairs))
        for human, computer in ((one, other), (other, one)):
            is_labelled = _belongs(first[human], _HUMAN, _COMPUTER) and _belongs(
                first[computer], _COMPUTER, _HUMAN
            )
            is_contradicted = _belongs(first[human], _COMPUTER, _HUMAN) or _belongs(
                first[computer], _HUMAN, _COMPUTER
            )
            is_left = (
                first[human].row == first[computer].row
                and first[human].column < first[computer].column
            )
            is_right = first[human].row == first[computer].row and not is_left
            if is_labelled or (is_balanced and not is_contradicted and not is_right):
                yield human, computer, is_labelled or is_left


def _belongs(number: SeenNumber, side: re.Pattern[str], other_side: re.Pattern[str]) -> bool:
    """Say whether a number's label names one side, and not the other."""
    return bool(side.search(number.label)) and not other_side.search(number.label)


def _changes_like_a_pot(samples: Samples, key: NumberKey) -> bool:
    """Say whether a number is nearly always there, and changes as little as a pot does."""
    steps = [
        abs(after[key].value - before[key].value) <= 3
        for record in samples
        for before, after in pairwise(record)
        if key in before and key in after
    ]
    rounds = sum(max(0, len(record) - 1) for record in samples)
    return len(steps) >= 0.6 * rounds and sum(steps) >= 0.95 * len(steps)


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
        f"With the human on {sums[0]} ({' '.join(scored.human)}) and the computer on {sums[1]} "
        f"({' '.join(scored.computer)}), the pots went from {before[0]} and {before[1]} "
        f"to {after[0]} and {after[1]}.",
        scored.played.end.excerpt if scored.played.end else "",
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
