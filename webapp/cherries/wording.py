"""The words of the game itself, most of which the console and the table share."""

from webapp.blackjack import BLACKJACK
from webapp.cherries.cards import Cards
from webapp.cherries.rules import Game, Winner, hand_sum, is_bust

ROUND_RULES = (
    "Draw cards to get close to 21, and then stand. An ace is always 1, and a court card 10.",
    "The computer goes next, and draws until it is over 15.",
    "A hand over 21 scores 0. The higher score takes one cherry from the other side.",
)
RULES = (*ROUND_RULES, "Empty the computer's pot to win, or quit while you are ahead.")
GOODBYE = "Thanks for playing. Goodbye!"


def round_result(game: Game) -> str:
    """Name the winner of a finished round."""
    winner = game.round_winner
    return "This round is a tie." if winner is Winner.TIE else f"The {winner} won this round!"


def game_result(game: Game) -> str:
    """Name the winner of a finished game."""
    return (
        "The game is a draw." if game.winner is Winner.TIE else f"The {game.winner} won the game!"
    )


def endgame_hint(game: Game) -> str:
    """Tell a newcomer what to think about in the first endgame, and remind them in the others."""
    if game.rounds_played:
        return "Draw, or stand? The computer will draw until it is over 15."
    return (
        f"After you, the computer draws from the same {len(game.deck)} cards until it is over 15. "
        "So weigh your risk of going over 21 against its own."
    )


def over_21(hand: Cards) -> str:
    """Explain a score that is not the hand's sum. Any other needs no words."""
    return f"{hand_sum(hand)} is over {BLACKJACK}, so it scores 0." if is_bust(hand) else ""
