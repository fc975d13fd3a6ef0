"""Blackjack Lab. `create_app` is the package's only public name."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathlib import Path

    from flask import Flask

__all__ = ["create_app"]


def create_app(instance: str | Path | None = None) -> Flask:
    """Return the WSGI application for an instance folder, by default the usual one."""
    # Imported late, so that the console commands start without Flask, NumPy and SQLAlchemy.
    from webapp.app import build_app
    from webapp.hosting.settings import load_settings

    return build_app(load_settings(instance))
