"""The layouts of downloads, and the archives inside them."""

import io
import stat
import tarfile
import zipfile

import pytest

from tests.support import classes
from tests.support.classes import CLASS, zipped
from tests.support.marks import TWO_CARDS, column, mark
from webapp.marking.classroom.submissions import find_submissions
from webapp.marking.classroom.unpacking import unpack


def contents(submission):
    in_zip = [file.origin for file in submission.files if file.entry is not None]
    with zipfile.ZipFile(in_zip[0]) if in_zip else io.BytesIO() as download:
        work = unpack(submission, download if in_zip else None)
    return work.problem or sorted(
        (path.split("/")[-1], text) for path, text in work.sources.items()
    )


def found_in(folder, files, is_unzipped=False):
    (folder / "in.zip").write_bytes(zipped(files))
    if is_unzipped:
        with zipfile.ZipFile(folder / "in.zip") as archive:
            archive.extractall(folder / "in")
    return find_submissions(folder / ("in" if is_unzipped else "in.zip"))


@pytest.mark.parametrize("is_unzipped", [False, True])
@pytest.mark.parametrize(
    "files",
    [
        classes.moodle(CLASS, ending="_"),
        classes.moodle(CLASS, separator="_"),
        classes.canvas(CLASS),
        {f"download/{name}": content for name, content in classes.canvas(CLASS).items()},
        {
            f"{n}/{name}": text
            for n, s in enumerate(CLASS.values(), 101)
            for name, text in s.files.items()
        },
    ],
    ids=["old Moodle", "flat Moodle", "Canvas", "wrapped Canvas", "plain"],
)
def test_every_layout_gives_the_whole_class_the_same_files(tmp_path, files, is_unzipped):
    usual = {
        submission.sender.id: contents(submission)
        for submission in found_in(tmp_path, classes.moodle(CLASS))[0]
    }
    submissions, os_files = found_in(tmp_path, files | {"__MACOSX/._x": ""}, is_unzipped)
    assert {submission.sender.id: contents(submission) for submission in submissions} == usual
    assert len(usual) == len(CLASS)
    assert "__MACOSX/._x" in os_files


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Participant_7_assignsubmission_file/a.c", ("7", "Participant", False)),
        ("Typed In_7_assignsubmission_onlinetext/onlinetext.html", ("7", "Typed In", False)),
        ("LATE_anon_aB3x9_55_a.c", ("anon_aB3x9", "anon_aB3x9", True)),
        ("under_score_12_55_lab_3_2_final.c", ("12", "under_score", False)),
        ("linked_12_link.html", ("12", "linked", False)),
        ("small_late_12_55_a.c", ("12", "small", True)),
        ("loose.c", ("loose", "loose", False)),
        ("../outside.c", ("..", "..", False)),
    ],
)
def test_no_file_goes_without_a_student(tmp_path, name, expected):
    submissions = found_in(
        tmp_path, {name: "", "other_1_2_b.c" if "_12_" in name or "anon" in name else "b.c": ""}
    )[0]
    assert expected in [
        (submission.sender.id, submission.sender.name, submission.sender.is_late)
        for submission in submissions
    ]


def test_an_empty_folder_is_a_student_and_a_link_is_not_followed(tmp_path):
    for name in ("empty", "linked"):
        (tmp_path / name).mkdir()
    (tmp_path / "linked/a.c").symlink_to(__file__)
    empty, linked = find_submissions(tmp_path)[0]
    assert contents(empty) == []
    assert "link" in contents(linked)


def test_a_zip_that_unpacks_to_too_much_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("webapp.marking.classroom.unpacking.MAX_UNPACKED_BYTES", 2**20)
    bomb = zipped({"zeros.bin": bytes(2**21)})
    assert contents(found_in(tmp_path, {"a.zip": bomb})[0][0]) == "It unpacks to over 1 MB."


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["cs_101_3_one.c", "cs_101_3_two.c"], {"cs_101_3_one": 1, "cs_101_3_two": 1}),
        (["one11_question_55_701_a.c", "two12_question_55_702_a.c"], {"11": 1, "12": 1}),
        (["section1/one/a.c", "section1/two/a.c", "section2/one/a.c", "section2/one/a.h"],
         {"section1/one": 1, "two": 1, "section2/one": 2}),
        ([f"Lab 3_{file_name}" for file_name in ("one_attempt_2026-01-31-12-00-00_a.c",
          "one_attempt_2026-01-31-12-00-00.txt", "two_attempt_2026-01-31-13-00-00_a.c")],
         {"one": 2, "two": 1}),
    ],
    ids=["like Canvas by chance", "a Canvas quiz", "sections", "Blackboard"],
)  # fmt: skip
def test_students_are_neither_merged_nor_split(tmp_path, names, students):
    submissions = found_in(tmp_path, dict.fromkeys(names, ""))[0]
    assert {submission.sender.id: len(submission.files) for submission in submissions} == students


@pytest.mark.usefixtures("stored_findings")
def test_a_folder_with_several_students_gets_no_mark_but_a_backup_does_no_harm(tmp_path):
    files = {f"monday/{name}/a.c": f"{TWO_CARDS}// {name}" for name in ("one", "two")}
    files |= {"Has Backup/a.c": TWO_CARDS, "Has Backup/backup/a.c": "int main() { broken"}
    assert mark(tmp_path, files, "--otherwise", "0")[0] == 0
    assert column(tmp_path / "out", "mark") == {"Has Backup": "60", "monday": ""}
    assert "different students" in column(tmp_path / "out", "reason")["monday"]


def tarred(name, text):
    packed, entry = io.BytesIO(), tarfile.TarInfo(name)
    entry.size = len(text)
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        archive.addfile(entry, io.BytesIO(text.encode()))
    return packed.getvalue()


def link(name):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"work.tar.gz": tarred("a.c", "text")}, [("a.c", "text")]),
        ({"a.c.txt": "text"}, [("a.c", "text")]),
        ({"d/" * 20 + "a.c": "text"}, [("a.c", "text")]),
        ({"d/" * 21 + "a.c": "text"}, "The folders lie more than 20 deep."),
        ({f"{number}.c": "" for number in range(101)}, "It has over 100 source files."),
        ({"a.zip": zipped({link("a.c"): "b.c"})}, "a/a.c is a link, which may lead outside."),
    ],
)
def test_work_is_read_up_to_the_stated_limits(tmp_path, files, expected):
    download = {f"One_1_assignsubmission_file/{name}": text for name, text in files.items()}
    assert contents(found_in(tmp_path, download)[0][0]) == expected
