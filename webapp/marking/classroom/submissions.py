"""Sorts the files of a download by student. It knows these layouts, shown here for the id 7.

- Moodle: `NAME_7_assignsubmission_file/advisor.c`, or the same with `_` in place of the `/`.
- Canvas: `NAME_7_1234_advisor.c`, where 1234 is the file's own id. `LATE_` may follow the name.
  From a quiz, it is `NAME7_question_55_1234_advisor.c`.
- Blackboard: `TITLE_USER_attempt_2026-01-31-12-00-00_advisor.c`.
- Plain: `NAME/advisor.c` or `NAME.c`.

Any of them may lie in a folder for each section, such as `section1/`.
"""

import os
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from webapp.common.errors import SetupError
from webapp.marking.runner.projects import INCLUDE, SOURCE_FILES

_MOODLE = re.compile(
    r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_(?P<rest>.*))?", re.S
)
_CANVAS_QUIZ = re.compile(
    r"(?P<name>.*?)(?P<late>)(?P<id>\d+)_question_\d+_(?P<file>\d+)_(?P<rest>.+)", re.S
)
_CANVAS = re.compile(
    r"(?:(?P<name>.*?)_)??(?P<late>(?i:LATE_))?(?P<id>anon_[A-Za-z0-9]+|\d+)_"
    r"(?:(?P<file>\d+)_|(?=(?:text|link)\.html$))(?P<rest>.+)",
    re.S,
)
_BLACKBOARD = re.compile(
    r"[^_]*_(?P<user>.+?)_attempt_(?P<date>\d{4}(?:-\d\d){2,5})(?:_(?P<rest>.+)|\.txt)", re.S
)
_SECTION = re.compile(r"(?i)(?:section|sect?|period|tutorial)(?:[ _-]*\d\w*|[ _-]+\w{1,3})")
_VERSION = re.compile(r"-\d{1,2}(?=\.\w+$)")  # Canvas names a second version `advisor-1.c`.
_OS_FILE = re.compile(r"__MACOSX|\.DS_Store|\._.*|Thumbs\.db|desktop\.ini")
_USUAL_FILE = re.compile(r"(?i)(?:advis[oe]r|main|cherries|blackjack)\.(?:c|cpp|py|java)")
_UTF8_NAMES = 0x800  # A zip entry's flag.

Parts = tuple[str, ...]


class Site(StrEnum):
    """Whose ids a download or a roster has. Other downloads are matched by name."""

    NONE = ""
    MOODLE = "Moodle"
    CANVAS = "Canvas"


class DownloadedFile(NamedTuple):
    """One file, not yet read."""

    parts: Parts  # Its path within the student's work. Empty for just a folder.
    origin: Path
    entry: int | None = None  # Its place in `origin`, if that is a zip.


@dataclass(frozen=True)
class Sender:
    """The student or the group that a download names."""

    id: str
    name: str
    site: Site = Site.NONE
    is_late: bool = False
    # Canvas's id and name for each file. Feedback goes back as a reply to one of them.
    canvas_files: tuple[tuple[str, str], ...] = ()

    @property
    def key(self) -> tuple[Site, str]:
        """What stays the same from one download to the next, even if a group is renamed."""
        return self.site, self.id


@dataclass
class Submission:
    """All that one student or group handed in."""

    sender: Sender
    files: list[DownloadedFile] = field(default_factory=list)

    def add(self, file: DownloadedFile, sender: Sender) -> None:
        """Add a file, and what its name says about the sender."""
        self.files.append(file)
        canvas_files = dict.fromkeys([*self.sender.canvas_files, *sender.canvas_files])
        self.sender = replace(self.sender, canvas_files=tuple(canvas_files))


