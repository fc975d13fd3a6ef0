"""The page /shuffle/. Its address holds all that it needs, so it can be shared."""

from collections.abc import Callable, Mapping
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict
from wtforms import Form, TextAreaField

from webapp.cherries.shuffle import swaps, view_model
from webapp.cherries.shuffle.printouts import read_deck, read_numbers, split_printout
from webapp.cherries.shuffle.verdict import judge
from webapp.common.text import counted, whole_number

blueprint = Blueprint("shuffle", __name__, url_prefix="/shuffle")


class PrintoutField(TextAreaField):
    """Text that a program printed."""

    def __init__(self, label: str, read: Callable[[str], tuple[int, ...]], **options: Any) -> None:
        super().__init__(label, **options)
        self._read = read
        self.values: tuple[int, ...] = ()

    def process_formdata(self, valuelist: list[Any]) -> None:
        """Keep the text as typed, and read it. WTForms shows a `ValueError` as the error."""
        super().process_formdata(valuelist)
        self.values = self._read(self.data or "")


class ShuffleForm(Form):
    """What a student's program got and made."""

    rand = PrintoutField("The numbers that your rand() gave", read_numbers)
    deck = PrintoutField("Your shuffled deck (optional)", read_deck)

    def query(self) -> dict[str, Any]:
        """Return what was read. That fits into an address, however long the paste was."""
        return {box.name: " ".join(map(str, box.values)) for box in (self.rand, self.deck)}


@blueprint.get("/")
def page() -> str:
    """Show one step of the shuffle, for a student's numbers or for an example."""
    is_example = "rand" not in request.args and not request.args.get("deck")
    return _render(_form_from(request.args), is_example)


@blueprint.post("/")
def submit() -> ResponseReturnValue:
    """Read a paste, and lead to the address of its result."""
    form = _form_from(request.form)
    if form.errors:
        return _render(form, is_example=False), 400
    return redirect(url_for(".page", **form.query()), 303)


def _form_from(given: Mapping[str, str]) -> ShuffleForm:
    """Fill in the form. A whole printout in one box also fills the other, if that is empty."""
    rand, deck = given.get("rand", ""), given.get("deck", "")
    if whole := split_printout(deck):
        rand, deck = rand.strip() or whole[0], whole[1]
    if whole := split_printout(rand):
        rand, deck = whole[0], deck.strip() or whole[1]
    form = ShuffleForm(MultiDict({"rand": rand, "deck": deck}))
    form.validate()
    return form


def _render(form: ShuffleForm, is_example: bool) -> str:
    """Render the page at the step that the address asks for."""
    numbers = swaps.example_numbers() if is_example else form.rand.values
    steps = swaps.swaps_for(numbers)
    step = whole_number(request.args.get("step", "0" if is_example else ""))
    step = len(steps) if step is None else max(0, min(step, len(steps)))
    return render_template(
        "cherries/shuffle.html",
        form=form,
        is_example=is_example,
        swaps=steps,
        step=step,
        deck=swaps.deck_after(numbers[:step]),
        verdict=None if is_example or form.errors else judge(numbers, form.deck.values),
        fair=swaps.fair_paths(),
        unfair=swaps.unfair_paths(),
        settled=swaps.settled_by(step),
        view=view_model,
        counted=counted,
    )
