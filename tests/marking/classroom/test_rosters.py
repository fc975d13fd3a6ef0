"""Rosters as people save them, and who is matched with what."""

import csv
import io
import time

import pytest

from tests.support import classes
from tests.support.marks import TWO_CARDS, column, mark, with_cells
from webapp.common.errors import SetupError
from webapp.marking.assignment import Assessment, MarkingPolicy, Status
from webapp.marking.classroom import owners
from webapp.marking.classroom.gradebook import gradebook_file
from webapp.marking.classroom.matching import matched_rows
from webapp.marking.classroom.results import ClassResults, Record
from webapp.marking.classroom.roster import parse_roster
from webapp.marking.classroom.rows import with_mark
from webapp.marking.classroom.submissions import Sender, Site
from webapp.marking.classroom.tables import as_csv, read_text
from webapp.marking.classroom.unpacking import Work

pytestmark = pytest.mark.usefixtures("stored_findings")
NAMES = ["Zo\u00eb Accent", "Comma, Name", "Plain"]


def roster_of(folder, rows, delimiter=",", encoding="utf-8", above=""):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    (folder / "roster.csv").write_bytes((above + text.getvalue()).encode(encoding))
    return parse_roster(read_text(folder / "roster.csv"), None)


class AllWorth85(ClassResults):
    def assess(self, record, rubric):
        return Assessment(Status.MARKED, "Right.", 85)


def results_for(senders, roster):
    records = [Record(sender, Work()) for sender in senders]
    policy = MarkingPolicy(0, otherwise=0)
    results = AllWorth85("advisor", policy, records, as_csv(roster.rows), time.time())
    return results, [with_mark(row, results) for row in matched_rows(results, {})]


def marks_for(senders, roster):
    return {row.name: (row.mark, row.status) for row in results_for(senders, roster)[1]}


def filled(roster):
    """Return the gradebook when the first two students have handed in."""
    senders = [Sender(student.id, student.name, roster.site) for student in roster.students[:2]]
    return list(csv.reader(io.StringIO(gradebook_file(*results_for(senders, roster)).decode())))


@pytest.mark.parametrize(
    "rows", [classes.worksheet(NAMES, "10,00"), classes.gradebook(NAMES, points="10,00")]
)
@pytest.mark.parametrize(
    "saved",
    [
        (";",),
        (",", "utf-8-sig"),
        (";", "cp1252", "Week 3;;;\r\n;;;\r\n"),
        ("\t", "utf-16"),
        (";", "utf-8", "sep=;\n"),
    ],
)
def test_a_roster_saved_by_a_spreadsheet_gives_the_same_result(tmp_path, rows, saved):
    clean = roster_of(tmp_path, rows)
    assert [row[clean.column] for row in filled(clean)[-3:]] == ["8.5", "8.5", "0"]
    assert [(student.id, student.name) for student in clean.students] == [
        *zip(("101", "102", "103"), NAMES, strict=True)
    ]
    assert filled(roster_of(tmp_path, rows, *saved)) == filled(clean)


def test_a_worksheet_in_another_language_is_read_by_its_shape(tmp_path):
    rows = [
        ["ID", "Vollst\u00e4ndiger Name", "Status", "Bewertung", "Bestwertung", "Ge\u00e4ndert"]
    ]
    rows += [[f"Teilnehmer/in{n}", name, "-", "", "20,00", "-"] for n, name in enumerate(NAMES, 7)]
    roster = roster_of(tmp_path, rows, ";")
    assert [student.id for student in roster.students] == ["7", "8", "9"]
    assert filled(roster)[2][3] == "17"


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([["Name"], ["Plain"]], "no column of participants"),
        (classes.worksheet(NAMES, "Pass"), "maximum grade is 'Pass'"),
        (classes.worksheet(NAMES, "1,000"), "is unclear"),
        ([*classes.worksheet(NAMES), classes.worksheet(NAMES)[1]], "101 twice"),
    ],
)
def test_a_roster_that_cannot_be_used_gets_its_cause_named(tmp_path, rows, words):
    with pytest.raises(SetupError, match=words):
        roster_of(tmp_path, rows)


@pytest.mark.parametrize("saved", ["101.0", "101,00"])
def test_an_id_that_a_spreadsheet_has_given_decimals_is_read(tmp_path, saved):
    roster = roster_of(tmp_path, with_cells(classes.gradebook(NAMES), "ID", s101=saved))
    assert [row[1] for row in filled(roster)[2:]] == ["101", "102", "103"]


def test_an_id_that_a_spreadsheet_has_rounded_is_refused_with_its_student(tmp_path):
    with pytest.raises(SetupError, match=r"Plain the ID 3\.4E\+11"):
        roster_of(tmp_path, with_cells(classes.gradebook(NAMES), "ID", s103="3.4E+11"))


def with_groups(*groups, heading="Group"):
    rows = zip(classes.worksheet(NAMES), [heading, *groups], strict=True)
    return [[*row[:3], cell, *row[3:]] for row, cell in rows]


def test_a_groups_number_is_never_taken_for_a_participants(tmp_path):
    blue = Sender("101", "Blue", Site.MOODLE)
    marks = marks_for([blue], roster_of(tmp_path, with_groups("Red", "Blue", "Blue")))
    assert [marks[name] for name in NAMES] == [(0, "missing"), (85, "marked"), (85, "marked")]
    marks = marks_for([blue], roster_of(tmp_path, classes.worksheet(NAMES)))
    assert marks[NAMES[0]] == (None, "missing")
    assert marks["Blue"] == (85, "review")


