"""The stored form of a game: JSON with a format version.

The fields of the stored dataclasses are the format. A new field needs a default. Any other change
needs a new FORMAT, and a step in `decode` that converts the old one.
"""

from typing import Any, TypeVar

import msgspec

from webapp.errors import DamagedGameError

FORMAT = 1
State = TypeVar("State")


def encode(state: object) -> dict[str, Any]:
    """Return a dataclass as plain data for JSON."""
    return {"format": FORMAT, "state": msgspec.to_builtins(state)}


def decode(data: Any, kind: type[State]) -> State:
    """Return what `encode` was given, after checking its types."""
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise DamagedGameError(f"not in format {FORMAT}")
    try:
        return msgspec.convert(data.get("state"), kind)
    except msgspec.ValidationError as error:
        raise DamagedGameError(str(error)) from error
