"""Feedback arrives, opens under the name that the site gives it, and is meant for its reader."""

import io
import zipfile

import pytest

from tests.support.classes import zipped
from tests.support.marks import (
    ONE_SLIP,
    TIE_LOSES,
    TWO_CARDS,
    changes,
    column,
    decide,
    mark,
    page_of,
    table,
)
from tests.support.review import Tab
from tests.support.sites import Canvas, Enrolled, Moodle

pytestmark = pytest.mark.usefixtures("stored_findings")
COMMENT = "\u22125 late\u00a0!\n\tok\u3000 \U0001f468\u200d\U0001f3eb  <b>" + "long " * 30 + "end"


def marked(tmp_path, site, *options):
    assert mark(tmp_path, site.download(), *options, roster=site.roster())[0] == 0
    return tmp_path / "out"


def delivered(site, out):
    """Upload, and return the text of all that each student then sees."""
    site.upload(out)
    return {each.name: b"".join(each.feedback.values()).decode() for each in site.students.values()}


def test_a_comment_is_shown_exactly_as_it_was_typed(out, tmp_path):
    decide(out, ("103", "80", COMMENT))
    mark(tmp_path, None, "--update")
    assert page_of(out, "Tie Loses").select_one(".comment").text == COMMENT


def test_a_decision_on_earlier_files_is_not_shown_as_if_it_were_about_the_new_ones(out, tmp_path):
    decide(out, ("104", "30", "It does not compile"))
    mark(tmp_path, {"Missing Semicolon_104_assignsubmission_file/main.c": TWO_CARDS}, "--update")
    page = page_of(out, "Missing Semicolon")
    assert page.select_one(".figure").text == "No mark yet"
    assert [each.text for each in page.select("#earlier .comment")] == ["It does not compile"]
    assert len(page.select(".comment")) == 1
    assert "before your latest files" in page.select_one("#earlier").text


def test_canvas_gets_text_for_a_source_file(tmp_path):
    (site := Canvas(Enrolled("Tie Loses"))).hand_in(101, TIE_LOSES, "linked_list.c")
    Tab(out := marked(tmp_path, site), 101).save("45", COMMENT)
    site.upload(out)
    text = site.students[101].feedback["linked_list.c"].decode("utf-8-sig")
    assert text.startswith("/*\n")
    assert text.endswith("\n*/\n")
    assert f"\n{COMMENT}\n" in text
    assert "45 / 100" in text
    assert "Expected\n    TIE\nYours\n    YOU\u00b7LOST!!" in text
    assert "</" not in text
    assert page_of(out, "tieloses").select_one(".figure").text == "45 / 100"


def test_canvas_gets_a_zip_for_a_zip_and_a_page_for_a_page(tmp_path):
    site = Canvas(Enrolled("Zipped"), Enrolled("Web Page"))
    site.hand_in(101, zipped({"a.c": TWO_CARDS}), "work.zip")
    site.hand_in(102, "<p>", "work.html")
    site.upload(marked(tmp_path, site))
    with zipfile.ZipFile(io.BytesIO(site.students[101].feedback["work.zip"])) as archive:
        assert b"60 / 100" in archive.read("feedback.html")
    assert site.students[102].feedback["work.html"].startswith(b"<!doctype html>")


def test_of_several_files_feedback_answers_the_source(tmp_path):
    mark(tmp_path, {"two_101_7_a.pdf": "", "two_101_8_b.c": TWO_CARDS})
    assert zipfile.ZipFile(tmp_path / "out/feedback.zip").namelist() == ["two_101_8_feedback.c"]


@pytest.mark.parametrize("file", ["absent_102_9102_a.pdf", "absent_102_text.html", "Absent/a.pdf"])
def test_a_student_whose_feedback_canvas_cannot_deliver_is_named(tmp_path, file):
    (site := Canvas(Enrolled("Two Cards"), Enrolled("Absent"))).hand_in(101, TWO_CARDS)
    out = marked(tmp_path, site)
    assert "cannot deliver the feedback for Absent" in mark(tmp_path, {file: ""}, "--update")[1]
    assert [name for name, text in delivered(site, out).items() if text] == ["Two Cards"]


@pytest.fixture
def groups():
    names = ["First", "Second", "Third", "Other Group"]
    site = Moodle(*map(Enrolled, names, ["Red", "Red", "Red", "Blue"]))
    site.hand_in(101, TIE_LOSES)
    return site


def test_a_group_is_reviewed_once_and_a_correction_reaches_those_without_a_grade(tmp_path, groups):
    groups.set_grade(103, 40)
    out = marked(tmp_path, groups)
    tab = Tab(out)
    assert [link.text for link in tab.page.select("#review th > a")] == ["Red", "Third"]
    assert "Third keeps a decision or a grade" in tab.follow(".primary").words("#group")
    tab.save("9", "For all").finish_files()
    groups.upload(out)
    mark(tmp_path, None, "--update", roster=groups.roster())
    for typed in ("80", "90"):
        tab.open("group Red").save(typed, "For all").finish_files()
    seen = delivered(groups, out)
    assert groups.grades == {"First": 90, "Second": 90, "Third": 40, "Other Group": None}
    assert ["For all" in text and "90 / 100" in text for text in seen.values()] == [1, 1, 1, 0]


