"""Judges the rules about cards: their notation, the deck, the scores and the computer's turn."""

from collections.abc import Callable, Iterator
from itertools import takewhile
from operator import itemgetter
from typing import NamedTuple

from webapp.blackjack import BLACKJACK
from webapp.cherries.cards import FULL_DECK
from webapp.cherries.rules import COMPUTER_STANDS_ON
from webapp.marking.referee.hands import Codes, Interpretation, ScoredRound, Stage, with_sum
from webapp.marking.referee.playing import Controls, GameRecord
from webapp.marking.referee.pots import Pots
from webapp.marking.referee.screens import points
from webapp.marking.referee.verdicts import (
    MIN_SIGHTINGS,
    Evidence,
    RuleVerdict,
    broken,
    broken_if_repeated,
    held,
    unknown,
)

DECK = len(FULL_DECK)
UNREAD = "The scores on the screen could not be matched with the cards."

ROUNDS_AFTER_DECK = 3  # These show that play goes on. A faulty reshuffle may survive one or two.
STOPS_WITH_DECK = 3  # One or two runs may have failed near the deck's end for another reason.
UNSHOWN_AT_STOP = 2  # A program that stops in mid-round may have dealt cards that it never showed.
EARLY_REPEAT = DECK / 2  # Hidden cards cannot explain a repeat among so few different ones.
# A program without a deck often deals one card twice into a hand. We read that as one card, so
# many sums are not found on the screen. A repeat therefore needs less than the usual agreement.
AGREEMENT_FOR_REPEATS = 2 / 3
# A rank has a wrong value if its hands' sums are missing from the screen more often than not.
WRONG_RANK_SHARE = 1 / 2
HANDS_PER_MISREADING = 10  # A rank still counts as right if one in so many of its sums is missing.
TURNS_PER_MISREADING = 50  # One wrong turn of the computer's in so many is more likely misread.


def judge_notation(interpretation: Interpretation) -> RuleVerdict:
    """Compare how each drawn card was written with how it should be."""
    drawn = [pair for scored in interpretation.rounds for pair in scored.played.draws]
    drawn += [
        (card, scored.played.end)
        for scored in interpretation.rounds
        if scored.played.end
        for card in scored.played.computer
    ]
    against = [
        Evidence(f"It writes {card.written} for {card.code}.", shown.excerpt)
        for card, shown in drawn
        if card.code not in {seen.written for seen in shown.cards}
    ]
    signs = {sign for card, _ in drawn for sign in card.code}
    missing = sorted(set("A23456789TJQKSHDC") - signs)
    if verdict := broken_if_repeated("notation", against):
        return verdict
    if missing:
        return unknown("notation", f"No card had {', '.join(missing)}.")
    return held("notation", "All 13 ranks and 4 suits were seen.")


def judge_deck(records: list[GameRecord], interpretation: Interpretation) -> RuleVerdict:
    """Follow each game's first deck, for as long as every card can be accounted for."""
    counts = [_follow_deck(*pair) for pair in zip(records, interpretation.games, strict=True)]
    has_held = any(each.used == DECK and each.rounds_after >= ROUNDS_AFTER_DECK for each in counts)
    stops = [
        record
        for record, count in zip(records, counts, strict=True)
        if _stops_with_deck(record, count)
    ]
    if len(stops) >= STOPS_WITH_DECK and not has_held and stops[0].last:
        how = stops[0].failure or "It ended in mid-round."
        before = [played.end or played.start for played in stops[0].rounds[-2:]]
        screen = stops[0].last.excerpt or "\n".join(shown.excerpt for shown in before)
        sentence = f"In {len(stops)} runs, play did not go on when the deck ran out. {how}"
        return broken("deck", Evidence(sentence, screen))
    repeats = [count.repeat for count in counts if count.repeat and interpretation.is_trusted]
    if interpretation.agreement > AGREEMENT_FOR_REPEATS:
        repeats += filter(None, map(_drawn_again, interpretation.games))
    if verdict := broken_if_repeated("deck", repeats):
        return verdict
    if has_held:
        return held("deck", "All 52 cards came before any came again, and play went on.")
    return unknown("deck", "No run could be followed through a whole deck and beyond.")


