"""The results folder on disk. Only files that `mark` wrote are ever replaced or deleted.

New files are first written to a draft folder. Renaming that to `.pending` is the moment at which
they count. They are then moved into place, and if a crash stops that, the next run finishes it.
"""

import hashlib
import json
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import msgspec

from webapp.common.errors import SetupError
from webapp.common.files import as_utf8_path
from webapp.marking.classroom import legacy
from webapp.marking.classroom.decisions import DECISIONS, RUBRIC
from webapp.marking.classroom.reports import FEEDBACK, Files
from webapp.marking.classroom.results import STORED, ClassResults, LatestChanges, decode_stored

EDITED = "edited"  # A file of ours that someone has changed is copied here before it is replaced.
_DRAFT, _PENDING, _STALE = ".mark-draft-", ".mark-pending", "stale.json"
_LATEST = ".mark-latest.json"  # What has changed since the stored results were last written whole.


class ResultsFolder:
    """One results folder. Use `locked` around anything that reads or writes it."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs and the review pages out, and finish what a crashed one left undone."""
        if sys.platform == "win32":
            raise NotImplementedError  # Never reached on Windows, but mypy cannot know.
        import fcntl

        if not self.path.is_dir():
            yield
            return
        folder = os.open(self.path, os.O_RDONLY)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX)
            self._finish_pending()
            for draft in self.path.glob(f"{_DRAFT}*"):
                shutil.rmtree(draft)
            yield
        finally:
            os.close(folder)

    def load(self) -> ClassResults | None:
        """Return the results that the folder holds, if any."""
        if not (self.path / STORED).exists():
            return legacy.read_folder_without_format(self.path)
        results = decode_stored(self.path / STORED, ClassResults)
        legacy.complete(results, self.path / STORED)
        if (self.path / _LATEST).exists():
            latest = decode_stored(self.path / _LATEST, LatestChanges)
            return replace(results, **msgspec.structs.asdict(latest))
        return results

    def version(self) -> list[object]:
        """Return something that changes whenever a file that the marks depend on does."""
        paths = (self.path / name for name in (DECISIONS, RUBRIC, _LATEST))
        contents = [path.read_bytes() if path.exists() else None for path in paths]
        stored = (self.path / STORED).stat() if (self.path / STORED).exists() else None
        return [*contents, stored and (stored.st_ino, stored.st_mtime_ns, stored.st_size)]

    def require_writable(self) -> None:
        """Raise `SetupError` now if writing would fail later."""
        nearest = next(path for path in (self.path, *self.path.absolute().parents) if path.exists())
        with self._draft(nearest) as draft:
            (draft / "trial").write_bytes(b"trial")

    def require_free(self, names: Iterable[str], own: Mapping[str, str]) -> None:
        """Refuse to go on if a file that `mark` did not write has one of some names."""
        paths = [self._path_of(name) for name in names if name not in own]
        paths += [path for path in [self.path / FEEDBACK] if not path.is_dir()]
        if in_the_way := [path for path in paths if os.path.lexists(path)]:
            raise SetupError(
                f"{in_the_way[0]} was not written by mark, so it is not replaced. Move it away, or "
                "choose another folder."
            )

    def others_pages(self, own: Mapping[str, str]) -> list[str]:
        """Return the names in feedback/ that are not ours."""
        ours = set(map(self._path_of, own))
        paths = (path for path in (self.path / FEEDBACK).glob("*") if path not in ours)
        return [os.fsencode(path.name).decode(errors="replace") for path in paths]

    def write(self, results: ClassResults, files: Files) -> list[str]:
        """Write the stored results and these reports, and remove our others. Return warnings."""
        return self._write(results, dict.fromkeys(results.written) | files, STORED)

    def write_some(self, results: ClassResults, files: Files) -> list[str]:
        """Write the decisions and these reports, and leave our others. Return warnings."""
        return self._write(results, files, _LATEST)

    def _write(self, results: ClassResults, files: Files, stored_as: str) -> list[str]:
        """Write or remove some reports, together with one of the two stored files: all or none."""
        before = results.written
        contents = {name: data for name, data in files.items() if data is not None}
        self.require_free(contents, before)
        hashes = {name: _hash(data) for name, data in contents.items()}
        results.written = {name: old for name, old in before.items() if name not in files} | hashes
        on_disk = {
            name: _hash(path.read_bytes())
            for name in files
            if name in before and (path := self._path_of(name)).is_file()
        }
        outdated = [name for name, found in on_disk.items() if found != hashes.get(name)]
        changed = {
            name: data for name, data in contents.items() if on_disk.get(name) != hashes[name]
        }
        latest = LatestChanges(results.decisions, results.sent_grades, results.written)
        changed[stored_as] = msgspec.json.encode(results if stored_as == STORED else latest)
        stale = [_LATEST, *(name for name in outdated if name not in contents)]
        changed[_STALE] = json.dumps(stale).encode()
        with self._draft() as draft:
            for name, data in changed.items():
                _write_to_disk(draft / as_utf8_path(name), data)
            warnings = [
                self._keep_edited(name) for name in outdated if on_disk[name] != before[name]
            ]
            draft.rename(self.path / _PENDING)
        try:
            self._finish_pending()
        finally:
            self._finish_pending()  # Again, if Ctrl-C has cut that short.
        return warnings

    def write_instructors_file(self, name: str, data: bytes) -> None:
        """Write decisions.csv or rubric.csv, whole or not at all. A symbolic link is followed."""
        target = (self.path / name).resolve()
        with ResultsFolder(target.parent)._draft() as draft:
            _write_to_disk(draft / name, data)
            (draft / name).replace(target)

    @contextmanager
    def _draft(self, parent: Path | None = None) -> Iterator[Path]:
        """Yield a new hidden folder, by default in this one, and remove whatever is left of it."""
        try:
            with tempfile.TemporaryDirectory(dir=parent or self.path, prefix=_DRAFT) as name:
                yield Path(name)
        except OSError as error:
            raise SetupError(f"Cannot write to {self.path} ({error.strerror}).") from error

    def _keep_edited(self, name: str) -> str:
        """Copy a file that someone has edited, and return a sentence that says where to."""
        copy = self.path / EDITED / time.strftime("%Y-%m-%d %H.%M.%S") / as_utf8_path(name)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(self._path_of(name), copy)
        return f"{name} had been edited, so it is kept as {copy}. Only {DECISIONS} changes marks."

    def _finish_pending(self) -> None:
        """Move the files that count into place. This can be repeated after any interruption."""
        pending = self.path / _PENDING
        if not pending.is_dir():
            return
        (self.path / FEEDBACK).mkdir(exist_ok=True)
        if (pending / _STALE).exists():
            for name in json.loads((pending / _STALE).read_bytes()):
                self._path_of(name).unlink(missing_ok=True)
            (pending / _STALE).unlink()
        for path in [path for path in pending.rglob("*") if path.is_file()]:
            path.replace(self.path / path.relative_to(pending))
        shutil.rmtree(pending)

    def _path_of(self, name: str) -> Path:
        """Return where one of our files lies."""
        return self.path / as_utf8_path(name)


def _hash(data: bytes) -> str:
    """Return the SHA-256 of a file's content."""
    return hashlib.sha256(data).hexdigest()


def _write_to_disk(path: Path, data: bytes) -> None:
    """Write a file, and wait until the disk has it."""
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