def test_a_members_own_decision_changes_nobody_else_and_is_shown_to_nobody(tmp_path, groups):
    tab = Tab(out := marked(tmp_path, groups), "group Red").save("50", "For all")
    assert "shows no member's own mark or comment" in tab.open(101).words("#group")
    tab.save("71", "Only for the first").open(102).save("72", "Only for the second")
    seen = delivered(groups, out)
    assert groups.grades == {"First": 71, "Second": 72, "Third": 50, "Other Group": None}
    assert "For all" in seen["First"]
    assert not any(own in seen["First"] for own in ("Only for", "71 / 100", "72 / 100"))
    assert "Your comment for First alone" in tab.words("main")
    assert "Only for" not in tab.open("group Red").words("#earlier-comments")
    tab.open(101).save(withdraw="1")
    assert column(out, "mark")["First"] == "50"


@pytest.mark.parametrize(("third", "is_shared"), [("Same words", True), ("Other words", False)])
def test_a_decision_that_all_members_have_alike_is_the_groups(tmp_path, groups, third, is_shared):
    out = marked(tmp_path, groups)
    decide(out, ("101", "70", "Same words"), ("102", "70", "Same words"), ("103", "70", third))
    mark(tmp_path, None, "--update")
    assert (" words" in page_of(out, "Red").main.text.partition("main.c")[0]) == is_shared


def test_a_new_member_gets_the_groups_decision(tmp_path, groups):
    Tab(out := marked(tmp_path, groups), "group Red").save("45")
    groups.students[104].group = "Red"
    mark(tmp_path, None, "--update", roster=groups.roster())
    assert changes(out)["Other Group"] == "45"


def test_a_decision_on_a_groups_work_follows_it_to_a_later_roster(tmp_path, groups):
    mark(tmp_path, groups.download())
    decide(tmp_path / "out", (groups.number_of(101), "45", ""))
    mark(tmp_path, None, "--update", roster=groups.roster())
    assert changes(tmp_path / "out") == {"First": "45", "Second": "45", "Third": "45"}
    assert [row["id"] for row in table(tmp_path / "out/decisions.csv")] == ["group Red"]


def test_a_groups_late_work_goes_by_its_name_and_keeps_its_number(tmp_path, groups):
    out = marked(tmp_path, groups)
    mark(tmp_path, {"Red/main.c": TWO_CARDS}, "--update")
    assert ["60 / 100" in text for text in delivered(groups, out).values()] == [1, 1, 1, 0]


@pytest.mark.parametrize("folder", ["Second", "Other Group", "Blue"])
def test_feedback_is_never_filed_under_a_number_that_may_be_another_groups(
    tmp_path, groups, folder
):
    out = marked(tmp_path, groups)
    assert "cannot deliver" in mark(tmp_path, {f"{folder}/main.c": TWO_CARDS}, "--update")[1]
    assert zipfile.ZipFile(out / "feedback.zip").namelist() == [
        "Red_102_assignsubmission_file_feedback.html"
    ]


def test_a_groups_resubmission_is_decided_once_after_its_mark_was_uploaded(tmp_path, groups):
    groups.hand_in(101, ONE_SLIP)
    groups.upload(out := marked(tmp_path, groups))
    groups.hand_in(101, TWO_CARDS)
    tab = Tab(marked(tmp_path, groups, "--update")).follow(".primary")
    assert tab.typed[0] == "60"
    assert "Nobody is left" in tab.save("keep").words("#done")
    assert changes(out) == {}
    tab.open("group Red").save("60")
    assert changes(out) == {"First": "60", "Second": "60", "Third": "60"}


def test_the_only_member_on_a_filtered_roster_keeps_their_comment_private(tmp_path, groups):
    mark(tmp_path, groups.download(), roster=groups.roster()[:2])
    Tab(tmp_path / "out", 101).save("70", "Private")
    assert "Private" not in page_of(tmp_path / "out", "Red").text


@pytest.mark.parametrize("is_roster_first", [False, True])
def test_a_renamed_group_keeps_its_decision(tmp_path, groups, is_roster_first):
    decide(out := marked(tmp_path, groups), ("Group red", "50", "For all"))
    for member in groups.group_of(101):
        groups.students[member].group = "Falcons"
    if is_roster_first:
        mark(tmp_path, None, "--update", roster=groups.roster())
    marked(tmp_path, groups, "--update")
    assert changes(out) == {"First": "50", "Second": "50", "Third": "50"}
    assert len(zipfile.ZipFile(out / "feedback.zip").namelist()) == 1


def test_a_member_with_work_of_their_own_has_one_row_and_is_marked_on_it(tmp_path, groups):
    Tab(out := marked(tmp_path, groups), "group Red").save("45")
    mark(tmp_path, {"Second/main.c": TWO_CARDS}, "--update")
    assert changes(out) == {"First": "45", "Second": "60", "Third": "45"}
    assert len(table(out / "marks.csv")) == 4


def test_a_canvas_group_is_kept_once_when_another_member_stands_for_it(tmp_path):
    site = Canvas(Enrolled("First", "Red"), Enrolled("Second", "Red"))
    for files in ({"red_101_7_a.c": ONE_SLIP}, {"red_102_8_a.c": TWO_CARDS}):
        mark(
            tmp_path,
            files,
            "--update" if "red_102_8_a.c" in files else "--overwrite",
            roster=site.roster(),
        )
    assert changes(tmp_path / "out") == {"Second": "60"}
