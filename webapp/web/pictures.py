"""Cards and pots as SVG. `web/pictures.html` draws them; each is drawn once and then reused."""

from functools import lru_cache

from flask import Flask
from markupsafe import Markup

from webapp.blackjack import RANK_LETTERS

RANK_NAMES = ("ace", *map(str, range(2, 11)), "jack", "queen", "king")
SUIT_NAMES = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}

# Where a card's pips lie, on a face of 100 by 140.
_CORNERS = ((35, 32), (65, 32), (35, 108), (65, 108))
_SIX = (*_CORNERS, (35, 70), (65, 70))
_EIGHT_IN_ROWS = (*_CORNERS, (35, 57), (65, 57), (35, 83), (65, 83))
PIPS = {
    "2": ((50, 32), (50, 108)),
    "3": ((50, 32), (50, 70), (50, 108)),
    "4": _CORNERS,
    "5": (*_CORNERS, (50, 70)),
    "6": _SIX,
    "7": (*_SIX, (50, 51)),
    "8": (*_SIX, (50, 51), (50, 89)),
    "9": (*_EIGHT_IN_ROWS, (50, 70)),
    "T": (*_EIGHT_IN_ROWS, (50, 45), (50, 95)),
}


def card_name(code: str) -> str:
    """Return the spoken name of a card such as "QH"."""
    return f"{RANK_NAMES[RANK_LETTERS.index(code[0])]} of {SUIT_NAMES[code[1]]}"


def rank_name(rank: int) -> str:
    """Name a card numbered 1 to 13, with its article."""
    return f"{'an' if rank in (1, 8) else 'a'} {RANK_NAMES[rank - 1]}"


def init_app(app: Flask) -> None:
    """Give the templates `card_picture`, `rank_picture` and `pot_picture`."""
    app.add_template_filter(rank_name)

    def draw(macro: str, *arguments: object) -> Markup:
        macros = app.jinja_env.get_template("web/pictures.html").module
        return Markup(getattr(macros, macro)(*arguments))

    @app.template_global()
    @lru_cache(maxsize=128)
    def card_picture(code: str, name: str | None = None) -> Markup:
        return draw("card", code[0], code[1], PIPS.get(code[0]), name or card_name(code))

    @app.template_global()
    def rank_picture(rank: int, position: int) -> Markup:
        # The advisor knows no suits, so its cards take turns, and only the rank is spoken.
        return card_picture(RANK_LETTERS[rank - 1] + "SHCD"[position % 4], RANK_NAMES[rank - 1])

    @app.template_global()
    @lru_cache(maxsize=256)
    def pot_picture(pot: int) -> Markup:
        return draw("pot", pot)
