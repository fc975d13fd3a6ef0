"""The form that starts a game of cherries."""

from wtforms import Form, StringField
from wtforms.validators import Length, NumberRange

from webapp.cherries.cards import MAX_DEAL_LENGTH
from webapp.cherries.rules import MAX_POT, MIN_POT
from webapp.web.fields import PlainTextInput, WholeNumberField


class StartForm(Form):
    """The choices at the start of a game of cherries."""

    cherries = WholeNumberField(
        "Cherries each",
        [NumberRange(MIN_POT, MAX_POT, "Enter a whole number from %(min)d to %(max)d.")],
    )
    deal = StringField(
        "Deal code (optional)",
        [Length(max=MAX_DEAL_LENGTH, message="A deal code has at most %(max)d characters.")],
        filters=[lambda text: (text or "").strip()],
        widget=PlainTextInput(),
    )
