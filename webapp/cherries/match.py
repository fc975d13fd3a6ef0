"""The match: ten rounds of cherries, in which the cards that carry no risk are dealt.

Every move is made by `rules.play`, so a match brings the same cards as the full game on its code.
"""

from dataclasses import replace
from datetime import date

from webapp.cherries import rules
from webapp.cherries.cards import Cards, Choose, never_random
from webapp.cherries.rules import Game, Move, Phase, hand_sum

ROUNDS = 10
POT = 10
FIRST_RISKY_SUM = 12  # No card can take 11 over 21.

# A random deal code is two of these words and a number. No two of them sound alike.
_ADJECTIVES = """bold busy calm cold cool damp dark deep easy fast fine firm glad gold half high
    huge icy keen kind lazy long loud mild neat odd pink rich safe shy slow soft tall tidy tiny
    true warm wild wise zany"""
_NOUNS = """ant ape arm bag bed box bus cat cow cub cup dog eel egg elk emu fig fox gem hen hut ink
    jam jar kit leg map mug net oak owl pie pot ram rug sky toy van web yak"""


def new_match(deal: str) -> Game:
    """Start a match on a deal code."""
    return _with_safe_cards(rules.new_game(POT, deal, never_random))


def play(game: Game, move: Move) -> Game:
    """Return the match after one of the human's moves, and after all that follows from it."""
    game = rules.play(game, move, never_random)
    if game.rounds_played == ROUNDS:
        return replace(game, phase=Phase.GAME_OVER)
    return _with_safe_cards(game)


def is_safe(hand: Cards) -> bool:
    """Say whether a hand is too low for any card to take it over 21."""
    return hand_sum(hand) < FIRST_RISKY_SUM


def _with_safe_cards(game: Game) -> Game:
    """Draw for the human for as long as no card could go over 21."""
    while game.phase is Phase.HUMAN_TURN and is_safe(game.human):
        game = rules.play(game, Move.DRAW, never_random)
    return game


def random_code(choose: Choose) -> str:
    """Make up a deal code that is easy to read aloud.

    >>> random_code(lambda count: 0)
    'bold-ant-100'
    """
    adjective, noun = (words[choose(len(words))] for words in (_ADJECTIVES.split(), _NOUNS.split()))
    return f"{adjective}-{noun}-{100 + choose(900)}"


def todays_code() -> str:
    """Return the code of the deal of the day, by the server's date."""
    return f"day-{date.today().isoformat()}"
