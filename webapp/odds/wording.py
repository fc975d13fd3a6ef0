"""Writes chances and expected results for people."""

from webapp.odds.play import TOLERANCE, Chances


def percent(chance: float) -> str:
    """Write a chance so that only the impossible is 0% and only the certain is 100%."""
    if 0 < chance < 0.0005:
        return "<0.1%"
    if 0.9995 <= chance < 1 - TOLERANCE:
        return ">99.9%"
    return f"{chance:.1%}"


def whole_percent(chance: float) -> str:
    """Write a chance for a sentence, without decimals unless it is close to 0% or 100%.

    >>> whole_percent(0.314), whole_percent(0.004), whole_percent(1)
    ('31%', '0.4%', '100%')
    """
    is_extreme = 0 < chance < 0.01 or 0.99 < chance < 1 - TOLERANCE
    return percent(chance) if is_extreme else f"{chance:.0%}"


def signed(amount: float, decimals: int) -> str:
    """Write an expected result with its sign."""
    return f"{amount:+z.{decimals}f}".replace("-", "\N{MINUS SIGN}")


def advantage(better: Chances, worse: Chances) -> str:
    """Say in what one move mainly beats the other: it wins more often, or it loses less often."""
    more_wins, fewer_losses = better.win - worse.win, worse.lose - better.lose
    if max(more_wins, fewer_losses) < 0.01:
        return "is a little better"
    if more_wins > fewer_losses:
        return f"wins more often: {whole_percent(better.win)} instead of {whole_percent(worse.win)}"
    return f"loses less often: {whole_percent(better.lose)} instead of {whole_percent(worse.lose)}"
