"""The panel beside the table, which sums up the rounds so far."""

from functools import lru_cache
from typing import NamedTuple

from webapp.cherries.rules import PotHistory
from webapp.cherries.saved_game import SavedGame

CHART_WIDTH, CHART_HEIGHT = 240, 60


class Progress(NamedTuple):
    """What the panel shows."""

    title: str
    tally: tuple[tuple[str, int], ...]
    starting_pot: int
    pot: int
    chart: tuple[str, ...]  # A match has none, since it is so short.
    deal: str  # It is empty while a random code would give the deck away.


def progress_of(game: SavedGame) -> Progress:
    """Sum up the rounds so far."""
    pots = game.starting_pot, game.human_pot
    return Progress(
        title=_title(game),
        tally=(("won", game.won), ("lost", game.lost), ("tied", game.tied)),
        starting_pot=game.starting_pot,
        pot=game.human_pot,
        chart=() if game.is_match else _chart(game.history, game.rounds_played, *pots),
        deal=game.typed_deal or ("" if game.is_match and not game.is_over else game.deal),
    )


def _title(game: SavedGame) -> str:
    """Name the game, for the panel beside the table."""
    if game.is_todays_deal:
        return "Today\u2019s deal"
    return "This match" if game.is_match else "This game"


@lru_cache(maxsize=512)  # It changes only at the end of a round.
def _chart(history: PotHistory, rounds: int, start: int, latest: int) -> tuple[str, ...]:
    """Plot the human's pot as the points of a line. The starting pot is the chart's middle."""
    pots = {n * history.stride: pot for n, pot in enumerate(history.pots)} | {rounds: latest}
    reach = max(3, max(pots.values()) - start, start - min(pots.values()))
    across = CHART_WIDTH / max(rounds, 10)
    upward = CHART_HEIGHT / 2 / reach
    heights = {n: CHART_HEIGHT / 2 - (pot - start) * upward for n, pot in pots.items()}
    return tuple(f"{round(n * across)},{round(height)}" for n, height in heights.items())
