"""What is said when a game is over: who won, the review, and for a match the text to share."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from flask import url_for

from webapp.cherries import cards, days, match, wording
from webapp.cherries.coaching import Judgement, cards_left_in, judgement_of
from webapp.cherries.review import Choice, Review
from webapp.cherries.rules import Winner
from webapp.cherries.saved_game import SavedGame
from webapp.common.text import counted

MATCH_RESULTS = {
    Winner.HUMAN: "You won the match!",
    Winner.COMPUTER: "The computer won the match.",
    Winner.TIE: "The match is a draw.",
}
SHARED_RESULTS = {Winner.HUMAN: "Won", Winner.COMPUTER: "Lost", Winner.TIE: "Tied"}
# The signs of the page's strip of rounds. They are no emoji, which some lab computers cannot show.
RIGHT, MISTAKE, UNPLAYED = "\N{CHECK MARK}", "\N{BALLOT X}", "\N{MIDDLE DOT}"


class ShownMistake(NamedTuple):
    """One mistake in the review."""

    judgement: Judgement
    codes: list[str]  # Of the hand.
    unseen: str  # The cards that were left, if they were few.
    cost: str


class Figure(NamedTuple):
    """One line of the review's table."""

    id: str
    label: str
    value: float
    shown: str


@dataclass(frozen=True)
class GameEnding:
    """The end of a game."""

    winner: Winner
    headline: str
    pots: str
    is_celebrated: bool
    summary: str  # Of the player's choices.
    marks: str  # The same as a row of signs, for a match.
    worst_mistake: str  # In a few words.
    remarks: list[str]
    mistakes: list[ShownMistake]  # The worst first.
    figures: list[Figure]
    coach_result: int | None
    about_coach: str
    deal: str
    is_of_a_day: bool
    share_text: str  # Only a match has one.
    class_address: str  # Of the class page, for a deal that a class may be playing.


def ending_of(game: SavedGame) -> GameEnding:
    """Describe a game that is over."""
    assert game.winner is not None
    review, is_quit_match = game.review, game.is_match and game.was_quit
    headline = MATCH_RESULTS[game.winner] if game.is_match else wording.game_result(game)
    mistakes = [*map(_shown_mistake, review.mistakes)]
    settings: dict[str, Any] = {"match": 1} if game.is_match else {"cherries": game.starting_pot}
    is_of_a_day = game.is_match and days.day_of(game.deal) is not None
    has_class = game.typed_deal and not is_of_a_day
    return GameEnding(
        winner=game.winner,
        headline="You quit the match." if is_quit_match else headline,
        pots=f"You have {_cherries(game.human_pot)}, and the computer has {game.computer_pot}.",
        is_celebrated=game.winner is Winner.HUMAN and not is_quit_match,
        summary=f"{_rounds_right(game)}." if game.is_match else _choices_summary(review),
        marks=marks_of(game.rounds_right),
        worst_mistake=_in_short(mistakes[0]) if mistakes else "",
        remarks=_remarks(game),
        mistakes=mistakes,
        figures=_figures(review),
        coach_result=review.coach_result,
        about_coach=_about_coach(game),
        deal=game.shown_deal,
        is_of_a_day=is_of_a_day,
        share_text=_share_text(game) if game.is_match else "",
        class_address=url_for("class.page", deal=game.typed_deal, **settings) if has_class else "",
    )


def marks_of(rounds_right: tuple[bool, ...]) -> str:
    """Write one sign for each round of a match. They give no card or move away."""
    marks = "".join(RIGHT if is_right else MISTAKE for is_right in rounds_right)
    return marks.ljust(match.ROUNDS, UNPLAYED)


def _rounds_right(game: SavedGame) -> str:
    """Count the rounds of a match that had no mistake."""
    return (
        f"{sum(game.rounds_right)} of {counted(len(game.rounds_right), 'round')} without a mistake"
    )


def _choices_summary(review: Review) -> str:
    """Say how many choices were the best."""
    if not review.choices:
        return "You had no real choice to make."
    if review.choices == 1:
        return f"Your one choice was {'a mistake' if review.mistakes else 'the best one'}."
    if not review.mistakes:
        return f"All {review.choices} of your choices were the best ones."
    ending = "was the best one" if review.best_choices == 1 else "were the best ones"
    return f"{review.best_choices} of your {review.choices} choices {ending}."


