"""The forms that say which odds are wanted."""

import re
from typing import Any

from wtforms import Form, SelectChoice, SelectField, StringField, ValidationError
from wtforms.validators import AnyOf, NumberRange

from webapp.forms.games import WholeNumberField
from webapp.rules.advisor import MAX_DECKS, OPENING_CARDS, Level
from webapp.rules.blackjack import RANK_LETTERS
from webapp.rules.questions import CARD, as_shown, whole_number


def decks_field() -> SelectField:
    """Return a choice of the number of decks."""
    choices = range(1, MAX_DECKS + 1)
    return SelectField(
        "Decks",
        [AnyOf(choices, f"Choose from 1 to {MAX_DECKS} decks.")],
        choices=[SelectChoice(str(count)) for count in choices],
        coerce=lambda given: whole_number(str(given)),
        validate_choice=False,
    )


def level_field() -> SelectField:
    """Return a choice of the advisor's level."""
    return SelectField(
        "Level",
        [AnyOf(list(Level), "Choose 2-card, 3-card or unlimited.")],
        choices=[SelectChoice(level.value) for level in Level],
        default=Level.UNLIMITED.value,
        validate_choice=False,
    )


class CardsField(StringField):
    """Cards as numbers or letters, with spaces, commas or plus signs between them."""

    cards: tuple[int, ...] = ()

    def process_formdata(self, valuelist: list[Any]) -> None:
        """Keep the text as typed, and read the cards out of it."""
        super().process_formdata(valuelist)
        self.cards = tuple(map(_card_number, re.findall(r"[^\s,+]+", self.data or "")))


def _card_number(word: str) -> int:
    """Read one card. WTForms shows a `ValueError` as the field's error."""
    is_letter = len(word) == 1 and word.upper() in set(RANK_LETTERS)
    number = RANK_LETTERS.index(word.upper()) + 1 if is_letter else CARD.judge(word).number
    if number is None:
        raise ValueError(f"“{as_shown(word)}” is not a card. Use 1 to 13, or A, T, J, Q, K.")
    return number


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
