"""The review pages, through the test client."""

import errno
import os
import re
import signal
import subprocess
import urllib.error
import urllib.request
import zipfile

import pytest
from werkzeug.serving import BaseWSGIServer

from tests.support import classes
from tests.support.marks import (
    SMALL_ROSTER,
    TWO_CARDS,
    changes,
    column,
    contents_of,
    decide,
    mark,
    page_of,
    table,
    with_cells,
)
from tests.support.review import Tab
from tests.support.servers import COMMAND, invoke
from webapp.common.version import VERSION
from webapp.marking.classroom import reports


def decisions(out):
    return [[*row.values()] for row in table(out / "decisions.csv")]


def test_the_foot_of_a_page_shows_the_version(out):
    assert Tab(out).words("footer") == f"Blackjack Lab {VERSION}"


def test_one_screen_holds_all_that_a_decision_needs(small_class_results):
    tab = Tab(small_class_results, 103)
    assert tab.typed == ("50", "")
    assert "Win, tie and loss 0/15 Wrong." in tab.words("#skills")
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
    tab = Tab(out, 104)
    tab.save("12,5", "=SUM(A1) <b>first</b>")
    assert decisions(out) == [["104", "12.5", "'=SUM(A1) <b>first</b>"]]
    assert page_of(out, "Missing Semicolon").select_one(".comment").text == "=SUM(A1) <b>first</b>"
    assert tab.words(".saved") == "Saved for Missing Semicolon: 12.5."
    assert changes(out)["Missing Semicolon"] == "12.5"
    assert tab.words("#earlier-comments") == "Alt+1 =SUM(A1) <b>first</b>"
    tab.save()
    assert "Nobody is left" in tab.words("#done")
    assert [*changes(out).values()] == ["60", "55", "50", "12.5"]
    Tab(out, 103).save(withdraw="1")
    assert column(out, "status")["Tie Loses"] == "review"


@pytest.mark.parametrize("typed", ["", "101", "-1", "nan", "ten", "keep"])
def test_a_mark_that_is_not_valid_gets_a_message_and_the_comment_stays(out, typed):
    tab = Tab(out, 103)
    tab.save(typed, "Long thought")
    assert tab.status == 400
    assert tab.typed == (typed, "Long thought")
    assert decisions(out) == []
    assert "0 to 100" in tab.words("#problem")


def test_two_tabs_lose_nothing(out):
    first, second, other = Tab(out, 103), Tab(out, 103), Tab(out, 104)
    first.save("40", "First")
    other.save("10")
    second.save("45", "Second")
    assert second.status == 409
    assert second.typed == ("45", "Second")
    assert "40, \u201cFirst\u201d" in second.words("#problem")
    second.save("45", "Second")
    assert decisions(out) == [["103", "45", "Second"], ["104", "10", ""]]


def test_a_decision_renders_one_page_and_leaves_no_outdated_zip(out, monkeypatch):
    rendered, render = [], reports.feedback_page
    monkeypatch.setattr(reports, "feedback_page", lambda *a: rendered.append(a[1].id) or render(*a))
    tab = Tab(out, 103).save("40")
    assert rendered == ["103"]
    assert not (out / "feedback.zip").exists()
    assert tab.open().page.select("#behind")
    assert tab.open(104).save("10").page.select("#behind") == []
    with zipfile.ZipFile(out / "feedback.zip") as archive:
        assert b"40 / 100" in archive.read("Tie Loses_103_assignsubmission_file_feedback.html")
    assert tab.printed == []


def test_a_review_that_is_killed_loses_nothing(out, tmp_path):
    Tab(out, 103).save("40").open(103).save("45")
    decide(out, ("103", "40", ""))
    assert "edited" not in mark(tmp_path, None, "--update")[1]
    assert changes(out)["Tie Loses"] == "45"
    assert (out / "feedback.zip").exists()


def test_an_open_tab_sees_an_edit_and_tells_of_an_older_copy(out):
    tab = Tab(out, 103).save("40")
    decide(out, ("101", "61", ""))
    assert "put back" in tab.open(104).words("main")
    assert "put back" in tab.save("10").words("main")
    assert "put back" in tab.printed[0]
    assert [*changes(out).values()] == ["61", "55", "40", "10"]


