"""Cherries: simplified blackjack against the computer. Every move returns a new game."""

from dataclasses import dataclass, replace
from enum import StrEnum

from webapp.blackjack import BLACKJACK, IllegalMoveError
from webapp.cherries.cards import (
    FULL_DECK,
    Cards,
    Choose,
    coded_choices,
    deal_code,
    points,
    shuffled,
)
from webapp.common.errors import DamagedGameError

COMPUTER_STANDS_ON = 16  # The computer draws until its sum is over 15.
MIN_POT, MAX_POT = 1, 999  # The cherries that each side may start with.
MAX_HISTORY = 48  # The most pots that are kept for the chart.


class Move(StrEnum):
    """What the human can do."""

    START = "start"  # Begin a game.
    DRAW = "draw"  # Take a card.
    STAND = "stand"  # End the turn.
    CONTINUE = "continue"  # Clear the table for the next round.
    QUIT = "quit"  # End the game.


class Phase(StrEnum):
    """What a game is waiting for. The computer's turn needs no waiting."""

    HUMAN_TURN = "human-turn"
    ROUND_OVER = "round-over"
    GAME_OVER = "game-over"


class Winner(StrEnum):
    """Who won a round or a game."""

    HUMAN = "human"
    COMPUTER = "computer"
    TIE = "tie"


@dataclass(frozen=True)
class PotHistory:
    """The human's pot at evenly spaced rounds, in bounded space however long the game."""

    pots: tuple[int, ...]  # At the start, and then after every `stride` rounds.
    stride: int = 1  # Rounds between two kept pots.


@dataclass(frozen=True)
class Game:
    """A game of cherries at one moment."""

    starting_pot: int  # The cherries that each side began with.
    deck: Cards  # The cards left to draw, the next one first.
    history: PotHistory  # The human's pot over the game, for the chart.
    deal: str = ""  # The deal code that fixes the shuffles, if there is one.
    reshuffles: int = 0  # How often the deck has run out.
    phase: Phase = Phase.HUMAN_TURN  # What the game is waiting for.
    human: Cards = ()  # The human's hand, in the order drawn.
    computer: Cards = ()  # The computer's hand, in the order drawn.
    reshuffled_at: int | None = None  # Cards on the table when this round reshuffled, if it did.
    won: int = 0  # Rounds that the human won.
    lost: int = 0  # Rounds that the computer won.
    tied: int = 0  # Rounds that moved no cherry.
    first_hand_size: int | None = None  # The cards that the human took in the first round.

    def __post_init__(self) -> None:
        """Refuse a stored game that could not be shown or played on."""
        cards = self.deck + self.table
        if len(FULL_DECK.intersection(cards)) != len(cards):
            raise DamagedGameError("a card is not in the deck, or lies in two places")
        if min(self.human_pot, self.computer_pot) < 0 or self.history.stride < 1:
            raise DamagedGameError("the pots cannot be counted")
        if is_bust(self.human[:-1]):
            raise DamagedGameError("the human drew after going over 21")

    @property
    def human_pot(self) -> int:
        """The human's cherries."""
        return self.starting_pot + self.won - self.lost

    @property
    def computer_pot(self) -> int:
        """The computer's cherries."""
        return self.starting_pot + self.lost - self.won

    @property
    def table(self) -> Cards:
        """Both hands, in the order drawn."""
        return self.human + self.computer

    @property
    def rounds_played(self) -> int:
        """How many rounds have been finished."""
        return self.won + self.lost + self.tied

    @property
    def round_winner(self) -> Winner | None:
        """Who won the round on the table, once the computer has had its turn."""
        return _higher(score(self.human), score(self.computer)) if self.computer else None

    @property
    def winner(self) -> Winner | None:
        """Who won the game, once it is over."""
        is_over = self.phase is Phase.GAME_OVER
        return _higher(self.human_pot, self.computer_pot) if is_over else None


def hand_sum(hand: Cards) -> int:
    """Add up a hand."""
    return sum(map(points, hand))


def is_bust(hand: Cards) -> bool:
    """Say whether a hand is over 21."""
    return hand_sum(hand) > BLACKJACK


def is_safe(hand: Cards) -> bool:
    """Say whether a hand is too low for any card to take it over 21."""
    return hand_sum(hand) + 10 <= BLACKJACK