@pytest.mark.parametrize("heading", ["Group", "Gruppe"])
@pytest.mark.parametrize(
    ("in_download", "own", "other"),
    [
        ("Lab 1 Group 2", "Lab 1 Group 2", "Lab 2 Group 1"),
        ("Team C++", "Team C++", "Team C"),
        ("RedBlue", "Red/Blue", "Red"),
        ("\u251c\u00ebquipe 1", "\u00c9quipe 1", "\u00c9quipe 2"),
    ],
)
def test_a_groups_work_goes_to_that_group_alone(tmp_path, heading, in_download, own, other):
    roster = roster_of(tmp_path, with_groups(own, own, other, heading=heading))
    marks = marks_for([Sender("103", in_download, Site.MOODLE)], roster)
    assert [marks[name] for name in NAMES] == [(85, "marked"), (85, "marked"), (0, "missing")]


def test_work_that_two_groups_could_own_goes_to_neither(tmp_path):
    roster = roster_of(tmp_path, with_groups("Group 12", "Group 1/2", "Other"))
    marks = marks_for([Sender("7", "Group 12", Site.MOODLE)], roster)
    assert [marks[name] for name in NAMES] == [(None, "missing")] * 3


@pytest.mark.parametrize("read_as", ["cp437", "cp1252", "mac_roman"])
@pytest.mark.parametrize("name", ["Zo\u00eb", "\u041f\u0451\u0442\u0440"], ids=ascii)
def test_a_name_that_an_unzipper_has_garbled_is_matched_by_its_id(tmp_path, name, read_as):
    sender = Sender("101", name.encode().decode(read_as), Site.MOODLE)
    assert marks_for([sender], roster_of(tmp_path, classes.worksheet([name]))) == {
        name: (85, "marked")
    }


@pytest.mark.parametrize(
    ("heading", "status", "late", "outcome"),
    [
        ("Status", "Submitted for grading - 2 hours late - Graded -  - ", "yes", "marked"),
        ("Status", "Submitted for grading - Graded -  - ", "", "marked"),
        ("Status", "Submitted - Extension granted until: 7 December 2026, 9:00 AM", "", "marked"),
        ("Status", "Draft (not submitted) -  - ", "", "review"),
        ("Statut", "Remis pour \u00e9valuation - en retard de 3 jours 1 heure", "yes", "marked"),
        ("Estado", "Borrador (no enviado)", "", "review"),
        ("Estado", "-", "unknown", "marked"),
    ],
)
def test_lateness_and_a_draft_are_read_in_any_language(tmp_path, heading, status, late, outcome):
    roster = with_cells(classes.worksheet(["Two Cards"]), "Status", s101=status)
    roster[0][2] = heading
    mark(tmp_path, {"Two Cards_101_assignsubmission_file/a.c": TWO_CARDS}, roster=roster)
    assert column(tmp_path / "out", "late") == {"Two Cards": late}
    assert column(tmp_path / "out", "status") == {"Two Cards": outcome}
    assert ("Two Cards" in (tmp_path / "out/gradebook.csv").read_text()) == (outcome == "marked")


def test_nobody_gets_the_default_mark_while_a_submission_matches_no_one(tmp_path):
    submissions = [Sender("accent zoe", "accent zoe"), Sender("who", "who")]
    marks = marks_for(submissions, roster_of(tmp_path, classes.gradebook(NAMES)))
    assert marks[NAMES[0]] == (85, "marked")
    assert marks["who"] == (85, "review")
    assert marks["Plain"] == (None, "missing")


def test_a_login_in_a_late_column_and_a_cell_full_of_c_are_read(tmp_path):
    header, *body = classes.worksheet(NAMES, "1,000.00")
    rows = [[*header, "Online text", "Username"]]
    rows += [[*row, TWO_CARDS * 100, f"login{n}"] for n, row in enumerate(body)]
    roster = roster_of(tmp_path, rows)
    assert marks_for([Sender("login2", "login2")], roster)["Plain"] == (85, "marked")
    assert filled(roster)[1][3] == "850"


def test_matching_takes_the_same_work_for_each_student_of_a_large_roster(tmp_path, monkeypatch):
    names = [f"Student {number}" for number in range(900)]
    roster, calls = roster_of(tmp_path, classes.gradebook(names)), []
    monkeypatch.setattr(owners, "_words", lambda name: calls.append(name) or (name,))
    marks = marks_for([Sender(name, name) for name in names], roster)
    assert set(marks.values()) == {(85, "marked")}
    assert len(calls) < 20 * 900


def test_anonymous_ids_are_explained(tmp_path):
    printed = mark(tmp_path, {"anon_aB3x9_55_a.pdf": ""}, roster=classes.gradebook(NAMES))[1]
    assert "anonymous" in printed


def test_a_scale_is_known_by_its_shape_in_any_language(tmp_path):
    rows = [
        ["ID", "Name", "Status", "Bewertung", "Skala", "Zuletzt (Abgabe)"],
        ["Teilnehmer/in7", "Right Program", "-", "", "nicht bestanden\nbestanden", "-"],
    ]
    assert roster_of(tmp_path, rows).students[0].maximum is None
    assert parse_roster(as_csv(rows), "Bewertung").students[0].maximum is None


@pytest.mark.parametrize("heading", ["Feedback comments", "Feedback als Kommentar"])
def test_moodles_old_comments_are_not_uploaded_again(tmp_path, heading):
    header, *body = classes.worksheet(NAMES)
    roster = roster_of(tmp_path, [[*header, heading], *([*row, "Old"] for row in body)])
    assert filled(roster)[0] == header


def test_canvass_old_notes_are_not_uploaded_again(tmp_path):
    rows = [
        [*row[:4], "Notes" if row[1] == "ID" else "", *row[4:]] for row in classes.gradebook(NAMES)
    ]
    assert filled(roster_of(tmp_path, rows))[0] == [*rows[0][:4], "Blackjack (77)"]