@pytest.mark.parametrize("address", ["/older-token/student?id=103", "/token/student?id=older"])
def test_a_tab_with_an_old_address_is_told_what_to_do_and_shown_what_was_typed(out, address):
    tab = Tab(out, 103)
    tab.page.select_one("#decision")["action"] = address
    tab.save("80", "<b>Long thought")
    assert tab.status in (403, 404)
    assert "printed last" in tab.words("#problem")
    assert re.search("Tie Loses.*80.*<b>Long thought", tab.words("#unsaved"))
    assert "/token" not in str(tab.page)
    assert decisions(out) == []


def test_a_full_disk_is_said_and_the_comment_is_shown(out, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left")

    tab = Tab(out, 103)
    monkeypatch.setattr(os, "fsync", full)
    tab.save("40", "Long thought")
    assert tab.status == 500
    assert decisions(out) == []
    assert re.search("(?s)No space left.*Tie Loses.*Long thought", tab.page.text)
    assert tab.open(103).typed == ("50", "")


@pytest.mark.parametrize(("id_", "name"), [(101, "Two Cards"), (103, "Tie Loses")])
def test_enter_alone_keeps_what_the_roster_holds(out, tmp_path, id_, name):
    header, *body = SMALL_ROSTER
    mark(tmp_path, None, "--update", roster=[header, *([*row[:3], "EX", *row[4:]] for row in body)])
    tab = Tab(out, id_)
    assert tab.typed[0] == "keep"
    assert "holds EX" in tab.words("#reason")
    tab.save()
    assert name not in changes(out)
    assert column(out, "status")[name] == "decided"
    mark(tmp_path, None, "--update", "--replace-grades")
    assert name not in changes(out)


def test_cherries_gets_its_gradebook_from_decisions(tmp_path):
    files = {"One_101_assignsubmission_file/a.c": 'int main() { puts("No game"); }'}
    out = tmp_path / "out"
    mark(tmp_path, files, "--assignment", "cherries", roster=classes.worksheet(["One"], "20"))
    tab = Tab(out, 101)
    assert tab.typed[0] == ""
    assert not (out / "gradebook.csv").exists()
    assert re.search("could not play.*No game", tab.words(".screens"))
    tab.save("50")
    assert changes(out) == {"One": "10"}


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
    decide(out, ("103", "61", ""))
    before = contents_of(out)
    tab.show(tab.client.get("/token/"))
    assert contents_of(out) == before
    tab.client.post(tab.page.select_one("#behind")["action"])
    assert changes(out)["Tie Loses"] == "61"


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("decisions.csv", "id,mark,comment\n103,40,\n", "had lost the decision on Tie Loses (103)"),
        ("decisions.csv", "id,mark,comment\n103,4o,\n", "is not a mark"),
        ("gradebook.csv", "edited", "gradebook.csv had been edited"),
    ],
)
def test_what_happened_to_the_files_is_printed_when_the_review_stops(
    out, monkeypatch, name, text, words
):
    def edit_and_stop(server):
        server.server_close()
        (out / name).write_text(text)
        signal.raise_signal(signal.SIGTERM)

    Tab(out, 103).save("40").open(103).save("45")
    monkeypatch.setattr(BaseWSGIServer, "serve_forever", edit_and_stop)
    assert words in "".join(invoke("review", out)[1:])
    assert column(out, "mark")["Tie Loses"] == "45"


def test_a_grade_from_a_fresh_roster_makes_an_open_page_stale(out, tmp_path):
    tab = Tab(out, 103)
    mark(tmp_path, None, "--update", roster=with_cells(SMALL_ROSTER, "Grade", s103="77"))
    tab.save()
    assert "The roster now holds: 77." in tab.words("#problem")
    assert "Tie Loses" not in changes(out)


@pytest.mark.usefixtures("stored_findings")
def test_after_a_resubmission_the_old_comment_is_shown_but_not_offered(out, tmp_path):
    Tab(out, 103).save("40", "A tie loses")
    mark(tmp_path, {"Tie Loses_103_assignsubmission_file/main.c": TWO_CARDS}, "--update")
    tab = Tab(out, 103)
    assert tab.typed == ("60", "")
    assert "A tie loses" in tab.words("#earlier-comment")
