"""Serves the style sheets as one file and the scripts as another, for browsers to keep for good."""

import gzip
import hashlib
from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, request

# Windows lets any program redefine a file type, and browsers are told not to guess.
TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
FIRST = ("tokens.css", "base.css", "controls.css", "cards.css", "game.css")  # Others override them.
LAST = ("game.js",)  # It starts what the other scripts define.


def joined(folder: Path, suffix: str) -> bytes:
    """Return all static files of one type as one."""
    names = [*FIRST, *sorted({path.name for path in folder.iterdir()} - {*FIRST, *LAST}), *LAST]
    return b"\n".join((folder / name).read_bytes() for name in names if name.endswith(suffix))


def init_app(app: Flask) -> None:
    """Add `asset(name)` to the templates. Its address changes when the file does."""
    files = {f"site{suffix}": joined(Path(str(app.static_folder)), suffix) for suffix in TYPES}
    packed = {name: gzip.compress(data) for name, data in files.items()}
    hashes = {name: hashlib.sha256(data).hexdigest()[:10] for name, data in files.items()}

    url_for: Any = app.jinja_env.globals["url_for"]

    @app.template_global()
    def asset(name: str) -> str:
        return str(url_for("bundle", name=name, v=hashes[name]))

    @app.get("/assets/<name>")
    def bundle(name: str) -> Response:
        if name not in files:
            abort(404)
        response = Response(files[name], mimetype=TYPES[Path(name).suffix])
        response.vary.add("Accept-Encoding")
        if request.accept_encodings["gzip"]:
            response.data, response.content_encoding = packed[name], "gzip"
        if request.args.get("v") == hashes[name]:
            response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
        return response
