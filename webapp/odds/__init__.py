"""Exact odds for both games. docs/odds.md explains the method.

`hands`, `dealer` and `play` are the engine; `advisor` and `cherries` give it each game's rules.
"""
