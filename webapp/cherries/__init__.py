"""Cherries: its cards, its rules, its coach and its pages."""
