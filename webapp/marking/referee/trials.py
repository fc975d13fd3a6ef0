"""Judges the rules that need a run of their own: the ending, nonsense, and randomness."""

from collections.abc import Iterator

from webapp.cherries.rules import Winner
from webapp.marking.referee.discovery import NO_KEYS, NamedKeys, candidates
from webapp.marking.referee.findings import Evidence, RuleFinding, RuleResult, broken, held, unknown
from webapp.marking.referee.pots import Pots
from webapp.marking.referee.rounds import (
    Controls,
    Session,
    is_between_rounds,
    new_cards,
    play_first_round,
    play_round,
)
from webapp.marking.referee.seat import Seat, Venue

NONSENSE = ("z", "7", "zz z")
MIN_CARDS_COMPARED = 6


def try_declining(venue: Venue, controls: Controls, named: NamedKeys) -> RuleFinding:
    """Say no after a round. It is broken only if every key on offer deals a new round."""
    with venue.seat() as seat:
        play_first_round(seat, controls)
        offered = [*seat.last.offered_keys, *map(str.lower, seat.last.offered_keys), named.quit]
        keys = [
            key
            for key in candidates(seat.last, named.quit, NO_KEYS)
            if key.lower() != controls.go_on.lower()
        ]
        playing = seat.press(controls.go_on).question_id
    on_offer = [key for key in keys if key in offered]
    keys = [key for key in on_offer if len(key) == 1] or on_offer or keys[:5]
    went_on = []
    for key in keys:
        with venue.seat() as seat:
            play_first_round(seat, controls)
            shown = seat.press(key)
            if controls.is_distinct and not seat.is_over and shown.question_id == playing:
                went_on.append(Evidence(f"The answer {key} began a new round.", shown.screen))
            elif _ends_after_its_goodbye(seat, controls, key):
                return held("ending", f"It ended on the answer {key}")
    is_clear = bool(on_offer) and (controls.go_on in offered or named.quit is not None)
    if went_on and is_clear and len({key.lower() for key in keys}) <= len(went_on):
        return broken("ending", went_on[0])
    return unknown("ending", "No key was found that declines another round.")


def _ends_after_its_goodbye(seat: Seat, controls: Controls, key: str) -> bool:
    """Say whether a program ends, perhaps after asking whether to play a whole new game."""
    if not seat.is_over and not is_between_rounds(seat, controls):
        seat.press(key)
    return seat.is_over and not seat.terminal.failure


def judge_ending(declining: RuleFinding, sessions: list[Session], pots: Pots | None) -> RuleFinding:
    """Add what happened at an empty pot to what happened on declining."""
    if declining.result is RuleResult.BROKEN:
        return declining
    if pots and pots.is_sound and (debt := next(_debts(sessions, pots), None)):
        return broken("ending", debt)
    if declining.result is not RuleResult.HELD:
        return declining
    if not (winners := winners_by_empty_pot(sessions, pots)):
        return unknown("ending", "No game was seen to end at an empty pot.")
    loser = Winner.COMPUTER if Winner.HUMAN in winners else Winner.HUMAN
    which = "either pot" if len(winners) == 2 else f"the {loser}'s pot"
    return held("ending", f"{declining.evidence}, and when {which} was empty.")


def winners_by_empty_pot(sessions: list[Session], pots: Pots | None) -> set[Winner]:
    """Return who won the games that ended by themselves when a pot ran out."""
    winners = set()
    for session, series in zip(sessions, pots.series if pots else (), strict=False):
        known = [pair for pair in series if pair]
        if session.has_ended and known and min(known[-1]) <= 1:
            winners.add(Winner.COMPUTER if known[-1][0] <= 1 else Winner.HUMAN)
    return winners


def _debts(sessions: list[Session], pots: Pots) -> Iterator[Evidence]:
    """Yield the rounds after which a pot was below zero."""
    for session, series in zip(sessions, pots.series, strict=False):
        for pair, played in zip(series, session.rounds, strict=False):
            if pair and min(pair) < 0:
                sentence = f"Play went on past an empty pot: the pots were {pair[0]} and {pair[1]}."
                yield Evidence(sentence, (played.end or played.start).screen)


def try_nonsense(venue: Venue, controls: Controls) -> RuleFinding:
    """Give nonsense at both questions, each time in a fresh run."""
    outcomes = [
        outcome
        for typed in NONSENSE
        for about_card in (True, False)
        for outcome in _nonsense(venue, controls, typed, about_card)
    ]
    if against := [outcome for outcome in outcomes if outcome]:
        return broken("input", against[0])
    if len(outcomes) == 2 * len(NONSENSE):
        return held("input", f"Both questions were asked again after {', '.join(NONSENSE)}.")
    return unknown("input", "After nonsense, it was not clear what the program was asking.")


def _nonsense(
    venue: Venue, controls: Controls, typed: str, about_card: bool
) -> Iterator[Evidence | None]:
    """Yield what speaks against the rule, or None if it held, or nothing if that is not clear."""
    with venue.seat() as seat:
        known = play_first_round(seat, controls).codes
        if about_card:
            known |= {card.code for card in seat.press(controls.go_on).cards}
        asked = seat.last
        if seat.is_over or typed in asked.offered_keys:
            return
        shown, where = seat.press(typed), f"After {typed!r} at “{asked.question.strip()[-60:]}”"
        if seat.is_over:
            yield Evidence(f"{where}: {seat.terminal.failure or 'It ended.'}", shown.screen)
        elif new_cards(shown, known):
            yield Evidence(f"{where}, it went on and dealt a card.", shown.screen)
        elif not about_card:
            yield _after_nonsense_between_rounds(seat, controls, known, where)
        elif new_cards(seat.press(controls.stand), known):
            yield None


def _after_nonsense_between_rounds(
    seat: Seat, controls: Controls, known: set[str], where: str
) -> Evidence | None:
    """See whether a round has begun: then the key to stand brings the computer's cards."""
    shown = seat.last
    if controls.is_distinct and is_between_rounds(seat, controls):
        return None
    if controls.stand.lower() == controls.go_on.lower():  # That key would begin a round itself.
        return None
    if len(new_cards(seat.press(controls.stand), known)) >= 2 and not seat.is_over:
        return Evidence(f"{where}, it began a new round.", shown.screen)
    return None


def first_cards(venue: Venue, controls: Controls) -> tuple[list[str], str]:
    """Return the cards of a run's first rounds, always played in the same way, and its screen."""
    with venue.seat() as seat:
        now = play_first_round(seat, controls)
        cards = [*now.computer]
        while len(cards) < MIN_CARDS_COMPARED and not seat.is_over and now.computer:
            now = play_round(seat, controls, now, 2)
            cards += now.cards
        return [card.code for card in cards], seat.last.screen


def judge_random(earlier: list[str], later: list[str], screen: str) -> RuleFinding:
    """Compare the first cards of two runs."""
    if min(len(earlier), len(later)) < MIN_CARDS_COMPARED:
        return unknown("random", "Too few cards could be read to compare two runs.")
    if earlier == later:
        return broken("random", Evidence(f"Two runs both dealt {' '.join(earlier)}.", screen))
    return held("random", f"One run began {' '.join(earlier[:4])}, another {' '.join(later[:4])}.")
