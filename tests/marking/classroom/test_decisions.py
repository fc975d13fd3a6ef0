"""decisions.csv as spreadsheets save it. `mark` and `review` read it alike, in any order."""

import pytest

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

pytestmark = pytest.mark.usefixtures("stored_findings")
COMMENT = 'Tr\u00e8s bien; "nearly" <b>right</b>,\nso try again'


@pytest.fixture(params=["mark", "review"])
def read_file(request, out, tmp_path):
    """Have one of the two commands read decisions.csv, and return what it prints."""

    def in_review():
        (tab := Tab(out)).finish_files()
        return "\n".join(tab.printed)

    return in_review if request.param == "review" else lambda: mark(tmp_path, None, "--update")[1]


def in_file(out):
    return {row["id"]: (row["mark"], row["comment"]) for row in table(out / "decisions.csv")}


def test_a_missing_row_withdraws_nothing_but_an_empty_one_does(out, read_file):
    decide(out, ("103", "45", "Mine"))
    read_file()
    (out / "decisions.csv").unlink()
    assert "empty its mark and its comment" in read_file()
    assert in_file(out) == {"103": ("45", "Mine")}
    decide(out, ("103", "", ""))
    assert "from 45, \u201cMine\u201d to no mark" in read_file()
    assert column(out, "status")["Tie Loses"] == "review"


@pytest.mark.parametrize("older", [("", ""), ("30", "First"), ("40", "Second"), ("40", "Sec?nd")])
def test_no_older_copy_undoes_a_decision_from_the_review_pages(out, tmp_path, read_file, older):
    for row in [("103", "", ""), ("103", "30", "First")]:
        decide(out, row)
        read_file()
    Tab(out, 103).save("40", "Second").open(103).save("45", "Last")
    mark(tmp_path, None, "--update")
    decide(out, ("103", *older), ("104", "10", "New in this copy"))
    assert "was put back" in read_file()
    assert in_file(out) == {"103": ("45", "Last"), "104": ("10", "New in this copy")}
    assert changes(out)["Tie Loses"] == "45"


def test_an_older_copy_does_not_bring_back_a_withdrawn_decision(out, read_file):
    Tab(out, 103).save("40").open(103).save(withdraw="1")
    decide(out, ("103", "40", ""))
    read_file()
    assert column(out, "status")["Tie Loses"] == "review"


def test_a_spreadsheet_can_change_any_decision_and_change_it_back(out, read_file):
    Tab(out, 103).save("40")
    for typed in ("50", "55", "50", ""):
        decide(out, ("103", typed, ""))
        read_file()
        assert column(out, "mark")["Tie Loses"] == typed


@pytest.mark.parametrize(
    "how", [{}, {"delimiter": ";", "encoding": "cp1252"}, {"delimiter": "\t", "encoding": "utf-16"}]
)
def test_a_decision_from_a_spreadsheet_reaches_every_file(out, tmp_path, how):
    decide(out, ("103", "47,5", COMMENT), ("999", "1", ""), **how)
    status, printed, _ = mark(tmp_path, None, "--update")
    assert status == 0
    assert "match no id: 999" in printed
    assert changes(out)["Tie Loses"] == "47.5"
    page = page_of(out, "Tie Loses")
    assert page.select_one(".figure").text == "47.5 / 100"
    assert page.select_one(".comment").text == COMMENT
    assert "47.5" in (out / "class.html").read_text()


def test_a_title_a_formula_and_a_link_outlast_a_decision(out, tmp_path):
    lines = ["Week 3;;;", ";;;", "note;id;mark;comment", "=C4*2;101;61;", ";Total;=SUM(C4:C4);"]
    (target := tmp_path / "mine.csv").write_text("\n".join(lines))
    (out / "decisions.csv").unlink()
    (out / "decisions.csv").symlink_to(target)
    Tab(out, 103).save("40", "=1+1")
    assert target.read_text(encoding="utf-8-sig").splitlines() == [*lines, ";103;40;'=1+1"]
    assert (out / "decisions.csv").is_symlink()
    assert page_of(out, "Two Cards").select_one(".figure").text == "61 / 100"


