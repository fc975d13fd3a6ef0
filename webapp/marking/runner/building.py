"""Builds a student's program in the sandbox.

Code that is right on the student's own machine should build here too. So the compiler gets lenient
flags, and `compat/` supplies what other compilers have.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from webapp.common.errors import SetupError
from webapp.common.files import as_utf8_path
from webapp.marking.runner import compat
from webapp.marking.runner.pipe import run_piped
from webapp.marking.runner.projects import HEADERS, INCLUDE, Project, Sources, included_by
from webapp.marking.runner.runs import MEGABYTE, Command, Run
from webapp.marking.runner.sandbox import Sandbox

BUILD_SECONDS = 20
MIN_FREE_BYTES = 4 * MEGABYTE  # With less room than this, a build may have failed for lack of it.
FLAGS = ("-w", "-pipe", "-fdiagnostics-color=never", "-D_tmain=main")
C_FLAGS = (
    *("-std=gnu17", "-fcommon", "-Wno-implicit-int", "-Wno-implicit-function-declaration"),
    *("-Wno-return-type", "-Wno-int-conversion", "-Wno-incompatible-pointer-types"),
)
C23_FLAGS = ("-std=gnu2x", "-include", ".compat/c23.h")  # These follow the C_FLAGS.
# Each of these is used if the compiler knows it. Without the last two, gcc 13 and later, and clang,
# make a C++ function crash if it ends without a `return`.
OPTIONAL_FLAGS = ("-fpermissive", "-fno-unreachable-traps", "-fno-strict-return")
ADDED = "added_by_mark"  # What the compiler calls the lines that we append to a student's file.
# A line with one of |#" may be quoting the student's source.
_DISK_FULL = re.compile(r"""(?m)^[^|#"\n]*: '?(?:No space left on device|Disk quota exceeded)'?$""")
JAVA_OPTIONS = ("-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData")


class NotInstalledError(Exception):
    """A language cannot be run here. That is no fault of the student's."""


class Build(NamedTuple):
    """The outcome of building one program."""

    command: Command | None  # None if it does not compile.
    files: list[PurePosixPath]  # The student's files that went into it.
    compiler_error: str = ""  # The compiler's own words, if it does not.
    may_compile_elsewhere: bool = False  # Whether the student's own compiler may well accept it.


class Builder(NamedTuple):
    """The compilers of this machine, and the compatibility files that every C program is given."""

    sandbox: Sandbox
    compat: Path  # A folder with the stand-in headers, and the object files to link.
    c: tuple[str, ...]  # A compiler with its flags.
    cpp: tuple[str, ...] | None

    def build(self, project: Project, sources: Sources, folder: Path, endings: Sources) -> Build:
        """Build a project in an empty folder.

        `endings` are lines of C to append to some files. They are left out if they do not compile.
        """
        if project.language == "C":
            return self._build_c(project, sources, folder, endings)
        if project.language == "Java":
            return self._build_java(project, sources, folder)
        python = self.sandbox.find("python3", "python")
        if python is None:
            raise NotInstalledError("Python is not installed among the system's programs")
        files = [project.main, *project.others]
        self._write({path: sources[path] for path in files}, folder)
        script = f"{self.sandbox.path_inside(folder)}/{project.main}"
        run = self._compile([python, "-I", "-m", "py_compile", script], folder)
        compiler_error = self._error_in(run, folder)
        command = self.sandbox.command([python, "-B", "-s", script], folder)
        return Build(None if compiler_error else command, files, compiler_error)

    def _build_c(self, project: Project, sources: Sources, folder: Path, endings: Sources) -> Build:
        """Try both C and C++, with the project's other files and then without."""
        shutil.copytree(self.compat, folder / ".compat")
        includes = {
            f"-iquote./{_lower(path).parent}" for path in sources if path.suffix.lower() in HEADERS
        }
        first = None
        for compiler, files in self._attempts(project, sources):
            arguments = [*compiler, *sorted(includes), *(f"./{_lower(path)}" for path in files)]
            run = self._compile_c(arguments, sources, endings, folder)
            if endings and ADDED.encode() in run.all_printed.errors:
                run = self._compile_c(arguments, sources, {}, folder)
            compiler_error, used = self._error_in(run, folder), included_by(files, sources)
            if not compiler_error:
                program = f"{self.sandbox.path_inside(folder)}/.program"
                return Build(self.sandbox.command([program], folder), used)
            texts = (sources[path] for path in used)
            is_unsure = compat.may_compile_elsewhere(_errors_of(run), texts)
            first = first or Build(None, used, compiler_error, is_unsure or run.was_stopped)
            if run.was_stopped:  # Another attempt would only take as long again.
                break
        assert first is not None
        return first

    def _compile_c(
        self, arguments: list[str], sources: Sources, endings: Sources, folder: Path
    ) -> Run:
        """Compile and link. While names are missing, try again with other compilers' extras."""
        texts = {path: _made_portable(text) for path, text in sources.items()}
        texts |= {
            path: f'{texts[path]}\n#line 1 "{ADDED}"\n{ending}' for path, ending in endings.items()
        }
        self._write({_lower(path): text for path, text in texts.items()}, folder)
        objects = sorted(f".compat/{path.name}" for path in self.compat.glob("*.o"))
        line = [*arguments, "-I.compat", "-x", "none", *objects, "-lm", "-ldl", "-o", ".program"]
        run, defined = self._compile(line, folder), set[str]()
        # C++ is first retried with more headers alone, since our `max` would break `std::max`.
        tries_headers_alone = "c++" in arguments
        while run.exit_status and (missing := compat.missing_names(_errors_of(run)) - defined):
            defined |= set() if tries_headers_alone else missing
            tries_headers_alone = False
            self._write({PurePosixPath(".compat/wanted.h"): compat.extras_header(defined)}, folder)
            run = self._compile([*line, "-include", ".compat/wanted.h"], folder)
        return run

    def _attempts(
        self, project: Project, sources: Sources
    ) -> Iterator[tuple[tuple[str, ...], list[PurePosixPath]]]:
        """Yield the ways to compile a project, the likeliest first."""
        everything = [project.main, *project.others]
        is_c = all(path.suffix.lower() == ".c" for path in everything)
        is_c &= not re.search(r"(?m)^\s*#\s*include\s*<iostream", sources[project.main])
        if not (is_c or self.cpp):
            raise NotInstalledError("It is in C++, but there is no compiler for that (install g++)")
        text = "\n".join(sources[path] for path in included_by(everything, sources))
        as_c = [(*self.c, *C23_FLAGS), self.c] if compat.seems_to_be_c23(text) else [self.c]
        as_cpp = [self.cpp] if self.cpp else []
        for files in (everything, [project.main]) if project.others else (everything,):
            yield from ((way, files) for way in (as_c + as_cpp if is_c else as_cpp + as_c))

    def _build_java(self, project: Project, sources: Sources, folder: Path) -> Build:
        """Name each file after its class, since Moodle, Canvas or a student may have renamed it."""
        javac, java = self.sandbox.find("javac"), self.sandbox.find("java")
        if not (javac and java):
            raise NotInstalledError("Java is not installed among the system's programs")
        files = [project.main, *project.others]
        named = {
            PurePosixPath(f"{_public_class(sources[p]) or p.stem}.java"): sources[p] for p in files
        }
        self._write(named, folder)
        options = [f"-J{option}" for option in JAVA_OPTIONS] + ["-encoding", "UTF-8", "-d", "."]
        run = self._compile([javac, *options, *(f"./{path}" for path in named)], folder)
        compiler_error = self._error_in(run, folder)
        start = [java, *JAVA_OPTIONS, "-cp", self.sandbox.path_inside(folder)]
        command = self.sandbox.command([*start, _main_class(sources[project.main])], folder)
        return Build(None if compiler_error else command, files, compiler_error)

    def _write(self, sources: Sources, folder: Path) -> None:
        """Write files as UTF-8, where the sandbox's user can build them."""
        if sys.platform == "win32":
            raise NotImplementedError  # Never reached on Windows, but mypy cannot know.
        for path, text in sources.items():
            file = folder / as_utf8_path(str(path))
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, encoding="utf-8", errors="replace")
        for made in (folder, *folder.rglob("*")) if self.sandbox.user else ():
            os.chown(made, self.sandbox.user or 0, -1)

    def _compile(self, arguments: list[str], folder: Path) -> Run:
        """Run a compiler."""
        return run_piped(self.sandbox.command(arguments, folder, builds=True), "", BUILD_SECONDS)

    def _error_in(self, run: Run, folder: Path) -> str:
        """Return the start of a compiler's error message. It is empty if the compiler succeeded."""
        if not (run.exit_status or run.has_failed):
            return ""
        if _DISK_FULL.search(_errors_of(run)) or shutil.disk_usage(folder).free < MIN_FREE_BYTES:
            raise disk_full_error()
        lines = _errors_of(run).splitlines()[:25]
        said = "\n".join(
            line[:200].replace(self.sandbox.path_inside(folder), ".") for line in lines
        )
        return f"{said}\n{run.failure}".strip() or "The compiler failed without a message."


