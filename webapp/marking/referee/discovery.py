"""Finds out which keys a program takes, by trying the likely ones on fresh runs."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from webapp.marking.referee.playing import (
    AT_ONCE,
    MIN_COMPUTER_CARDS,
    Controls,
    OutOfTimeError,
    ProgramUnderTest,
    is_between_rounds,
    play_first_round,
    play_round,
)
from webapp.marking.referee.screens import NOTATIONS, Screen
from webapp.marking.referee.verdicts import CannotPlayError

# What programs take for "draw" or "continue", and for "stand" or "quit". The commonest come first.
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
DEALT_TO_BOTH = 4  # Cards on the table when both sides get two without asking.
MAX_OPENING = 3  # Questions before the first round, such as a name or the size of the pots.
POT_SIZE = "10"  # What to answer if that is asked.
COMMONEST = 5  # So many of the usual keys are tried before any capital letter.
# Each key that is tried costs a run, so only the likeliest ones are: for a move, for a question of
# the opening, and for a draw whose question looks like the one between rounds.
KEYS_FOR_MOVE, KEYS_FOR_OPENING, KEYS_FOR_SAME_QUESTION = 9, 6, 2
LAST_TRIES_YES, LAST_TRIES_NO = 3, 2  # Keys typed only to find out why nothing worked.
MAX_REFUSAL_LENGTH = 60  # A shorter screen that offers the same keys again says "Try again".
# The sums to stand on in a trial of some keys. The high ones need draws, and the low ones a stand.
TRIAL_SUMS = (12, 11, 17, AT_ONCE, 19, AT_ONCE, 19, 12, *(19, AT_ONCE) * 4)
MIN_TRIAL_DRAWS = 2  # A single new card could have come from a key that does something else.


class NamedKeys(NamedTuple):
    """The keys that the instructor has named. None leaves one to be found."""

    draw: str | None = None
    stand: str | None = None
    go_on: str | None = None
    quit: str | None = None


def candidates(screen: Screen, named: str | None, usual: tuple[str, ...]) -> list[str]:
    """List keys to try: first those that the question offers, and then the other usual ones."""
    if named is not None:
        return [named]
    offered = screen.offered_keys
    likely = [key for key in offered if key.lower() in usual and len(key) == 1]
    others = [key for key in offered if key not in likely]
    commonest = [*usual[:COMMONEST], usual[0].upper()]
    return [*dict.fromkeys([*likely, *map(str.lower, likely), *others, *commonest, *usual])]


def discover(program: ProgramUnderTest, named: NamedKeys) -> tuple[ProgramUnderTest, Controls]:
    """Find a card notation and keys with which a program plays like a game of cherries.

    Returns the program with that notation set, and the keys. Raises `CannotPlayError` otherwise.
    """
    with program.start() as game:
        greeting = game.greeting.excerpt
        if game.failure:
            raise CannotPlayError(f"It asked nothing. {game.failure}", greeting)
        if game.has_ended:
            raise CannotPlayError("It ended without a question.", greeting)
    try:
        for notation in NOTATIONS:
            attempt = replace(program, notation=notation, enter_moves_on={})
            for controls in _stand_candidates(attempt, named):
                if found := _with_other_keys(attempt, named, controls):
                    return attempt, found
    except OutOfTimeError:
        raise CannotPlayError(TOO_SLOW, greeting) from None
    raise CannotPlayError(_why_unplayable(program, named), greeting)


def _why_unplayable(program: ProgramUnderTest, named: NamedKeys) -> str:
    """Say why no way to play was found. Naming the keys is advised only where that can help."""
    with suppress(OutOfTimeError), program.start() as game:
        screens = [game.greeting]
        yes_keys = candidates(game.greeting, named.draw, YES_KEYS)
        for key in (*yes_keys[:LAST_TRIES_YES], *NO_KEYS[:LAST_TRIES_NO]):
            screens += [] if game.has_ended else [game.press(key)]
        if game.failure:
            return f"It stopped before a round was played. {game.failure}"
        has_moved_on = len({screen.question_id for screen in screens}) > 1
        if has_moved_on and not any(screen.cards for screen in screens):
            return "It took our answers, but showed no card that is written like 4H."
    if all(named):
        return "With the keys that were named, it does not play a round."
    return NO_KEYS_FOUND


def _stand_candidates(program: ProgramUnderTest, named: NamedKeys) -> Iterator[Controls]:
    """Yield controls whose key may be the one to stand, since the computer plays after it.

    If none of them works out, the first question may be about something else, such as a name. That
    is then answered as part of the opening, and the next question is tried.
    """
    opening: tuple[str, ...] = ()
    for _ in range(MAX_OPENING + 1):
        with program.start() as game:
            asked = [game.greeting, *map(game.press, opening)][-1]
        tried: set[str] = set()  # Two keys that lead to the same question most likely do the same.
        for key in candidates(asked, named.stand, NO_KEYS)[:KEYS_FOR_MOVE]:
            with program.start() as game:
                first = play_first_round(game, Controls(opening, key))
                has_ended = game.has_ended
                has_moved_on = game.last.question_id != asked.question_id
                # With two cards dealt to it unasked, the computer may need no more.
                needs_no_card = has_moved_on and len(first.dealt) >= DEALT_TO_BOTH
                # One card will do if the question has changed, since another may be hidden.
                least = 1 if has_moved_on else MIN_COMPUTER_CARDS
                has_played = needs_no_card or len(first.computer) >= least
            is_untried = game.last.question_id not in tried or key in asked.offered_keys
            if has_played and is_untried and not has_ended:
                tried.add(game.last.question_id)
                yield Controls(opening, key, continue_question=game.last.question_id)
        if (step := _opening_answer(program, opening, asked, named)) is None:
            return
        opening = (*opening, step)


def _opening_answer(
    program: ProgramUnderTest, opening: tuple[str, ...], asked: Screen, named: NamedKeys
) -> str | None:
    """Find an answer that gets past a question before the first round."""
    pot = [POT_SIZE] if "how many" in asked.question.lower() else []
    likely = candidates(asked, None, YES_KEYS)[:KEYS_FOR_OPENING]
    for key in [*pot, *likely, named.draw or "y", POT_SIZE]:
        with program.start() as game:
            after = [*map(game.press, (*opening, key))][-1]
            is_new = after.question_id != asked.question_id or len(after.cards) > len(asked.cards)
            asks_again = after.offered_keys == asked.offered_keys != [] and not after.cards
            is_refusal = asks_again and len(after.text) < MAX_REFUSAL_LENGTH
            if not game.has_ended and is_new and not is_refusal:
                return key
    return None


def _with_other_keys(
    program: ProgramUnderTest, named: NamedKeys, controls: Controls
) -> Controls | None:
    """Given a key to stand, find those to go on and to draw. Return None if there are none."""
    with program.start() as game:
        play_first_round(game, controls)
        between = game.last
    tried: set[tuple[str, bool]] = set()
    for go_on in candidates(between, named.go_on, YES_KEYS)[:KEYS_FOR_MOVE]:
        with program.start() as game:
            play_first_round(game, controls)
            asked, has_ended = game.press(go_on), game.has_ended
        outcome = asked.question_id, bool(asked.cards)
        if has_ended or (outcome in tried and go_on not in between.offered_keys):
            continue
        tried.add(outcome)
        questions_differ = asked.question_id != controls.continue_question
        most = KEYS_FOR_MOVE if questions_differ else KEYS_FOR_SAME_QUESTION
        for draw in candidates(asked, named.draw, YES_KEYS)[:most]:
            trial = controls._replace(go_on=go_on, draw=draw, questions_differ=questions_differ)
            if draw != controls.stand and _plays_like_cherries(program, trial):
                return trial
    return None


def _plays_like_cherries(program: ProgramUnderTest, controls: Controls) -> bool:
    """Play a few rounds, and say whether drawing and standing both brought cards."""
    draws = stands = 0
    with program.start() as game:
        now = play_first_round(game, controls)
        for stands_on in TRIAL_SUMS:
            if game.has_ended or not is_between_rounds(game, controls):
                break
            now = play_round(game, controls, now, stands_on)
            draws += sum(shown is not now.end for _, shown in now.draws)
            stands += now.has_stood and bool(now.computer)
            if draws >= MIN_TRIAL_DRAWS and stands and is_between_rounds(game, controls):
                return True
    return False
