"""What the coach says: during a turn, when a round is over, and in the review."""

from webapp.blackjack import BLACKJACK
from webapp.cherries.coach import Position
from webapp.cherries.explanation import computer_hands, is_explainable, values_in, written
from webapp.cherries.review import Choice
from webapp.cherries.rules import COMPUTER_STANDS_ON
from webapp.odds.play import TOLERANCE
from webapp.odds.wording import advantage, whole_percent

# In a large deck, a risk beyond these explains the move by itself.
HIGH_RISK, LOW_RISK = 1 / 2, 1 / 3
OVER_21 = range(BLACKJACK + 1, 2 * BLACKJACK)


def advice(position: Position) -> tuple[str, str]:
    """Say what to do, and then why."""
    move = "Draw" if position.odds.gain > 0 else "Stand" if position.odds.gain else "Stand or draw"
    return f"{move},", f"because {_reason(position)}."


def verdict(choice: Choice) -> tuple[str, str]:
    """Say whether a choice was right, and then why. The two halves make one sentence."""
    move = f"{'Drawing' if choice.drew else 'Standing'} on {choice.position.total}"
    judgement = "a mistake" if choice.cost else "right"
    return f"{move} was {judgement},", f"because {_reason(choice.position)}."


def _reason(position: Position) -> str:
    """Say why the best move is the best.

    In a large deck, the risk of going over 21 is usually the whole reason. Where it is not, the
    computer's chances are the rest.
    """
    odds, is_large = position.odds, not is_explainable(position)
    if not odds.gain:
        return "both moves are equally good with these unseen cards"
    if is_large and (odds.bust <= LOW_RISK if odds.gain > 0 else odds.bust >= HIGH_RISK):
        return _risk(position)
    return _why_draw(position) if odds.gain > 0 else _why_stand(position)


def _why_draw(position: Position) -> str:
    """Set the risk of drawing against the computer's chance to beat a hand that stands."""
    stand, hit = position.odds.stand, position.odds.hit
    assert hit is not None
    risk, beats = _risk(position), f"the computer beats you {whole_percent(stand.lose)} of the time"
    if position.odds.bust >= HIGH_RISK:
        if hit.lose < min(position.odds.bust, stand.lose) - TOLERANCE:
            return (
                f"standing loses {whole_percent(stand.lose)} of the time, and drawing only "
                f"{whole_percent(hit.lose)}: {risk}, but it is a tie if the computer goes over too"
            )
        return f"{beats} if you stand, so although {risk}, drawing {advantage(hit, stand)}"
    if stand.expected > -TOLERANCE:
        return f"{risk}, so drawing {advantage(hit, stand)}"
    if position.total >= COMPUTER_STANDS_ON:
        return f"{risk}, while if you stand, the computer {_beats_you(position)}"
    if stand.win < TOLERANCE:
        return f"{risk}, while standing cannot win, since the computer cannot go over"
    return (
        f"{risk}, while standing wins only if the computer goes over, which is {_often(stand.win)}"
    )


def _why_stand(position: Position) -> str:
    """Set the computer's chances against the risk of drawing."""
    stand, hit = position.odds.stand, position.odds.hit
    assert hit is not None
    # The computer stops only on 16 or more, so a hand up to 16 wins just when it goes over.
    needs_bust = position.total <= COMPUTER_STANDS_ON and stand.win
    risk, so = _risk(position), f"so standing {advantage(stand, hit)}"
    if position.odds.bust < HIGH_RISK:
        computer = _goes_over(position) if needs_bust else _beats_you(position)
        return f"the computer {computer} if you leave it these cards, {so}"
    does_not_lose = stand.expected > -TOLERANCE  # On average.
    if does_not_lose and needs_bust:
        return f"{risk}, and the computer may go over{_example(position, OVER_21)}, {so}"
    if does_not_lose and stand.lose < 1 / 2 - TOLERANCE:
        return f"{risk}, while if you stand, the computer {_beats_you(position)}"
    return f"{risk}, {so}"


def _risk(position: Position) -> str:
    """Count the cards that would go over 21."""
    busting, unseen = position.busting_cards, sum(position.next_cards)
    if busting in (0, unseen):
        return f"{'every' if busting else 'no'} unseen card takes you over {BLACKJACK}"
    only, verb = "only " * (position.odds.bust < HIGH_RISK), "takes" if busting == 1 else "take"
    return f"{only}{busting} of the {unseen} unseen cards {verb} you over {BLACKJACK}"


def _goes_over(position: Position) -> str:
    """Say how often the computer goes over 21 against a hand of 16 or less."""
    chance = position.odds.stand.win
    likely = "is sure" if chance > 1 - TOLERANCE else f"is {whole_percent(chance)} likely"
    return f"{likely} to go over{_example(position, OVER_21)}"


def _beats_you(position: Position) -> str:
    """Say how often the computer beats a hand that stands."""
    if (chance := position.odds.stand.lose) < TOLERANCE:
        return "cannot beat you"
    only = "only " * (position.odds.gain < 0 and chance < 1 / 2)
    example = _example(position, range(position.total + 1, BLACKJACK + 1))
    return f"beats you {only}{_often(chance)}{example}"


def _example(position: Position, sums: range) -> str:
    """Name the computer's shortest hand with one of some sums, if there are only a few cards."""
    hands = computer_hands(values_in(position)) if is_explainable(position) else {}
    return next((f" (say, with {written(hand)})" for hand in hands if sum(hand) in sums), "")


def _often(chance: float) -> str:
    """Write a chance above 0 for the middle of a sentence."""
    return "every time" if chance > 1 - TOLERANCE else f"{whole_percent(chance)} of the time"
