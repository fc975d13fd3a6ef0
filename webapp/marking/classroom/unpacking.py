"""Reads one student's source files into memory, out of any archives, within limits.

Work that cannot be read goes to review, and never gets the `--otherwise` mark.
"""

import copy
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
from importlib import import_module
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
MAX_TAR_ENTRIES = 200_000  # Those in tools' folders count too, since each must be stepped over.
MAX_ZIP_DEPTH, MAX_FOLDER_DEPTH = 3, 20
_MADE_BY_TOOLS = re.compile(
    r"__MACOSX|\..+|CMakeFiles|cmake-build-.*|venv|site-packages|node_modules"
)
_ARCHIVE = re.compile(r"(?i)(.*?)\.(zip|tar|tgz|tar\.(?:gz|bz2|xz))", re.S)
_OTHER_ARCHIVE = re.compile(r"(?i)\.(?:7z|rar|zipx|gz|t?bz2?|t?xz|t?zst|lz(?:4|ma)?|z|cab|jar|dmg)")
# The first bytes of a compressed file, and its module. Some Pythons are built without the last two.
_COMPRESSIONS = ((b"\x1f\x8b", "gzip"), (b"BZh", "bz2"), (b"\xfd7zXZ", "lzma"))

Opener = Callable[[], IO[bytes] | None]


@dataclass
class Work:
    """What one student handed in. Its fields are part of the stored format."""

    sources: dict[str, str] = field(default_factory=dict)  # The text of each, by its path.
    others: dict[str, int] = field(default_factory=dict)  # The size of each other file.
    problem: str = ""  # Why it could not be unpacked, in one sentence.

    @property
    def unopened_archive(self) -> str | None:
        """The name of an archive of a kind that we cannot open, if there is one."""
        paths = map(PurePosixPath, self.others)
        own = (path for path in paths if not _is_made_by_tools(path.parts))
        return next((str(path) for path in own if _OTHER_ARCHIVE.fullmatch(path.suffix)), None)

    @property
    def fingerprint(self) -> str:
        """A short text that changes when the files do."""
        problem = "" if self.others else self.problem  # It counts only if no file is known.
        described = sorted(self.sources.items()), sorted(self.others.items()), problem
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
                reader.add_link(parts)
            elif origin.is_file():
                reader.add(parts, origin.stat().st_size, partial(io.FileIO, origin), 0)
    except _BadArchiveError as error:
        return Work(others=reader.outer_files, problem=str(error))
    except Exception as error:  # Each format has errors of its own, and none may stop the class.
        problem = f"A file is damaged, encrypted or unreadable ({str(error)[:100]})."
        return Work(others=reader.outer_files, problem=problem)
    work = reader.work()
    if submission.sender.site is Site.CANVAS:
        work.sources = without_versions(work.sources)
    return work


