"""`mark`, from a site's download to the files that go back."""

import csv
import io
import json
import os
import re
import signal
import subprocess
import tempfile
import zipfile
from pathlib import Path
from urllib.parse import unquote

import psutil
import pytest
from bs4 import BeautifulSoup

from tests.support import classes
from tests.support.advisors import TEXTBOOK, at_level, edited, textbook
from tests.support.classes import CLASS, zipped
from tests.support.marks import (
    SMALL_CLASS,
    STORED_FINDINGS,
    TWO_CARDS,
    column,
    mark,
    page_of,
    table,
)
from tests.support.requirements import need, need_sandbox
from tests.support.servers import COMMAND, invoke, is_gone, wait_for


@pytest.mark.slow
def test_a_whole_class_from_moodle(tmp_path):
    for program in ("c++", "javac"):
        need(program)
    roster, out = classes.worksheet([*CLASS, "Absent"]), tmp_path / "out"
    status, printed, _ = mark(tmp_path, classes.moodle(CLASS), "--seed", "5", roster=roster)
    assert status == 0
    assert "--seed 5" in printed
    assert len(CLASS) >= 30

    rows = {row["name"].lstrip("'"): row for row in table(out / "marks.csv")}
    expected = {name: (student.mark, student.status) for name, student in CLASS.items()} | {
        "Absent": ("", "missing")
    }
    assert {name: (row["mark"], row["status"]) for name, row in rows.items()} == expected
    assert [
        name for name, student in CLASS.items() if student.reason not in rows[name]["reason"]
    ] == []
    assert rows["Wrong Logic"]["level"] == "unlimited"
    assert rows["=Formula()"]["name"] == "'=Formula()"

    settled = {name: mark for name, (mark, status) in expected.items() if status == "marked"}
    filled = roster[:1] + [[*r[:3], settled[r[1]], *r[4:]] for r in roster if r[1] in settled]
    assert list(csv.reader(io.StringIO((out / "gradebook.csv").read_text()))) == filled

    # Moodle cuts a name at its underscores: a name, the participant, and the two of the plugin.
    with zipfile.ZipFile(out / "feedback.zip") as archive:
        cut = sorted(name.split("_", 4)[1:] for name in archive.namelist())
    assert cut == [
        [str(101 + n), "assignsubmission", "file", "feedback.html"] for n in range(len(CLASS))
    ]

    assert re.search("error: expected .;", page_of(out, "Missing Semicolon").main.text)
    assert "anotherCard()" in page_of(out, "Two Cards").select_one("#next").text
    assert "Project.vcxproj" in page_of(out, "Zipped Project").main.text
    slips = page_of(out, "Two Slips")
    assert len(slips.select(".finding")) == 2
    assert slips.select_one(".figure").text == "50 / 100"
    assert slips.select("link, script, img, a") == []
    assert "One Slip" not in slips.text
    assert page_of(out, "Doubtful Wording").select("b") == []

    overview = BeautifulSoup((out / "class.html").read_text(), "html.parser")
    assert len(overview.select("#review a")) == sum(
        student.status == "review" for student in CLASS.values()
    )
    assert all((out / unquote(link["href"])).is_file() for link in overview.select("a"))


@pytest.mark.usefixtures("fewer_games", "shared_builder")
def test_a_class_from_canvas_with_the_instructors_own_policy(tmp_path):
    few = {name: CLASS[name] for name in ("Precompiled Header", "One Slip", "No Source")}
    with_header = {"main.c": few["One Slip"].files["main.c"] + '#include "a-3.h"', "a-3.h": ""}
    in_c = {"a.c": f'#include "pch.h"\n{TEXTBOOK}', "pch.h": ""}
    few["Precompiled Header"] = few["Precompiled Header"]._replace(files=in_c)
    few["One Slip"] = few["One Slip"]._replace(files=with_header)
    roster = classes.gradebook([*few, "Absent"], ["Essay (76)", "Blackjack (77)"])
    options = "--slip-cost", "15", "--otherwise", "20"
    status, _, stderr = mark(tmp_path, classes.canvas(few), *options, roster=roster)
    assert status == 2
    assert "--column" in stderr
    assert not (tmp_path / "out").exists()
    assert mark(tmp_path, classes.canvas(few), *options, "--column", "77", roster=roster)[0] == 0
    book = table(tmp_path / "out/gradebook.csv")
    assert [row["Blackjack (77)"] for row in book] == ["10.00", "10", "8.5", "2", "2"]
    assert [row["name"] for row in table(tmp_path / "out/marks.csv") if row["late"]] == ["One Slip"]
    # Canvas takes the first two parts that are numbers for the user and for one of their files.
    assert (tmp_path / "out/feedback/oneslip_LATE_102_9102_feedback.html").is_file()


