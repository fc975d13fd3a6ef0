"""The forms that say which odds are wanted."""

from wtforms import Form, ValidationError
from wtforms.validators import NumberRange

from webapp.forms.fields import CardsField, WholeNumberField, decks_field, level_field
from webapp.rules.advisor import OPENING_CARDS, Level


class CalculatorForm(Form):
    """The calculator's question, read from the address."""

    cards = CardsField("Your cards")
    up = CardsField("Dealer's up card")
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

    up = WholeNumberField(validators=[NumberRange(0, 10)])
    decks = decks_field()
