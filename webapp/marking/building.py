"""Builds a student's program in the sandbox, forgiving what is right on the student's machine."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from webapp.errors import SetupError
from webapp.marking.pipe import run_piped
from webapp.marking.processes import Command
from webapp.marking.projects import HEADERS, INCLUDE, Project, Sources, included_by
from webapp.marking.sandbox import Sandbox

BUILD_SECONDS = 20
PORTABLE = Path(__file__).with_name("portable")
STAND_INS = ("conio.h", "windows.h", "tchar.h", "stdafx.h", "pch.h", "targetver.h", "sdkddkver.h")
FORGIVING = (
    *("-w", "-fpermissive", "-fcommon", "-pipe", "-fdiagnostics-color=never"),
    *("-Wno-implicit-int", "-Wno-implicit-function-declaration", "-Wno-return-type"),
    *("-Wno-int-conversion", "-Wno-incompatible-pointer-types"),
    *("-Dscanf_s=scanf", "-Dprintf_s=printf", "-D_tmain=main", "-D_TCHAR=char", "-DTCHAR=char"),
)
JAVA_OPTIONS = ("-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData")


class NotInstalledError(Exception):
    """A language cannot be run here. That is no fault of the student's."""


class Build(NamedTuple):
    """The outcome of building one program."""

    command: Command | None  # None if it does not compile.
    files: list[PurePosixPath]  # The student's files that went into it.
    complaint: str = ""  # The compiler's own words.


class Builder(NamedTuple):
    """The compilers of this machine, and the stand-ins that every C program is given."""

    sandbox: Sandbox
    habits: Path  # A folder with the stand-ins' headers and object file.

    def build(self, project: Project, sources: Sources, folder: Path) -> Build:
        """Build a project in an empty folder."""
        if project.language == "C":
            return self._build_c(project, sources, folder)
        if project.language == "Java":
            return self._build_java(project, sources, folder)
        python = self.sandbox.find("python3", "python")
        if python is None:
            raise NotInstalledError("Python is not installed among the system's programs")
        files = [project.main, *project.companions]
        self._write({path: sources[path] for path in files}, folder)
        script = f"{self.sandbox.place_of(folder)}/{project.main}"
        complaint = self._compile([python, "-I", "-m", "py_compile", script], folder)
        command = self.sandbox.command([python, "-B", "-s", script], folder)
        return Build(None if complaint else command, files, complaint)

    def _build_c(self, project: Project, sources: Sources, folder: Path) -> Build:
        """Try both C and C++, with the project's other files and then without."""
        shutil.copytree(self.habits, folder / ".habits")
        self._write({_lower(path): _portable(text) for path, text in sources.items()}, folder)
        folders = sorted(
            {_lower(path).parent for path in sources if path.suffix.lower() in HEADERS}
        )
        first = None
        for compiler, files in self._attempts(project):
            complaint = self._compile(
                [*compiler, *FORGIVING, *(f"-iquote./{it}" for it in folders), "-I.habits"]
                + [f"./{_lower(path)}" for path in files]
                + ["-x", "none", ".habits/habits.o", "-lm", "-o", ".program"],
                folder,
            )
            used = included_by(files, sources)
            if not complaint:
                program = f"{self.sandbox.place_of(folder)}/.program"
                return Build(self.sandbox.command([program], folder), used)
            first = first or Build(None, used, complaint)
            if complaint.endswith("was stopped."):
                break
        assert first is not None
        return first

    def _attempts(self, project: Project) -> Iterator[tuple[list[str], list[PurePosixPath]]]:
        """Yield the ways to compile a project, the likeliest first."""
        c, cpp = self.sandbox.find("cc", "gcc", "clang"), self.sandbox.find("c++", "g++", "clang++")
        everything = [project.main, *project.companions]
        is_c = all(path.suffix.lower() == ".c" for path in everything)
        if not (is_c or cpp):
            raise SetupError(
                "A submission is in C++, but there is no compiler for it; install g++."
            )
        ways = [[str(c), "-std=gnu17", "-x", "c"], *([[cpp, "-x", "c++"]] if cpp else [])]
        for files in (everything, [project.main]) if project.companions else (everything,):
            yield from ((way, files) for way in (ways if is_c else ways[::-1]))

    def _build_java(self, project: Project, sources: Sources, folder: Path) -> Build:
        """Name each file after its class, whatever a site or a student has renamed it to."""
        javac, java = self.sandbox.find("javac"), self.sandbox.find("java")
        if not (javac and java):
            raise NotInstalledError("Java is not installed among the system's programs")
        files = [project.main, *project.companions]
        named = {
            PurePosixPath(f"{_public_class(sources[p]) or p.stem}.java"): sources[p] for p in files
        }
        self._write(named, folder)
        options = [f"-J{option}" for option in JAVA_OPTIONS] + ["-encoding", "UTF-8", "-d", "."]
        complaint = self._compile([javac, *options, *(f"./{path}" for path in named)], folder)
        start = [java, *JAVA_OPTIONS, "-cp", self.sandbox.place_of(folder)]
        command = self.sandbox.command([*start, _main_class(sources[project.main])], folder)
        return Build(None if complaint else command, files, complaint)

    def _write(self, sources: Sources, folder: Path) -> None:
        """Write files as UTF-8, where the sandbox's user can build them."""
        for path, text in sources.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text, encoding="utf-8", errors="replace")
        for made in (folder, *folder.rglob("*")) if self.sandbox.user else ():
            os.chown(made, self.sandbox.user or 0, -1)

    def _compile(self, arguments: list[str], folder: Path) -> str:
        """Run a compiler. Return its complaint, which is empty if it succeeded."""
        run = run_piped(self.sandbox.command(arguments, folder, builds=True), "", BUILD_SECONDS)
        if not (run.exit_status or run.failure):
            return ""
        lines = (run.errors + run.output).decode(errors="replace").splitlines()[:25]
        said = "\n".join(line[:200].replace(self.sandbox.place_of(folder), ".") for line in lines)
        return f"{said}\n{run.failure or ''}".strip() or "The compiler failed without a message."


