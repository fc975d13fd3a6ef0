"""The pot and the deal code of the next game.

A link's settings stay in the address of the page, and so do those of a form that started no game.
Only a link that arrives during a game is stored, as that game's `next_link`.
"""

from collections.abc import Mapping

from flask import current_app
from werkzeug.datastructures import MultiDict
from wtforms import Form, StringField, ValidationError
from wtforms.validators import Length, NumberRange

from webapp.cherries import days, match
from webapp.cherries.cards import MAX_DEAL_LENGTH, deal_code
from webapp.cherries.rules import MAX_POT, MIN_POT
from webapp.cherries.saved_game import SavedGame
from webapp.web.fields import PlainTextInput, WholeNumberField

MAX_LENGTH = 120  # How much of a setting is kept.
_PUNCTUATION = ".,;:!?)]>'\""  # Chat apps often include trailing punctuation in a link.

Link = dict[str, str]  # The settings that a link gives: any of `deal`, `cherries` and `match`.


class StartForm(Form):
    """The choices at the start of a game of cherries."""

    QUICK_POT = 3
    cherries = WholeNumberField(
        "Cherries each",
        [NumberRange(MIN_POT, MAX_POT, "A pot is a number from %(min)d to %(max)d.")],
    )
    deal = StringField(
        "Deal code (optional)",
        [Length(max=MAX_DEAL_LENGTH, message="A deal code has at most %(max)d characters.")],
        filters=[lambda text: (text or "").strip()],
        widget=PlainTextInput(),
    )

    def __init__(self, link: Link) -> None:
        """Fill the form in, and validate it. A match has its own pot."""
        self.link, self.is_match = link, link.get("match", "") not in ("", "0")
        default = {"cherries": str(current_app.config["STARTING_CHERRIES"])}
        super().__init__(MultiDict(link | default if self.is_match else default | link))
        self.validate()

    def validate_deal(self, _field: StringField) -> None:
        """Refuse a day that has not come, and a link that asks for neither kind of game."""
        if self.is_match and days.is_still_to_come(self.code):
            raise ValidationError(f"That day has not come yet. Today is {days.today()}.")
        if self.link.get("match", "") not in ("", "0", "1"):
            raise ValidationError("A link to a match must end with match=1.")

    @property
    def code(self) -> str:
        """The deal code, in its one spelling."""
        return deal_code(self.deal.data or "")

    @property
    def is_for_a_day(self) -> bool:
        """Whether it asks for a day's deal."""
        return self.is_match and days.day_of(self.code) is not None

    @property
    def problems(self) -> list[str]:
        """Why it cannot start a game."""
        return [*self.cherries.errors, *self.deal.errors]

    def is_for(self, game: SavedGame) -> bool:
        """Say whether it asks for the very game that is being played."""
        pot = match.POT if self.is_match else self.cherries.data
        asked = self.is_match, pot, self.code
        return not self.errors and asked == (game.is_match, game.starting_pot, game.deal)


def link_in(query: Mapping[str, str]) -> Link:
    """Pick the settings out of the query of an address."""
    link = {
        name: query[name][:MAX_LENGTH] for name in ("deal", "cherries", "match") if name in query
    }
    return link | {
        name: link[name].rstrip(_PUNCTUATION) or link[name] for name in link.keys() - {"deal"}
    }


def link_of_button(form: Mapping[str, str], page_link: Link) -> Link:
    """Return the settings that a start button asks for, on the page of some link."""
    typed = {name: form[name][:MAX_LENGTH] for name in ("deal", "cherries") if name in form}
    if form.get("match") == "daily":
        return {"deal": days.todays_code(), "match": "1"}
    if form.get("match") == "new":
        return {"deal": typed.get("deal", ""), "match": "1"}
    if StartForm(page_link).is_for_a_day and typed.get("deal") == page_link["deal"]:
        del typed["deal"]  # A full game on that code would use up the first try at the day.
    return typed | {"cherries": str(StartForm.QUICK_POT)} if "quick" in form else typed


def with_typed(page_link: Link, form: Mapping[str, str]) -> Link:
    """Add what the player has changed in the form's boxes to a link."""
    offered = {"deal": "", "cherries": str(current_app.config["STARTING_CHERRIES"])} | page_link
    changed = (
        name for name in ("deal", "cherries") if form.get(name, offered[name]) != offered[name]
    )
    link = page_link | {name: form[name][:MAX_LENGTH] for name in changed}
    return link | {"match": "1"} if form.get("match") == "new" and link.get("deal") else link
