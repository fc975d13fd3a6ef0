"""The pot and the deal code that the start form offers.

A link's settings, and those typed into a form that started no game, wait in the browser until a
game starts. Without any, those of the last full game are offered again. A match's code is not,
since the next match should bring new cards.
"""

from collections.abc import Mapping
from urllib.parse import parse_qsl, urlencode

from flask import current_app, request
from werkzeug.datastructures import MultiDict
from wtforms import Form, StringField
from wtforms.validators import Length, NumberRange

from webapp.cherries import match
from webapp.cherries.cards import MAX_DEAL_LENGTH, deal_code
from webapp.cherries.rules import MAX_POT, MIN_POT
from webapp.cherries.saved_game import SavedGame
from webapp.web import browser_memory
from webapp.web.fields import PlainTextInput, WholeNumberField

FIELDS = ("cherries", "deal")
MAX_LENGTH = 120  # How much of a field is kept. Even escaped, both then fit in a cookie.
_COOKIE = "next-game"
_LINK = "link"  # The cookie has this field if its settings came from a link. Its values follow.
_NEW, _POSTPONED = "new", "postponed"
_MATCH = "match"  # The cookie has this field if that link was for a match.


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

    @property
    def code(self) -> str:
        """The deal code, in its one spelling."""
        return deal_code(self.deal.data or "")


def remember() -> None:
    """Keep the settings that this request's link or form holds.

    A link replaces all that was waiting, so everyone who follows it gets the same game.
    """
    linked = _settings_in(request.args)
    if request.args.get("match") == "1":
        linked[_MATCH] = "1"
    typed = _settings_in(request.form) if request.method == "POST" else {}
    if linked or typed:
        waiting = linked | {_LINK: _NEW} if linked else _waiting()
        browser_memory.keep(_COOKIE, urlencode(waiting | typed))


def forget() -> None:
    """Drop the waiting settings, since a game has used them."""
    browser_memory.drop(_COOKIE)


def postpone_link() -> None:
    """Keep a link's settings for the next game, but stop offering to switch to them."""
    if (waiting := _waiting()).get(_LINK):
        browser_memory.keep(_COOKIE, urlencode(waiting | {_LINK: _POSTPONED}))


def has_link() -> bool:
    """Say whether a link's settings are waiting."""
    return _LINK in _waiting()


def has_match_link() -> bool:
    """Say whether the link that is waiting is for a match."""
    return _MATCH in _waiting()


def start_form(last_game: SavedGame | None, fixed_pot: int | None = None) -> StartForm:
    """Return the start form, filled in and validated."""
    offered = {"cherries": str(current_app.config["STARTING_CHERRIES"]), "deal": ""}
    if last_game and not last_game.is_match and not has_link():
        offered = {"cherries": str(last_game.starting_pot), "deal": last_game.shown_deal}
    fixed = {"cherries": str(fixed_pot)} if fixed_pot else {}
    form = StartForm(MultiDict(offered | _waiting() | fixed))
    if last_game and form.deal.data == last_game.deal:
        form.deal.validators = ()  # Its spelling may have made it longer, as from ß to ss.
    form.validate()
    return form


def linked_settings(game: SavedGame) -> StartForm | None:
    """Return the settings of a link that was followed during a game, if they are for another."""
    if _waiting().get(_LINK) != _NEW:
        return None
    form = start_form(game, match.POT if has_match_link() else None)
    linked = has_match_link(), form.cherries.data, form.code
    return None if form.errors or linked == (game.is_match, game.starting_pot, game.deal) else form


def _settings_in(fields: Mapping[str, str]) -> dict[str, str]:
    """Pick the settings out of an address or a form."""
    return {name: fields[name][:MAX_LENGTH] for name in FIELDS if name in fields}


def _waiting() -> dict[str, str]:
    """Return the settings that are waiting for a game."""
    kept = browser_memory.recall(_COOKIE)
    return dict(parse_qsl(kept, keep_blank_values=True)) if kept else {}
