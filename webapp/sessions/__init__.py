"""Keeps `flask.session` in a database. Nothing here knows a game."""
