"""Judges the rules that need a run of their own: the ending, nonsense, and randomness."""

from collections.abc import Iterator

from webapp.cherries.rules import Winner
from webapp.marking.referee.discovery import COMMONEST, NO_KEYS, NamedKeys, candidates
from webapp.marking.referee.playing import (
    AT_ONCE,
    MIN_COMPUTER_CARDS,
    Controls,
    GameRecord,
    ProgramUnderTest,
    RunningGame,
    is_between_rounds,
    is_surely_between_rounds,
    play_first_round,
    play_round,
)
from webapp.marking.referee.pots import Pots
from webapp.marking.referee.verdicts import Evidence, RuleResult, RuleVerdict, broken, held, unknown

NONSENSE = ("z", "7", "zz z")
MIN_CARDS_COMPARED = 6  # Two shuffled decks hardly ever begin with so many equal cards.
NEARLY_EMPTY = 1  # The pots may be shown last before the final cherry moves.
QUOTED_CHARACTERS, QUOTED_CARDS = 60, 4  # Of a question, and of a deal, in the evidence.


def try_declining(program: ProgramUnderTest, controls: Controls, named: NamedKeys) -> RuleVerdict:
    """Say no after a round. It is broken only if every key on offer deals a new round."""
    with program.start() as game:
        play_first_round(game, controls)
        offered = [*game.last.offered_keys, *map(str.lower, game.last.offered_keys), named.quit]
        likely = candidates(game.last, named.quit, NO_KEYS)
        keys = [key for key in likely if key.lower() != controls.go_on.lower()]
        playing = game.press(controls.go_on).question_id
    on_offer = [key for key in keys if key in offered]
    keys = [key for key in on_offer if len(key) == 1] or on_offer or keys[:COMMONEST]
    went_on = []
    for key in keys:
        with program.start() as game:
            play_first_round(game, controls)
            shown = game.press(key)
            if controls.questions_differ and not game.has_ended and shown.question_id == playing:
                went_on.append(Evidence(f"The answer {key} began a new round.", shown.excerpt))
            elif _ends_after_its_goodbye(game, controls, key):
                return held("ending", f"It ended on the answer {key}")
    is_clear = bool(on_offer) and (controls.go_on in offered or named.quit is not None)
    if went_on and is_clear and len({key.lower() for key in keys}) <= len(went_on):
        return broken("ending", went_on[0])
    return unknown("ending", "No key was found that declines another round.")


def _ends_after_its_goodbye(game: RunningGame, controls: Controls, key: str) -> bool:
    """Say whether a program ends, perhaps after asking whether to play a whole new game."""
    if not game.has_ended and not is_between_rounds(game, controls):
        game.press(key)
    return game.has_ended and not game.failure


def judge_ending(
    declining: RuleVerdict, records: list[GameRecord], pots: Pots | None
) -> RuleVerdict:
    """Add what happened at an empty pot to what happened on declining."""
    if declining.result is RuleResult.BROKEN:
        return declining
    if pots and pots.is_reliable and (negative := next(_negative_pots(records, pots), None)):
        return broken("ending", negative)
    if declining.result is not RuleResult.HELD:
        return declining
    if not (winners := winners_by_empty_pot(records, pots)):
        return unknown("ending", "No game was seen to end at an empty pot.")
    loser = Winner.COMPUTER if Winner.HUMAN in winners else Winner.HUMAN
    which = "either pot" if len(winners) == 2 else f"the {loser}'s pot"
    return held("ending", f"{declining.evidence}, and when {which} was empty.")


def winners_by_empty_pot(records: list[GameRecord], pots: Pots | None) -> set[Winner]:
    """Return who won the games that ended by themselves when a pot ran out."""
    winners = set()
    for record, series in zip(records, pots.series if pots else (), strict=False):
        known = [pair for pair in series if pair]
        if record.has_exited and known and min(known[-1]) <= NEARLY_EMPTY:
            winners.add(Winner.COMPUTER if known[-1][0] <= NEARLY_EMPTY else Winner.HUMAN)
    return winners


