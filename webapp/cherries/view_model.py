"""What the player may see of a game of cherries. The order of the deck is not part of it."""

from dataclasses import dataclass
from typing import NamedTuple

from webapp.cherries import cards, match, wording
from webapp.cherries.cards import Cards
from webapp.cherries.coach import Position, by_value, position_of
from webapp.cherries.review import Choice, Review, choices_in, round_on_table
from webapp.cherries.rules import Game, Phase, Winner, is_bust, score
from webapp.cherries.saved_game import SavedGame
from webapp.web.pictures import RANK_NAMES, SUIT_NAMES, card_name

CHART_WIDTH, CHART_HEIGHT = 240, 60
MATCH_RESULTS = {
    Winner.HUMAN: "You won the match!",
    Winner.COMPUTER: "The computer won the match.",
    Winner.TIE: "The match is a draw.",
}
ROUND_WORDS = {Winner.HUMAN: "won", Winner.COMPUTER: "lost", Winner.TIE: "tied"}


@dataclass(frozen=True)
class Side:
    """One half of the table."""

    name: str
    pot: int
    earlier_pot: int  # Before this round, to be shown until the last card has been turned.
    codes: list[str]
    size: str  # The class that makes the cards of a longer hand smaller.
    score: int
    remark: str  # It is empty unless the hand is over 21.
    arriving: str  # Which cards the last move brought: "all", "last" or "none".
    has_won: bool


class TurnedCard(NamedTuple):
    """What the table shows when the computer has turned one of its cards."""

    score: int
    is_bust: bool
    size: str
    cards_left: int


class RoundStrip(NamedTuple):
    """The row of marks for the latest rounds."""

    marks: list[str]  # Each mark's classes in the style sheet, such as "won", "now" or "later".
    spoken: str  # The same for a screen reader, without the rounds to come.


@dataclass(frozen=True)
class Outcome:
    """The end of a round or of the game."""

    winner: Winner
    headline: str
    reason: str


@dataclass(frozen=True)
class CardArithmetic:
    """How a card comes from its number."""

    number: int
    quotient: int
    remainder: int
    suit_name: str
    rank_name: str
    code: str


@dataclass(frozen=True)
class TableView:
    """Everything on the page but the coach."""

    sides: tuple[Side, Side]
    computer_turn: list[TurnedCard]  # It is empty unless the last move brought that turn.
    is_match: bool
    is_daily: bool
    round_number: int
    strip: RoundStrip
    last_card: CardArithmetic | None
    cards_left: int
    was_reshuffled: bool
    was_just_dealt: bool
    deal: str  # It is empty while a random code would give the deck away.
    last_move: str  # What it brought, in words.
    round_result: Outcome | None
    game_result: Outcome | None
    tally: dict[str, int]
    starting_pot: int
    chart_points: str  # A match has no chart, since its strip shows every round.
    review: Review
    rounds_reviewed: int
    was_coached: bool
    was_quit: bool
    is_daily_replay: bool


@dataclass(frozen=True)
class Coaching:
    """What the coach has to say."""

    is_on: bool
    position: Position | None = None
    choices: tuple[Choice, ...] = ()


def coaching_for(game: SavedGame | None, is_on: bool) -> Coaching:
    """Return the coach's advice during the human's turn, and its judgement after the round."""
    if not (is_on and game) or game.is_over:  # The review judges a finished game.
        return Coaching(is_on)
    if game.phase is Phase.HUMAN_TURN:
        can_draw = not is_bust(game.human)
        return Coaching(is_on, position_of(game.human, by_value(game.deck)) if can_draw else None)
    choices = choices_in(round_on_table(game), game.is_match) if game.computer else ()
    return Coaching(is_on, choices=tuple(filter(_could_go_wrong, choices)))


def _could_go_wrong(choice: Choice) -> bool:
    """Say whether a choice is worth a word. A right draw with no risk is not."""
    return bool(choice.cost or choice.position.odds.bust or not choice.drew)


def table_of(game: SavedGame, is_just_played: bool) -> TableView:
    """Describe a game. Cards arrive only on the page that answers the move which brought them."""
    has_new_cards = is_just_played and not game.was_quit
    return TableView(
        sides=(
            _side(game, Winner.HUMAN, _arriving(game) if has_new_cards else "none"),
            _side(game, Winner.COMPUTER, "none"),
        ),
        computer_turn=_computer_turn(game) if has_new_cards else [],
        is_match=game.is_match,
        is_daily=game.is_match and game.deal == match.todays_code(),
        round_number=game.round_number,
        strip=_round_strip(game, has_new_cards),
        last_card=_arithmetic(game.table[-1]) if game.table else None,
        cards_left=len(game.deck),
        was_reshuffled=game.reshuffled_at is not None,
        was_just_dealt=_was_just_dealt(game),
        deal=game.typed_deal or ("" if game.is_match and not game.is_over else game.deal),
        last_move="" if game.was_quit else _last_move(game),
        round_result=_round_result(game),
        game_result=_game_result(game),
        tally={"won": game.won, "lost": game.lost, "tied": game.tied},
        starting_pot=game.starting_pot,
        chart_points="" if game.is_match else _chart_points(game),
        review=game.review,
        rounds_reviewed=len(game.rounds),
        was_coached=game.was_coached,
        was_quit=game.was_quit,
        is_daily_replay=game.is_daily_replay,
    )


