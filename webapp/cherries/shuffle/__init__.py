"""The page that teaches the prescribed shuffle. It never sees a game's deck.

`swaps.py` follows the shuffle, and `printouts.py` reads what a student's program printed.
`verdict.py` compares the two, with the help of `mistakes.py`. `views.py` shows the result.
"""