def disk_full_error() -> SetupError:
    """Return the error for a temporary folder with no room left."""
    folder = tempfile.gettempdir()
    return SetupError(f"The temporary folder {folder} is full. Make room, or set TMPDIR.")


def prepare_builder(sandbox: Sandbox, folder: Path, linked_source: str = "") -> Builder:
    """Compile the compatibility files once, and any other C source that every program is given."""
    c, cpp = sandbox.find("cc", "gcc", "clang"), sandbox.find("c++", "g++", "clang++")
    if c is None:
        raise SetupError("There is no C compiler among the system's programs; install gcc and g++.")
    files = folder / "compat"
    shutil.copytree(compat.FOLDER, files, ignore=shutil.ignore_patterns("__*"))
    files.chmod(0o755)
    for name, text in {**compat.HEADERS, "linked.c": linked_source}.items():
        (files / name).write_text(text, encoding="utf-8")
    done = subprocess.run([c, "-w", "-c", "compat.c", "linked.c"], cwd=files, capture_output=True)
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip()
        raise SetupError(f"The C compiler {c} does not work in {folder}: {cause:.300}")
    for source in files.glob("*.c"):
        source.unlink()
    as_c, as_cpp = (*_with_flags(c, "c"), *C_FLAGS), _with_flags(cpp, "c++") if cpp else None
    return Builder(sandbox, files, as_c, as_cpp)