def _arriving(game: SavedGame) -> str:
    """Say which of the human's cards the last move brought."""
    if _was_just_dealt(game):
        return "all"
    return "last" if not game.computer or is_bust(game.human) else "none"


def _was_just_dealt(game: SavedGame) -> bool:
    """Say whether a round of a match waits for its first choice."""
    return game.is_match and game.phase is Phase.HUMAN_TURN and match.is_safe(game.human[:-1])


def _side(game: Game, who: Winner, arriving: str) -> Side:
    """Describe the human's half or the computer's."""
    is_human, winner = who is Winner.HUMAN, game.round_winner
    hand = game.human if is_human else game.computer
    pot = game.human_pot if is_human else game.computer_pot
    gain = {None: 0, Winner.TIE: 0, who: 1}.get(winner, -1)
    return Side(
        name=who.value,
        pot=pot,
        earlier_pot=pot - gain,
        codes=[cards.code(card) for card in hand],
        size=_size_of(len(hand)),
        score=score(hand),
        remark=wording.over_21(hand),
        arriving=arriving,
        has_won=winner is who,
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


def _round_strip(game: SavedGame, has_new_cards: bool) -> RoundStrip:
    """List the latest rounds, the one that is being played, and in a match those to come."""
    marks = [ROUND_WORDS[finished.winner] for finished in game.rounds]
    if game.phase is Phase.HUMAN_TURN:
        marks.append("now")
    marks = marks[-match.ROUNDS :]
    spoken = ", ".join(marks) or "none"
    if has_new_cards and game.computer:
        marks[-1] += " newest"  # Its result stays hidden while the computer turns its cards.
    if game.is_match:
        marks += ["later"] * (match.ROUNDS - len(marks))
    return RoundStrip(marks, spoken)


def _arithmetic(card: int) -> CardArithmetic:
    """Show the division that turns a number into a suit and a rank."""
    names = SUIT_NAMES[cards.suit(card)], RANK_NAMES[cards.rank(card) - 1]
    return CardArithmetic(card, *divmod(card, cards.SUIT_SIZE), *names, cards.code(card))


def _last_move(game: SavedGame) -> str:
    """Tell what the last move brought, also for a screen reader."""
    if _was_just_dealt(game):
        return f"You were dealt {_spoken(game.human)}."
    if game.phase is Phase.HUMAN_TURN:
        return f"You drew {_spoken(game.human[-1:])}." if game.human else "Your turn."
    went_over = is_bust(game.human)
    human = (
        f"You drew {_spoken(game.human[-1:])}. {wording.over_21(game.human)}" if went_over else ""
    )
    outcome = wording.over_21(game.computer) or f"It scores {score(game.computer)}."
    return f"{human} The computer drew {_spoken(game.computer)}. {outcome}".strip()


def _spoken(hand: Cards) -> str:
    """Name some cards."""
    return ", ".join(f"the {card_name(cards.code(card))}" for card in hand)


def _round_result(game: Game) -> Outcome | None:
    """Say who won the round, and why."""
    winner = game.round_winner
    if winner is None:
        return None
    low, high = sorted((score(game.human), score(game.computer)))
    reason = f"Both score {high}, so no cherry moves." if low == high else f"{high} beats {low}."
    return Outcome(winner, wording.round_result(game), reason)


def _game_result(game: SavedGame) -> Outcome | None:
    """Say who won the game, and why."""
    winner = game.winner
    if winner is None:
        return None
    low, high = sorted((game.human_pot, game.computer_pot))
    reason = f"Both pots hold {high}." if low == high else f"{high} cherries to {low}."
    if not game.is_match:
        return Outcome(winner, wording.game_result(game), reason)
    if game.was_quit:
        pots = f"You had {game.human_pot} cherries, and the computer had {game.computer_pot}."
        return Outcome(winner, "You quit the match.", pots)
    return Outcome(winner, MATCH_RESULTS[winner], reason)


def _chart_points(game: Game) -> str:
    """Plot the human's pot as an SVG line. The starting pot is the chart's middle."""
    history, start = game.history, game.starting_pot
    pots = {n * history.stride: pot for n, pot in enumerate(history.pots)}
    pots[game.rounds_played] = game.human_pot
    reach = max(3, max(pots.values()) - start, start - min(pots.values()))
    across = CHART_WIDTH / max(game.rounds_played, 10)
    upward = CHART_HEIGHT / 2 / reach
    return " ".join(
        f"{round(n * across)},{round(CHART_HEIGHT / 2 - (pot - start) * upward)}"
        for n, pot in pots.items()
    )
