"""The match: ten rounds of cherries, in which the cards that carry no risk are dealt.

Every move is made by `rules.play`, so a match brings the same cards as the full game on its code.
The exception is a day's deal, in which each round is an endgame.
"""

from dataclasses import replace

from webapp.cherries import rules
from webapp.cherries.cards import Cards, Choose, never_random
from webapp.cherries.endgames import endgame
from webapp.cherries.rules import Game, Move, Phase, is_safe

ROUNDS = 10
POT = 10

# A random deal code is two of these words and a number. No two of them sound alike.
_ADJECTIVES = """bold busy calm cold cool damp dark deep easy fast fine firm glad gold half high
    huge icy keen kind lazy long loud mild neat odd pink rich safe shy slow soft tall tidy tiny
    true warm wild wise zany"""
_NOUNS = """ant ape arm bag bed box bus cat cow cub cup dog eel egg elk emu fig fox gem hen hut ink
    jam jar kit leg map mug net oak owl pie pot ram rug sky toy van web yak"""


def new_match(deal: str, *, has_endgames: bool) -> Game:
    """Start a match on a deal code."""
    return _with_hand_dealt(rules.new_game(POT, deal, never_random), has_endgames)


def play(game: Game, move: Move, *, has_endgames: bool) -> Game:
    """Return the match after one of the human's moves, and after all that follows from it."""
    game = rules.play(game, move, never_random)
    if game.rounds_played == ROUNDS:
        return replace(game, phase=Phase.GAME_OVER)
    return _with_hand_dealt(game, has_endgames) if move is Move.CONTINUE else game


def _with_hand_dealt(game: Game, has_endgames: bool) -> Game:
    """Lay out the round's endgame, or else draw for as long as no card could go over 21."""
    if has_endgames:
        hand, deck = endgame(game.deal, game.rounds_played + 1)
        return replace(game, human=hand, deck=deck)
    while is_safe(game.human):
        game = rules.play(game, Move.DRAW, never_random)
    return game


def dealt_count(hand: Cards) -> int:
    """Return how many of the human's cards were dealt, and not chosen."""
    return sum(is_safe(hand[:count]) for count in range(len(hand)))


def random_code(choose: Choose) -> str:
    """Make up a deal code that is easy to read aloud.

    >>> random_code(lambda count: 0)
    'bold-ant-100'
    """
    adjective, noun = (words[choose(len(words))] for words in (_ADJECTIVES.split(), _NOUNS.split()))
    return f"{adjective}-{noun}-{100 + choose(900)}"
