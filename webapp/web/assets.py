"""Serves the style sheets as one file and the scripts as another, for browsers to keep for good.

As modules, the scripts would take a dozen more requests, and would run only after the page had been
drawn without them. docs/performance.md has the measurement.
"""

import gzip
import hashlib
from pathlib import Path

from flask import Flask, Response, abort, request, url_for

# Windows lets any program redefine a file type, and browsers are told not to guess.
TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml", ".png": "image/png"}
FIRST_SHEETS = ("tokens", "base", "controls", "cards", "game")  # The others override these.
LAST_SCRIPT = "main.js"  # It calls what the others define.


def style_sheets(folder: Path) -> str:
    """Join the style sheets."""
    names = dict.fromkeys([*FIRST_SHEETS, *sorted(path.stem for path in folder.glob("*.css"))])
    return "\n".join((folder / f"{name}.css").read_text(encoding="utf-8") for name in names)


def scripts(folder: Path) -> str:
    """Join the scripts in one block. In strict mode, that keeps their names from being global."""
    paths = sorted(folder.glob("*.js"), key=lambda path: (path.name == LAST_SCRIPT, path))
    joined = "\n".join(path.read_text(encoding="utf-8") for path in paths)
    return f'"use strict";\n{{\n{joined}}}\n'


def init_app(app: Flask) -> None:
    """Add `asset(name)` to the templates. Its address changes when the file does."""
    folder = Path(str(app.static_folder))
    files = {
        "site.css": style_sheets(folder).encode(),
        "site.js": scripts(folder).encode(),
        "site.svg": (folder / "favicon.svg").read_bytes(),
    } | {icon.name: icon.read_bytes() for icon in folder.glob("icon-*.png")}
    packed = {name: gzip.compress(data) for name, data in files.items()}
    hashes = {name: hashlib.sha256(data).hexdigest()[:10] for name, data in files.items()}

    @app.template_global()
    def asset(name: str) -> str:
        return url_for("bundle", name=name, v=hashes[name])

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
