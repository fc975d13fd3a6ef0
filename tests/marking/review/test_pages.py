"""The review pages, through the test client."""

import errno
import os
import re
import subprocess
import urllib.error
import urllib.request

import pytest
from bs4 import BeautifulSoup

from tests.support import classes
from tests.support.marks import (
    SMALL_ROSTER,
    TIE_LOSES,
    TWO_CARDS,
    column,
    contents_of,
    mark,
    page_of,
    saved,
    table,
)
from tests.support.servers import COMMAND, invoke
from webapp.marking.review.pages import create_review_app


class Tab:
    def __init__(self, out, address="/"):
        self.client = create_review_app(out, "token").test_client()
        self.show(self.client.get(f"/token{address}"))

    def show(self, response):
        self.status, self.page = response.status_code, BeautifulSoup(response.text, "html.parser")

    def words(self, selector):
        return " ".join(self.page.select_one(selector).text.split())

    @property
    def typed(self):
        return self.page.select_one("#mark")["value"], self.page.select_one("#comment").text.strip()

    def save(self, mark=None, comment="", **more):
        form = self.page.select_one("#decision")
        fields = {field["name"]: field["value"] for field in form.select("input")} | {
            "comment": comment
        }
        fields |= more if mark is None else {"mark": mark}
        self.show(self.client.post(form["action"], data=fields, follow_redirects=True))


def student(out, id_):
    return Tab(out, f"/student?id={id_}")


def decisions(out):
    return [[*row.values()] for row in table(out / "decisions.csv")]


def test_the_foot_of_a_page_shows_the_version(out):
    assert Tab(out).words("footer") == "Blackjack Lab 1.1.0"


def test_one_screen_holds_all_that_a_decision_needs(out):
    tab = student(out, 103)
    assert tab.typed == ("50", "")
    assert "Win, tie and loss0/15Wrong." in tab.words("#skills")
    assert "printed YOU LOST!!; expected TIE" in tab.words(".functions")
    assert re.search(r"Type [\d ]+ and look at line", tab.words(".finding"))
    assert "<script>alert(1)</script>" in tab.words("#sources")
    assert tab.page.select("#sources span.k")
    assert tab.page.select("main script") == []


def test_each_decision_is_on_disk_at_once_and_leads_to_the_next(out):
    assert [element.text for element in Tab(out).page.select("#review a")] == [
        "Missing Semicolon",
        "Tie Loses",
    ]
    tab = student(out, 104)
    tab.save("12,5", "=SUM(A1) <b>first</b>")
    assert decisions(out) == [["104", "12.5", "'=SUM(A1) <b>first</b>"]]
    assert page_of(out, "Missing Semicolon").select_one(".comment").text == "=SUM(A1) <b>first</b>"
    assert tab.words("#earlier-comments") == "Alt+1 =SUM(A1) <b>first</b>"
    tab.save()
    assert "Nobody is left" in tab.words("#done")
    assert [*column(out, "Grade", "gradebook.csv").values()] == ["60", "55", "50", "12.5", ""]
    student(out, 103).save(withdraw="1")
    assert column(out, "status")["Tie Loses"] == "review"


@pytest.mark.parametrize("typed", ["", "101", "-1", "nan", "ten", "keep"])
def test_a_mark_that_is_not_valid_gets_a_message_and_the_comment_stays(out, typed):
    tab = student(out, 103)
    tab.save(typed, "Long thought")
    assert tab.status == 400
    assert tab.typed == (typed, "Long thought")
    assert decisions(out) == []
    assert "0 to 100" in tab.words("#problem")


def test_two_tabs_lose_nothing(out):
    first, second, other = student(out, 103), student(out, 103), student(out, 104)
    first.save("40", "First")
    other.save("10")
    second.save("45", "Second")
    assert second.status == 409
    assert second.typed == ("45", "Second")
    assert "40, \u201cFirst\u201d" in second.words("#problem")
    second.save("45", "Second")
    assert decisions(out) == [["103", "45", "Second"], ["104", "10", ""]]


def test_a_spreadsheet_that_saves_an_older_copy_loses_nothing(out):
    student(out, 103).save("40")
    saved(out / "decisions.csv", [["id", "mark", "comment", "mine"], [101, 61, "", "ask"]], ";")
    assert "put back" in Tab(out).page.text
    assert (out / "decisions.csv").read_text().splitlines()[1:] == ["101;61;;ask", "103;40;;"]
    assert column(out, "Grade", "gradebook.csv")["Two Cards"] == "61"


