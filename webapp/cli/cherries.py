"""`blackjack-lab cherries`."""

import secrets

import click

from webapp.cherries import console
from webapp.cherries.cards import MAX_DEAL_LENGTH
from webapp.cherries.rules import MAX_POT, MIN_POT
from webapp.cli.common import ending_quietly


@click.command()
@click.option(
    "--cherries",
    "pot",
    type=click.IntRange(MIN_POT, MAX_POT),
    default=10,
    show_default=True,
    metavar="N",
    help="Each side's pot.",
)
@click.option("--deal", default="", metavar="CODE", help="Fixes the shuffles, as in the browser.")
def cherries(pot: int, deal: str) -> None:
    """Play cherries on the console."""
    if len(deal.strip()) > MAX_DEAL_LENGTH or deal != deal.encode(errors="replace").decode():
        raise click.BadParameter(f"use at most {MAX_DEAL_LENGTH} characters.", param_hint="--deal")
    with ending_quietly():
        console.main(pot, deal, secrets.randbelow)
