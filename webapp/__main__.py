"""Makes `python -m webapp` the same as `blackjack-lab`."""

from webapp.cli import main

main(prog_name="blackjack-lab")
