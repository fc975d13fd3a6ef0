"""The form that starts a game of cherries, and that of the shuffle's page."""

import re
from typing import Any

from wtforms import Form, StringField, TextAreaField
from wtforms.validators import Length, NumberRange

from webapp.cherries.cards import FULL_DECK, MAX_DEAL_LENGTH, code
from webapp.cherries.rules import MAX_POT, MIN_POT
from webapp.text.typed import as_shown, whole_number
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


class RandomNumbersField(TextAreaField):
    """Numbers from `rand()`, with spaces, commas or line breaks between them."""

    numbers: tuple[int, ...] = ()

    def process_formdata(self, valuelist: list[Any]) -> None:
        """Keep the text as typed, and read the numbers. WTForms shows a `ValueError`."""
        super().process_formdata(valuelist)
        words = re.findall(r"[^\s,;]+", self.data or "")
        self.numbers = tuple(self.read(place, word) for place, word in enumerate(words, 1))

    def read(self, place: int, word: str) -> int:
        """Read one number."""
        number = whole_number(word)
        if number is None or number < 0:
            raise ValueError(f"Number {place} is “{as_shown(word)}”. Use whole numbers from 0 up.")
        return number


class DeckField(RandomNumbersField):
    """Cards, as their numbers or their codes."""

    def read(self, place: int, word: str) -> int:
        """Read one card."""
        card = {code(card): card for card in FULL_DECK}.get(word.upper(), whole_number(word))
        if place > len(FULL_DECK):
            raise ValueError(f"A deck has only {len(FULL_DECK)} cards.")
        if card is None or card not in FULL_DECK:
            raise ValueError(f"Card {place} is “{as_shown(word)}”. Use 0 to 51, or codes like TS.")
        return card


class ShuffleForm(Form):
    """What a student's program got and made."""

    rand = RandomNumbersField("The numbers that your rand() gave")
    deck = DeckField("Your shuffled deck, to compare (optional)")
