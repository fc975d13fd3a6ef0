"""The instance folder, and the settings: its `config.toml`, overridden by the environment.

The instance folder is where a server keeps its settings, its secret key and its database.
"""

import difflib
import logging
import os
import re
import secrets
import sys
import time
import tomllib
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import platformdirs

from webapp.blackjack import MAX_DECKS
from webapp.cherries.rules import MAX_POT, MIN_POT
from webapp.common import files
from webapp.common.errors import SetupError
from webapp.common.system import IS_INSTALLED_COPY, ROOT
from webapp.common.text import whole_number

NUMBER_RANGES = {
    "STARTING_CHERRIES": (MIN_POT, MAX_POT),
    "DECKS": (1, MAX_DECKS),
    "SESSION_DAYS": (1, 3650),
}
FREE_TEXTS = ("COURSE", "ADVISOR_NOTE", "CHERRIES_NOTE")  # These may be empty.
NAMES = (*NUMBER_RANGES, *FREE_TEXTS, "TASKS", "DATABASE_URL", "SECRET_KEY")
TASKS = ("advisor", "cherries")
SECRET_FILE = "secret_key"
SECRET_WAIT_SECONDS = 2  # For the key that another server is writing at this moment.
PREFIX = "BLACKJACK_"  # Of the variables in the environment.

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Settings:
    """What the host chose, with the defaults for the rest."""

    folder: Path
    secret_key: str = field(repr=False)
    database_url: str | None = field(default=None, repr=False)  # None for SQLite in the folder.
    starting_cherries: int = 10
    decks: int = 6
    session_days: int = 30
    course: str = ""
    tasks: tuple[str, ...] = TASKS
    advisor_note: str = ""
    cherries_note: str = ""

    def by_name(self) -> dict[str, Any]:
        """Return the settings under the names that `config.toml` has for them."""
        return {name: getattr(self, name.lower()) for name in NAMES}


def load_settings(chosen_folder: str | Path | None = None) -> Settings:
    """Return the settings of an instance folder, or raise a `SetupError` that says why not."""
    folder = prepare_folder(chosen_folder)
    values = _chosen_values(folder)
    if "SECRET_KEY" not in values:
        values["SECRET_KEY"] = stored_secret(folder)
    return _settings(folder, values)


def read_settings(chosen_folder: str | Path | None) -> Settings:
    """Return the settings for a command that serves nothing. This creates no folder and no key."""
    named = _named_folder(chosen_folder)
    if named and not named.is_dir():
        raise SetupError(f"There is no instance folder {named}; check its name.")
    folder = named or _default_folder()
    return _settings(folder, {"SECRET_KEY": ""} | _chosen_values(folder))


def _settings(folder: Path, values: dict[str, Any]) -> Settings:
    """Add the defaults to what the host has given."""
    return Settings(folder, **{name.lower(): value for name, value in values.items()})


def _chosen_values(folder: Path) -> dict[str, Any]:
    """Return only the settings that the host has given, by name. This creates no secret key."""
    return _from_file(folder / "config.toml") | _from_environment()


def settings_source(folder: Path) -> str:
    """Say whether there is a settings file, so that a misnamed or misplaced one is noticed."""
    path = folder / "config.toml"
    found = "Settings were read from" if path.exists() else "There is no settings file"
    return f"{found} {path}"


def _from_environment() -> dict[str, Any]:
    """Read the BLACKJACK_ variables. An empty one counts as unset."""
    known = (*NAMES, "INSTANCE")
    for variable in sorted(os.environ):
        name = variable.upper().removeprefix(PREFIX)
        if variable.upper().startswith(PREFIX) and variable.removeprefix(PREFIX) not in known:
            advice = _suggestion(name, known, PREFIX)
            logger.warning("Warning: %r in the environment is ignored; %s", variable, advice)
    return {
        name: _checked(name, text, f"{PREFIX}{name} in the environment")
        for name in NAMES
        if (text := os.environ.get(PREFIX + name))
    }


def _from_file(path: Path) -> dict[str, Any]:
    """Read a settings file, whose names may be in any letter case."""
    values: dict[str, Any] = {}
    for written, value in _read_toml(path).items():
        name = written.upper()
        if name not in NAMES:
            raise SetupError(f"Unknown setting {written!r} in {path}; {_suggestion(name, NAMES)}")
        if name in values:
            raise SetupError(f"{name} is set twice in {path}; remove one of the lines.")
        values[name] = _checked(name, value, f"{name} in {path}")
    return values


