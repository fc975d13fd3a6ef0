"""What the player may see of the table. The order of the deck is not part of it."""

import json
from dataclasses import dataclass
from typing import NamedTuple

from webapp.cherries import cards, match, wording
from webapp.cherries.cards import Cards
from webapp.cherries.progress import Progress, progress_of
from webapp.cherries.rules import (
    Game,
    Move,
    Phase,
    Winner,
    is_bust,
    is_safe,
    legal_moves,
    score,
)
from webapp.cherries.saved_game import SavedGame
from webapp.web.pictures import RANK_NAMES, SUIT_NAMES, card_name

ROUND_WORDS = {Winner.HUMAN: "won", Winner.COMPUTER: "lost", Winner.TIE: "tied"}


class TurnedCard(NamedTuple):
    """What the table shows when the computer has turned one of its cards."""

    score: int
    is_bust: bool
    size: str
    cards_left: int


class Side(NamedTuple):
    """One half of the table."""

    name: str
    classes: str
    pot: int
    earlier_pot: int  # Before this round, to be shown until the last card has been turned.
    staked: int  # The cherries of the pot that lie in the middle of the table.
    is_revealing: bool  # Whether the page begins by turning the computer's cards.
    codes: tuple[str, ...]
    size: str  # The class that makes the cards of a longer hand smaller.
    score: int
    remark: str  # It is empty unless the hand is over 21.
    arriving: str  # Which cards the last move brought: "all", "last" or "none".
    turn: str  # If the last move brought the computer's turn, its `TurnedCard`s as JSON.


class RoundStrip(NamedTuple):
    """The row of marks for the latest rounds. A match marks choices, and a full game results."""

    marks: tuple[str, ...]  # Each one's CSS classes, such as "won", "now" or "later".
    spoken: str  # The same for a screen reader, without the rounds to come.


class Message(NamedTuple):
    """A headline, and the words below it."""

    headline: str
    detail: str


class MoveButton(NamedTuple):
    """The button for one legal move."""

    move: str
    key: str
    kind: str  # "primary" makes it gold.
    is_advised: bool


class CardArithmetic(NamedTuple):
    """How a card comes from its number."""

    number: int
    quotient: int
    remainder: int
    suit_name: str
    rank_name: str
    code: str


@dataclass(frozen=True)
class TableView:
    """Everything on the page but the odds and the ending."""

    classes: str
    round_number: int
    round_name: str
    is_match: bool
    has_endgames: bool
    strip: RoundStrip
    cards_left: int
    deck_classes: str
    was_reshuffled: bool
    sides: tuple[Side, Side]
    is_staked: bool  # Whether each side has a cherry in the middle.
    round_winner: Winner | None
    message: Message | None  # None if the game was quit before the round began.
    prompt_class: str  # The coach's advice takes the place of the message.
    last_move: str  # For a screen reader, if the message does not say what it brought.
    during_reveal: Message | None  # For as long as the computer's cards are being turned.
    buttons: list[MoveButton]
    last_card: CardArithmetic | None
    progress: Progress


def table_of(game: SavedGame, advised: Move | None, *, is_just_played: bool) -> TableView:
    """Describe a game. Cards arrive only on the page that answers the move which brought them."""
    has_new_cards = is_just_played and not game.was_quit
    turn = _computer_turn(game) if has_new_cards else []
    kinds = {"in-match": game.is_match, "endgames": game.has_endgames, "finished": game.is_over}
    of_ten = f" of {match.ROUNDS}" if game.is_match else ""
    return TableView(
        classes=_classes(kinds | {"has-turn": bool(turn)}),
        round_number=game.round_number,
        round_name=f"Round {game.round_number}{of_ten}",
        is_match=game.is_match,
        has_endgames=game.has_endgames,
        strip=_round_strip(game, is_revealing=bool(turn)),
        cards_left=len(game.deck),
        deck_classes="deck" if game.deck else "deck spent",
        was_reshuffled=game.reshuffled_at is not None,
        sides=(
            _side(game, Winner.HUMAN, _arriving(game) if has_new_cards else "none", turn),
            _side(game, Winner.COMPUTER, "none", turn),
        ),
        is_staked=game.phase is Phase.HUMAN_TURN,
        round_winner=game.round_winner,
        message=_message(game),
        prompt_class="visually-hidden" if advised else "prompt",
        last_move=_last_move(game),
        during_reveal=_during_reveal(game) if turn else None,
        buttons=_buttons(game, advised),
        last_card=_arithmetic(game.table[-1]) if game.table else None,
        progress=progress_of(game),
    )


def _classes(holds: dict[str, bool]) -> str:
    """Join the names that apply, for the style sheet."""
    return " ".join(name for name in holds if holds[name])


def _arriving(game: SavedGame) -> str:
    """Say which of the human's cards the last move brought."""
    if _was_just_dealt(game):
        return "all"
    return "last" if not game.computer or is_bust(game.human) else "none"


def _was_just_dealt(game: SavedGame) -> bool:
    """Say whether a round of a match waits for its first choice."""
    return game.is_match and game.phase is Phase.HUMAN_TURN and is_safe(game.human[:-1])


