"""Sets Jinja up so that a page costs little. A profile showed these two to matter."""

from collections.abc import MutableMapping
from functools import lru_cache
from typing import Any

from flask import Flask, request, url_for
from flask.templating import Environment


class FlatEnvironment(Environment):
    """Copies the globals once, where Jinja would search a chain of them for every include."""

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Return a template's globals. They are all set before the first template is loaded."""
        return {**self.globals, **(d or {})}


def init_app(app: Flask) -> None:
    """Choose the environment, and let `url_for` in templates remember its answers."""
    app.jinja_environment = FlatEnvironment
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}

    @lru_cache(maxsize=512)
    def address(_root: str, _blueprint: str | None, endpoint: str, /, **values: Any) -> str:
        return url_for(endpoint, **values)

    @app.template_global("url_for")
    def remembered_url_for(endpoint: str, **values: Any) -> str:
        return address(request.script_root, request.blueprint, endpoint, **values)
