"""Referees one program from start to finish: finds its keys, plays games, and judges every rule."""

import random
import time
from contextlib import suppress
from enum import Enum
from functools import partial

from webapp.cherries.rules import Winner
from webapp.handout.tasks import REFEREE_RULES
from webapp.marking.referee import card_rules, probes
from webapp.marking.referee.discovery import NamedKeys, discover
from webapp.marking.referee.hands import interpret
from webapp.marking.referee.playing import (
    AT_ONCE,
    Controls,
    GameRecord,
    OutOfTimeError,
    ProgramUnderTest,
    play_game,
)
from webapp.marking.referee.pots import Pots, find_pots, judge_pots
from webapp.marking.referee.verdicts import RuleResult, RuleVerdict, unknown

PHASE_LIMIT = 15  # Finding the keys may take this many time limits, and so may playing.
RANDOM_TEST_LIMIT = PHASE_LIMIT / 2  # More of them, so that a slow program gets this test too.
SECONDS_APART = 2.0  # Between the two runs that are compared, since `time(NULL)` counts seconds.
TOO_SLOW = "The program is too slow to be tried on this in the time allowed."


class Style(Enum):
    """A way to play. Its value lists the sums to stand on, of which each round picks one."""

    CAREFUL = (9, 10, 11, 12)  # Never over 21, so every card is shown and the deck can be counted.
    RECKLESS = (17, 19, 22, 22)  # Often over 21.
    TIMID = (AT_ONCE,)  # Loses, until the human's pot is empty.
    SHREWD = (15, 16, 16, 17)  # May win, until the computer's pot is empty.


# Each game's style, and the most rounds that it has. The first batch is always played. The others
# are played until `_is_settled` says that there is nothing more to learn. 16 rounds use
# up a deck, 26 go well beyond it, and over 100 give a pot the time to run out.
FIRST_BATCH = (
    (Style.CAREFUL, 26),
    (Style.RECKLESS, 16),
    (Style.TIMID, 120),
    *[(Style.CAREFUL, 16)] * 2,
)
LATER_BATCHES = (((Style.SHREWD, 150), (Style.CAREFUL, 16), (Style.RECKLESS, 16)),) * 4


def referee(program: ProgramUnderTest, named: NamedKeys) -> list[RuleVerdict]:
    """Return a verdict on each rule, or raise `CannotPlayError`. Fills in `program.screens`."""
    phase = PHASE_LIMIT * program.time_limit
    program.deadline = time.monotonic() + phase
    program, controls = discover(program, named)
    program.deadline = time.monotonic() + phase
    found = {name: unknown(name, TOO_SLOW) for name in REFEREE_RULES}
    records: list[GameRecord] = []
    with suppress(OutOfTimeError):
        earlier, _ = probes.first_cards(program, controls)
        began = time.monotonic()
        declining = found["ending"] = probes.try_declining(program, controls, named)
        found["input"] = probes.try_nonsense(program, controls)
        with suppress(OutOfTimeError):
            _play(program, controls, records, declining)
        found |= _judged(records, controls, declining)[0]
        time.sleep(0 if program.clock else max(0, began + SECONDS_APART - time.monotonic()))
        program.deadline += RANDOM_TEST_LIMIT * program.time_limit
        found["random"] = probes.judge_random(earlier, *probes.first_cards(program, controls))
    if found["ending"].result is RuleResult.HELD and not records:
        found["ending"] = unknown("ending", TOO_SLOW)
    return [found[name] for name in REFEREE_RULES]


def _play(
    program: ProgramUnderTest, controls: Controls, records: list[GameRecord], declining: RuleVerdict
) -> None:
    """Play batches of games. Each game draws differently, even from the same deck."""
    for batch in (FIRST_BATCH, *LATER_BATCHES):
        if records and _is_settled(records, *_judged(records, controls, declining)):
            return
        for style, most_rounds in batch:
            plan = partial(_next_sum, style, most_rounds, random.Random(len(records)))
            with program.start() as game:
                play_game(game, controls, plan, records)


def _is_settled(
    records: list[GameRecord], found: dict[str, RuleVerdict], pots: Pots | None
) -> bool:
    """Say whether a rule is broken, or else all held and the computer's pot has run out."""
    results = {verdict.result for verdict in found.values()}
    has_won = Winner.HUMAN in probes.winners_by_empty_pot(records, pots)
    return RuleResult.BROKEN in results or (results == {RuleResult.HELD} and has_won)


def _next_sum(style: Style, most_rounds: int, rng: random.Random, record: GameRecord) -> int | None:
    """Return the sum to stand on in the next round, or None to stop."""
    return rng.choice(style.value) if len(record.rounds) < most_rounds else None


def _judged(
    records: list[GameRecord], controls: Controls, declining: RuleVerdict
) -> tuple[dict[str, RuleVerdict], Pots | None]:
    """Judge the rules that the games show. Return the verdicts, and the pots as they were read."""
    interpretation = interpret(records)
    pots = find_pots(interpretation)
    reliable_pots = pots if pots and pots.is_reliable else None
    verdicts = (
        card_rules.judge_notation(interpretation),
        card_rules.judge_deck(records, interpretation),
        card_rules.judge_scores(interpretation, controls, reliable_pots),
        card_rules.judge_computer(interpretation),
        judge_pots(pots, interpretation),
        probes.judge_ending(declining, records, pots),
    )
    return {verdict.name: verdict for verdict in verdicts}, pots