def find_submissions(
    source: Path, is_student: Callable[[str], bool] | None = None
) -> tuple[list[Submission], list[str]]:
    """Return the submissions, and the names of the files that an operating system left there.

    Late work may be a single student's folder. For that, `is_student` says whose names are known.
    """
    found = [*_listing(source)]
    os_files = ["/".join(file.parts) for file in found if any(map(_OS_FILE.fullmatch, file.parts))]
    files = [file for file in found if not any(map(_OS_FILE.fullmatch, file.parts))]
    if is_student and (name := _only_student(source, files, is_student)):
        files = [
            file if file.parts[0] == name else file._replace(parts=(name, *file.parts))
            for file in files
        ]
    else:
        files = _without_top_folder(files, is_zip=any(file.entry is not None for file in files))
    sectioned = [pair for pair in map(_section_and_rest, files) if pair[1].parts != ("",)]
    is_canvas = _is_from_canvas([file.parts[0] for _, file in sectioned if len(file.parts) == 1])
    submissions: dict[tuple[str, ...], Submission] = {}
    for section, file in sectioned:
        sender, parts = (
            _moodle(file.parts)
            or _blackboard(file.parts)
            or (is_canvas and _canvas(file.parts))
            or _plain(file.parts)
        )
        key = sender.site, sender.id, sender.name, section
        submissions.setdefault(key, Submission(sender)).add(file._replace(parts=parts), sender)
    if not submissions:
        raise SetupError(f"There are no submissions in {source}.")
    ids = Counter(key[:3] for key in submissions)
    for (*who, section), submission in submissions.items():
        if ids[tuple(who)] > 1:  # Two students of one name, in different sections.
            submission.sender = replace(submission.sender, id=f"{section}/{submission.sender.id}")
    return [*submissions.values()], os_files


def _only_student(
    source: Path, files: list[DownloadedFile], is_student: Callable[[str], bool]
) -> str | None:
    """If the files are one student's folder in the plain layout, return that folder's name."""
    paths = [file.parts for file in files]
    is_zip = source.suffix.lower() == ".zip"
    name = _parts_of(source.resolve() if is_zip or source.is_dir() else source.resolve().parent)[-1]
    if len({parts[0] for parts in paths}) == 1 and len(paths[0]) > 1 and is_zip:
        name, paths = paths[0][0], [parts[1:] for parts in paths]
    elif is_zip:
        name = name[: -len(".zip")]
    has_usual_file = any(len(parts) == 1 and _USUAL_FILE.fullmatch(parts[0]) for parts in paths)
    is_from_site = any(map(_is_from_site, paths))
    return name if (is_student(name) or has_usual_file) and not is_from_site else None


def _is_from_site(parts: Parts) -> bool:
    """Say whether a path has the layout of any site."""
    return any(site(parts) for site in (_moodle, _canvas, _blackboard))


def _section_and_rest(file: DownloadedFile) -> tuple[str, DownloadedFile]:
    """Take a folder such as `section1` off the start of a path."""
    if len(file.parts) > 1 and _SECTION.fullmatch(file.parts[0]):
        return file.parts[0], file._replace(parts=file.parts[1:])
    return "", file


def _is_from_canvas(names: list[str]) -> bool:
    """Say whether most names have Canvas's form, and not just by chance like `cs_101_3_a.c`."""
    senders = [found[0] for name in names if (found := _canvas((name,)))]
    files = [(sender.id, file_id) for sender in senders for file_id, _ in sender.canvas_files]
    is_by_chance = len(set(files)) < len(files) and len({sender.name for sender in senders}) == 1
    return 2 * len(senders) > len(names) and not is_by_chance


def name_in(entry: zipfile.ZipInfo) -> Parts:
    """Return a zip entry's path. Many programs write UTF-8 without saying so, or backslashes."""
    name = entry.filename
    if not entry.flag_bits & _UTF8_NAMES:
        raw = name.encode("cp437", errors="replace")
        name = name if "\ufffd" in raw.decode(errors="replace") else raw.decode()
    return PurePosixPath(unicodedata.normalize("NFC", name).replace("\\", "/")).parts


def _listing(source: Path) -> Iterator[DownloadedFile]:
    """List a folder, a zip or one file. A folder's path ends with an empty part."""
    try:
        if source.is_dir():
            # The folder of one student from Moodle keeps its name, which says whose it is.
            top = source.parent if _moodle(_parts_of(source)[-1:]) else source
            for path in sorted(source.rglob("*")):
                ending = ("",) if path.is_dir() and not path.is_symlink() else ()
                yield DownloadedFile(_parts_of(path.relative_to(top)) + ending, path)
        elif source.suffix.lower() == ".zip":
            with zipfile.ZipFile(source) as archive:
                for place, entry in enumerate(archive.infolist()):
                    if parts := name_in(entry):
                        ending = ("",) if entry.is_dir() else ()
                        yield DownloadedFile(parts + ending, source, place)
        else:
            yield DownloadedFile(_parts_of(source)[-1:], source.resolve())
    except (OSError, ValueError, zipfile.BadZipFile) as error:
        raise SetupError(f"Cannot read {source} ({error}); download it again.") from error


