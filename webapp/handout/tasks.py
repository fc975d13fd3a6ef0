"""What the task of each assignment says, besides the fixed text of its template."""

import re
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from webapp.advisor import program
from webapp.advisor.assignment import ANOTHER_CARD, QUESTIONS, Level, Question
from webapp.checker.cases import cases_for

CHERRIES = "cherries"  # The other tasks are named after their levels.
TASK_NAMES = (*map(str, Level), CHERRIES)
# The rules of cherries that the referee checks in a student's program, by their names.
REFEREE_RULES = MappingProxyType(
    {
        "notation": "Cards are written with A, 2 to 9, T, J, Q, K and S, H, D, C.",
        "deck": "No card comes again before all 52 have been used, and play goes on after that.",
        "scores": "An ace is 1 and a court card 10. Over 21 scores 0 and ends the turn.",
        "computer": "The computer draws while its sum is 15 or less, and no further.",
        "pots": "One cherry goes to the higher score.",
        "ending": "The game ends when the player declines, or a pot is empty.",
        "input": "A nonsense answer is asked again.",
        "random": "Two runs, seconds apart, deal different cards.",
    }
)

Config = Mapping[str, Any]  # The host's settings, by their names in config.toml.


class Task(NamedTuple):
    """One task, with the instructor's own words."""

    name: str
    title: str
    template: str
    course: str
    note: list[str]  # Its paragraphs.


def offered_tasks(config: Config) -> list[str]:
    """Name the tasks that the instructor has set."""
    return [name for name in TASK_NAMES if _assignment_of(name) in config["TASKS"]]


def task_values(name: str, config: Config) -> dict[str, object]:
    """Return what a task's template needs."""
    assignment = _assignment_of(name)
    paragraphs = re.split(r"\n\s*\n", config[f"{assignment.upper()}_NOTE"])
    task = Task(
        name,
        title=CHERRIES if name == CHERRIES else f"the {name} advisor",
        template=f"handout/{assignment}.html",
        course=config["COURSE"].strip(),
        note=[paragraph.strip() for paragraph in paragraphs if paragraph.strip()],
    )
    if name == CHERRIES:
        return {"task": task, "pot": config["STARTING_CHERRIES"], "rules": REFEREE_RULES.values()}
    level = Level(name)
    return {
        "task": task,
        "level": level,
        "levels": Level,
        "program": program,
        "questions": _questions_at(level),
        "dialogue": cases_for(level)[0].transcript,
    }


def _assignment_of(name: str) -> str:
    """Return the assignment that a task belongs to, as the setting TASKS names it."""
    return CHERRIES if name == CHERRIES else "advisor"


def _questions_at(level: Level) -> list[Question]:
    """List what a program of a level asks."""
    return [each for each in QUESTIONS if each is not ANOTHER_CARD or level is not Level.TWO_CARD]
