"""Cherries on the console: the model answer to that assignment. Read it from top to bottom.

The rules are in rules.py, which the browser's table uses too. This file asks and prints.
"""

from itertools import zip_longest

import click

from webapp.cherries import rules, wording
from webapp.cherries.cards import Choose, code
from webapp.cherries.rules import Game, Move, Phase

COLUMN_WIDTH = 30  # The human's cards lie in the left column, and the computer's in the right.


def main(pot: int, deal: str, choose: Choose) -> None:
    """Play one game, round after round, until a pot is empty or the human has had enough."""
    game = rules.new_game(pot, deal, choose)
    greet()
    while game.phase is not Phase.GAME_OVER:
        game = play_round(game, choose)
        if game.phase is Phase.ROUND_OVER:
            move = Move.CONTINUE if ask("Shall we continue?") else Move.QUIT
            game = rules.play(game, move, choose)
    say_goodbye(game)


def greet() -> None:
    """Welcome the player, and give the rules."""
    click.clear()
    print("Welcome to cherries!\n")
    for rule in wording.RULES:
        print(click.wrap_text(rule, initial_indent="* ", subsequent_indent="  "))


def play_round(game: Game, choose: Choose) -> Game:
    """Let the human draw or stand. The computer's turn follows by itself."""
    if game.rounds_played > 0:  # The first round leaves the greeting in view.
        click.clear()
    show_table(game)
    while game.phase is Phase.HUMAN_TURN:
        move = Move.DRAW if ask("Draw a card?") else Move.STAND
        game = rules.play(game, move, choose)
        click.clear()
        show_table(game)
    print(wording.round_result(game))
    return game


def show_table(game: Game) -> None:
    """Print both pots, both hands and both scores, side by side."""
    print()
    show_row(f"Human: {game.human_pot} (cherries)", f"Computer: {game.computer_pot} (cherries)")
    for left, right in zip_longest(map(code, game.human), map(code, game.computer), fillvalue=""):
        show_row(left, right)
    show_row(f"Score: {rules.score(game.human)}", f"Score: {rules.score(game.computer)}")
    if rules.is_bust(game.human) or rules.is_bust(game.computer):
        show_row(wording.over_21(game.human), wording.over_21(game.computer))
    if game.reshuffled_at is not None:
        print("The deck was reshuffled.")
    print()


def show_row(left: str, right: str) -> None:
    """Print one line of the two columns."""
    print(f"{left:<{COLUMN_WIDTH}}  {right}".rstrip())


def ask(question: str) -> bool:
    """Ask until the answer is yes or no, and return whether it is yes."""
    while True:
        print(f"{question} (y/n) ", end="", flush=True)
        answer = input().strip(" \t\r\ufeff").lower()
        if answer in ("y", "yes", "n", "no"):
            return answer.startswith("y")
        print("Please answer y or n.")


def say_goodbye(game: Game) -> None:
    """Name the game's winner."""
    print(f"\n{wording.game_result(game)}")
    print(wording.GOODBYE)