def prepare_builder(sandbox: Sandbox, folder: Path) -> Builder:
    """Compile the stand-ins once. If that fails, no student is to blame."""
    compiler = sandbox.find("cc", "gcc", "clang")
    if compiler is None:
        raise SetupError("There is no C compiler among the system's programs; install gcc and g++.")
    habits = folder / "habits"
    habits.mkdir()
    for name in STAND_INS:
        shutil.copyfile(PORTABLE / "habits.h", habits / name)
    command = [compiler, "-w", "-c", str(PORTABLE / "habits.c"), "-o", str(habits / "habits.o")]
    if (done := subprocess.run(command, capture_output=True, text=True)).returncode:
        raise SetupError(f"The C compiler {compiler} does not work: {done.stderr.strip():.300}")
    return Builder(sandbox, habits)


def _lower(path: PurePosixPath) -> PurePosixPath:
    """Drop letter case from a path, as Windows and macOS do."""
    return PurePosixPath(str(path).lower())


def _portable(source: str) -> str:
    """Let `#include` ignore case and take backslashes, and let C++ take `void main`."""
    source = INCLUDE.sub(lambda it: it[1] + it[2].lower().replace("\\", "/"), source)
    return re.sub(r"\bvoid(?=\s+(?:_t)?main\s*\()", "int ", source.rstrip("\x1a")) + "\n"


def _public_class(source: str) -> str | None:
    """Return the name that Java demands of a file."""
    found = re.search(
        r"(?m)^ {0,3}public\s+(?:\w+\s+)?(?:class|interface|enum|record)\s+(\w+)", source
    )
    return found[1] if found else None


def _main_class(source: str) -> str:
    """Return the full name of the outer class that holds `main`."""
    package = re.search(r"(?m)^\s*package\s+([\w.]+)", source)
    before = re.split(r"void\s+main\s*\(", source)[0]
    outer = re.findall(r"(?m)^(?:\w+ +)*class\s+(\w+)", before) or re.findall(
        r"class\s+(\w+)", before
    )
    return (f"{package[1]}." if package else "") + (outer[-1] if outer else "Main")