def test_a_full_disk_is_said_and_the_comment_is_shown(out, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left")

    tab = student(out, 103)
    monkeypatch.setattr(os, "fsync", full)
    tab.save("40", "Long thought")
    assert tab.status == 500
    assert decisions(out) == []
    assert re.search("(?s)No space left.*Long thought", tab.page.text)


@pytest.mark.parametrize(("id_", "name"), [(101, "Two Cards"), (103, "Tie Loses")])
def test_enter_alone_keeps_what_the_roster_holds(out, tmp_path, id_, name):
    header, *body = SMALL_ROSTER
    mark(tmp_path, None, "--update", roster=[header, *([*row[:3], "EX", *row[4:]] for row in body)])
    tab = student(out, id_)
    assert tab.typed[0] == "keep"
    assert "holds EX" in tab.words("#reason")
    tab.save()
    assert column(out, "Grade", "gradebook.csv")[name] == "EX"
    assert column(out, "status")[name] == "decided"
    mark(tmp_path, None, "--update", "--replace-grades")
    assert column(out, "Grade", "gradebook.csv")[name] == "EX"


def test_a_groups_decision_and_its_correction_reach_each_member_without_a_grade(tmp_path):
    rows = classes.worksheet(["One", "Two", "Graded"])
    roster = [[*row[:3], "Blue" if n else "Group", *row[3:]] for n, row in enumerate(rows)]
    roster[3][4] = "40"
    mark(tmp_path, {"Blue_7_assignsubmission_file/a.pdf": ""}, roster=roster)
    for typed in ("9", "90"):
        student(tmp_path / "out", 101).save(typed)
    assert [*column(tmp_path / "out", "Grade", "gradebook.csv").values()] == ["90", "90", "40"]


def test_cherries_gets_its_gradebook_from_decisions(tmp_path):
    files = {"One_101_assignsubmission_file/a.c": 'int main() { puts("No game"); }'}
    out = tmp_path / "out"
    mark(tmp_path, files, "--assignment", "cherries", roster=classes.worksheet(["One"], "20"))
    tab = student(out, 101)
    assert tab.typed[0] == ""
    assert not (out / "gradebook.csv").exists()
    assert re.search("could not play.*No game", tab.words(".screens"))
    tab.save("50")
    assert column(out, "Grade", "gradebook.csv") == {"One": "10"}


def test_the_command_serves_on_loopback_behind_a_token(out):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen([*COMMAND, "review", out], stdout=subprocess.PIPE, text=True) as serving:
        try:
            address = re.search(r"(http://127.0.0.1:\d+)/\S{20,}", serving.stdout.readline())
            assert b"Tie Loses" in opener.open(address[0]).read()
            for path in ("/", "/wrong/student?id=103"):
                with pytest.raises(urllib.error.HTTPError, match="403") as refused:
                    opener.open(address[1] + path, b"mark=1&comment=Long+thought")
                assert b"Long thought" in refused.value.read()
        finally:
            serving.terminate()
    assert decisions(out) == []


def test_a_folder_without_results_is_refused(tmp_path):
    status, _, stderr = invoke("review", tmp_path)
    assert status == 2
    assert "holds no results" in stderr


def test_looking_writes_nothing_and_says_when_the_files_are_behind(out):
    tab = Tab(out)
    saved(out / "decisions.csv", [["id", "mark", "comment"], [103, 61, ""]])
    before = contents_of(out)
    tab.show(tab.client.get("/token/"))
    assert contents_of(out) == before
    tab.client.post(tab.page.select_one("#behind")["action"])
    assert column(out, "Grade", "gradebook.csv")["Tie Loses"] == "61"


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("decisions.csv", "id,mark,comment\n103,40,\n", "had lost the decision on 103 (45)"),
        ("decisions.csv", "id,mark,comment\n103,4o,\n", "is not a mark"),
        ("gradebook.csv", "edited", "gradebook.csv had been edited"),
    ],
)
def test_what_happened_to_the_files_is_printed_when_the_review_stops(out, name, text, words):
    student(out, 103).save("40")
    student(out, 103).save("45")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([*COMMAND, "review", out], **pipes) as process:
        urllib.request.urlopen(process.stdout.readline().split()[-1]).close()
        (out / name).write_text(text)
        process.terminate()
        assert words in process.stdout.read()
    assert column(out, "mark")["Tie Loses"] == "45"


def test_a_grade_from_a_fresh_roster_makes_an_open_page_stale(out, tmp_path):
    tab, roster = student(out, 103), [[*row] for row in SMALL_ROSTER]
    roster[3][3] = "77"
    mark(tmp_path, None, "--update", roster=roster)
    tab.save()
    assert "The roster now holds: 77." in tab.words("#problem")
    assert column(out, "Grade", "gradebook.csv")["Tie Loses"] == "77"


def test_a_title_a_formula_and_a_link_outlast_a_decision(out, tmp_path):
    lines = ["Week 3,,,", ",,,", "note,id,mark,comment", "=C4*2,101,61,", ",Total,=SUM(C4:C4),"]
    (target := tmp_path / "mine.csv").write_text("\n".join(lines))
    (out / "decisions.csv").unlink()
    (out / "decisions.csv").symlink_to(target)
    student(out, 103).save("40", "=1+1")
    assert target.read_text().splitlines() == [*lines, ",103,40,'=1+1"]
    assert (out / "decisions.csv").is_symlink()


def test_after_a_resubmission_the_old_comment_is_shown_but_not_offered(out, tmp_path):
    student(out, 103).save("40", "A tie loses")
    mark(tmp_path, {"Tie Loses_103_assignsubmission_file/main.c": TWO_CARDS}, "--update")
    tab = student(out, 103)
    assert tab.typed == ("60", "")
    assert "A tie loses" in tab.words("#earlier-comment")


def test_a_new_member_of_a_group_is_offered_the_groups_mark(tmp_path):
    def roster(*names):
        header, *rows = classes.worksheet(names)
        return [
            [*header[:2], "Group", *header[2:]],
            *([*row[:2], "Team", *row[2:]] for row in rows),
        ]

    mark(tmp_path, {"Team_9_assignsubmission_file/a.c": TIE_LOSES}, roster=roster("First"))
    student(tmp_path / "out", 101).save("45")
    mark(tmp_path, None, "--update", roster=roster("First", "Joined"))
    assert student(tmp_path / "out", 102).typed[0] == "45"
