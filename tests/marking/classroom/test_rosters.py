"""Rosters as people save them, who is matched with what, and whose mark wins."""

import csv
import io

import pytest

from tests.support import classes
from tests.support.marks import SMALL_ROSTER, TWO_CARDS, column, mark, table
from webapp.common.errors import SetupError
from webapp.marking.assignment import Assessment, MarkingPolicy, Status
from webapp.marking.classroom.results import ClassResults, Record
from webapp.marking.classroom.roster import Roster, parse_roster
from webapp.marking.classroom.rows import matched_rows, with_mark
from webapp.marking.classroom.submissions import Sender, Site
from webapp.marking.classroom.tables import as_csv, read_text
from webapp.marking.classroom.unpacking import Work

NAMES = ["Zo\u00eb Accent", "Comma, Name", "Plain"]


def roster_of(folder, rows, delimiter=",", encoding="utf-8", above=""):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    (folder / "roster.csv").write_bytes((above + text.getvalue()).encode(encoding))
    return parse_roster(read_text(folder / "roster.csv"), None)


def filled(roster):
    marks = dict(zip(roster.students, (100, 85), strict=False))
    return list(csv.reader(io.StringIO(roster.filled_in(marks))))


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
    assert [row[clean.column] for row in filled(clean)[-3:]] == ["10", "8.5", ""]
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


class AllWorth80(ClassResults):
    def assess(self, record, rubric):
        return Assessment(Status.MARKED, "Right.", 80)


def rows_for(senders, roster):
    records = [Record(sender, Work()) for sender in senders]
    policy = MarkingPolicy(0, otherwise=0)
    results = AllWorth80("advisor", policy, records, as_csv(roster.rows))
    return [with_mark(row, results) for row in matched_rows(results, {})]


def marks_for(senders, roster):
    return {row.name: (row.mark, row.status) for row in rows_for(senders, roster)}


def test_a_groups_number_is_never_taken_for_a_participants(tmp_path):
    groups = ["Group", "Red", "Blue", "Blue"]
    rows = [
        [*row[:3], cell, *row[3:]]
        for row, cell in zip(classes.worksheet(NAMES), groups, strict=True)
    ]
    blue = Sender("101", "Blue", Site.MOODLE)
    pages = {row.page for row in rows_for([blue], roster_of(tmp_path, rows))}
    assert pages == {None, "Blue_101_assignsubmission_file_feedback.html"}
    marks = marks_for([blue], roster_of(tmp_path, rows))
    assert [marks[name] for name in NAMES] == [(0, "missing"), (80, "marked"), (80, "marked")]
    marks = marks_for(
        [Sender("101", "Blue", Site.MOODLE)], roster_of(tmp_path, classes.worksheet(NAMES))
    )
    assert marks[NAMES[0]] == (None, "missing")
    assert marks["Blue"] == (80, "review")


def test_nobody_gets_the_default_mark_while_a_submission_matches_no_one(tmp_path):
    submissions = [Sender("accent zoe", "accent zoe"), Sender("who", "who")]
    marks = marks_for(submissions, roster_of(tmp_path, classes.gradebook(NAMES)))
    assert marks[NAMES[0]] == (80, "marked")
    assert marks["who"] == (80, "review")
    assert marks["Plain"] == (None, "missing")


def test_a_login_in_a_late_column_and_a_cell_full_of_c_are_read(tmp_path):
    header, *body = classes.worksheet(NAMES, "1,000.00")
    rows = [[*header, "Online text", "Username"]]
    rows += [[*row, TWO_CARDS * 100, f"login{n}"] for n, row in enumerate(body)]
    roster = roster_of(tmp_path, rows)
    assert marks_for([Sender("login2", "login2")], roster)["Plain"] == (80, "marked")
    assert filled(roster)[1][3] == "1000"


def test_matching_takes_the_same_work_for_each_student_of_a_large_roster(tmp_path, monkeypatch):
    names = [f"Student {number}" for number in range(900)]
    roster, calls = roster_of(tmp_path, classes.gradebook(names)), []
    monkeypatch.setattr(
        f"{Roster.__module__}._words", lambda argument: calls.append(argument) or (argument,)
    )
    marks = marks_for([Sender(name, name) for name in names], roster)
    assert set(marks.values()) == {(80, "marked")}
    assert len(calls) < 20 * 900