def _with_flags(compiler: str, language: str) -> tuple[str, ...]:
    """Return a compiler's command for a language, with the optional flags that it takes quietly."""

    def takes(flag: str) -> bool:
        trial = [compiler, flag, "-fsyntax-only", "-x", language, os.devnull]
        return not subprocess.run(trial, capture_output=True).stderr

    return (compiler, *FLAGS, *filter(takes, OPTIONAL_FLAGS), "-x", language)


def _errors_of(run: Run) -> str:
    """Return all that a compiler printed."""
    return b"".join(reversed(run.all_printed)).decode(errors="replace")


def _lower(path: PurePosixPath) -> PurePosixPath:
    """Drop letter case from a path, as Windows and macOS do."""
    return PurePosixPath(str(path).lower())


def _made_portable(source: str) -> str:
    """Let `#include` ignore case and take backslashes, and let C++ take `void main`."""
    source = INCLUDE.sub(lambda found: found[1] + found[2].lower().replace("\\", "/"), source)
    return re.sub(r"\bvoid(?=\s+(?:_t)?main\s*\()", "int ", source.rstrip("\x1a")) + "\n"


def _public_class(source: str) -> str | None:
    """Return the name of a source's public class, after which Java wants the file named."""
    found = re.search(
        r"(?m)^ {0,3}public\s+(?:\w+\s+)?(?:class|interface|enum|record)\s+(\w+)", source
    )
    return found[1] if found else None


def _main_class(source: str) -> str:
    """Return the full name of the outer class that holds `main`."""
    package = re.search(r"(?m)^\s*package\s+([\w.]+)", source)
    before = re.split(r"void\s+main\s*\(", source)[0]
    unindented = re.findall(r"(?m)^(?:\w+ +)*class\s+(\w+)", before)
    outer = unindented or re.findall(r"class\s+(\w+)", before)
    return (f"{package[1]}." if package else "") + (outer[-1] if outer else "Main")
