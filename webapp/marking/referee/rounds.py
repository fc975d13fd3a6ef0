"""Plays rounds with known keys, and notes which cards came after which key."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from webapp.blackjack import BLACKJACK
from webapp.marking.referee.screens import Response, SeenCard, points
from webapp.marking.referee.seat import Seat

MAX_DRAWS = 12


class Controls(NamedTuple):
    """How one program is played."""

    opening: tuple[str, ...]  # Answers that lead from the greeting into the first round.
    stand: str
    go_on: str = ""
    draw: str = ""
    between_rounds: str = ""  # The id of the question after a round.
    is_distinct: bool = True  # Whether that differs from the question about a card.


@dataclass
class Round:
    """One round, as far as it could be followed."""

    start: Response
    dealt: list[SeenCard]  # On the table before the first question.
    draws: list[tuple[SeenCard, Response]] = field(default_factory=list)
    computer: list[SeenCard] = field(default_factory=list)  # Those that came at the round's end.
    end: Response | None = None  # None if the thread was lost.
    has_stood: bool = False

    @property
    def cards(self) -> list[SeenCard]:
        """All its cards."""
        return [*self.dealt, *(card for card, _ in self.draws), *self.computer]

    @property
    def codes(self) -> set[str]:
        """Which cards those are."""
        return {card.code for card in self.cards}


@dataclass
class Session:
    """One run of the program. The greeting may show examples, so the first round is not judged."""

    first: Round
    rounds: list[Round] = field(default_factory=list)
    last: Response | None = None
    has_ended: bool = False  # By itself, and in good order.
    failure: str | None = None  # A crash, or a limit that it passed while not asleep.


def new_cards(response: Response, known: set[str]) -> list[SeenCard]:
    """Return the cards that a response shows for the first time, in reading order."""
    first_seen = {card.code: card for card in reversed(response.cards) if card.code not in known}
    return sorted(first_seen.values(), key=lambda card: (card.row, card.column))


def play_first_round(seat: Seat, controls: Controls) -> Round:
    """Get from the greeting to the end of the first round, by standing at once."""
    shown = [seat.greeting, *(seat.press(key) for key in controls.opening)]
    first = Round(shown[-1], [card for response in shown for card in response.cards])
    _stand(seat, first, controls)
    return first


def play_round(seat: Seat, controls: Controls, before: Round, stands_on: int) -> Round:
    """Go on to a new round, and draw to a sum."""
    start = seat.press(controls.go_on)
    # The last round's cards may still be in view. If just some are, they were dealt again.
    is_left_over = before.codes <= {card.code for card in start.cards}
    now = Round(start, new_cards(start, before.codes if is_left_over else set()))
    for _ in range(MAX_DRAWS):
        total = points(card.code for card in now.cards)
        if seat.is_over:
            break
        if now.cards and total >= stands_on:
            _stand(seat, now, controls)
            break
        if not _draw(seat, now, controls):
            break
    if seat.terminal.failure:
        now.end = None
    return now


def play_session(
    seat: Seat, controls: Controls, plan: Callable[[Session], int | None], sessions: list[Session]
) -> None:
    """Play while `plan` gives a sum to stand on. It is listed first, in case time runs out."""
    sessions.append(session := Session(now := play_first_round(seat, controls)))
    while not seat.is_over and is_between_rounds(seat, controls) and (target := plan(session)):
        now = play_round(seat, controls, now, target)
        if now.cards:
            session.rounds.append(now)
    terminal, session.last = seat.terminal, seat.last
    session.has_ended = seat.is_over and not terminal.failure
    session.failure = (
        None if terminal.was_asleep and terminal.exit_status is None else terminal.failure
    )


def is_between_rounds(seat: Seat, controls: Controls) -> bool:
    """Say whether the program asks what it asks after a round."""
    return seat.last.question_id == controls.between_rounds


def _stand(seat: Seat, now: Round, controls: Controls) -> None:
    """End the turn. Every new card is then the computer's."""
    now.end, now.has_stood = seat.press(controls.stand), True
    now.computer = new_cards(now.end, now.codes)


def _draw(seat: Seat, now: Round, controls: Controls) -> bool:
    """Take a card, and say whether the turn goes on."""
    response = seat.press(controls.draw)
    fresh = new_cards(response, now.codes)
    if not fresh:  # As after a reshuffle that brings a card of the table again.
        if not (seat.is_over or (controls.is_distinct and is_between_rounds(seat, controls))):
            now.computer = new_cards(seat.press(controls.stand), now.codes)
        return False
    mine = _next_in_hand(response, fresh, now.cards[-1].code if now.cards else "")
    now.draws.append((mine, response))
    now.computer = [card for card in fresh if card is not mine]
    is_over = points(card.code for card in now.cards) > BLACKJACK
    is_asked = is_between_rounds(seat, controls) if controls.is_distinct else is_over
    now.end = response if seat.is_over or is_asked or now.computer else None
    return now.end is None


def _next_in_hand(response: Response, fresh: list[SeenCard], previous: str) -> SeenCard:
    """Tell the human's last card from the computer's: it lies after or below the one before."""
    for last in (card for card in response.cards if card.code == previous):
        for card in fresh:
            is_after = card.row == last.row and 0 < card.column - last.column <= 8
            if is_after or (card.column == last.column and 0 < card.row - last.row <= 1):
                return card
    return fresh[0]
