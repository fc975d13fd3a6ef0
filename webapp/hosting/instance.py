"""The instance folder, where a server keeps its settings, its secret and its database."""

import os
import secrets
import sys
from pathlib import Path

import platformdirs

from webapp.errors import SetupError

PACKAGE = Path(__file__).resolve().parents[1]
SECRET_FILE = "secret_key"


def checkout() -> Path | None:
    """Return the checkout that this code runs from, or None if it is an installed copy."""
    return None if (PACKAGE / "templates").is_dir() else PACKAGE.parent


def prepare_folder(chosen: str | Path | None) -> Path:
    """Find the instance folder, create it if need be, and make sure that it can be written."""
    named = chosen or os.environ.get("BLACKJACK_INSTANCE")
    folder = Path(named).expanduser().resolve() if named else _default_folder()
    if _is_in_virtual_environment(folder):
        raise SetupError(
            f"The instance folder {folder} is inside the virtual environment, where a "
            "reinstall would delete it; choose another with --instance."
        )
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        probe = folder / _draft_name()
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
        if not path.exists():
            _publish(path, secrets.token_hex(32))
        secret = path.read_text(encoding="utf-8", errors="replace").strip()
    except OSError as error:
        raise SetupError(
            f"Cannot use {path} ({error.strerror}); let this user read and write it, "
            "or set SECRET_KEY."
        ) from error
    if not secret:
        raise SetupError(f"{path} is empty; delete it, and a new key will be generated.")
    return secret


def _publish(path: Path, text: str) -> None:
    """Create a private file whole, unless another process gets there first.

    A hard link appears at once with all its content, and fails if the name is taken. So servers
    that start together all end up reading the same key.
    """
    draft = path.with_name(_draft_name())
    handle = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    try:
        with os.fdopen(handle, "w") as file:
            file.write(text)
            file.flush()
            os.fsync(handle)
        os.link(draft, path)
    except FileExistsError:
        pass
    finally:
        draft.unlink()


def _draft_name() -> str:
    """Name a short-lived file. On Windows, `tempfile` would retry almost for ever."""
    return f".draft-{secrets.token_hex(8)}"


def _default_folder() -> Path:
    """Return `instance/` in a checkout, and otherwise the user's data folder."""
    root = checkout()
    if root and not _is_in_virtual_environment(root):
        return root / "instance"
    return platformdirs.user_data_path("blackjack-lab", appauthor=False)


def _is_in_virtual_environment(path: Path) -> bool:
    """Say whether a path lies in the virtual environment that this code runs in."""
    return sys.prefix != sys.base_prefix and path.is_relative_to(Path(sys.prefix).resolve())
