"""Wraps a command in bubblewrap: no network, and no files but the system's and one student's."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from webapp.common.errors import SetupError
from webapp.marking.runner.runs import MAX_FILE_BYTES, MAX_PROCESSES, Command

NOBODY = 65534  # Root runs the sandbox as this user, because no limit on processes binds root.
INSIDE = "/work"  # Where a student's folder appears.
_SYSTEM_FOLDERS = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
_ETC_FILES = ("alternatives", "ld.so.cache", "java*")  # All that compilers need of /etc.
_DEVICES = ("--dev-bind", "/dev/urandom", "/dev/urandom")
_VARIABLES = (("PATH", "/usr/bin:/bin"), ("LANG", "C.UTF-8"), ("TERM", "xterm"))
APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
APPARMOR_ADVICE = (
    "AppArmor forbids bubblewrap to ordinary users here, as on Ubuntu 24.04. Allow it until the "
    "next reboot with: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0"
)
HOW_TO_GET_ONE = (
    "On Linux, install bubblewrap (apt install bubblewrap, or dnf install bubblewrap) and allow "
    "unprivileged user namespaces. On Windows use WSL, and on macOS a Linux virtual machine. "
    "Or give --no-sandbox, which runs students' code with all your rights."
)


class Sandbox(NamedTuple):
    """How students' code is confined. With no `wrapper`, it is not."""

    wrapper: tuple[str, ...] = ()  # The command that goes before a student's: `bwrap` and options.
    user: int | None = None  # The one that it runs as, if that is not the instructor.

    def find(self, *names: str) -> str | None:
        """Return the first of some programs that is on the PATH, and visible in the sandbox."""
        folders = os.get_exec_path()
        paths = (shutil.which(name, path=folder) for name in names for folder in folders)
        return next((p for p in paths if p and (not self.wrapper or _is_visible_inside(p))), None)

    def path_inside(self, folder: Path) -> str:
        """Return the path at which a command sees its student's folder."""
        return INSIDE if self.wrapper else str(folder)

    def command(self, arguments: list[str], folder: Path, *, builds: bool = False) -> Command:
        """Confine a command. Only a build may write to the student's folder."""
        if not self.wrapper:
            return Command(tuple(arguments), folder)
        # A compiled program needs few mounts, and they are most of what starting it costs.
        needs = _DEVICES if arguments[0].startswith(INSIDE) else _mounts_for_tools()
        mount = (*needs, "--bind" if builds else "--ro-bind", str(folder), INSIDE)
        start = ("--remount-ro", "/", "--chdir", INSIDE if builds else "/tmp")
        limit = ("prlimit", f"--nproc={2 * MAX_PROCESSES}")  # Threads count too.
        line = (*self.wrapper, *mount, *start, "--", *limit, *arguments)
        return Command(line, Path("/"), is_sandboxed=True, variables=_VARIABLES)


def working_sandbox(folder: Path) -> Sandbox:
    """Return a sandbox that has been seen to work on a folder, or say how to get one."""
    if sys.platform == "win32":
        raise NotImplementedError  # Never reached on Windows, but mypy cannot know.
    program = shutil.which("bwrap") if sys.platform == "linux" else None
    if program is None:
        raise SetupError(
            f"There is no sandbox, since bubblewrap is not installed. {HOW_TO_GET_ONE}"
        )
    cause = ""
    for user in (NOBODY, None) if os.geteuid() == 0 else (None,):
        for size in (("--size", str(MAX_FILE_BYTES)), ()):  # Versions before 0.7 lack --size.
            sandbox = Sandbox(
                (*_as_user(user), program, *_options(), *size, "--tmpfs", "/tmp"), user
            )
            trial = sandbox.command(["true"], folder).arguments
            try:
                subprocess.run(trial, capture_output=True, check=True, env=dict(_VARIABLES))
            except (OSError, subprocess.CalledProcessError) as error:
                cause = getattr(error, "stderr", b"").decode(errors="replace").strip()
            else:
                return sandbox
    is_restricted = APPARMOR_SWITCH.exists() and APPARMOR_SWITCH.read_text().strip() == "1"
    advice = APPARMOR_ADVICE if is_restricted else HOW_TO_GET_ONE
    raise SetupError(f"The sandbox does not work here ({cause:.200}). {advice}")


def _as_user(user: int | None) -> tuple[str, ...]:
    """Return a command that changes the user. `Popen(user=...)` would start far more slowly."""
    return ("setpriv", f"--reuid={user}", f"--regid={user}", "--clear-groups") if user else ()


def _options() -> list[str]:
    """Return what every sandbox has: new namespaces, the system's programs, and little else."""
    options = ["--unshare-all", "--die-with-parent", "--cap-drop", "ALL"]
    for path in map(Path, _SYSTEM_FOLDERS):
        if path.is_symlink():
            options += ["--symlink", str(path.readlink()), str(path)]
        elif path.exists():
            options += ["--ro-bind", str(path), str(path)]
    return options


def _mounts_for_tools() -> list[str]:
    """Return the further mounts that compilers and interpreters need."""
    paths = [str(path) for pattern in _ETC_FILES for path in Path("/etc").glob(pattern)]
    settings = [word for path in paths for word in ("--ro-bind", path, path)]
    return [*settings, "--proc", "/proc", "--dev", "/dev", "--remount-ro", "/dev"]


def _is_visible_inside(program: str) -> bool:
    """Say whether a program, and whatever it links to, lies among the system's files."""
    paths = Path(program), Path(program).resolve()
    return all(any(path.is_relative_to(folder) for folder in _SYSTEM_FOLDERS) for path in paths)
