"""The odds calculator and the chart. Its address holds all that it needs, so it can be shared."""

from flask import Blueprint, current_app, render_template, request
from werkzeug.datastructures import MultiDict

from webapp.advisor.chart import UP_CARDS, chart
from webapp.advisor.forms import CalculatorForm
from webapp.advisor.hand import hand_of
from webapp.advisor.levels import Level
from webapp.advisor.view_model import Advice, advice_on

blueprint = Blueprint("odds", __name__, url_prefix="/odds")


@blueprint.get("/")
def page() -> str:
    """Show the odds of the hand in the address, if any, and the chart for its decks and level."""
    given = MultiDict((name, text) for name, text in request.args.items() if text.strip())
    form = CalculatorForm(given, decks=current_app.config["DECKS"])
    has_hand = form.validate() and bool(form.cards.cards)
    has_chart = not (form.decks.errors or form.level.errors)
    return render_template(
        "advisor/calculator.html",
        form=form,
        hand=hand_of(form.cards.cards) if has_hand else None,
        advice=_advice(form) if has_hand else None,
        chart=chart(form.decks.data, Level(form.level.data)) if has_chart else None,
        up_cards=UP_CARDS,
    )


def _advice(form: CalculatorForm) -> Advice:
    """Return the odds for a valid form."""
    up_card = form.up.cards[0] if form.up.cards else None
    return advice_on(form.cards.cards, up_card, form.decks.data, Level(form.level.data))
