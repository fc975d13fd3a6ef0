"""Fills in the templates of templates/marking/. Their pages need no server and no other file."""

from functools import cache

import jinja2

from webapp.common.system import ROOT
from webapp.common.text import counted, readable, visible_lines
from webapp.handout.files import style_sheets
from webapp.marking.classroom.results import ClassResults
from webapp.marking.classroom.tables import as_cell

STYLE_SHEETS = ("tokens", "base", "course", "tools", "marking")


def render(template: str, results: ClassResults, **values: object) -> str:
    """Fill in a template about one class."""
    about_class = {"results": results, "policy": results.policy, "assignment": results.assignment}
    page = environment().get_template(template)
    return page.render(**about_class, **results.assignment.template_values, **values)


@cache
def environment() -> jinja2.Environment:
    """Return the templates. A program's text goes through `visible`, and a person's `readable`."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader([ROOT / "templates", ROOT / "static"]),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(visible=visible_lines, readable=readable, as_mark=as_cell)
    templates.globals.update(styles=style_sheets(*STYLE_SHEETS), counted=counted)
    return templates
