"""Says whose cards were whose in each round, and checks that against the scores on the screen."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from webapp.blackjack import BLACKJACK
from webapp.marking.referee.playing import SPLITS, GameRecord, Round, Split
from webapp.marking.referee.screens import NumberKey, Screen, points

Codes = tuple[str, ...]
Stage = tuple[Codes, Screen]  # The human's hand at one moment, and the screen that showed it.

MIN_PLAIN_HANDS = 6  # Fewer do not show whether the screens are read rightly. See `_is_plain`.
TRUSTED_AGREEMENT = 0.93  # Less than 1, since a reshuffle can bring a card of the table again.
# The computer's score is the number that equals at least so many of its plain hands, and this share
# of them. Another number, such as a pot, equals a few by chance.
MIN_SCORE_MATCHES, MIN_SCORE_SHARE = 3, 0.8


@dataclass
class ScoredRound:
    """A round whose cards have been split into the two hands."""

    played: Round
    stages: list[Stage]  # The human's hand as it grew.
    computer: Codes
    score_key: NumberKey | None = None  # Where this program puts the computer's final score.

    @property
    def human(self) -> Codes:
        """The human's whole hand."""
        return self.stages[-1][0] if self.stages else ()

    @cached_property
    def is_confirmed(self) -> bool:
        """Whether the program's own scores agree with both hands as they were read."""
        end = self.played.end
        if end is None or not all(_is_scored(hand, shown) for hand, shown in self.stages):
            return False
        if not self.played.has_stood and points(self.human) < BLACKJACK:
            return False
        if not self.computer:
            return points(self.human) > BLACKJACK
        shown = end.numbers_from_bottom.get(self.score_key) if self.score_key else None
        is_bust = points(self.computer) > BLACKJACK and self.score_key is not None
        return is_bust or (shown is not None and shown.value == points(self.computer))


class Interpretation(NamedTuple):
    """The rounds of every game, with the first cards split in the way that fits the scores best."""

    games: list[list[ScoredRound]]
    agreement: float  # The share of the plain hands whose right score was on the screen.

    @property
    def is_trusted(self) -> bool:
        """Whether the screens are read rightly."""
        return self.agreement >= TRUSTED_AGREEMENT

    @property
    def rounds(self) -> list[ScoredRound]:
        """The rounds of all games."""
        return [scored for record in self.games for scored in record]

    @property
    def stages(self) -> list[Stage]:
        """The human's hands in all rounds."""
        return [stage for scored in self.rounds for stage in scored.stages]

    @property
    def confirmed(self) -> list[ScoredRound]:
        """The rounds on which a verdict may rest."""
        return [scored for scored in self.rounds if self.is_trusted and scored.is_confirmed]


def score_of(hand: Codes) -> int:
    """Return a hand's score by the rules."""
    return 0 if points(hand) > BLACKJACK else points(hand)


def with_sum(hand: Codes) -> str:
    """Write a sum with its cards."""
    return f"{points(hand)} ({' '.join(hand)})"


def interpret(records: list[GameRecord]) -> Interpretation:
    """Try each way to split the first cards. Keep the one under which most plain hands add up."""
    candidates = []
    for split in SPLITS:
        scored = [[_read(played, split) for played in record.rounds] for record in records]
        stages = Interpretation(scored, 0).stages
        shown = [screen.shows(points(hand)) for hand, screen in stages if _is_plain(hand)]
        agreement = sum(shown) / len(shown) if len(shown) >= MIN_PLAIN_HANDS else 0
        candidates.append(Interpretation(scored, agreement))
    best = max(candidates, key=lambda candidate: candidate.agreement)
    place = _computer_score_key(best.rounds)
    placed = [[replace(scored, score_key=place) for scored in record] for record in best.games]
    return Interpretation(placed, best.agreement)


def _computer_score_key(rounds: list[ScoredRound]) -> NumberKey | None:
    """Find the computer's score on the screen: the number that equals each of its plain hands."""
    plain = [
        (points(scored.computer), scored.played.end)
        for scored in rounds
        if scored.played.has_stood and scored.played.end and _is_plain(scored.computer)
    ]
    hits = Counter(
        place
        for total, end in plain
        for place, number in end.numbers_from_bottom.items()
        if number.value == total
    )
    place, count = hits.most_common(1)[0] if hits else (None, 0)
    return place if count >= max(MIN_SCORE_MATCHES, MIN_SCORE_SHARE * len(plain)) else None


def _is_plain(hand: Codes) -> bool:
    """Say whether a hand is plain: under 21, without an ace or a court card to get wrong."""
    return 0 < points(hand) < BLACKJACK and not any(code[0] in "AJQK" for code in hand)


def _read(played: Round, split: Split) -> ScoredRound:
    """Split one round's cards."""
    mine = split(played.dealt)
    hand = tuple(card.code for card in mine)
    stages = [(hand, played.start)] if hand else []
    for card, shown in played.draws:
        hand = (*hand, card.code)
        stages.append((hand, shown))
    theirs = [*(card for card in played.dealt if card not in mine), *played.computer]
    return ScoredRound(played, stages, tuple(card.code for card in theirs))


def _is_scored(hand: Codes, shown: Screen) -> bool:
    """Say whether a hand's sum is on the screen. Over 21, a program may show 0 or just say so."""
    return points(hand) > BLACKJACK or shown.shows(points(hand))