def _read_toml(path: Path) -> dict[str, Any]:
    """Parse a file that need not exist."""
    try:
        # Lines that were copied from a web page often have no-break spaces.
        return tomllib.loads(files.decode(path.read_bytes()).replace("\u00a0", " "))
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise SetupError(f"Cannot read {path} ({error.strerror}); make it readable.") from error
    except (ValueError, RecursionError) as error:
        raise SetupError(
            f'{path} is not valid TOML: {error}; write each line like DECKS = 6 or NAME = "text", '
            "with straight quotes. Put several lines, or a backslash, between ''' and '''."
        ) from error


def _suggestion(unknown: str, known: tuple[str, ...], prefix: str = "") -> str:
    """Say which name may have been meant."""
    if close := difflib.get_close_matches(unknown, known, n=1):
        return f"did you mean {prefix}{close[0]}?"
    return f"use only {', '.join(prefix + name for name in known)}."


def _checked(name: str, value: object, where: str) -> object:
    """Return a setting's value if it is a valid one. Text may be secret, so it is not quoted."""
    if name == "TASKS":
        return _checked_tasks(value, where)
    if name not in NUMBER_RANGES:
        if not isinstance(value, str) or not (value.strip() or name in FREE_TEXTS):
            raise SetupError(f"{where} is not usable; make it text in quotes, or remove it.")
        return value
    lowest, highest = NUMBER_RANGES[name]
    number = whole_number(str(value))
    if number is None or not lowest <= number <= highest:
        raise SetupError(
            f"{where} is {value!r:.40}; make it a whole number from {lowest} to {highest}."
        )
    return number


def _checked_tasks(value: object, where: str) -> tuple[str, ...]:
    """Read a list of tasks. The environment has only text, such as `advisor,cherries`."""
    listed = value if isinstance(value, list) else re.findall(r"""[^][\s,"']+""", str(value))
    names = {str(name).strip().lower() for name in listed}
    if not names or not names.issubset(TASKS):
        raise SetupError(
            f'{where} is {value!r:.60}; make it ["advisor"], ["cherries"] or a list of both.'
        )
    return tuple(task for task in TASKS if task in names)


def prepare_folder(chosen: str | Path | None) -> Path:
    """Find the instance folder, create it if need be, and make sure that it can be written."""
    folder = _named_folder(chosen) or _default_folder()
    if _is_in_virtual_environment(folder):
        raise SetupError(
            f"The instance folder {folder} is inside the virtual environment, where a "
            "reinstall would delete it; choose another with --instance."
        )
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # In a read-only folder on Windows, `tempfile` would retry for hours.
        probe = folder / f".draft-{secrets.token_hex(8)}"
        probe.touch(exist_ok=False)
        probe.unlink()
    except OSError as error:
        raise SetupError(
            f"Cannot write to the instance folder {folder} ({error.strerror}); "
            "make it a writable folder, or choose another with --instance."
        ) from error
    return folder


def stored_secret(folder: Path) -> str:
    """Return the folder's secret key, which is generated on first use."""
    path = folder / SECRET_FILE
    try:
        with suppress(FileExistsError):
            _create_private_file(path, secrets.token_hex(32))
        deadline = time.monotonic() + SECRET_WAIT_SECONDS
        while not path.stat().st_size and time.monotonic() < deadline:
            time.sleep(0.02)
        secret = path.read_text(encoding="utf-8", errors="replace").strip()
    except OSError as error:
        raise SetupError(
            f"Cannot use {path} ({error.strerror}); let this user read and write it, "
            "or set SECRET_KEY."
        ) from error
    if not secret:
        raise SetupError(f"{path} is empty; delete it, and a new key will be generated.")
    return secret


def _create_private_file(path: Path, text: str) -> None:
    """Write a new file. Of servers that start together, all but one get `FileExistsError`."""
    handle = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    try:
        os.write(handle, text.encode())
        os.fsync(handle)
    finally:
        os.close(handle)


def _named_folder(chosen: str | Path | None) -> Path | None:
    """Return the instance folder that an option or the environment names, if one does."""
    named = chosen or os.environ.get("BLACKJACK_INSTANCE")
    return Path(named).expanduser().resolve() if named else None


def _default_folder() -> Path:
    """Return `instance/` in a clone, and otherwise the user's data folder."""
    if not (IS_INSTALLED_COPY or _is_in_virtual_environment(ROOT)):
        return ROOT / "instance"
    return platformdirs.user_data_path("blackjack-lab", appauthor=False)


def _is_in_virtual_environment(path: Path) -> bool:
    """Say whether a path lies in the virtual environment that this code runs in."""
    return sys.prefix != sys.base_prefix and path.is_relative_to(Path(sys.prefix).resolve())
