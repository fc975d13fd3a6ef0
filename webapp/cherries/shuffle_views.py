"""The page that shows the shuffle swap by swap. It reads only its address, never the session."""

from flask import Blueprint, render_template, request

from webapp.cherries import shuffle_steps
from webapp.cherries.cards import code
from webapp.cherries.forms import ShuffleForm

blueprint = Blueprint("shuffle", __name__, url_prefix="/shuffle")


@blueprint.get("/")
def page() -> str:
    """Show the swaps for a student's numbers, or for an example."""
    form, is_example = ShuffleForm(request.args), "rand" not in request.args
    form.validate()
    numbers = shuffle_steps.example_numbers() if is_example else form.rand.numbers
    deck = shuffle_steps.deck_after(numbers)
    return render_template(
        "cherries/shuffle.html",
        form=form,
        is_example=is_example,
        unused=len(numbers[shuffle_steps.SWAPS :]),
        swaps=list(shuffle_steps.swaps_for(numbers)),
        deck=None if form.rand.errors else deck,
        differing=[n for n, card in enumerate(form.deck.numbers) if card != deck[n]],
        fair=shuffle_steps.fair_paths(),
        unfair=shuffle_steps.unfair_paths(),
        code=code,
    )