def score(hand: Cards) -> int:
    """Return a hand's sum, or 0 if that is over 21.

    >>> score((0, 12)), score((11, 12, 1))  # An ace and a king; a queen, a king and a 2.
    (11, 0)
    """
    return 0 if is_bust(hand) else hand_sum(hand)


def legal_moves(game: Game | None) -> tuple[Move, ...]:
    """List what the human may do now. The buttons and `play` both go by this."""
    if game is None or game.phase is Phase.GAME_OVER:
        return (Move.START,)
    if game.phase is Phase.ROUND_OVER:
        return (Move.CONTINUE, Move.QUIT)
    return (Move.DRAW, Move.STAND) if game.human else (Move.DRAW, Move.STAND, Move.QUIT)


def new_game(pot: int, deal: str, choose: Choose) -> Game:
    """Start a game. With a deal code, the code makes the random choices in place of `choose`."""
    game = Game(pot, deck=(), history=PotHistory((pot,)), deal=deal_code(deal))
    return _with_shuffled_deck(game, choose)


def play(game: Game, move: Move, choose: Choose) -> Game:
    """Return the game after one of the human's moves, and after all that follows from it."""
    if move not in legal_moves(game):
        raise IllegalMoveError(f"cannot {move} now")
    match move:
        case Move.DRAW:
            return _human_draws(game, choose)
        case Move.STAND:
            return _finish_round(game, choose)
        case Move.CONTINUE:
            return replace(game, phase=Phase.HUMAN_TURN, human=(), computer=(), reshuffled_at=None)
        case Move.QUIT:
            return replace(game, phase=Phase.GAME_OVER)
        case Move.START:
            raise IllegalMoveError("a game that is over stays over; call new_game")


def _human_draws(game: Game, choose: Choose) -> Game:
    """Give the human a card. Going over 21 ends the turn."""
    game = _with_a_card_to_draw(game, choose)
    game = replace(game, human=game.human + game.deck[:1], deck=game.deck[1:])
    return _finish_round(game, choose) if is_bust(game.human) else game


def _finish_round(game: Game, choose: Choose) -> Game:
    """Play the computer's turn, even if the human has gone over 21, and settle the round."""
    while hand_sum(game.computer) < COMPUTER_STANDS_ON:
        game = _with_a_card_to_draw(game, choose)
        game = replace(game, computer=game.computer + game.deck[:1], deck=game.deck[1:])
    return _settle(game)


def _settle(game: Game) -> Game:
    """Count the round, which moves the cherry. An empty pot ends the game."""
    winner = game.round_winner
    game = replace(
        game,
        won=game.won + (winner is Winner.HUMAN),
        lost=game.lost + (winner is Winner.COMPUTER),
        tied=game.tied + (winner is Winner.TIE),
        first_hand_size=game.first_hand_size if game.rounds_played else len(game.human),
    )
    return replace(
        game,
        phase=Phase.ROUND_OVER if game.human_pot and game.computer_pot else Phase.GAME_OVER,
        history=record_pot(game.history, game.rounds_played, game.human_pot),
    )


def _with_a_card_to_draw(game: Game, choose: Choose) -> Game:
    """Reshuffle if a card is needed and none is left."""
    if game.deck:
        return game
    game = replace(game, reshuffles=game.reshuffles + 1, reshuffled_at=len(game.table))
    return _with_shuffled_deck(game, choose)


def _with_shuffled_deck(game: Game, choose: Choose) -> Game:
    """Make a deck of every card that is not on the table."""
    choices = coded_choices(game.deal, game.reshuffles) if game.deal else choose
    return replace(game, deck=shuffled(FULL_DECK.difference(game.table), choices))


def _higher(human: int, computer: int) -> Winner:
    """Say whose number is the higher."""
    if human == computer:
        return Winner.TIE
    return Winner.HUMAN if human > computer else Winner.COMPUTER


def record_pot(history: PotHistory, rounds_played: int, pot: int) -> PotHistory:
    """Note the pot after a round. A full history keeps every other pot, at twice the stride."""
    if rounds_played % history.stride:
        return history
    pots = (*history.pots, pot)
    if len(pots) > MAX_HISTORY:
        return PotHistory(pots[::2], history.stride * 2)
    return PotHistory(pots, history.stride)
