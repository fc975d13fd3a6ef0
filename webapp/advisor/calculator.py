"""The odds calculator and the chart. Its address holds all that it needs, so it can be shared."""

import re
from collections import Counter, defaultdict
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

from flask import Blueprint, current_app, render_template, request
from werkzeug.datastructures import MultiDict
from wtforms import Form, StringField, ValidationError

from webapp.advisor.advice import Advice, advice_on
from webapp.advisor.assignment import CARD, Level
from webapp.advisor.forms import decks_field, level_field
from webapp.advisor.odds import UP_CARDS, advise
from webapp.advisor.playback import hand_of
from webapp.advisor.program import OPENING_CARDS, value
from webapp.blackjack import ACE, KING, MAX_DECKS, RANK_LETTERS
from webapp.common.text import as_shown

blueprint = Blueprint("odds", __name__, url_prefix="/odds")
# The chart's up cards, and how each is written. None is an unknown one.
FACES = {card: "A" if card == ACE else str(card) for card in UP_CARDS} | {None: "?"}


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
        raise ValueError(
            f"“{as_shown(word)}” is not a card. Use {ACE} to {KING}, or A, T, J, Q, K."
        )
    return [RANK_LETTERS.index(face) + 1 for face in faces]


class CalculatorForm(Form):
    """The calculator's question, read from the address."""

    cards = CardsField("Your cards")
    up = CardsField("Up card", unknown="?")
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
        faces=FACES,
        own_cards=tuple(sorted(map(value, form.cards.cards))) if has_hand else (),
        own_up_card=value(form.up.cards[0]) if form.up.cards else None,
    )


def _advice(form: CalculatorForm) -> Advice:
    """Return the odds for a valid form."""
    up_card = form.up.cards[0] if form.up.cards else None
    return advice_on(form.cards.cards, up_card, form.decks.data, Level(form.level.data))


class ChartRow(NamedTuple):
    """The hands of one total that are all played alike."""

    name: str  # Such as "Soft 18".
    moves: tuple[tuple[int | None, str], ...]  # Each up card, with the best move against it.
    hands: list[tuple[int, int]]
    shares_total: bool  # Whether another row has the same name.

    @property
    def listed_hands(self) -> str:
        """Its hands, such as "9+3, 8+4"."""
        return ", ".join(f"{FACES[high]}+{FACES[low]}" for low, high in self.hands)


@lru_cache(maxsize=MAX_DECKS * len(Level))
def chart(decks: int, level: Level) -> list[ChartRow]:
    """Return the chart. A total takes several rows where its cards, not just their sum, matter."""
    alike = defaultdict(list)
    for cards in combinations_with_replacement(range(1, 11), 2):
        hand = hand_of(cards)
        moves = tuple((up, advise(cards, up, decks, level).best_move) for up in FACES)
        alike[hand.is_soft, hand.best_total, moves].append(cards)
    rows = Counter((is_soft, total) for is_soft, total, _ in alike)
    return [
        ChartRow(f"{'Soft' if is_soft else 'Hard'} {total}", moves, hands, rows[is_soft, total] > 1)
        for (is_soft, total, moves), hands in sorted(alike.items())
    ]