class _Unpacker:
    """Collects one student's files, and counts them against the limits."""

    def __init__(self) -> None:
        self.outer_files: dict[str, int] = {}  # The sizes of those that lie in no archive.
        self._sources: dict[str, str] = {}
        self._others: dict[str, int] = {}
        self._of_tools: dict[str, int] = {}  # These are never read, and count against no limit.
        self._unread = ""  # A sentence on something that was passed over, but may be the work.
        self._count = self._bytes = self._tar_bytes = 0

    def work(self) -> Work:
        """Return what was collected. The files of tools are listed only if they are few."""
        others = self._others | (self._of_tools if len(self._of_tools) <= MAX_FILES else {})
        problem = "" if self._sources else self._unread
        return Work(self._sources, others, problem)

    def add(self, parts: Parts, size: int, opener: Opener, depth: int) -> None:
        """Add one file, or all of an archive's. `depth` counts the archives around it."""
        if not parts or not parts[-1]:
            return
        if any(
            part == ".." or part.startswith("/") or re.fullmatch(r"\w:", part) for part in parts
        ):
            raise _BadArchiveError("An archive has a path that leads outside it.")
        path = _path_of(parts)
        if _is_made_by_tools(parts):
            self._of_tools[str(path)] = size
            if _is_readable(path):
                self._unread = self._unread or f"{path} was taken for a tool's file, and not read."
            return
        self.outer_files |= {} if depth else {str(path): size}
        self._require_within_limits(parts, size)
        if archive := _ARCHIVE.fullmatch(path.name):
            if depth >= MAX_ZIP_DEPTH:
                raise _BadArchiveError(
                    f"The archives lie more than {MAX_ZIP_DEPTH} deep in one another."
                )
            add_all = self._add_zip if archive[2].lower() == "zip" else self._add_tar
            add_all((*parts[:-1], archive[1]), _read(opener, size, MAX_ZIP_BYTES, path), depth + 1)
        elif path.suffix.lower() in SOURCE_FILES:
            self._add_source(path, _read(opener, size, MAX_SOURCE_BYTES, path))
        else:
            self._others[str(path)] = size
            if _OTHER_ARCHIVE.fullmatch(path.suffix):
                self._unread = f"Only zip and tar archives are opened, so unpack {path} by hand."

    def add_link(self, parts: Parts) -> None:
        """Pass over a link, which is never followed, unless it stands for a file to be read."""
        if not _is_made_by_tools(parts):
            self._unread = f"{'/'.join(parts)} is a link, which may lead outside."
            if _is_readable(_path_of(parts)):
                raise _BadArchiveError(self._unread)

    def add_zip_entry(
        self, parts: Parts, archive: zipfile.ZipFile, entry: zipfile.ZipInfo, depth: int
    ) -> None:
        """Add one entry of a zip."""
        if stat.S_ISLNK(entry.external_attr >> 16):
            self.add_link(parts)
        elif not entry.is_dir():
            self.add(parts, entry.file_size, partial(_open_zip_entry, archive, entry), depth)

    def _add_zip(self, folder: Parts, data: bytes, depth: int) -> None:
        """Add the files of a student's own zip."""
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for entry in archive.infolist():
                self.add_zip_entry((*folder, *name_in(entry)), archive, entry, depth)

    def _add_tar(self, folder: Parts, data: bytes, depth: int) -> None:
        """Add the files of a student's own tar archive."""
        with tarfile.TarFile(
            fileobj=io.BytesIO(self._decompressed(data)), encoding="utf-8", errors="replace"
        ) as archive:
            for count, entry in enumerate(archive):
                parts = (*folder, *PurePosixPath(entry.name).parts)
                if count == MAX_TAR_ENTRIES:
                    raise _BadArchiveError(f"An archive has over {count:,} entries.")
                if entry.issym() or entry.islnk():
                    self.add_link(parts)
                elif entry.isfile():
                    self.add(parts, entry.size, partial(archive.extractfile, entry), depth)

    def _decompressed(self, tar: bytes) -> bytes:
        """Decompress a whole tar archive. `tarfile` would neither limit that nor check its sum."""
        for start, module in _COMPRESSIONS:
            if tar.startswith(start):
                with import_module(module).open(io.BytesIO(tar)) as file:
                    data: bytes = file.read(MAX_UNPACKED_BYTES + 1 - self._tar_bytes)
                self._tar_bytes += len(data)
                _require_room_for(self._tar_bytes)
                return data
        return tar

    def _add_source(self, path: PurePosixPath, data: bytes) -> None:
        """Add the text of a source file."""
        if len(self._sources) >= MAX_SOURCES:
            raise _BadArchiveError(f"It has over {MAX_SOURCES} source files.")
        while str(path) in self._sources:  # As when one file was handed in twice.
            path = path.with_stem(f"{path.stem}+")
        self._sources[str(path)] = files.decode_source(data)

    def _require_within_limits(self, parts: Parts, size: int) -> None:
        """Refuse a submission that is too large or too deep."""
        self._count, self._bytes = self._count + 1, self._bytes + size
        if len(parts) - 1 > MAX_FOLDER_DEPTH:
            raise _BadArchiveError(f"The folders lie more than {MAX_FOLDER_DEPTH} deep.")
        if self._count > MAX_FILES:
            raise _BadArchiveError(f"It has over {MAX_FILES:,} files.")
        _require_room_for(self._bytes)


def _require_room_for(size: int) -> None:
    """Refuse a submission that unpacks to too much."""
    if size > MAX_UNPACKED_BYTES:
        raise _BadArchiveError(f"It unpacks to over {MAX_UNPACKED_BYTES // MEGABYTE} MB.")


def _path_of(parts: Parts) -> PurePosixPath:
    """Join a path, and undo Notepad's habit of saving advisor.c as advisor.c.txt."""
    return PurePosixPath(re.sub(r"(?i)(?<=[^/])(\.c|\.cpp|\.h)\.txt$", r"\1", "/".join(parts)))


def _is_made_by_tools(parts: Parts) -> bool:
    """Say whether a file is hidden, or lies in a folder such as `.git` or `venv`."""
    return any(map(_MADE_BY_TOOLS.fullmatch, parts))


def _is_readable(path: PurePosixPath) -> bool:
    """Say whether a file has the name of a source, or of an archive that we open."""
    return path.suffix.lower() in SOURCE_FILES or bool(_ARCHIVE.fullmatch(path.name))


def _read(opener: Opener, size: int, limit: int, path: PurePosixPath) -> bytes:
    """Read a file of a declared size. No opener gives more than that."""
    if size > limit:
        raise _BadArchiveError(f"{path.name} is over the limit of {limit // 1024:,} KB.")
    with opener() or io.BytesIO() as file:
        return file.read(size + 1)  # Reading past the end makes a zip check its sum.


def _open_zip_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    """Open a zip's entry. `zipfile` limits only Deflate, so the other methods are undone here."""
    if entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return archive.open(entry)
    as_stored = copy.copy(entry)
    as_stored.compress_type, as_stored.file_size = zipfile.ZIP_STORED, entry.compress_size
    del as_stored.CRC
    packed = archive.read(as_stored)
    if entry.compress_type == zipfile.ZIP_BZIP2:
        data = import_module("bz2").BZ2Decompressor().decompress(packed, entry.file_size)
    elif entry.compress_type == zipfile.ZIP_LZMA:
        # A zip has 4 bytes before LZMA's 5 of settings. A .lzma file has a size after them.
        packed = packed[4:9] + b"\xff" * 8 + packed[9:]
        data = import_module("lzma").LZMADecompressor().decompress(packed, entry.file_size)
    else:
        raise NotImplementedError("That compression method is not supported")
    if zlib.crc32(data) != entry.CRC:
        raise zipfile.BadZipFile(f"Bad CRC-32 for file {entry.filename!r}")
    return io.BytesIO(data)
