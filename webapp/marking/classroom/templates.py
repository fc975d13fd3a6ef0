"""Fills in the templates of templates/marking/. Their pages need no server and no other file."""

import re
from functools import cache

import jinja2
from markupsafe import Markup

from webapp.common.system import ROOT
from webapp.common.text import counted, readable, visible_lines
from webapp.handout.files import style_sheets
from webapp.marking.classroom.results import ClassResults, LegacyResult
from webapp.marking.classroom.tables import as_cell

STYLE_SHEETS = ("tokens", "base", "course", "tools", "marking")


def render(template: str, results: ClassResults, **values: object) -> str:
    """Fill in a template about one class."""
    about_class = {"results": results, "policy": results.policy, "assignment": results.assignment}
    return (
        environment()
        .get_template(template)
        .render({**about_class, **results.assignment.template_values, **values})
    )


@cache
def environment() -> jinja2.Environment:
    """Return the templates. A program's text goes through `visible`, and a person's `readable`."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader([ROOT / "templates", ROOT / "static"]),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(
        visible=visible_lines, readable=readable, as_mark=as_cell, sections=_sections_of
    )
    templates.globals.update(styles=style_sheets(*STYLE_SHEETS), counted=counted)
    return templates


def _sections_of(legacy: LegacyResult) -> Markup:
    """Return the evidence on a page of an earlier version, without its mark and its advice."""
    found = re.search(r'(?s)</section>(.*?)(?:<section id="next"|</main>)', legacy.html)
    return Markup(found[1] if found else "")
