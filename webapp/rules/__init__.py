"""The rules of both games: standard library only, no I/O, and randomness is handed in."""