@pytest.mark.usefixtures("shared_builder")
def test_one_source_file_shows_its_mark_and_earlier_results_are_kept(tmp_path):
    need_sandbox()
    (tmp_path / "mine.c").write_text(at_level("3-card"))
    arguments = "mark", tmp_path / "mine.c", "--out", tmp_path / "out"
    assert invoke(*arguments)[1].startswith("mine: 80. It is right at the 3-card level.\n")
    (tmp_path / "mine.c").write_text(at_level("2-card"))
    assert invoke(*arguments)[0] == 2
    assert table(tmp_path / "out/marks.csv")[0]["mark"] == "80"
    assert invoke(*arguments, "--overwrite", "--no-sandbox")[0] == 0
    assert table(tmp_path / "out/marks.csv")[0]["mark"] == "60"


@pytest.mark.parametrize(
    ("programs", "words"), [(["cc"], "install bubblewrap"), (["bwrap"], "no C compiler")]
)
def test_a_missing_tool_is_the_instructors_error(tmp_path, monkeypatch, programs, words):
    need_sandbox()
    for name in programs:
        (tmp_path / name).symlink_to(need(name))
    files = {"a.c": TEXTBOOK}
    (tmp_path / "in.zip").write_bytes(zipped(files))
    monkeypatch.setenv("PATH", str(tmp_path))
    status, _, stderr = invoke("mark", tmp_path / "in.zip", "--out", tmp_path / "out")
    assert status == 2
    assert words in stderr
    assert not (tmp_path / "out").exists()


def test_cherries_that_is_marked_as_the_advisor_is_pointed_out(tmp_path):
    source = "int main(void) { int cherries = 10; return cherries }"
    assert "--assignment cherries" in mark(tmp_path, {"a.c": source})[1]


def test_without_a_compiler_for_cpp_only_that_row_waits(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "webapp.marking.runner.sandbox.Sandbox.find",
        lambda _, *names: None if "g++" in names else f"/usr/bin/{names[0]}",
    )
    assert mark(tmp_path, {"a.c": TWO_CARDS, "b.cpp": TWO_CARDS}, "--otherwise", "0")[0] == 0
    assert column(tmp_path / "out", "mark") == {"a": "60", "b": ""}
    assert "install g++" in column(tmp_path / "out", "reason")["b"]


@pytest.mark.parametrize("mount", ["-o noexec", "-o size=200k"])
@pytest.mark.slow
def test_a_fault_of_the_temporary_folder_is_nobodys_mark(tmp_path, mount):
    need_sandbox()
    (tmp_path / "a.c").write_text(TWO_CARDS)
    script = f'mount -t tmpfs {mount} tmpfs "$TMPDIR" && exec "$@"'
    command = [*COMMAND, "mark", "a.c", "--out", "out", "--otherwise", "0", "--no-sandbox"]
    (tmp_path / "small").mkdir()
    ended = subprocess.run(
        ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", *command],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(tmp_path / "small")},
        capture_output=True,
        text=True,
    )
    assert ended.returncode == 2, ended.stderr
    assert str(tmp_path / "small") in ended.stderr, ended.stderr
    assert not (tmp_path / "out").exists()