class _DeckCount(NamedTuple):
    """What one game did with its first deck."""

    used: int  # Different cards, before any came again.
    rounds_after: int = 0  # Whole rounds after that.
    repeat: Evidence | None = None  # A card that surely came too soon.


def _follow_deck(record: GameRecord, rounds: list[ScoredRound]) -> _DeckCount:
    """Count different cards until all have come, or one comes again.

    A card of the greeting may be an example, so it is no evidence if that one comes again.
    """
    used, dealt = record.first.codes, {card.code for card in record.first.computer}
    for place, scored in enumerate(rounds):
        played, earlier, later = scored.played, rounds[: place + 1], rounds[place + 1 :]
        used = used | played.codes
        if len(used) == DECK:
            return _DeckCount(DECK, sum(other.played.end is not None for other in later))
        if again := sorted(dealt & played.codes):
            count = _DeckCount(len(used), sum(other.is_confirmed for other in later))
            # Where some cards may have stayed hidden, only a very early repeat proves anything.
            is_complete = all(other.is_confirmed and other.computer for other in earlier)
            is_too_soon = is_complete or len(used) <= EARLY_REPEAT
            if not (played.end and scored.is_confirmed and is_too_soon):
                return count
            sentence = f"{again[0]} came again after only {len(used)} different cards."
            return count._replace(repeat=Evidence(sentence, played.end.excerpt))
        dealt |= played.codes
    return _DeckCount(len(used))


def _drawn_again(rounds: list[ScoredRound]) -> Evidence | None:
    """Find a card that the human drew, and that the score counted, again within half a deck."""
    seen: set[str] = set()
    for scored in rounds:
        for hand, shown in takewhile(lambda stage: stage[1].shows(points(stage[0])), scored.stages):
            if hand[-1] in seen and shown is not scored.played.start:
                count = len(seen | set(hand))
                sentence = f"{hand[-1]} came again after only {count} different cards."
                return Evidence(sentence, shown.excerpt)
        seen |= scored.played.codes
        if len(seen) > EARLY_REPEAT:
            break
    return None


def _stops_with_deck(record: GameRecord, count: _DeckCount) -> bool:
    """Say whether a program failed, or ended in mid-round, just as its first deck ran out."""
    is_cut_short = record.has_exited and bool(record.rounds) and record.rounds[-1].end is None
    is_at_end = count.used >= DECK - UNSHOWN_AT_STOP and not count.rounds_after
    return is_at_end and bool(record.failure or is_cut_short)


def judge_scores(
    interpretation: Interpretation, controls: Controls, pots: Pots | None
) -> RuleVerdict:
    """Look for each hand's sum on the screen, and see what going over 21 does."""
    if not interpretation.is_trusted:
        return unknown("scores", UNREAD)
    stages = [stage for stage in interpretation.stages if points(stage[0]) < BLACKJACK]
    tested = []
    for rank in ("A", "J", "Q", "K"):
        hands = [stage for stage in stages if any(code[0] == rank for code in stage[0])]
        against = [*_sums_not_shown(hands)]
        is_wrong = len(against) > WRONG_RANK_SHARE * len(hands)
        if is_wrong and (verdict := broken_if_repeated("scores", against)):
            return verdict
        is_rarely_missed = len(against) <= len(hands) / HANDS_PER_MISREADING
        tested.append(len(hands) - len(against) >= MIN_SIGHTINGS and is_rarely_missed)
    against = [*_turns_past_21(interpretation, controls), *(pots.won_by_busts if pots else ())]
    if verdict := broken_if_repeated("scores", against):
        return verdict
    busts = [
        scored
        for scored in interpretation.confirmed
        if points(scored.human) > BLACKJACK and not scored.played.has_stood
    ]
    is_zero = (pots and pots.busts_lost) or all(scored.stages[-1][1].shows(0) for scored in busts)
    if all(tested) and len(busts) >= MIN_SIGHTINGS and is_zero:
        return held("scores", f"{len(stages)} hands were added up, and {len(busts)} went over 21.")
    return unknown("scores", "Too few hands with an ace, a court card or over 21 could be read.")