def _side(game: Game, who: Winner, arriving: str, turn: list[TurnedCard]) -> Side:
    """Describe the human's half or the computer's."""
    is_human, winner = who is Winner.HUMAN, game.round_winner
    hand = game.human if is_human else game.computer
    pot = game.human_pot if is_human else game.computer_pot
    gain = {None: 0, Winner.TIE: 0, who: 1}.get(winner, -1)
    return Side(
        name=who.value,
        classes=_classes({"side": True, "winner": winner is who, "bust": is_bust(hand)}),
        pot=pot,
        earlier_pot=pot - gain,
        staked=int(game.phase is Phase.HUMAN_TURN),
        is_revealing=bool(turn),
        codes=tuple(map(cards.code, hand)),
        size=_size_of(len(hand)),
        score=score(hand),
        remark=wording.over_21(hand),
        arriving=arriving,
        turn=json.dumps(turn) if turn and not is_human else "",
    )


def _size_of(count: int) -> str:
    """Name the size of a hand of so many cards, for the style sheet."""
    if count > 7:
        return "many long"
    if count > 5:
        return "many"
    return "several" if count > 3 else ""


def _computer_turn(game: Game) -> list[TurnedCard]:
    """Follow the computer's turn card by card, so that the page can show it slowly."""
    turned = []
    for count in range(1, len(game.computer) + 1):
        hand, on_table = game.computer[:count], len(game.human) + count
        cards_left = len(game.deck) + len(game.table) - on_table
        if game.reshuffled_at is not None and on_table <= game.reshuffled_at:
            cards_left = game.reshuffled_at - on_table
        turned.append(TurnedCard(score(hand), is_bust(hand), _size_of(count), cards_left))
    return turned


def _round_strip(game: SavedGame, *, is_revealing: bool) -> RoundStrip:
    """List the latest rounds, the one that is being played, and in a match those to come."""
    if game.is_match:
        marks = ["right" if is_right else "mistake" for is_right in game.rounds_right]
    else:
        marks = [ROUND_WORDS[finished.winner] for finished in game.rounds]
    if game.phase is Phase.HUMAN_TURN:
        marks.append("now")
    marks = marks[-match.ROUNDS :]
    spoken = ", ".join(marks) or "none"
    if is_revealing:
        marks[-1] += " newest"  # Its mark stays hidden while the computer turns its cards.
    if game.is_match:
        marks += ["later"] * (match.ROUNDS - len(marks))
    return RoundStrip(tuple(marks), spoken)


def _message(game: SavedGame) -> Message | None:
    """Say who won the round and why, or else what the human has to decide."""
    if game.round_winner:
        low, high = sorted((score(game.human), score(game.computer)))
        why = f"Both score {high}, so no cherry moves." if low == high else f"{high} beats {low}."
        return Message(wording.round_result(game), why)
    if game.is_over:
        return None
    if not game.human:
        return Message("Your turn.", "Draw a card to begin the round.")
    if not _was_just_dealt(game):
        question = f"Your score is {score(game.human)}. Draw again, or stand?"
        return Message(f"You drew {_spoken(game.human[-1:])}.", question)
    hint = wording.endgame_hint(game) if game.has_endgames else "Draw another card, or stand?"
    is_replay = game.has_endgames and not (game.is_first_try or game.rounds)
    return Message(f"{'A practice try. ' * is_replay}You have {score(game.human)}.", hint)


def _last_move(game: SavedGame) -> str:
    """Name the cards that the last move brought, unless the message does."""
    if _was_just_dealt(game):
        return f"You were dealt {_spoken(game.human)}."
    if not game.computer or game.was_quit:
        return ""
    over = wording.over_21(game.human)
    human = f"You drew {_spoken(game.human[-1:])}. {over} " if over else ""
    outcome = wording.over_21(game.computer) or f"It scores {score(game.computer)}."
    return f"{human}The computer drew {_spoken(game.computer)}. {outcome}"


def _during_reveal(game: Game) -> Message:
    """Say how the human's turn ended, without giving the computer's away."""
    if is_bust(game.human):
        return Message("You went over 21!", "It is a tie if the computer does too.")
    return Message(f"You stand on {score(game.human)}.", "The computer draws\u2026")


def _spoken(hand: Cards) -> str:
    """Name some cards."""
    return ", ".join(f"the {card_name(cards.code(card))}" for card in hand)


def _buttons(game: SavedGame, advised: Move | None) -> list[MoveButton]:
    """List the moves. In a match, only the coach may make Draw and Stand look different."""
    moves = legal_moves(game)
    is_choice = game.is_match and game.phase is Phase.HUMAN_TURN
    gold = advised or (None if is_choice else moves[0])
    return [
        MoveButton(move, move[0].upper(), "primary" * (move is gold), move is advised)
        for move in moves
    ]


def _arithmetic(card: int) -> CardArithmetic:
    """Show the division that turns a number into a suit and a rank."""
    names = SUIT_NAMES[cards.suit(card)], RANK_NAMES[cards.rank(card) - 1]
    return CardArithmetic(card, *divmod(card, cards.SUIT_SIZE), *names, cards.code(card))