def _shown_mistake(mistake: Choice) -> ShownMistake:
    """Describe a mistake."""
    codes = [*map(cards.code, mistake.position.hand)]
    cost = f"{_hundredths(mistake.cost) / 100:.2f}" if _hundredths(mistake.cost) else "under 0.01"
    return ShownMistake(judgement_of(mistake), codes, cards_left_in(mistake.position), cost)


def _in_short(mistake: ShownMistake) -> str:
    """Remind the player of a mistake."""
    round_number, position, drew = mistake.judgement.choice
    left = f", with {mistake.unseen} unseen" if mistake.unseen else ""
    return f"{'drawing' if drew else 'standing'} on {position.total} in round {round_number}{left}."


def _figures(review: Review) -> list[Figure]:
    """List the figures. Each is made from the rounded ones before it, so that they add up."""
    expected = _hundredths(review.expected)
    cost = sum(_hundredths(mistake.cost) for mistake in review.mistakes)
    luck = 100 * review.gained - expected + cost
    return [
        Figure("choices", "Choices", review.choices, str(review.choices)),
        Figure("best-choices", "Best choices", review.best_choices, str(review.best_choices)),
        Figure("expected", "What the best choices gain", review.expected, _signed(expected)),
        Figure("mistake-cost", "Your mistakes", review.mistake_cost, _signed(-cost)),
        Figure("luck", "Luck", review.luck, _signed(luck)),
        Figure("gained", "Cherries gained", review.gained, _signed(100 * review.gained)),
    ]


def _hundredths(cherries: float) -> int:
    """Round an amount to whole hundredths of a cherry."""
    return round(100 * cherries)


def _signed(hundredths: int) -> str:
    """Write an amount with its sign."""
    return f"{hundredths / 100:+.2f}".replace("-", "\N{MINUS SIGN}") if hundredths else "0.00"


def _remarks(game: SavedGame) -> list[str]:
    """Say what the review covers, how luck went, and why a match does not count."""
    if not game.rounds:
        return ["There is no finished round to review."]
    luck, is_quit_match = game.review.luck, game.is_match and game.was_quit
    remarks = {
        f"This covers your last {len(game.rounds)} rounds.": not game.is_match and game.rounds[1:],
        "This covers your last round.": not game.is_match and len(game.rounds) == 1,
        f"Luck was {'on your side' if luck > 0 else 'against you'}.": abs(luck) >= 1 / 2,
        "You played with the coach on.": game.was_coached,
        "A match enters your record only when it is finished.": is_quit_match and game.is_first_try,
        "This match does not enter your record, since it was not your first try at this deal.": (
            game.is_match and not game.is_first_try
        ),
    }
    return [remark for remark in remarks if remarks[remark]]


def _about_coach(game: SavedGame) -> str:
    """Compare a match with the coach's, over the same rounds."""
    if (result := game.review.coach_result) is None:
        return ""
    if not game.review.mistakes and result == game.review.gained:
        return "You made the best choice every time, so the coach would have ended as you did."
    rounds = "the rounds that you played" if game.was_quit else "the same deal"
    pots = f"{_cherries(match.POT + result)}, and the computer with {match.POT - result}"
    lucky = (
        " Your mistakes happened to pay."
        if game.review.mistakes and result < game.review.gained
        else ""
    )
    return f"With the best choice every time, {rounds} would have left you with {pots}.{lucky}"


def _cherries(pot: int) -> str:
    """Count the cherries of a pot."""
    return "1 cherry" if pot == 1 else f"{pot} cherries"


def _share_text(game: SavedGame) -> str:
    """Write the few lines that a player can share after a match."""
    assert game.winner is not None
    result = "Quit at" if game.was_quit else SHARED_RESULTS[game.winner]
    remarks = {"with the coach on": game.was_coached, "not my first try": not game.is_first_try}
    lines = (
        f"Cherries, deal {game.shown_deal}",
        marks_of(game.rounds_right),
        ", ".join([_rounds_right(game), *(remark for remark in remarks if remarks[remark])]),
        f"{result} {game.human_pot} to {game.computer_pot}",
        url_for("cherries.page", deal=game.shown_deal, match=1, _external=True),
    )
    return "\n".join(lines)
