"""Confines a command of the user's own, for `grade` and `referee`.

It may name any program, script or interpreter. So, unlike in `sandbox.py`, it keeps the user's
environment and can read all the user's files. It can change none, and cannot reach the network.
It gets no PID namespace, where every run would have the same id, and so perhaps the same shuffle.

Both public functions start a trial program, which only a worker of `processes.py` may do.
"""

import errno
import os
import shutil
import stat
import struct
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from webapp.marking.runner.pipe import run_piped
from webapp.marking.runner.processes import CannotRunError, cannot_run
from webapp.marking.runner.runs import Command

MAX_COPY_BYTES = 256 * 1024  # A larger file is hardly a program's own scratch file.
TRIAL_SECONDS = 20
_TMP = Path("/tmp")
_ORIGINALS = _TMP / ".read-only"  # Where the program finds what the scratch folders hide.
_OPTIONS = (
    *("--unshare-user-try", "--unshare-ipc", "--unshare-net", "--cap-drop", "ALL"),
    *("--die-with-parent", "--ro-bind", "/", "/", "--dev", "/dev"),
)
# Bubblewrap's failure to start a program looks like the program's own, so this script tries first.
_TRY_TO_START = """
import subprocess, sys
try: subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).kill()
except OSError as error: sys.exit(error.strerror)
"""
# Linux's number for each kind of processor, with those of its calls that can make a socket: socket,
# socketcall (102) and io_uring_setup (425). Any other processor gets no filter.
_SOCKET_CALLS = (
    (0xC000003E, (41, 0x40000029, 425)),  # x86-64
    (0x40000003, (102, 359, 425)),  # x86
    (0xC00000B7, (198, 425)),  # 64-bit Arm
    (0x40000028, (281, 425)),  # 32-bit Arm
)


def why_unconfined() -> str:
    """Say why no program can be confined here, or nothing if one can."""
    if sys.platform != "linux" or not shutil.which("bwrap"):
        return "bubblewrap is not installed"
    cause = _error_of(Command(("bwrap", *_OPTIONS, "true")))
    return cause and f"bubblewrap does not work here ({cause})"


def confined(arguments: tuple[str, ...], workspace: Path) -> Command:
    """Return a confined command that has been seen to start."""
    no_sockets = workspace / "no-sockets"
    no_sockets.write_bytes(b"".join(_socket_filter()))
    wrapper = (
        *("/bin/sh", "-c", 'exec "$@" 3<"$0"', str(no_sockets)),  # Opens it as file number 3.
        *("bwrap", *_OPTIONS, "--seccomp", "3", *_scratch_mounts(workspace / "scratch", arguments)),
        *("--chdir", str(Path.cwd()), "--"),
    )
    trial = (*wrapper, sys.executable, "-I", "-S", "-c", _TRY_TO_START, *arguments)
    if cause := _error_of(Command(trial)):
        if cause.startswith("bwrap"):
            raise CannotRunError(f"Cannot confine the program ({cause}). See --no-sandbox.")
        raise cannot_run(arguments[0], cause)
    return Command((*wrapper, *arguments), is_sandboxed=True, variables=(*os.environ.items(),))


def _error_of(command: Command) -> str:
    """Run a command, and return why it failed, if it did."""
    run = run_piped(command, "", TRIAL_SECONDS)
    said = run.all_printed.errors.decode(errors="replace").strip()
    return (said[:200] or f"exit status {run.exit_status}") if run.exit_status else ""


def _scratch_mounts(scratch: Path, arguments: tuple[str, ...]) -> list[str]:
    """Make stand-ins for the folders in which a program may expect to write.

    Those are the current one, the temporary ones, and any that it is given or has its script in.
    """
    named = map(Path, filter(os.path.isdir, arguments[1:]))
    scripts = (Path(name).parent for name in filter(os.path.isfile, arguments[1:]))
    usual = Path.cwd(), _TMP, Path(tempfile.gettempdir())
    wanted = {path.resolve() for path in (*usual, *named, *scripts)} - {Path("/")}
    # One that lies within another is part of that one's stand-in, as are the folders in between.
    outermost = {folder for folder in wanted if wanted.isdisjoint(folder.parents)}
    folders = wanted | {
        parent
        for folder in wanted
        for parent in folder.parents
        if not outermost.isdisjoint(parent.parents)
    }
    scratch.mkdir(mode=0o700)
    for folder in sorted(folders, reverse=True):  # The innermost first.
        _fill(_within(scratch, folder), folder)
    mounts = [("--bind", _within(scratch, folder), folder) for folder in outermost]
    return [str(word) for mount in (*mounts, ("--ro-bind", "/", _ORIGINALS)) for word in mount]


def _fill(stand_in: Path, folder: Path) -> None:
    """Copy a folder's small data files, which a program may overwrite, and link to all the rest."""
    stand_in.mkdir(parents=True, exist_ok=True)
    for path in folder.glob("*"):
        # It may have just gone, be closed to the user, or have a stand-in of its own.
        with suppress(FileNotFoundError, PermissionError, FileExistsError):
            found = path.lstat()
            is_data = stat.S_ISREG(found.st_mode) and not found.st_mode & stat.S_IXUSR
            if is_data and found.st_size <= MAX_COPY_BYTES and os.access(path, os.W_OK):
                shutil.copy2(path, stand_in)
            elif path != _ORIGINALS:
                (stand_in / path.name).symlink_to(_within(_ORIGINALS, path))


def _within(root: Path, path: Path) -> Path:
    """Return where an absolute path lies in another root folder."""
    return root / path.relative_to("/")


def _socket_filter() -> Iterator[bytes]:
    """Yield a seccomp filter that refuses to make sockets.

    A socket that is a file, such as Docker's or the desktop's in /run, works even on a read-only
    mount. The service behind it could then do what the program may not.
    """
    step = struct.Struct("HBBI").pack  # An operation, the steps to skip if true or false, a value.
    load, compare, answer = 0x20, 0x15, 0x06
    call_field, processor_field, refuse, allow = 0, 4, 0x50000 | errno.EACCES, 0x7FFF0000
    for processor, calls in _SOCKET_CALLS:
        for call in calls:
            yield step(load, 0, 0, processor_field) + step(compare, 0, 3, processor)
            yield step(load, 0, 0, call_field) + step(compare, 0, 1, call)
            yield step(answer, 0, 0, refuse)
    yield step(answer, 0, 0, allow)
