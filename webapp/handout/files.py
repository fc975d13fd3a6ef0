"""Makes the handout's files from the templates."""

import json
import re
from functools import cache
from pathlib import Path

import jinja2

from webapp.advisor import playback, program
from webapp.advisor.assignment import Level, RequiredFunction
from webapp.advisor.playback import Turn
from webapp.blackjack import BLACKJACK
from webapp.checker.cases import Case, case_of_games, cases_for, scripted
from webapp.checker.comparison.rules import is_open_hard_21
from webapp.common.system import ROOT
from webapp.handout.function_tests import FUNCTION_TESTS, FUNCTIONS, key_of
from webapp.handout.tasks import CHERRIES, Config, task_values

STYLE_SHEETS = ("tokens", "base", "course", "reading")


def handout_files(name: str, config: Config) -> dict[str, str]:
    """Return the text of each file of a task. Only the advisor has a starter and a self-test."""
    styles = style_sheets(*STYLE_SHEETS)
    task = {"task.html": render("handout/file.html", styles=styles, **task_values(name, config))}
    return task if name == CHERRIES else task | c_files(Level(name))


def c_files(level: Level) -> dict[str, str]:
    """Return the starter and the self-test of a level."""
    cases = [case for case in cases_for(level) if not case.rests_on_ruling]
    return {
        "advisor.c": render("advisor.c", level=level),
        "selftest.c": render("selftest.c", level=level, cases=cases),
    }


def style_sheets(*names: str) -> str:
    """Join some of the style sheets, for a page that opens without the server."""
    return "".join((ROOT / f"static/{name}.css").read_text(encoding="utf-8") for name in names)


def render(template: str, **values: object) -> str:
    """Fill in a template that needs no server."""
    return _templates().get_template(template).render(values)


def pointer_to(function: RequiredFunction, name: str = "") -> str:
    """Declare a pointer to a function, or without a name write that type.

    >>> pointer_to(Level.TWO_CARD.functions[1], "p")
    'int (*p)(int)'
    """
    return function.signature.replace(function.name, f"(*{name})").replace("()", "(void)")


@cache
def _templates() -> jinja2.Environment:
    """Return the templates, with what the C ones need."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader([ROOT / "templates", Path(__file__).with_name("c")]),
        autoescape=jinja2.select_autoescape(),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters.update(c_string=json.dumps, key_of=key_of, scripts=_scripts_of, stem=_stem_of)
    templates.globals.update(
        tests=FUNCTION_TESTS, functions=FUNCTIONS, pointer_to=pointer_to, program=program
    )
    return templates


def _stem_of(result: str) -> str:
    """Return the start of a result, by which a function test knows it even if it is misspelt.

    >>> _stem_of("Dealer wins!"), _stem_of("Push")
    ('dealer win', 'push')
    """
    words = re.sub(r"^\W+|\W+$", "", result.lower())
    return words[:-1] if len(words) > 4 else words


def _scripts_of(case: Case, level: Level) -> list[list[str]]:
    """Return the lines of a short case as one script, or those of a long one game by game."""
    games = [case_of_games(level, case.name, case.about, [game]) for game in case.games]
    return [_script_of(each, level) for each in games or [case]]


def _script_of(case: Case, level: Level) -> list[str]:
    """Return a case's lines, as games.c reads them.

    They fork at a hard 21: `+` marks an optional line, `>` one for a program that offers a card,
    and `<` one for a program that does not.
    """
    turns = playback.run(level, scripted(" ".join(case.answers)))
    fork = next((n for n, turn in enumerate(turns) if is_open_hard_21(turn, level)), None)
    if fork is None:
        return _lines_of(turns)
    offering = playback.run_with_offer(turns[fork].hand, scripted(" ".join(case.answers[fork:])))
    *without_offer, last = _lines_of(turns[fork:])
    return [
        *_lines_of(turns[:fork]),
        f"+{program.TOTALS_LABEL} {BLACKJACK}\n",
        *(f">{line}" for line in _lines_of(offering)[:-1]),
        *(f"<{line}" for line in without_offer),
        last,
    ]


def _lines_of(turns: list[Turn]) -> list[str]:
    """Return the lines of some turns, with each answer in square brackets."""
    return [
        f"{line}\n"
        for turn in turns
        if turn.answer
        for line in (*turn.printed, f"{turn.prompt} [{turn.answer.text}]")
    ]
