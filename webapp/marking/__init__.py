"""Runs and marks students' programs. The server never imports this package."""
