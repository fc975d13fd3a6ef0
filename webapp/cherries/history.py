"""The course of a pot over a game, in bounded space however long the game."""

from dataclasses import dataclass

MAX_POINTS = 48  # The most pots that are kept.


@dataclass(frozen=True)
class PotHistory:
    """The human's pot at evenly spaced rounds."""

    pots: tuple[int, ...]  # At the start, and then after every `stride` rounds.
    stride: int = 1  # Rounds between two kept pots.


def record(history: PotHistory, rounds_played: int, pot: int) -> PotHistory:
    """Note the pot after a round. A full history keeps every other pot, at twice the stride."""
    if rounds_played % history.stride:
        return history
    pots = (*history.pots, pot)
    if len(pots) > MAX_POINTS:
        return PotHistory(pots[::2], history.stride * 2)
    return PotHistory(pots, history.stride)
