"""Finds out which keys a program takes, by trying the likely ones on fresh runs."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from webapp.marking.referee.findings import CannotPlayError
from webapp.marking.referee.rounds import Controls, is_between_rounds, play_first_round, play_round
from webapp.marking.referee.screens import NOTATIONS, Response
from webapp.marking.referee.seat import OutOfTimeError, Venue

YES_KEYS = ("y", "h", "d", "1", "c", "j", "o", "yes", "hit", "draw")
NO_KEYS = ("n", "s", "q", "0", "2", "no", "stand")
NO_KEYS_FOUND = (
    "No keys were found that draw cards written like 4H, stand, and go on to a new round. "
    "The referee command can be told them, with --draw-key and the like."
)
TOO_SLOW = (
    "Time ran out before its keys were found. The referee command can be given more with "
    "--timeout, or be told the keys with --draw-key and the like."
)
MAX_OPENING = 3  # Questions before the first round, such as a name or the size of the pots.


class NamedKeys(NamedTuple):
    """The keys that the instructor has named. None leaves one to be found."""

    draw: str | None = None
    stand: str | None = None
    go_on: str | None = None
    quit: str | None = None


def candidates(response: Response, named: str | None, usual: tuple[str, ...]) -> list[str]:
    """List keys to try: the usual ones that a question offers, its others, and then the rest."""
    if named is not None:
        return [named]
    offered = response.offered_keys
    likely = [key for key in offered if key.lower() in usual and len(key) == 1]
    others = [key for key in offered if key not in likely]
    unspoken = [*usual[:5], usual[0].upper()]
    return [*dict.fromkeys([*likely, *map(str.lower, likely), *others, *unspoken, *usual])]


def discover(venue: Venue, named: NamedKeys) -> Controls:
    """Return controls with which the program plays like a game of cherries."""
    with venue.seat() as seat:
        greeting, failure = seat.greeting, seat.terminal.failure
        if seat.is_over:
            reason = f"It asked nothing. {failure}" if failure else "It ended without a question."
            raise CannotPlayError(reason, greeting.screen)
    try:
        for venue.notation in NOTATIONS:
            venue.only_pauses.clear()
            for controls in _ways_to_stand(venue, named):
                if found := _completed(venue, named, controls):
                    return found
    except OutOfTimeError:
        raise CannotPlayError(TOO_SLOW, greeting.screen) from None
    raise CannotPlayError(NO_KEYS_FOUND, greeting.screen)


def _ways_to_stand(venue: Venue, named: NamedKeys) -> Iterator[Controls]:
    """Yield openings with a key after which new cards come, as the computer's would."""
    opening: tuple[str, ...] = ()
    for _ in range(MAX_OPENING + 1):
        with venue.seat() as seat:
            asked = [seat.greeting, *map(seat.press, opening)][-1]
        tried: set[str] = set()  # Keys that lead to the same question most likely do the same.
        for key in islice(candidates(asked, named.stand, NO_KEYS), 9):
            with venue.seat() as seat:
                first = play_first_round(seat, Controls(opening, key))
                has_moved_on = seat.last.question_id != asked.question_id
                is_promising = not seat.is_over and len(first.computer) + has_moved_on >= 2
            is_untried = seat.last.question_id not in tried or key in asked.offered_keys
            if is_promising and first.computer and is_untried:
                tried.add(seat.last.question_id)
                yield Controls(opening, key, between_rounds=seat.last.question_id)
        if (step := _way_on(venue, opening, asked, named)) is None:
            return
        opening = (*opening, step)


def _way_on(
    venue: Venue, opening: tuple[str, ...], asked: Response, named: NamedKeys
) -> str | None:
    """Find an answer that gets past a question of the opening."""
    for key in [*candidates(asked, None, YES_KEYS)[:6], named.draw or "y", "10"]:
        with venue.seat() as seat:
            after = [*map(seat.press, (*opening, key))][-1]
            is_new = after.question_id != asked.question_id or len(after.cards) > len(asked.cards)
            is_refusal = after.offered_keys == asked.offered_keys != [] and not after.cards
            if not seat.is_over and is_new and not (is_refusal and len(after.text) < 60):
                return key
    return None


def _completed(venue: Venue, named: NamedKeys, controls: Controls) -> Controls | None:
    """Find the keys to go on and to draw, given one to stand."""
    with venue.seat() as seat:
        play_first_round(seat, controls)
        between = seat.last
    tried: set[tuple[str, bool]] = set()
    for go_on in islice(candidates(between, named.go_on, YES_KEYS), 9):
        with venue.seat() as seat:
            play_first_round(seat, controls)
            asked, has_ended = seat.press(go_on), seat.is_over
        outcome = asked.question_id, bool(asked.cards)
        if has_ended or (outcome in tried and go_on not in between.offered_keys):
            continue
        tried.add(outcome)
        is_distinct = asked.question_id != controls.between_rounds
        for draw in islice(candidates(asked, named.draw, YES_KEYS), 9 if is_distinct else 2):
            trial = controls._replace(go_on=go_on, draw=draw, is_distinct=is_distinct)
            if draw != controls.stand and _plays_like_cherries(venue, trial):
                return trial
    return None


def _plays_like_cherries(venue: Venue, controls: Controls) -> bool:
    """Play a few rounds. In two, a draw must bring one card, and a stand the computer's."""
    draws = stands = 0
    with venue.seat() as seat:
        now = play_first_round(seat, controls)
        for stands_on in (12, 11, 17, 2, 19, 2, 19, 12):
            if seat.is_over or not is_between_rounds(seat, controls):
                break
            now = play_round(seat, controls, now, stands_on)
            draws += sum(shown is not now.end for _, shown in now.draws)
            stands += now.has_stood and bool(now.computer)
            if draws >= 2 and stands >= 1 and is_between_rounds(seat, controls):
                return True
    return False