def _negative_pots(records: list[GameRecord], pots: Pots) -> Iterator[Evidence]:
    """Yield the rounds after which a pot was below zero."""
    for record, series in zip(records, pots.series, strict=False):
        for pair, played in zip(series, record.rounds, strict=False):
            if pair and min(pair) < 0:
                sentence = f"Play went on past an empty pot: the pots were {pair[0]} and {pair[1]}."
                yield Evidence(sentence, (played.end or played.start).excerpt)


def try_nonsense(program: ProgramUnderTest, controls: Controls) -> RuleVerdict:
    """Give nonsense at both questions, each time in a fresh run."""
    outcomes = [
        outcome
        for typed in NONSENSE
        for about_card in (True, False)
        for outcome in _nonsense(program, controls, typed, about_card)
    ]
    if against := [outcome for outcome in outcomes if outcome]:
        return broken("input", against[0])
    if len(outcomes) == 2 * len(NONSENSE):
        return held("input", f"Both questions were asked again after {', '.join(NONSENSE)}.")
    return unknown("input", "After nonsense, it was not clear what the program was asking.")


def _nonsense(
    program: ProgramUnderTest, controls: Controls, typed: str, about_card: bool
) -> Iterator[Evidence | None]:
    """Try one nonsense answer. Yield evidence if it broke the rule, and None if the rule held.

    If it is not clear what happened, nothing is yielded.
    """
    with program.start() as game:
        known = play_first_round(game, controls).codes
        if about_card:
            known |= game.press(controls.go_on).codes
        asked = game.last
        if game.has_ended or typed in asked.offered_keys:
            return
        where = f"After {typed!r} at “{asked.question.strip()[-QUOTED_CHARACTERS:]}”"
        shown = game.press(typed)
        if game.has_ended:
            yield Evidence(f"{where}: {game.failure or 'It ended.'}", shown.excerpt)
        elif shown.codes - known:
            yield Evidence(f"{where}, it went on and dealt a card.", shown.excerpt)
        elif not about_card:
            yield _after_nonsense_between_rounds(game, controls, known, where)
        elif game.press(controls.stand).codes - known or is_surely_between_rounds(game, controls):
            yield None


def _after_nonsense_between_rounds(
    game: RunningGame, controls: Controls, known: set[str], where: str
) -> Evidence | None:
    """See whether a round has begun: then the key to stand brings the computer's cards."""
    shown = game.last
    if is_surely_between_rounds(game, controls):
        return None
    if controls.stand.lower() == controls.go_on.lower():  # That key would begin a round itself.
        return None
    if len(game.press(controls.stand).codes - known) >= MIN_COMPUTER_CARDS and not game.has_ended:
        return Evidence(f"{where}, it began a new round.", shown.excerpt)
    return None


def first_cards(program: ProgramUnderTest, controls: Controls) -> tuple[list[str], str]:
    """Return the cards of a run's first rounds, always played in the same way, and its screen."""
    with program.start() as game:
        now = play_first_round(game, controls)
        cards = [*now.computer]
        while len(cards) < MIN_CARDS_COMPARED and not game.has_ended and now.cards:
            now = play_round(game, controls, now, AT_ONCE)
            cards += now.cards
        return [card.code for card in cards], game.last.excerpt


def judge_random(earlier: list[str], later: list[str], screen: str) -> RuleVerdict:
    """Compare the first cards of two runs."""
    if min(len(earlier), len(later)) < MIN_CARDS_COMPARED:
        return unknown("random", "Too few cards could be read to compare two runs.")
    if earlier == later:
        return broken("random", Evidence(f"Two runs both dealt {' '.join(earlier)}.", screen))
    one, other = (" ".join(cards[:QUOTED_CARDS]) for cards in (earlier, later))
    return held("random", f"One run began {one}, another {other}.")