def with_grades(*grades, locked=()):
    header, *body = SMALL_ROSTER
    rows = [
        [*row[:3], grade, *row[4:], "No" if row[1] in locked else "Yes"]
        for row, grade in zip(body, grades, strict=True)
    ]
    return [[*header, "Grade can be changed"], *rows]


def test_a_grade_in_the_roster_wins_until_it_may_be_replaced(out, tmp_path):
    roster = with_grades("95.00", "70.00", "", "17.00", "3.00", locked=["One Slip"])
    assert mark(tmp_path, None, "--update", "--otherwise", "0", roster=roster)[0] == 0
    grades = [*column(out, "Grade", "gradebook.csv").values()]
    assert grades == ["95.00", "70.00", "0", "17.00", "3.00"]
    assert column(out, "status")["Two Cards"] == "review"
    assert "already holds 95.00" in column(out, "reason")["Two Cards"]

    mark(tmp_path, None, "--update", "--replace-grades")
    grades = [*column(out, "Grade", "gradebook.csv").values()]
    assert grades == ["60", "70.00", "0", "17.00", "3.00"]

    (out / "decisions.csv").write_text("id,mark,comment\n104,25,\n")
    assert "replaces the roster's 17.00" in mark(tmp_path, None, "--update")[1]
    assert column(out, "Grade", "gradebook.csv")["Missing Semicolon"] == "25"


def test_canvas_keeps_an_excusal_and_gets_no_other_assignment_back(tmp_path):
    roster = classes.gradebook(["Notes Only", "Excused", "Absent"], ["Essay (76)", "Cards (77)"])
    roster[3][5] = "EX"
    options = "--column", "Cards", "--otherwise", "0"
    printed = mark(tmp_path, {"notesonly_101_9_a.pdf": ""}, *options, roster=roster)[1]
    book = table(tmp_path / "out/gradebook.csv")
    assert [*book[0]] == ["Student", "ID", "SIS Login ID", "Section", "Cards (77)"]
    assert [row["Cards (77)"] for row in book[1:]] == ["0", "EX", "0"]
    assert "group assignment" in printed


def test_anonymous_ids_are_explained(tmp_path):
    printed = mark(tmp_path, {"anon_aB3x9_55_a.pdf": ""}, roster=classes.gradebook(NAMES))[1]
    assert "anonymous" in printed


def test_no_number_goes_into_a_scale(out, tmp_path):
    header, *body = SMALL_ROSTER
    roster = [[*header[:4], "Scale"], *([*row[:4], "Fail\nPass"] for row in body)]
    printed = mark(tmp_path, None, "--update", roster=roster)[1]
    assert "words on a scale" in printed
    assert not (out / "gradebook.csv").exists()


def test_a_scale_is_known_by_its_shape_in_any_language(tmp_path):
    rows = [
        ["ID", "Name", "Status", "Bewertung", "Skala", "Zuletzt (Abgabe)"],
        ["Teilnehmer/in7", "Right Program", "-", "", "nicht bestanden\nbestanden", "-"],
    ]
    assert roster_of(tmp_path, rows).students[0].maximum is None
    assert parse_roster(as_csv(rows), "Bewertung").students[0].maximum is None


def test_a_negative_grade_keeps_its_sign(out, tmp_path):
    roster = [[*row] for row in SMALL_ROSTER]
    roster[1][3] = "-2"
    mark(tmp_path, None, "--update", roster=roster)
    assert column(out, "mark")["Two Cards"] == "-2"
    assert column(out, "Grade", "gradebook.csv")["Two Cards"] == "-2"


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


def test_each_excusal_that_is_replaced_is_named(out, tmp_path):
    roster = [[*row] for row in SMALL_ROSTER]
    roster[1][3] = "EX"
    printed = mark(tmp_path, None, "--update", "--replace-grades", roster=roster)[1]
    assert "The computed mark of 60 for Two Cards replaces the roster's EX" in printed
