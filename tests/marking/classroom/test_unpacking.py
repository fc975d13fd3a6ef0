"""What one student hands in is read, or goes to review as a limit of ours. It stops nobody else."""

import io
import stat
import struct
import tarfile
import tracemalloc
import zipfile
from pathlib import PurePosixPath

import pytest

from webapp.marking.classroom import unpacking
from webapp.marking.classroom.submissions import find_submissions
from webapp.marking.classroom.unpacking import unpack

SOURCE = b"".join(b"int card%d = %d;\n" % (n, n * n) for n in range(20))
LINK = None  # In place of a file's content.


def as_zip(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFLNK if data is LINK else stat.S_IFREG) << 16
            archive.writestr(entry, data or b"", method)
    return packed.getvalue()


def as_tar(files, method="gz"):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=f"w:{method}") as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.type = tarfile.SYMTYPE if data is LINK else tarfile.REGTYPE
            entry.size = len(data or b"")
            archive.addfile(entry, io.BytesIO(data))
    return packed.getvalue()


LAYOUTS = {
    "folder": lambda files: files,
    "zip": lambda files: {"work.zip": as_zip(files)},
    "tar": lambda files: {"work.tgz": as_tar(files)},
}
ARCHIVES = {
    "bzip2.zip": lambda files: as_zip(files, zipfile.ZIP_BZIP2),
    "lzma.zip": lambda files: as_zip(files, zipfile.ZIP_LZMA),
    "deflate.zip": as_zip,
    "a.tar.gz": as_tar,
    "a.tar.bz2": lambda files: as_tar(files, "bz2"),
    "a.tar.xz": lambda files: as_tar(files, "xz"),
}


@pytest.fixture
def work_of(tmp_path):
    def work_of(files):
        for name, data in files.items():
            path = tmp_path / "Student" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.symlink_to("nowhere") if data is LINK else path.write_bytes(data)
        return unpack(find_submissions(tmp_path)[0][0])

    return work_of


def sources_of(work):
    return {PurePosixPath(path).name: text.encode() for path, text in work.sources.items()}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_tools_folder_is_passed_over_whatever_it_holds(work_of, layout, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_FILES", 50)
    files = {f".venv/lib/{number}.py": b"" for number in range(52)}
    files |= {".venv/bin/python": LINK, ".venv/a.py": LINK, "env/lib64": LINK, "a.c": SOURCE}
    files |= {"node_modules/" + "deep/" * 21 + "b.c": b"", ".git/damaged.zip": b"PK"}
    work = work_of(LAYOUTS[layout](files))
    assert (work.problem, sources_of(work), work.others) == ("", {"a.c": SOURCE}, {})


@pytest.mark.parametrize(
    ("files", "fingerprint"),
    [
        (
            {"a.c": SOURCE, ".vscode/tasks.json": b"{}", "notes.pdf": b"%PDF"},
            "8e962880f31567605ff362eef3acb939",
        ),
        ({"work.7z": b"7z"}, "b6c51e2cd6f1753e119926f177904173"),
    ],
)
def test_work_keeps_the_fingerprint_that_stored_decisions_have(work_of, files, fingerprint):
    assert work_of(files).fingerprint == fingerprint


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"a.c": b" " * 300_000}, "over the limit of 200 KB"),
        ({f"{number}.c": b"" for number in range(101)}, "over 100 source files"),
        ({"a.tgz": as_tar({".venv/zeros": bytes(2**21)})}, "unpacks to over 1 MB"),
        ({"a.zip": as_zip({"../a.c": SOURCE})}, "leads outside"),
        ({"a.c": LINK, "a.h": SOURCE}, "a.c is a link"),
        ({"project": LINK}, "project is a link"),
        ({"venv/a.py": SOURCE}, "venv/a.py was taken for a tool's file"),
        ({"a.tar.zst": b"packed"}, "unpack a.tar.zst by hand"),
        ({"a.zip": b"Rar!"}, "damaged, encrypted or unreadable"),
    ],
    ids=lambda words: words if isinstance(words, str) else "",
)
def test_a_limit_of_ours_is_named(work_of, monkeypatch, files, words):
    monkeypatch.setattr(unpacking, "MAX_UNPACKED_BYTES", 2**20)
    work = work_of(files)
    assert words in work.problem


@pytest.mark.parametrize("name", ARCHIVES)
def test_a_flipped_byte_is_noticed_or_harmless(work_of, name):
    packed = ARCHIVES[name]({"a.c": SOURCE})
    assert sources_of(work_of({name: packed})) == {"a.c": SOURCE}
    for place in range(0, len(packed), 5):
        damaged = bytearray(packed)
        damaged[place] ^= 0x55
        work = work_of({name: damaged})
        is_renamed = bool(work.others)  # Then it has no program, which goes to review too.
        assert work.problem or is_renamed or [*sources_of(work).values()] == [SOURCE]


@pytest.mark.parametrize("name", ["bzip2.zip", "lzma.zip", "deflate.zip"])
def test_a_false_size_is_refused_in_little_memory(work_of, name):
    size = 2**24
    packed = ARCHIVES[name]({"a.c": bytes(size)})
    forged = packed.replace(struct.pack("<I", size), struct.pack("<I", 100))
    tracemalloc.start()
    try:
        work = work_of({name: forged})
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert "damaged" in work.problem
    assert peak < size * 0.75  # LZMA's own tables take half of that.
