"""Games and dialogues written as strings."""

import operator
import random
import re
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from pathlib import Path

from tests.support.plain_odds import cherries_odds
from webapp.advisor import playback
from webapp.advisor.assignment import Level
from webapp.advisor.saved_dialogue import SavedDialogue
from webapp.cherries import cards, saved_game
from webapp.cherries import rules as cherries

DIALOGUES = Path(__file__).parent.parent / "dialogues"
BY_CODE = {cards.code(card): card for card in cards.FULL_DECK}


def assignment(level):
    """Return the text of a level's test dialogue."""
    return (DIALOGUES / f"{level}.txt").read_bytes().decode()


def answers_in(transcript):
    return re.findall(r"^(?:Enter|Another).*: (.*)$", transcript, re.MULTILINE)


def talk(level, answers):
    """Return the transcript's lines and the last turn, after answers such as "10 8 17"."""
    typed = list(answers.split() if isinstance(answers, str) else answers)
    turns = playback.run(
        Level(level), lambda now: now.question.read(typed.pop(0)) if typed else None
    )
    return [line for turn in turns for line in turn.lines], turns[-1]


def answered(saved, typed):
    return saved.answer(lambda question: question.read(typed))


def dialogue_after(level, answers, transcript=""):
    return reduce(answered, answers.split(), SavedDialogue(level, transcript))


def hand(codes):
    return tuple(BY_CODE[code] for code in codes.split())


def stacked(top, pot=10, *, only=False):
    """Return a new game whose deck starts with these cards, or with `only` holds no others."""
    rest = () if only else tuple(sorted(cards.FULL_DECK - set(hand(top))))
    return replace(cherries.new_game(pot, "", random.randrange), deck=hand(top) + rest)


def played(game, moves, seed=0):
    choose = random.Random(seed).randrange
    for move in moves.split():
        game = cherries.play(game, cherries.Move(move), choose)
    return game


def sensible_move(game):
    """Choose like a player who draws below 17 and never quits."""
    if game.phase is cherries.Phase.ROUND_OVER:
        return cherries.Move.CONTINUE
    return cherries.Move.DRAW if cherries.hand_sum(game.human) < 17 else cherries.Move.STAND


def plain_values(game):
    """Return what standing and drawing are worth, by the plain recursion, as exact fractions."""
    hand, unseen = ([*map(cards.points, held)] for held in (game.human, game.deck))
    divide = Fraction if len(unseen) < 9 else operator.truediv
    return [win - lose for win, _, lose in cherries_odds(hand, unseen, divide)]


def best_move(game):
    if game.phase is cherries.Phase.ROUND_OVER:
        return cherries.Move.CONTINUE
    stand, draw = plain_values(game)
    return cherries.Move.DRAW if draw > stand + 1e-12 else cherries.Move.STAND


def after_rounds(rounds, pot=999, seed=0):
    game, choose = cherries.new_game(pot, f"seed {seed}", None), None
    while game.rounds_played < rounds:
        game = cherries.play(game, sensible_move(game), choose)
    return game


def on_deal(deal, first_cards, rounds=1):
    """Return a game in which the human took some cards in the first round, and played on."""
    game = played(cherries.new_game(10, deal, None), "draw " * first_cards)
    if rounds and game.phase is cherries.Phase.HUMAN_TURN:
        game = played(game, "stand")
    while game.rounds_played < rounds:
        game = cherries.play(game, sensible_move(game), None)
    return game


def as_saved(game):
    """Return a game as today's version stores it. A plain one is like an earlier version's."""
    return saved_game.SavedGame(**vars(game), typed_deal=game.deal, is_first_try=True)


def match_after(rounds, deal="week3", moves="", choose_move=sensible_move):
    """Return a match whose player has finished some rounds, and then made some more moves."""
    game = replace(saved_game.start_match(deal, None), is_first_try=True)
    while game.rounds_played < rounds:
        game = saved_game.play(game, choose_move(game), None, saw_advice=False)
    for move in moves.split():
        game = saved_game.play(game, cherries.Move(move), None, saw_advice=False)
    return game
