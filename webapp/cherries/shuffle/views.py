"""The page /shuffle/. Its address holds all that it needs, so it can be shared."""

from collections.abc import Callable
from typing import Any

from flask import Blueprint, render_template, request
from wtforms import Form, TextAreaField

from webapp.cherries.cards import code
from webapp.cherries.shuffle import swaps
from webapp.cherries.shuffle.printouts import Reading, read_deck, read_numbers
from webapp.common.text import whole_number

blueprint = Blueprint("shuffle", __name__, url_prefix="/shuffle")


class PrintoutField(TextAreaField):
    """Text that a program printed."""

    def __init__(self, label: str, read: Callable[[str], Reading], **options: Any) -> None:
        super().__init__(label, **options)
        self._read, self.reading = read, Reading({}, [])

    def process_formdata(self, valuelist: list[Any]) -> None:
        """Keep the text as typed, and read it. WTForms shows a `ValueError` as the error."""
        super().process_formdata(valuelist)
        self.reading = self._read(self.data or "")


class ShuffleForm(Form):
    """What a student's program got and made."""

    rand = PrintoutField("The numbers that your rand() gave", read_numbers)
    deck = PrintoutField("Your shuffled deck (optional)", read_deck)


@blueprint.get("/")
def page() -> str:
    """Show one step of the shuffle, for a student's numbers or for an example."""
    form = ShuffleForm(request.args)
    is_example = "rand" not in request.args and not form.deck.data
    can_compare = form.validate() and form.deck.reading.values
    numbers = swaps.example_numbers() if is_example else [*form.rand.reading.values.values()]
    steps = swaps.swaps_for(numbers)
    step = whole_number(request.args.get("step", "0" if is_example else ""))
    step = len(steps) if step is None else max(0, min(step, len(steps)))
    return render_template(
        "cherries/shuffle.html",
        form=form,
        is_example=is_example,
        numbers=numbers,
        are_positions=swaps.look_like_positions(numbers),
        swaps=steps,
        step=step,
        deck=None if form.rand.errors else swaps.deck_after(numbers[:step]),
        comparison=swaps.compare(numbers, form.deck.reading.values) if can_compare else None,
        fair=swaps.fair_paths(),
        unfair=swaps.unfair_paths(),
        code=code,
    )
