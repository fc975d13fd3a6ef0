"""Sets Jinja up, with the filters that write odds."""

from functools import lru_cache

from flask import Flask

from webapp.odds.wording import percent, signed, whole_percent


def init_app(app: Flask) -> None:
    """Drop the white space around block tags, and add the filters."""
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    for wording in (percent, signed, whole_percent):
        app.add_template_filter(wording)
    # A template can wrap a macro in this, if its result depends on nothing but its arguments.
    app.add_template_global(lru_cache(maxsize=512), "remembered")
