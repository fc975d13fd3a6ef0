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
    """Cards as numbers or letters, such as "10 6", "a,q" or "AK"."""

    cards: tuple[int, ...] = ()

    def __init__(self, label: str, unknown: str = "", **options: Any) -> None:
        super().__init__(label, **options)
        self._unknown = unknown  # A word that stands for no card.

    def process_formdata(self, valuelist: list[Any]) -> None:
        """Keep the text as typed, and read the cards out of it."""
        super().process_formdata(valuelist)
        words = [word for word in re.findall(r"[^\s,+]+", self.data or "") if word != self._unknown]
        self.cards = tuple(card for word in words for card in _cards_in(word))


def _cards_in(word: str) -> list[int]:
    """Read a card's number, or a run of faces. WTForms shows a `ValueError` as the error."""
    if number := CARD.read(word).number:
        return [number]
    faces = word.upper().replace("10", "T")
    if word.isdigit() or not set(faces) <= set(RANK_LETTERS):
        raise ValueError(f"“{as_shown(word)}” is not a card. Use 1 to 13, or A, T, J, Q, K.")
    return [RANK_LETTERS.index(face) + 1 for face in faces]