def test_a_comment_that_a_comma_has_cut_short_is_pointed_out(out, tmp_path):
    (out / "decisions.csv").write_text("id,mark,comment\n103,70%,good, but a tie loses\n")
    assert "text under no heading, in the rows of 103" in mark(tmp_path, None, "--update")[1]
    assert column(out, "mark")["Tie Loses"] == "70"


def test_numbers_that_a_spreadsheet_has_formatted_and_its_total_row_do_no_harm(out, tmp_path):
    decide(out, ("103.0", "8.75E+01", ""), ("104", "40.00", ""), ("Total", "127.5", ""))
    assert "Note" not in mark(tmp_path, None, "--update")[1]
    assert [*changes(out).values()] == ["60", "55", "87.5", "40"]


@pytest.mark.parametrize("next_row", ["104,10,Fine", '104,10,"Fine, really"'])
def test_an_unclosed_quote_is_refused_with_its_line(out, tmp_path, next_row):
    (out / "decisions.csv").write_text(f'id,mark,comment\n103,85,"Never closed\n{next_row}\n')
    before = contents_of(out)
    assert "quotation mark on line 2" in mark(tmp_path, None, "--update")[2]
    assert contents_of(out) == before


def test_decisions_follow_their_students_to_a_later_roster(tmp_path):
    out = tmp_path / "out"
    mark(tmp_path, {"Tie Loses/a.pdf": "", "Two Cards/a.pdf": ""})
    decide(out, ("Tie Loses", "45", "Mine"))
    printed = mark(tmp_path, None, "--update", roster=SMALL_ROSTER)[1]
    assert "The decision on Tie Loses is now under the id 103" in printed
    assert changes(out)["Tie Loses"] == "45"
    assert column(out, "status")["Tie Loses"] == "decided"
    assert [row["id"] for row in table(out / "decisions.csv")] == ["103"]


def test_an_id_that_a_spreadsheet_has_shortened_still_follows_its_student(tmp_path):
    out = tmp_path / "out"
    mark(tmp_path, {"007/a.pdf": "", "008/a.pdf": ""})
    decide(out, ("7", "45", ""))
    roster = [
        ["Student", "ID", "SIS User ID", "Blackjack (77)"],
        ["Points Possible", "", "", "100"],
    ]
    roster += [["Cards, Two", "101", "007", ""], ["Loses, Tie", "103", "008", ""]]
    assert mark(tmp_path, None, "--update", roster=roster)[0] == 0
    assert {row["id"]: row["mark"] for row in table(out / "marks.csv")}["101"] == "45"


def test_editing_a_comment_does_not_confirm_the_mark_for_a_resubmission(out, tmp_path):
    decide(out, ("103", "45", "Look at teh tie."))
    mark(tmp_path, {"Tie Loses_103_assignsubmission_file/main.c": TWO_CARDS}, "--update")
    decide(out, ("103", "45", "Look at the tie."))
    mark(tmp_path, None, "--update")
    assert "files have changed" in column(out, "reason")["Tie Loses"]
    assert page_of(out, "Tie Loses").select_one(".comment").text == "Look at the tie."


@pytest.mark.parametrize("decided", ["103", "105"], ids=["handed in", "absent"])
def test_a_decision_never_passes_to_another_student_with_that_id(out, tmp_path, decided):
    Tab(out, decided).save("20", "Private")
    before, roster = (
        contents_of(out),
        with_cells(SMALL_ROSTER, "Full name", **{f"s{decided}": "New"}),
    )
    files = {f"New_{decided}_assignsubmission_file/a.c": TWO_CARDS}
    status, _, stderr = mark(tmp_path, files, "--overwrite", roster=roster)
    assert (status, contents_of(out)) == (2, before)
    assert f"under the id {decided}, but that id is now New's" in stderr


def test_an_id_with_a_space_at_its_end_has_one_row(tmp_path):
    mark(tmp_path, {"Spaced /a.pdf": "", "Other/a.pdf": ""})
    Tab(tmp_path / "out", "Spaced ").save("10").open("Spaced ").save("20")
    mark(tmp_path, None, "--update")
    assert column(tmp_path / "out", "mark")["Spaced "] == "20"