def _parts_of(path: Path) -> Parts:
    """Return a path's names, read as UTF-8 whatever the locale is."""
    name = os.fsencode(path.as_posix()).decode(errors="replace")
    return PurePosixPath(unicodedata.normalize("NFC", name)).parts or ("",)


def _without_top_folder(files: list[DownloadedFile], *, is_zip: bool) -> list[DownloadedFile]:
    """Drop a folder that holds everything, as zipping or unzipping a folder leaves."""
    inside = [file._replace(parts=file.parts[1:]) for file in files if file.parts[1:] != ("",)]
    tops = {file.parts[0] for file in files}
    holds_everything = len(tops) == 1 and inside and all(file.parts for file in inside)
    if not holds_everything or _MOODLE.fullmatch(min(tops)):
        return files
    is_from_site = any(_is_from_site(file.parts) for file in inside)
    return _without_top_folder(inside, is_zip=False) if is_zip or is_from_site else files


def _moodle(parts: Parts) -> tuple[Sender, Parts] | None:
    """If a path has Moodle's layout, return its student and its path within their work."""
    if found := _MOODLE.fullmatch(parts[0]):
        inside = (found["rest"], *parts[1:]) if found["rest"] else parts[1:]
        return Sender(found["id"] or found["name"], found["name"], Site.MOODLE), inside
    return None


def _canvas(parts: Parts) -> tuple[Sender, Parts] | None:
    """Do the same for Canvas."""
    if found := _CANVAS_QUIZ.fullmatch(parts[0]) or _CANVAS.fullmatch(parts[0]):
        name, is_late = found["name"] or found["id"], bool(found["late"])
        files = ((found["file"], found["rest"]),) if found["file"] else ()
        # A source keeps its name until `without_versions` has seen what the others include.
        is_source = PurePosixPath(found["rest"]).suffix.lower() in SOURCE_FILES
        file_name = found["rest"] if is_source else _earlier_names(found["rest"])[-1]
        return Sender(found["id"], name, Site.CANVAS, is_late, files), (file_name, *parts[1:])
    return None


def without_versions(sources: dict[str, str]) -> dict[str, str]:
    """Take Canvas's version numbers off the sources' names, but keep a name that is included.

    >>> [*without_versions({"advisor-1.c": '#include "lab-3.h"', "lab-3-1.h": ""})]
    ['advisor.c', 'lab-3.h']
    """
    included = {name.lower() for text in sources.values() for _, name in INCLUDE.findall(text)}
    renamed: dict[str, str] = {}
    for path, text in sources.items():
        names = [path] if "/" in path else _earlier_names(path)
        name = next((name for name in names if name.lower() in included), names[-1])
        renamed[path if name in renamed or name in sources else name] = text
    return renamed


def _earlier_names(name: str) -> list[str]:
    """Return a file's name, and then that name with one version number less each time."""
    return [name, *_earlier_names(_VERSION.sub("", name))] if _VERSION.search(name) else [name]


def _blackboard(parts: Parts) -> tuple[Sender, Parts] | None:
    """Do the same for Blackboard. Each attempt becomes a folder, and its receipt is one file."""
    if found := _BLACKBOARD.fullmatch(parts[0]):
        inside = (found["date"], found["rest"] or "receipt.txt", *parts[1:])
        return Sender(found["user"], found["user"]), inside
    return None


def _plain(parts: Parts) -> tuple[Sender, Parts]:
    """Take the name of a path's folder, or else of its file, as the student's name."""
    name = parts[0] if len(parts) > 1 else re.sub(r"(?i)(?:\.c|\.cpp|\.tar)?\.\w+$", "", parts[0])
    stays_inside = len(parts) > 1 and name not in ("..", "/")
    return Sender(name, name), parts[1:] if stays_inside else parts
