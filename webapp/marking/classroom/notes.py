"""What the instructor could easily miss. `mark` prints these notes after its counts."""

from collections import defaultdict
from collections.abc import Iterator

from webapp.marking.assignment import Status
from webapp.marking.classroom.decisions import DECISIONS
from webapp.marking.classroom.roster import Roster
from webapp.marking.classroom.rows import StudentRow
from webapp.marking.classroom.state import ClassState
from webapp.marking.classroom.submissions import Site
from webapp.marking.classroom.tables import as_cell


def notes_on_changes(before: list[StudentRow], after: list[StudentRow]) -> Iterator[str]:
    """Name those whose files were replaced, or whose computed mark has changed."""
    earlier = {row.id: row for row in before if row.record}
    by_sender = {row.record.sender: row for row in earlier.values() if row.record}
    for row in after:
        if not (row.record and (old := earlier.get(row.id) or by_sender.get(row.record.sender))):
            continue
        was, now = (as_cell(each.assessment.mark) or "none" for each in (old, row))
        change = f"was {was}, and is {now}."
        if old.fingerprint != row.fingerprint:
            yield f"The files of {row.name} were replaced. The computed mark {change}"
        elif was != now:
            yield f"The computed mark of {row.name} {change}"
        old_findings = old.record and old.record.findings
        if row.record.work.problem and old_findings and not old_findings.tests_version:
            yield f"An earlier version could not read the files of {row.name}. Give them again."
        if old.id != row.id and old.decision and old.decision == row.decision:
            yield f"The decision on {old.id} is now under the id {row.id}."


def standing_notes(state: ClassState) -> Iterator[str]:
    """Yield the notes that hold for as long as the folder stays as it is."""
    ids = {row.id for row in state.rows}
    if unknown := [id_ for id_, made in state.table.decisions().items() if made and id_ not in ids]:
        yield f"{DECISIONS} has rows that match no id: {', '.join(unknown)}."
    if stray := state.table.ids_with_stray_text():
        yield (
            f"{DECISIONS} has text under no heading, in the rows of {', '.join(stray)}. If that is "
            "part of a comment, put the whole comment in double quotes."
        )
    if any(record.legacy for record in state.results.records):
        yield "An earlier version kept no sources. To run today's tests, give the download again."
    yield from _about_decisions(state.rows)
    if state.results.roster:
        yield from _about_roster(state.results.roster, state.rows)


def note_on_missing_page(row: StudentRow) -> str:
    """Say that a comment cannot reach a student."""
    return f"{row.name} has no feedback page, so send them your comment yourself."


def _about_decisions(rows: list[StudentRow]) -> Iterator[str]:
    """Name the marks that go against the site's grade, and comments that go astray."""
    comments = defaultdict(set)
    for row in rows:
        comments[row.page].add(row.decision.comment)
        if row.decision.comment and not row.page:
            yield note_on_missing_page(row)
        if (mark := row.mark) is None or not (row.student and row.is_for_gradebook):
            continue
        if row.student.is_locked and not row.roster_holds(mark):
            yield f"The grade of {row.name} is locked. Until that ends, the site ignores yours."
        elif row.held and not row.roster_holds(mark):
            source = "The computed mark" if row.decision.mark is None else "Your decision"
            yield f"{source} of {mark:g} for {row.name} replaces the roster's {row.held}."
    for page, different in comments.items():
        if page and len(different) > 1:
            yield f"A group shares {page}, so each member can read the comments for the others."


def _about_roster(roster: Roster, rows: list[StudentRow]) -> Iterator[str]:
    """Explain why some marks could not be filled in."""
    unmatched = [row for row in rows if row.student is None]
    if roster.students[0].maximum is None:
        yield (
            "The worksheet's grades are words on a scale, so no gradebook was written. Set the "
            "assignment's grade type to points, or enter the grades from marks.csv by hand."
        )
    if any(row.id.startswith("anon_") for row in unmatched):
        yield (
            "Canvas has made the download anonymous, so its anon_ ids match nobody. "
            "Enter those marks in SpeedGrader, or turn off anonymous grading and download again."
        )
    elif unmatched:
        yield (
            "Some submissions match nobody on the roster. If its names look garbled in class.html, "
            "save the roster as CSV UTF-8, and give it again with --update."
        )
    if roster.site is Site.CANVAS and any(row.status is Status.MISSING for row in rows):
        yield (
            "In a Canvas group assignment, only the member who handed in has a file. Check that "
            "those who are listed as missing are not the other members of a group."
        )
