"""Works out which skills a program has shown, so that one mistake costs only one of them.

Every answer of every case is a *step*, which tries some *features*: a court card, an ace, a second
game and so on. A step that went right speaks for all its features. A step that went wrong is blamed
on one feature, unless it has another that is already known to be wrong. The steps with the fewest
features are looked at first. So if a jack and a queen give a wrong total, court cards are blamed,
and a wrong total for an ace and a jack does not also cost the points for aces.
"""

from collections.abc import Hashable, Iterator
from enum import Enum, StrEnum, auto
from itertools import pairwise
from typing import NamedTuple

from webapp.advisor import playback
from webapp.advisor.assignment import ANOTHER_GAME, CARD, DEALER_TOTAL, Level
from webapp.advisor.playback import Turn
from webapp.advisor.program import OPENING_CARDS, YES
from webapp.blackjack import ACE
from webapp.checker.cases import scripted
from webapp.checker.comparison import Difference, LineKind, guess_line
from webapp.handout.function_tests import Skill
from webapp.marking.advisor.mistakes import MistakeKind, diagnosed
from webapp.marking.advisor.one_case import CaseResult

RECITED = "It prints the assignment's own dialogue, whatever is typed."


class Feature(Enum):
    """Something that a step tries."""

    NUMBER_CARD = auto()
    COURT_CARD = auto()
    ACE = auto()
    OVER_21 = auto()
    RESULT = auto()
    WRONG_ANSWER = auto()
    NEXT_QUESTION = auto()
    LATER_GAME = auto()


FEATURES_OF = {
    Skill.VALUES: {Feature.NUMBER_CARD, Feature.COURT_CARD},
    Skill.ACES: {Feature.ACE},
    Skill.BUST: {Feature.OVER_21},
    Skill.RESULTS: {Feature.RESULT},
    Skill.REJECTING: {Feature.WRONG_ANSWER},
    Skill.FLOW: {Feature.NEXT_QUESTION, Feature.LATER_GAME},
}


class SkillOutcome(StrEnum):
    """What was seen of a skill."""

    EARNED = "earned"
    WRONG = "wrong"
    NOT_TRIED = "not tried"


class SkillResult(NamedTuple):
    """One skill, with the evidence."""

    skill: Skill
    outcome: SkillOutcome
    evidence: str


class _Step(NamedTuple):
    """What a program did after one answer."""

    features: set[Feature]
    blame: Feature | None = None  # None if it went right.
    evidence: str = ""
    cause: Hashable = None  # Of a crash or a hang. One cause is blamed on one feature only.


def dialogue_skills(level: Level) -> list[Skill]:
    """Return the skills that a level's dialogue can show. Two cards never go over 21."""
    return [
        skill for skill in FEATURES_OF if skill is not Skill.BUST or level is not Level.TWO_CARD
    ]


def skills_shown(level: Level, results: list[CaseResult]) -> list[SkillResult]:
    """Judge each skill of a level that the dialogue can show."""
    skills = dialogue_skills(level)
    if _is_recited(results):
        return [SkillResult(skill, SkillOutcome.WRONG, RECITED) for skill in skills]
    shortest_first = sorted(results, key=lambda result: len(result.case.answers))
    steps = [step for result in shortest_first for step in _steps_of(level, result)]
    wrong: dict[Feature, str] = {}
    causes: set[Hashable] = set()
    for step in sorted(
        steps, key=lambda step: (Feature.LATER_GAME in step.features, len(step.features))
    ):
        if step.blame and step.features.isdisjoint(wrong) and step.cause not in causes:
            wrong.setdefault(step.blame, step.evidence)
            causes |= {step.cause} - {None}
    right = [step.features for step in steps if step.blame is None]
    return [_judged(skill, wrong, right) for skill in skills]


def was_recited(skills: list[SkillResult]) -> bool:
    """Say whether all skills are wrong for one and the same reason, as only after reciting."""
    findings = {(skill.outcome, skill.evidence) for skill in skills}
    return len(findings) == 1 and skills[0].outcome is SkillOutcome.WRONG