def test_an_out_that_cannot_be_written_is_refused_before_any_marking(tmp_path, monkeypatch):
    monkeypatch.delattr("webapp.marking.classroom.pipeline.run_tests")
    (tmp_path / "a.c").write_text(TWO_CARDS)
    status, _, stderr = invoke("mark", tmp_path / "a.c", "--out", tmp_path / "a.c/out")
    assert status == 2
    assert "Cannot write to" in stderr


@pytest.mark.slow
def test_odd_names_and_messages_stop_nobody_even_in_an_ascii_locale(tmp_path):
    need_sandbox()
    files = {
        "\N{CHERRIES}" * 70 + "/\u00e9.c": TWO_CARDS,
        "Quotes Our Error/a.c": "#error note: No space left on device\nint main() {}",
        "Escape Code/a.c": edited(TWO_CARDS, "int value(int", "int value(/*\x1b[2J*/ long"),
    }
    (tmp_path / "in.zip").write_bytes(zipped(files))
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [*COMMAND, "mark", "in.zip", "--out", "out"]
    subprocess.run(command, cwd=tmp_path, env=ascii_only, check=True, capture_output=True)
    assert [*column(tmp_path / "out", "mark").values()] == ["", "", "60"]
    assert len([*(tmp_path / "out/feedback").iterdir()]) == 3
    assert b"\x1b" not in next(tmp_path.glob("out/feedback/Escape*")).read_bytes()


@pytest.mark.slow
def test_what_a_killed_run_left_behind_is_cleared(out, tmp_path, monkeypatch):
    with tempfile.TemporaryDirectory() as temporary:
        Path(temporary).chmod(0o755)
        monkeypatch.setattr(tempfile, "tempdir", temporary)
        left = [Path(temporary, "blackjack-lab-old"), out / ".mark-draft-old"]
        for folder in left:
            folder.mkdir()
            (folder / ".in-use").touch()
        assert mark(tmp_path, {"New_106_assignsubmission_file/a.txt": ""}, "--update")[0] == 0
        assert [folder.exists() for folder in left] == [False, False]


def test_feedback_shows_the_source_as_text_and_promises_nothing_untested(small_class_results):
    page = page_of(small_class_results, "Tie Loses")
    assert "<script>alert(1)</script>" in page.text
    assert page.select("script") == []
    assert "one mistake can hide others" in page.select_one("#next").text
    assert not re.search("(?i)suggest|is worth 60", page.main.text)


def test_ctrl_c_leaves_no_file_and_no_process(tmp_path):
    def running():
        below = psutil.Process(marking.pid).children(recursive=True)
        return not all(is_gone(one.pid) or ".program" not in one.name() for one in below) and below

    need_sandbox()
    (tmp_path / "a.c").write_text(textbook("/* start */", "for (;;);"))
    command = [*COMMAND, "mark", tmp_path / "a.c", "--out", tmp_path / "out"]
    with subprocess.Popen(command, start_new_session=True, stderr=subprocess.PIPE) as marking:
        below = wait_for(lambda: psutil_safely(running))
        os.killpg(marking.pid, signal.SIGINT)
        assert marking.wait(20) == 2
        assert b"Traceback" not in marking.stderr.read()
    assert not (tmp_path / "out").exists()
    assert wait_for(lambda: all(is_gone(process.pid) for process in below))


def psutil_safely(look):
    try:
        return look()
    except psutil.NoSuchProcess:
        return None


@pytest.mark.slow
def test_the_stored_findings_of_the_quick_tests_are_todays(tmp_path):
    """If this fails, copy the file that it names over tests/support/findings.json."""
    mark(tmp_path, classes.moodle(SMALL_CLASS), "--seed", "1")
    records = json.loads((tmp_path / "out/mark-results.json").read_text())["records"]
    found = {r["sender"]["name"]: json.loads(r["findings"]["programs"])[0] for r in records}
    lines = (f"{json.dumps(name)}: {json.dumps(found[name])}" for name in found)
    (tmp_path / "findings.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    stored = json.loads(STORED_FINDINGS.read_text())
    for results in (found, stored):  # The compiler's words differ between its versions.
        assert results["Missing Semicolon"].pop("compiler_error")
    assert found == stored, tmp_path / "findings.json"