def _sums_not_shown(stages: list[Stage]) -> Iterator[Evidence]:
    """Yield the hands whose sum is not on their screen."""
    for hand, shown in stages:
        if not shown.shows(points(hand)):
            sentence = f"{' '.join(hand)} should score {points(hand)}, but that is not shown."
            yield Evidence(sentence, shown.excerpt)


def _turns_past_21(interpretation: Interpretation, controls: Controls) -> Iterator[Evidence]:
    """Yield the times that another card was offered to a hand over 21."""
    for scored in interpretation.rounds if controls.questions_differ else ():
        is_read = all(shown.shows(points(hand)) for hand, shown in scored.stages[:-1])
        asked = {shown.question_id for _, shown in scored.stages[:-1]}
        is_bust = points(scored.human) > BLACKJACK
        went_on = is_bust and scored.played.has_stood and scored.played.computer
        if is_read and went_on and scored.stages[-1][1].question_id in asked:
            sentence = f"The turn went on at {with_sum(scored.human)}."
            yield Evidence(sentence, scored.stages[-1][1].excerpt)


def judge_computer(interpretation: Interpretation) -> RuleVerdict:
    """See where the computer stopped, in the rounds in which the human stood."""
    if not interpretation.is_trusted:
        return unknown("computer", UNREAD)
    turns = [
        scored
        for scored in interpretation.confirmed
        if scored.played.has_stood and points(scored.human) <= BLACKJACK
    ]
    drawn_last = itemgetter(-1) if _is_shown_in_order(interpretation) else _highest
    against, sums = _computer_turns(turns, drawn_last)
    if against:  # Its cards may lie from right to left.
        mirrored = _computer_turns(turns, itemgetter(0))
        against, sums = (against, sums) if mirrored[0] else mirrored
    is_rare = len(against) <= len(turns) / TURNS_PER_MISREADING
    if verdict := broken_if_repeated("computer", against[:1] if is_rare else against):
        return verdict
    if {("drew", COMPUTER_STANDS_ON - 1), ("stood", COMPUTER_STANDS_ON)} <= sums:
        return held("computer", f"In {len(turns)} turns it drew up to 15, and stood from 16.")
    return unknown("computer", "It was not seen both to draw on 15 and to stand on 16.")


def _computer_turns(
    turns: list[ScoredRound], drawn_last: Callable[[Codes], str]
) -> tuple[list[Evidence], set[tuple[str, int]]]:
    """Return the evidence against the rule, and the sums on which the computer drew and stood."""
    against, sums = [], set()
    for scored in turns:
        hand, screen = scored.computer, scored.played.end_excerpt
        before = tuple(code for code in hand if code != drawn_last(hand))
        sums |= {("stood", points(hand)), ("drew", points(before))}
        if points(before) >= COMPUTER_STANDS_ON:
            against.append(Evidence(f"The computer drew on {with_sum(before)}.", screen))
        elif points(hand) < COMPUTER_STANDS_ON:
            against.append(Evidence(f"The computer stopped on {with_sum(hand)}.", screen))
    return against, sums


def _highest(hand: Codes) -> str:
    """Return the highest card. To assume that it was drawn last favours the program."""
    return max(hand, key=lambda code: points([code]))


def _is_shown_in_order(interpretation: Interpretation) -> bool:
    """Say whether cards are shown in the order drawn, as far as the human's hands tell."""
    for scored in interpretation.confirmed:
        hand, shown = scored.stages[-1] if scored.stages else ((), None)
        codes = [card.code for card in shown.cards if card.code in hand] if shown else []
        is_reordered = set(codes) == set(hand) and tuple(codes[-len(hand) :]) != hand
        if scored.played.has_stood and is_reordered:
            return False
    return True
