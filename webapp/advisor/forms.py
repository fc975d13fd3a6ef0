"""The advisor's forms: one for each kind of question, and those that ask for odds."""

from wtforms import Form, ValidationError
from wtforms.validators import AnyOf, NumberRange

from webapp.advisor.fields import CardsField, decks_field, level_field
from webapp.advisor.levels import Level
from webapp.advisor.program import CARD_ERROR, DEALER_ERROR, OPENING_CARDS, YES_OR_NO_ERROR
from webapp.advisor.questions import CARD, DEALER_TOTAL, Question
from webapp.web.fields import WholeNumberField


class CardForm(Form):
    """The answer to `Enter card`."""

    answer = WholeNumberField(validators=[NumberRange(min=1, max=13, message=CARD_ERROR)])


class DealerTotalForm(Form):
    """The answer to `Enter dealer's total`."""

    answer = WholeNumberField(validators=[NumberRange(min=17, max=26, message=DEALER_ERROR)])


class YesOrNoForm(Form):
    """The answer to `Another card` or `Another game`."""

    answer = WholeNumberField(validators=[AnyOf([1, 0], message=YES_OR_NO_ERROR)])


def form_for(question: Question) -> type[CardForm | DealerTotalForm | YesOrNoForm]:
    """Return the form that validates a question's answers."""
    if question is CARD:
        return CardForm
    return DealerTotalForm if question is DEALER_TOTAL else YesOrNoForm


class CalculatorForm(Form):
    """The calculator's question, read from the address."""

    cards = CardsField("Your cards")
    up = CardsField("Dealer's up card", unknown="?")
    decks = decks_field()
    level = level_field()

    def validate_cards(self, field: CardsField) -> None:
        """Require a hand that the level allows, unless none is given."""
        if field.errors or not field.data:
            return
        level = Level(self.level.data) if self.level.data in list(Level) else Level.UNLIMITED
        if len(field.cards) < OPENING_CARDS:
            raise ValidationError("Enter at least two cards, such as 10 6.")
        if len(field.cards) > level.most_cards:
            raise ValidationError(f"A hand has at most {level.most_cards} cards at this level.")

    def validate_up(self, field: CardsField) -> None:
        """Require no more than one card."""
        if len(field.cards) > 1:
            raise ValidationError("Enter one card, or leave this empty.")


class TableForm(Form):
    """What the advisor's player knows of the table. An up card of 0 is unknown."""

    up = WholeNumberField(validators=[NumberRange(min=0, max=13)])
    decks = decks_field()
