"""The few lines that a player can share after a match. They name no card."""

from flask import url_for

from webapp.cherries import match
from webapp.cherries.rules import Winner
from webapp.cherries.saved_game import SavedGame

# The signs of the page's strip of rounds. They are no emoji, which some lab computers cannot show.
MARKS = {Winner.HUMAN: "\N{CHECK MARK}", Winner.COMPUTER: "\N{BALLOT X}", Winner.TIE: "="}
UNPLAYED = "\N{MIDDLE DOT}"
RESULTS = {Winner.HUMAN: "Won", Winner.COMPUTER: "Lost", Winner.TIE: "Tied"}


def match_link(game: SavedGame) -> str:
    """Return the address at which anyone can play the same match."""
    return url_for("cherries.page", deal=game.shown_deal, match=1, _external=True)


def share_text(game: SavedGame) -> str:
    """Describe a match that is over."""
    assert game.winner is not None
    marks = "".join(MARKS[finished.winner] for finished in game.rounds)
    result = "Quit at" if game.was_quit else RESULTS[game.winner]
    remarks = [f"{game.review.best_choices} of {game.review.choices} choices were best"]
    if game.was_coached:
        remarks.append("with the coach on")
    if game.is_daily_replay:
        remarks.append("not my first try")
    lines = (
        f"Cherries, deal {game.shown_deal}",
        marks.ljust(match.ROUNDS, UNPLAYED),
        f"{result} {game.human_pot} to {game.computer_pot}",
        ", ".join(remarks),
        match_link(game),
    )
    return "\n".join(lines)
