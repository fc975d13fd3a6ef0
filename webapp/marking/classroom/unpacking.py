"""Reads one student's source files into memory, out of any archives, within limits."""

import hashlib
import io
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath
from typing import IO

from webapp.common import files
from webapp.common.syntax import MAX_SOURCE_BYTES
from webapp.marking.classroom.submissions import Parts, Site, Submission, name_in, without_versions
from webapp.marking.runner.projects import SOURCE_FILES
from webapp.marking.runner.runs import MEGABYTE

MAX_ZIP_BYTES = 50 * MEGABYTE
MAX_UNPACKED_BYTES = 200 * MEGABYTE
MAX_FILES, MAX_SOURCES = 5000, 100
MAX_ZIP_DEPTH, MAX_FOLDER_DEPTH = 3, 20
_MADE_BY_TOOLS = re.compile(r"__MACOSX|\..+|CMakeFiles|cmake-build-.*|venv|site-packages")
_ARCHIVE = re.compile(r"(?i)(.*?)\.(zip|tar|tgz|tar\.(?:gz|bz2|xz))", re.S)
_DAMAGE = (
    OSError,
    EOFError,
    ValueError,
    RuntimeError,
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
)

Opener = Callable[[], IO[bytes] | None]


@dataclass
class Work:
    """What one student handed in. Its fields are part of the stored format."""

    sources: dict[str, str] = field(default_factory=dict)  # The text of each, by its path.
    others: dict[str, int] = field(default_factory=dict)  # The size of each other file.
    problem: str = ""  # Why it could not be unpacked, in one sentence.
    may_be_our_fault: bool = False

    @property
    def fingerprint(self) -> str:
        """A short text that changes when the files do."""
        described = sorted(self.sources.items()), sorted(self.others.items()), self.problem
        return hashlib.sha256(ascii(described).encode()).hexdigest()[:32]


class _BadArchiveError(Exception):
    """A submission cannot be unpacked. The message is one sentence that says why."""


def unpack(submission: Submission, download: zipfile.ZipFile | None = None) -> Work:
    """Read a submission. `download` is the open zip that holds it, if there is one."""
    reader = _Unpacker()
    try:
        for parts, origin, place in submission.files:
            if download and place is not None:
                reader.add_zip_entry(parts, download, download.infolist()[place], 0)
            elif origin.is_symlink():
                raise _link_error(parts)
            elif origin.is_file():
                reader.add(parts, origin.stat().st_size, partial(io.FileIO, origin), 0)
    except _BadArchiveError as error:
        return Work(problem=str(error))
    except _DAMAGE as error:
        problem = f"A file is damaged, encrypted or unreadable ({str(error)[:100]})."
        return Work(problem=problem, may_be_our_fault=bool(getattr(error, "filename", None)))
    if submission.sender.site is Site.CANVAS:
        reader.work.sources = without_versions(reader.work.sources)
    return reader.work


class _Unpacker:
    """Collects one student's files, and counts them against the limits."""

    def __init__(self) -> None:
        self.work = Work()
        self._count = self._bytes = 0

    def add(self, parts: Parts, size: int, opener: Opener, depth: int) -> None:
        """Add one file, or all of an archive's. `depth` counts the archives around it."""
        if not parts or not parts[-1]:
            return
        self._require_within_limits(parts, size)
        is_made_by_tools = any(map(_MADE_BY_TOOLS.fullmatch, parts))
        # Notepad saves advisor.c as advisor.c.txt.
        path = PurePosixPath(
            *parts[:-1], re.sub(r"(?i)(?<=.)(\.c|\.cpp|\.h)\.txt$", r"\1", parts[-1])
        )
        if (archive := _ARCHIVE.fullmatch(path.name)) and not is_made_by_tools:
            if depth >= MAX_ZIP_DEPTH:
                raise _BadArchiveError(
                    f"The archives lie more than {MAX_ZIP_DEPTH} deep in one another."
                )
            add_all = self._add_zip if archive[2].lower() == "zip" else self._add_tar
            add_all((*parts[:-1], archive[1]), _read(opener, MAX_ZIP_BYTES, path), depth + 1)
        elif path.suffix.lower() in SOURCE_FILES and not is_made_by_tools:
            self._add_source(path, _read(opener, MAX_SOURCE_BYTES, path))
        else:
            self.work.others[str(path)] = size

    def add_zip_entry(
        self, parts: Parts, archive: zipfile.ZipFile, entry: zipfile.ZipInfo, depth: int
    ) -> None:
        """Add one entry of a zip."""
        if stat.S_ISLNK(entry.external_attr >> 16):
            raise _link_error(parts)
        if not entry.is_dir():
            self.add(parts, entry.file_size, partial(archive.open, entry), depth)

    def _add_zip(self, folder: Parts, data: bytes, depth: int) -> None:
        """Add the files of a student's own zip."""
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for entry in archive.infolist():
                self.add_zip_entry((*folder, *name_in(entry)), archive, entry, depth)

    def _add_tar(self, folder: Parts, data: bytes, depth: int) -> None:
        """Add the files of a student's own tar archive."""
        with tarfile.open(fileobj=io.BytesIO(data), encoding="utf-8", errors="replace") as archive:
            for entry in archive:
                parts = (*folder, *PurePosixPath(entry.name).parts)
                if entry.issym() or entry.islnk():
                    raise _link_error(parts)
                if entry.isfile():
                    self.add(parts, entry.size, partial(archive.extractfile, entry), depth)
                else:
                    self._require_within_limits(parts, entry.size)

    def _add_source(self, path: PurePosixPath, data: bytes) -> None:
        """Add the text of a source file."""
        if len(self.work.sources) >= MAX_SOURCES:
            raise _BadArchiveError(f"It has over {MAX_SOURCES} source files.")
        while str(path) in self.work.sources:  # As when one file was handed in twice.
            path = path.with_stem(f"{path.stem}+")
        self.work.sources[str(path)] = files.decode_source(data)

    def _require_within_limits(self, parts: Parts, size: int) -> None:
        """Refuse a path that leads outside, and a submission that is too large or too deep."""
        self._count, self._bytes = self._count + 1, self._bytes + size
        if any(
            part == ".." or part.startswith("/") or re.fullmatch(r"\w:", part) for part in parts
        ):
            raise _BadArchiveError("An archive has a path that leads outside it.")
        if len(parts) - 1 > MAX_FOLDER_DEPTH:
            raise _BadArchiveError(f"The folders lie more than {MAX_FOLDER_DEPTH} deep.")
        if self._count > MAX_FILES:
            raise _BadArchiveError(f"It has over {MAX_FILES:,} files.")
        if self._bytes > MAX_UNPACKED_BYTES:
            raise _BadArchiveError(f"It unpacks to over {MAX_UNPACKED_BYTES // MEGABYTE} MB.")


def _link_error(parts: Parts) -> _BadArchiveError:
    """Return the error for a symbolic link."""
    return _BadArchiveError(f"{'/'.join(parts)} is a link, which may lead outside.")


def _read(opener: Opener, limit: int, path: PurePosixPath) -> bytes:
    """Read a file, whatever size it claims to have, but never past a limit."""
    with opener() or io.BytesIO() as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise _BadArchiveError(f"{path.name} is over the limit of {limit // 1024:,} KB.")
    return data
