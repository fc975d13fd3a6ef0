"""The engine that computes exact odds for both games. docs/odds.md explains the method."""
