"""Gives static files addresses that change with their content, so browsers keep them for good."""

import hashlib
from pathlib import Path

from flask import Flask, Response, request, url_for

# Windows lets any program redefine a file type, and browsers are told not to guess.
TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def init_app(app: Flask) -> None:
    """Add `asset(name)` to the templates, and cache what it points to."""
    folder = Path(str(app.static_folder))
    hashes = {path.name: _short_hash(path) for path in folder.iterdir() if path.suffix in TYPES}

    @app.template_global()
    def asset(name: str) -> str:
        return url_for("static", filename=name, v=hashes[name])

    @app.after_request
    def cache_for_good(response: Response) -> Response:
        if request.endpoint == "static" and response.status_code < 400:
            file = Path(request.path)
            response.mimetype = TYPES.get(file.suffix, "application/octet-stream")
            if request.args.get("v", "") == hashes.get(file.name):
                response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
        return response


def _short_hash(path: Path) -> str:
    """Return a few characters that change when the file does."""
    return hashlib.sha256(path.read_bytes()).hexdigest()[:10]
