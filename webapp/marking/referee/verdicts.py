"""What the referee can say of a rule. The rules are those of the task, in `handout/tasks.py`."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

NOT_CHECKED = (
    "Not checked: whether the shuffle is the prescribed one, the greeting and the goodbye, who is "
    "announced as the winner, the size of the pots, what a tie does, and how neat the screens are."
)

MIN_SIGHTINGS = 2  # What is seen only once settles no rule, since one screen may have been misread.


class CannotPlayError(Exception):
    """No way to play the program was found."""

    def __init__(self, reason: str, screen: str = "") -> None:
        super().__init__(reason, screen)
        self.reason, self.screen = reason, screen


class RuleResult(StrEnum):
    """What was seen of a rule."""

    HELD = "held"
    BROKEN = "broken"
    UNKNOWN = "unknown"


class Evidence(NamedTuple):
    """Something that was seen, and the screen that shows it."""

    sentence: str
    screen: str = ""


class RuleVerdict(NamedTuple):
    """The referee's verdict on one rule. `screen` shows the evidence."""

    name: str
    result: RuleResult
    evidence: str
    screen: str = ""


def headline(verdicts: Sequence[RuleVerdict]) -> str:
    """Sum up the verdicts, and say what they leave out, so that none reads as a full pass."""
    names = {
        result: [each.name for each in verdicts if each.result is result] for result in RuleResult
    }
    parts = [f"{len(names.pop(RuleResult.HELD))} of {len(verdicts)} checked rules held"]
    parts += [f"{result}: {', '.join(rules)}" for result, rules in names.items() if rules]
    return f"{'; '.join(parts)}. {NOT_CHECKED}"


def held(name: str, sentence: str) -> RuleVerdict:
    """Say that a rule was tested, and held."""
    return RuleVerdict(name, RuleResult.HELD, sentence)


def unknown(name: str, sentence: str) -> RuleVerdict:
    """Say why a rule could not be settled."""
    return RuleVerdict(name, RuleResult.UNKNOWN, sentence)


def broken(name: str, evidence: Evidence) -> RuleVerdict:
    """Say how a rule was broken."""
    return RuleVerdict(name, RuleResult.BROKEN, *evidence)


def broken_if_repeated(name: str, against: Sequence[Evidence]) -> RuleVerdict | None:
    """Weigh the evidence against a rule: none gives None, one piece unknown, and more broken."""
    distinct = [*dict.fromkeys(against)]
    if 0 < len(distinct) < MIN_SIGHTINGS:
        sentence = f"Seen so rarely that it may have been misread: {distinct[0].sentence}"
        return RuleVerdict(name, RuleResult.UNKNOWN, sentence, distinct[0].screen)
    return broken(name, distinct[0]) if distinct else None
