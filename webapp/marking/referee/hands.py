"""Says whose cards were whose in each round, and checks that against the scores on the screen."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from webapp.blackjack import BLACKJACK
from webapp.marking.referee.rounds import Round, Session
from webapp.marking.referee.screens import Place, Response, SeenCard, points

Codes = tuple[str, ...]
Share = Callable[[list[SeenCard]], list[SeenCard]]
# Which of the cards that are dealt unasked may be the human's: all, the upper ones, the left ones.
_SHARES: tuple[Share, ...] = (
    lambda dealt: dealt,
    lambda dealt: dealt[: (len(dealt) + 1) // 2],
    lambda dealt: sorted(dealt, key=lambda card: card.column)[: (len(dealt) + 1) // 2],
)
MIN_PLAIN_HANDS = 6


@dataclass
class ReadRound:
    """A round with its two hands."""

    played: Round
    stages: list[tuple[Codes, Response]]  # The human's hand as it grew, and what showed it.
    computer: Codes
    score_place: Place | None = None  # Where this program puts the computer's final score.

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
        shown = end.last_places.get(self.score_place) if self.score_place else None
        is_bust = points(self.computer) > BLACKJACK and self.score_place is not None
        return is_bust or (shown is not None and shown.value == points(self.computer))


class Reading(NamedTuple):
    """All sessions, read in the one way that fits them best."""

    sessions: list[list[ReadRound]]
    is_trusted: bool  # Whether the score was on the screen for every hand without ace or court.

    @property
    def rounds(self) -> list[ReadRound]:
        """The rounds of all sessions."""
        return [read for session in self.sessions for read in session]

    @property
    def confirmed(self) -> list[ReadRound]:
        """The rounds on which a verdict may rest."""
        return [read for read in self.rounds if self.is_trusted and read.is_confirmed]


def score_of(hand: Codes) -> int:
    """Return a hand's score by the rules."""
    return 0 if points(hand) > BLACKJACK else points(hand)


def read_sessions(sessions: list[Session]) -> Reading:
    """Try each way to share the first cards out. Hands of plain numbers show which is right."""
    readings = []
    for share in _SHARES:
        read = [[_read(played, share) for played in session.rounds] for session in sessions]
        shown = [*_plain_hands_shown(read)]
        # A reshuffle can hide a card among the last round's, so a rare miss is allowed.
        is_trusted = len(shown) >= MIN_PLAIN_HANDS and sum(shown) >= 0.93 * len(shown)
        readings.append((sum(shown) / max(1, len(shown)), Reading(read, is_trusted)))
    best = max(readings, key=lambda pair: pair[0])[1]
    place = _score_place(best.rounds)
    placed = [[replace(read, score_place=place) for read in session] for session in best.sessions]
    return Reading(placed, best.is_trusted)


def _score_place(rounds: list[ReadRound]) -> Place | None:
    """Find the number that is the computer's sum whenever it has no ace or court card."""
    plain = [
        (points(read.computer), read.played.end)
        for read in rounds
        if read.played.has_stood and read.played.end and _is_plain(read.computer)
    ]
    hits = Counter(
        place for total, end in plain for place, it in end.last_places.items() if it.value == total
    )
    place, count = hits.most_common(1)[0] if hits else (None, 0)
    return place if count >= max(3, 0.8 * len(plain)) else None


def _is_plain(hand: Codes) -> bool:
    """Say whether every program must agree on a hand's score."""
    return 0 < points(hand) < BLACKJACK and not any(code[0] in "AJQK" for code in hand)


def _read(played: Round, share: Share) -> ReadRound:
    """Split one round's cards."""
    mine = share(played.dealt)
    hand = tuple(card.code for card in mine)
    stages = [(hand, played.start)] if hand else []
    for card, shown in played.draws:
        hand = (*hand, card.code)
        stages.append((hand, shown))
    theirs = [*(card for card in played.dealt if card not in mine), *played.computer]
    return ReadRound(played, stages, tuple(card.code for card in theirs))


def _plain_hands_shown(sessions: list[list[ReadRound]]) -> Iterator[bool]:
    """Say for each hand without ace or court card whether its sum was on the screen."""
    for hand, shown in (stage for session in sessions for it in session for stage in it.stages):
        if _is_plain(hand):
            yield shown.shows(points(hand))


def _is_scored(hand: Codes, shown: Response) -> bool:
    """Say whether a hand's sum is on the screen. Over 21, a program may show 0 or just say so."""
    return points(hand) > BLACKJACK or shown.shows(points(hand))