def _judged(skill: Skill, wrong: dict[Feature, str], right: list[set[Feature]]) -> SkillResult:
    """Say what the steps show of one skill."""
    features = FEATURES_OF[skill]
    if evidence := [text for feature, text in wrong.items() if feature in features]:
        return SkillResult(skill, SkillOutcome.WRONG, evidence[0])
    if features <= set().union(*right):
        count = sum(not features.isdisjoint(step) for step in right)
        why = f"It went right in {count} steps of the cases."
        return SkillResult(skill, SkillOutcome.EARNED, why)
    why = "Another mistake or a crash always came first."
    return SkillResult(skill, SkillOutcome.NOT_TRIED, why)


def _is_recited(results: list[CaseResult]) -> bool:
    """Say whether most cases printed wrong lines, which are those of the assignment's own case."""
    own, *others = results
    recited = [
        own.run.all_printed.output.startswith(other.run.all_printed.output)
        for other in others
        if any(difference.failure is None for difference in other.report.differences)
    ]
    return own.has_passed and sum(recited) > len(others) / 2


def _steps_of(level: Level, result: CaseResult) -> Iterator[_Step]:
    """Yield a case's steps, up to the one after which the run no longer follows the dialogue."""
    if not result.run.printed:
        return  # It was never run.
    faults = {
        len(difference.answer_indexes): (difference, diagnosis.summary)
        for difference, diagnosis in reversed([*diagnosed(result)])
        if diagnosis.kind is not MistakeKind.WORDING
    }
    # The report's turns follow the program where it has a choice. A pass may have needed no report.
    player = scripted(" ".join(result.case.answers))
    turns = playback.run(level, player) if result.has_passed else result.report.turns
    is_later_game = is_spoilt = False
    for count, (asked, turn) in enumerate(pairwise(turns), 1):
        if asked.question is ANOTHER_GAME and asked.answer and asked.answer.number == YES:
            is_later_game, is_spoilt = True, False
        features = _features_of(asked, turn) | ({Feature.LATER_GAME} if is_later_game else set())
        if count not in faults:
            yield _Step(features)
        elif not is_spoilt:  # After a wrong step, the rest of that game may only follow from it.
            difference, summary = faults[count]
            evidence = f"After the input {' '.join(result.case.answers[:count])}: {summary}"
            blame = _blame(difference, turn, features)
            cause = difference.failure and difference.failure.cause
            yield _Step(features | {blame}, blame, evidence, cause)
            is_spoilt = True


def _features_of(asked: Turn, turn: Turn) -> set[Feature]:
    """Return what is tried by the step from one question to the next."""
    if turn.is_retry:
        return {Feature.WRONG_ANSWER}
    if asked.question is CARD and len(turn.cards) >= OPENING_CARDS:
        features = {Feature.OVER_21 if turn.hand.lost else Feature.NUMBER_CARD}
    elif asked.question is DEALER_TOTAL:
        features = {Feature.RESULT}
    else:
        return {Feature.NEXT_QUESTION}
    features |= {Feature.COURT_CARD} if max(turn.cards) > 10 else set()
    return features | ({Feature.ACE} if ACE in turn.cards else set())


def _blame(difference: Difference, turn: Turn, features: set[Feature]) -> Feature:
    """Pick the feature that a wrong step most likely shows to be wrong."""
    printed = guess_line(difference.actual or "").kind
    if turn.is_retry or printed is LineKind.ERROR:
        return Feature.WRONG_ANSWER
    if Feature.LATER_GAME in features:  # Anything else would have shown in a first game.
        return Feature.LATER_GAME
    if turn.hand.lost or (turn.has_new_card and printed is LineKind.RESULT and len(features) == 1):
        return Feature.ACE if Feature.ACE in features else Feature.OVER_21
    if not printed and (difference.expected or "").strip() not in turn.printed:
        return Feature.NEXT_QUESTION
    order = (Feature.ACE, Feature.RESULT, Feature.COURT_CARD, Feature.NUMBER_CARD)
    return next((feature for feature in order if feature in features), Feature.NEXT_QUESTION)
