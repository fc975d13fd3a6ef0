"""The referee's whole programme: find the keys, play, and judge every rule."""

import random
import time
from contextlib import suppress
from functools import partial

from webapp.cherries.rules import Winner
from webapp.marking.limits import DEFAULT_SECONDS
from webapp.marking.processes import Command
from webapp.marking.referee import card_rules, trials
from webapp.marking.referee.discovery import NamedKeys, discover
from webapp.marking.referee.findings import RULES, RuleFinding, RuleResult, unknown
from webapp.marking.referee.hands import read_sessions
from webapp.marking.referee.pots import Pots, find_pots, judge_pots
from webapp.marking.referee.rounds import Controls, Session, play_session
from webapp.marking.referee.seat import OutOfTimeError, Venue

TIME_LIMITS = 15  # The time for finding the keys, and again for playing, in limits for one answer.
SECONDS_APART = 2.0  # Between the two runs that are compared, since `time(NULL)` counts seconds.
CAREFUL, RECKLESS, TIMID, SHREWD = "careful", "reckless", "timid", "shrewd"
# Each session's style and its most rounds. The first five are always played. The rest are played
# while nothing is broken, but a rule is unknown or the computer's pot has not been seen to run out.
SESSIONS = ((CAREFUL, 26), (RECKLESS, 16), (TIMID, 120), (CAREFUL, 16), (CAREFUL, 16))
MORE_SESSIONS = ((SHREWD, 150), (CAREFUL, 16), (RECKLESS, 16)) * 4
FREE_KEYS = NamedKeys()


def referee(
    command: Command, named: NamedKeys = FREE_KEYS, seconds: float = DEFAULT_SECONDS
) -> list[RuleFinding]:
    """Return a finding on each rule, or raise `CannotPlayError`."""
    venue = Venue(command, seconds, time.monotonic() + TIME_LIMITS * seconds)
    controls = discover(venue, named)
    venue.deadline = time.monotonic() + TIME_LIMITS * seconds
    late = "The program is too slow to be tried on this in the time allowed."
    found = {name: unknown(name, late) for name in RULES}
    sessions: list[Session] = []
    with suppress(OutOfTimeError):
        earlier, _ = trials.first_cards(venue, controls)
        began = time.monotonic()
        declining = found["ending"] = trials.try_declining(venue, controls, named)
        found["input"] = trials.try_nonsense(venue, controls)
        with suppress(OutOfTimeError):
            _play(venue, controls, sessions, declining)
        found |= _judged(sessions, controls, declining)[0]
        time.sleep(max(0, began + SECONDS_APART - time.monotonic()))
        venue.deadline += TIME_LIMITS * seconds / 2  # So that a slow program gets this test too.
        found["random"] = trials.judge_random(earlier, *trials.first_cards(venue, controls))
    if found["ending"].result is RuleResult.HELD and not sessions:
        found["ending"] = unknown("ending", late)
    return [found[name] for name in RULES]


def _play(
    venue: Venue, controls: Controls, sessions: list[Session], declining: RuleFinding
) -> None:
    """Play sessions until all is settled. Each draws differently, even from the same deck."""
    for number, (style, most) in enumerate((*SESSIONS, *MORE_SESSIONS)):
        is_time_to_judge = number >= len(SESSIONS) and (number - len(SESSIONS)) % 3 == 0
        if is_time_to_judge and _is_settled(sessions, *_judged(sessions, controls, declining)):
            return
        with venue.seat() as seat:
            play_session(
                seat, controls, partial(_plan, style, most, random.Random(number)), sessions
            )


def _is_settled(sessions: list[Session], found: dict[str, RuleFinding], pots: Pots | None) -> bool:
    """Say whether a rule is broken, or else all held and the computer's pot has run out."""
    results = {finding.result for finding in found.values()}
    has_won = Winner.HUMAN in trials.winners_by_empty_pot(sessions, pots)
    return RuleResult.BROKEN in results or (results == {RuleResult.HELD} and has_won)


def _plan(style: str, most: int, rng: random.Random, session: Session) -> int | None:
    """Return the sum to stand on in the next round, or None to stop."""
    if len(session.rounds) >= most:
        return None
    if style == CAREFUL:  # Never over 21, so every card is shown and the deck can be counted.
        return rng.randint(9, 12)
    if style == RECKLESS:
        return rng.choice((17, 19, 22, 22))
    return 2 if style == TIMID else rng.choice((15, 16, 16, 17))


def _judged(
    sessions: list[Session], controls: Controls, declining: RuleFinding
) -> tuple[dict[str, RuleFinding], Pots | None]:
    """Judge the rules that the sessions show. Return the findings, and the pots as read."""
    reading = read_sessions(sessions)
    pots = find_pots(reading)
    sound_pots = pots if pots and pots.is_sound else None
    findings = (
        card_rules.judge_notation(reading),
        card_rules.judge_deck(sessions, reading),
        card_rules.judge_scores(reading, controls, sound_pots),
        card_rules.judge_computer(reading),
        judge_pots(pots, reading),
        trials.judge_ending(declining, sessions, pots),
    )
    return {finding.name: finding for finding in findings}, pots
