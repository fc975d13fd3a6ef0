"""The temporary folder in which programs are built, and the proof that building works there."""

import errno
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from webapp.common.errors import SetupError
from webapp.marking.runner.building import Builder, disk_full_error
from webapp.marking.runner.processes import CannotRunError
from webapp.marking.runner.projects import Project
from webapp.marking.runner.runs import DEFAULT_TIME_LIMIT
from webapp.marking.runner.terminal import run_on_terminal

PREFIX = "blackjack-lab-"
_MARKER = ".in-use"  # A file in the folder, which its owner keeps locked.
_KNOWN_PROGRAM = (
    '#include <stdio.h>\nint main() { int n; printf("n: "); scanf("%d", &n); printf("%d", n + 1); }'
)


@contextmanager
def workspace() -> Iterator[Path]:
    """Yield a new folder, after removing any that a killed run has left behind."""
    if sys.platform == "win32":
        raise NotImplementedError  # Never reached on Windows, but mypy cannot know.
    import fcntl

    for marker in Path(tempfile.gettempdir()).glob(f"{PREFIX}*/{_MARKER}"):
        with suppress(OSError), marker.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if marker.parent.lstat().st_uid == os.geteuid():
                shutil.rmtree(marker.parent)
    with tempfile.TemporaryDirectory(prefix=PREFIX) as name, Path(name, "lock").open("wb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        Path(lock.name).rename(Path(name, _MARKER))  # So that it is never seen unlocked.
        Path(name).chmod(0o711)  # The sandbox's user must reach its folder, but can list no other.
        try:
            yield Path(name)
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise disk_full_error() from error
            raise


@contextmanager
def build_folder(builder: Builder) -> Iterator[Path]:
    """Yield an empty folder for one program."""
    with tempfile.TemporaryDirectory(dir=builder.compat.parent) as name:
        yield Path(name)


def require_working(builder: Builder) -> None:
    """Build and run a known program, so that a fault of the machine becomes nobody's mark."""
    main = PurePosixPath("known.c")
    with build_folder(builder) as folder:
        build = builder.build(Project(main, ()), {main: _KNOWN_PROGRAM}, folder, {})
        cause = build.compiler_error
        try:
            if build.command:
                run = run_on_terminal(build.command, [("n: ", "41")], DEFAULT_TIME_LIMIT)
                if run.all_printed.output == b"n: 42":
                    return
                cause = run.all_printed.errors.decode(errors="replace") + run.failure
        except CannotRunError as error:
            cause = str(error.__cause__)
    raise SetupError(
        f"A program that is known to be right does not work here ({cause.strip():.300}). The "
        f"temporary folder {tempfile.gettempdir()} may be full, or mounted noexec. Set TMPDIR to "
        "another."
    )
