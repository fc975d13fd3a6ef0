"""Blackjack Lab."""
