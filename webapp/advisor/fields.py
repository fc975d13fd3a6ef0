"""The form fields that describe a hand and its table."""

import re
from typing import Any

from wtforms import SelectChoice, SelectField, StringField
from wtforms.validators import AnyOf

from webapp.advisor.levels import Level
from webapp.advisor.questions import CARD
from webapp.blackjack import MAX_DECKS, RANK_LETTERS
from webapp.text.typed import as_shown, whole_number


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
    number = RANK_LETTERS.index(word.upper()) + 1 if is_letter else CARD.read(word).number
    if number is None:
        raise ValueError(f"“{as_shown(word)}” is not a card. Use 1 to 13, or A, T, J, Q, K.")
    return number
