"""What the coach says, during a turn and in the review."""

from webapp.blackjack import BLACKJACK
from webapp.cherries.coach import Position
from webapp.cherries.review import Choice, Review
from webapp.odds.wording import advantage

SMALLEST_AMOUNT = 0.005  # Even two decimals would show less than this as zero.


def advice(position: Position) -> str:
    """Say what to do."""
    if not position.odds.gain:
        return "Stand, or draw."
    return "Draw." if position.odds.gain > 0 else "Stand."


def reason(position: Position, is_past: bool = False) -> str:
    """Say why the best move is the best. The count of busting cards is the usual reason."""
    odds, risk = position.odds, _risk(position, "have taken" if is_past else "take")
    if not odds.gain:
        return "With the unseen cards, both are equally good."
    assert odds.hit is not None
    if odds.gain < 0 and odds.bust >= 1 / 2:
        return f"{risk}."
    if odds.gain < 0:
        return f"The unseen cards favour standing, which {advantage(odds.stand, odds.hit)}."
    if odds.bust > 1 / 3:
        return f"{risk}, but drawing {advantage(odds.hit, odds.stand)}."
    return f"Only {risk}." if odds.bust else f"{risk}."


def _risk(position: Position, verb: str) -> str:
    """Count the cards that would go over 21."""
    busting, unseen = position.busting_cards, sum(position.next_cards)
    if not busting:
        subject = "No unseen card"
    elif busting == unseen:
        subject = "Every unseen card"
    else:
        subject = f"{busting} of the {unseen} unseen cards"
    return f"{subject} would {verb} you over {BLACKJACK}"


def what_you_did(choice: Choice) -> str:
    """Say what the player did."""
    return f"You {'drew' if choice.drew else 'stood'} on {choice.position.total}."


def better_move(mistake: Choice) -> str:
    """Say what would have been better, and by how much."""
    move = "Standing" if mistake.drew else "Drawing"
    return f"{move} was better, by {amount(mistake.cost)} cherries on average."


def amount(cherries: float) -> str:
    """Write an amount without its sign. It has one decimal, or two where one would show 0.0.

    >>> amount(-2.94), amount(0.031), amount(0.001)
    ('2.9', '0.03', 'under 0.01')
    """
    size = abs(cherries)
    if size < SMALLEST_AMOUNT:
        return "under 0.01"
    return f"{size:.2f}" if f"{size:.1f}" == "0.0" else f"{size:.1f}"


def signed_amount(cherries: float) -> str:
    """Write an amount with its sign, for a table."""
    if abs(cherries) < SMALLEST_AMOUNT:
        return "0"
    return ("+" if cherries > 0 else "\N{MINUS SIGN}") + amount(cherries)


def choices_summary(review: Review) -> str:
    """Say how many choices were the best."""
    if not review.choices:
        return "You had no real choice to make."
    if review.choices == 1:
        return f"Your one choice was {'a mistake' if review.mistakes else 'the best one'}."
    if not review.mistakes:
        return f"All {review.choices} of your choices were the best ones."
    ending = "was the best one" if review.best_choices == 1 else "were the best ones"
    return f"{review.best_choices} of your {review.choices} choices {ending}."


def cost_summary(review: Review) -> str:
    """Say what the mistakes cost, if there were any."""
    if not review.mistakes:
        return ""
    count = len(review.mistakes)
    mistakes = "The mistake" if count == 1 else f"The {count} mistakes"
    return f"{mistakes} cost {amount(review.mistake_cost)} cherries on average."


def luck_summary(review: Review) -> str:
    """Say what luck did."""
    if abs(review.luck) < SMALLEST_AMOUNT:
        return "Luck made no difference."
    return f"Luck {'gave' if review.luck > 0 else 'cost'} you {amount(review.luck)} cherries."
