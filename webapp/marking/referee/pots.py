"""Finds the two pots among the numbers on the screen, and follows them from round to round."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations, pairwise

from webapp.blackjack import BLACKJACK
from webapp.marking.referee.findings import Evidence, RuleFinding, breach, held, unknown
from webapp.marking.referee.hands import Reading, ReadRound, score_of
from webapp.marking.referee.screens import Place, SeenNumber, points

Samples = list[list[dict[Place, SeenNumber]]]  # The numbers of each round of each session.
Pair = tuple[int, int]  # The human's pot, and the computer's.
_HUMAN = re.compile(r"(?i)\b(human|you|your|yours|player|user)\b")
_COMPUTER = re.compile(r"(?i)\b(computer|comp|cpu|dealer|house|machine)\b")


@dataclass
class Pots:
    """One way to read the pots, with what it shows."""

    is_sure: bool  # Whether labels or places tell whose pot is whose.
    series: list[list[Pair | None]]  # After each round of each session.
    wins: int = 0
    losses: int = 0
    busts_lost: int = 0
    against: list[Evidence] = field(default_factory=list)
    won_by_busts: list[Evidence] = field(default_factory=list)

    @property
    def agreement(self) -> float:
        """How well the rounds in which nobody went over 21 fit the rule."""
        return (self.wins + self.losses) / (self.wins + self.losses + len(self.against) + 1)

    @property
    def is_sound(self) -> bool:
        """Whether they fit well enough for a finding on another rule to rest on them."""
        return self.agreement > 0.8


def find_pots(reading: Reading) -> Pots | None:
    """Return the reading that is kindest to the program, if there is any."""
    found = []
    for from_end in (False, True):
        samples = [[_numbers(read, from_end) for read in session] for session in reading.sessions]
        for human, computer, is_sure in _likely_pairs(samples):
            shown = [[_pair(it, human, computer) for it in session] for session in samples]
            # Pots that are shown at a round's start, or before it is settled, are a round behind.
            behind = [[*it[1:], None] for it in shown]
            for series in (behind, shown) if from_end else (behind,):
                found.append(_followed(Pots(is_sure, series), reading))
    return max(found, key=lambda pots: (pots.agreement, pots.is_sure), default=None)


def judge_pots(pots: Pots | None, reading: Reading) -> RuleFinding:
    """Compare each change of the pots with the scores. Ties are the program's own affair."""
    if pots is None or not reading.is_trusted:
        return unknown("pots", "The two pots and the scores could not all be found on the screen.")
    if pots.against and not pots.is_sure:
        return unknown(
            "pots", "The pots do not follow the scores, but whose is whose is not clear."
        )
    # A rare misfit among many rounds is more likely a misreading than a mistake.
    if len(pots.against) > (pots.wins + pots.losses) / 25 and (
        finding := breach("pots", pots.against)
    ):
        return finding
    if min(pots.wins, pots.losses) >= 2 and not pots.against:
        return held("pots", f"{pots.wins} wins and {pots.losses} losses each moved one cherry.")
    return unknown("pots", "Too few wins and losses could be read beyond doubt.")


def _numbers(read: ReadRound, from_end: bool) -> dict[Place, SeenNumber]:
    """Return the numbers at a round's start or at its end."""
    if not from_end:
        return read.played.start.first_places
    return read.played.end.last_places if read.played.end else {}


def _pair(numbers: dict[Place, SeenNumber], human: Place, computer: Place) -> Pair | None:
    """Return the values at two places."""
    return (
        (numbers[human].value, numbers[computer].value) if {human, computer} <= {*numbers} else None
    )


def _likely_pairs(samples: Samples) -> Iterator[tuple[Place, Place, bool]]:
    """Yield two places that begin alike and move in small steps, with the human's first."""
    first = next((session[0] for session in samples if len(session) > 3), {})
    steady = [place for place in first if first[place].value > 0 and _moves_gently(samples, place)]
    for one, other in combinations(steady[:12], 2):
        if (
            abs(first[one].value - first[other].value) > 8
            or first[one].value + first[other].value < 4
        ):
            continue
        pairs = [pair for session in samples for it in session if (pair := _pair(it, one, other))]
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


def _moves_gently(samples: Samples, place: Place) -> bool:
    """Say whether a number is nearly always there, and changes as little as a pot does."""
    steps = [
        abs(after[place].value - before[place].value) <= 3
        for session in samples
        for before, after in pairwise(session)
        if place in before and place in after
    ]
    rounds = sum(max(0, len(session) - 1) for session in samples)
    return len(steps) >= 0.6 * rounds and sum(steps) >= 0.95 * len(steps)


def _followed(pots: Pots, reading: Reading) -> Pots:
    """Go through the rounds whose scores are beyond doubt."""
    for series, rounds in zip(pots.series, reading.sessions, strict=True):
        for (before, after), read in zip(pairwise(series), rounds[1:], strict=False):
            if before and after and min(before) > 0 and read.is_confirmed and read.computer:
                _note(pots, read, before, after)
    return pots


def _note(pots: Pots, read: ReadRound, before: Pair, after: Pair) -> None:
    """Compare one round's change with its scores."""
    human, computer = score_of(read.human), score_of(read.computer)
    if human == computer:
        return
    gain = 1 if human > computer else -1
    is_right = after == (before[0] + gain, before[1] - gain)
    sums = points(read.human), points(read.computer)
    evidence = Evidence(
        f"With the human on {sums[0]} ({' '.join(read.human)}) and the computer on {sums[1]} "
        f"({' '.join(read.computer)}), the pots went from {before[0]} and {before[1]} "
        f"to {after[0]} and {after[1]}.",
        read.played.end.screen if read.played.end else "",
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
