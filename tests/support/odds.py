"""Reads the odds off a page."""


def shown(page):
    values = [page.value(f"#{name}") for name in ("stand-ev", "hit-ev", "bust-chance")]
    return (*(value and float(value) for value in values), page.value("#best-move"))


def figures(odds):
    return odds.stand.expected, odds.hit.expected, odds.bust, odds.best_move
