"""Template filters that write odds as people read them."""

from flask import Flask

from webapp.odds.figures import TOLERANCE


def percent(chance: float) -> str:
    """Write a chance so that only the impossible is 0% and only the certain is 100%."""
    if 0 < chance < 0.0005:
        return "<0.1%"
    if 0.9995 <= chance < 1 - TOLERANCE:
        return ">99.9%"
    return f"{chance:.1%}"


def signed(amount: float) -> str:
    """Write an expected result with its sign."""
    return f"{amount:+z.3f}".replace("-", "\N{MINUS SIGN}")


def init_app(app: Flask) -> None:
    """Give the templates the filters `percent` and `signed`."""
    app.add_template_filter(percent)
    app.add_template_filter(signed)
