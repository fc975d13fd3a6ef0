"""Finds the programs among one student's source files."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from webapp.common.syntax import defines_main

C_FILES = (".c", ".cpp", ".cc", ".cxx", ".c++")
HEADERS = (".h", ".hpp", ".hh")
SOURCE_FILES = (*C_FILES, *HEADERS, ".py", ".java")
Sources = dict[PurePosixPath, str]

_BACKUP = re.compile(r"(?i)(?:.*[ _-])?(?:back-?ups?|bak|old)(?:[ _-].*|\d*)")
INCLUDE = re.compile(r'(?m)^([ \t]*#[ \t]*include[ \t]*[<"])([^>"\n]+)')


class Project(NamedTuple):
    """One program: the file with its `main`, and the files that may belong to it."""

    main: PurePosixPath
    others: tuple[PurePosixPath, ...]

    @property
    def language(self) -> str:
        """Its language. C stands for C++ too."""
        return {".py": "Python", ".java": "Java"}.get(self.main.suffix.lower(), "C")


def projects_in(sources: Sources) -> list[Project]:
    """Return one project for each file that can be started. Copies of a file count once."""
    mains = [path for path in sources if _is_main(path, sources)]
    mains = [path for path in mains if not _is_backup(path)] or mains
    if not mains:  # So that the compiler can say what is wrong.
        mains = [path for path in sources if path.suffix.lower() in (*C_FILES, ".java")][:1]
    distinct = {sources[path]: path for path in reversed(mains)}
    return [
        Project(main, tuple(_other_files(main, mains, sources)))
        for main in sorted(distinct.values())
    ]


def included_by(paths: list[PurePosixPath], sources: Sources) -> list[PurePosixPath]:
    """Return some files, and all of the student's that they include, however indirectly."""
    found = [*paths]
    for path in found:  # The list grows as it is read.
        names = {re.split(r"[/\\]", name)[-1].lower() for _, name in INCLUDE.findall(sources[path])}
        for name in sorted(names):
            alike = [other for other in sources if other.name.lower() == name]
            beside = [other for other in alike if other.parent == path.parent]
            found += [other for other in (beside or alike)[:1] if other not in found]
    return found


def _is_backup(path: PurePosixPath) -> bool:
    """Say whether a file lies in a folder with a name such as `backup` or `old`."""
    return any(map(_BACKUP.fullmatch, path.parts[:-1]))


def _is_main(path: PurePosixPath, sources: Sources) -> bool:
    """Say whether a file has a `main`, or is a Python file that no other imports."""
    if path.suffix.lower() == ".py":
        imports = re.compile(rf"(?m)^\s*(?:from|import) +{re.escape(path.stem)}\b")
        is_imported = any(imports.search(text) for other, text in sources.items() if other != path)
        return bool(sources[path].strip()) and not is_imported
    return path.suffix.lower() not in HEADERS and defines_main(sources[path])


def _other_files(
    main: PurePosixPath, mains: list[PurePosixPath], sources: Sources
) -> Iterator[PurePosixPath]:
    """Yield the files to compile with a main file.

    Left out are those that it includes, those in the folder of a different main file, backups,
    and copies of a file that lies beside the main one.
    """
    kinds = C_FILES if main.suffix.lower() in C_FILES else (main.suffix.lower(),)
    included = included_by([main], sources)
    taken = {other.parent for other in mains} - {main.parent}
    for path in sources:
        is_free = path not in (*mains, *included) and path.parent not in taken
        is_copy = path.parent != main.parent and (
            _is_backup(path) or main.with_name(path.name) in sources
        )
        if is_free and not is_copy and path.suffix.lower() in kinds:
            yield path
