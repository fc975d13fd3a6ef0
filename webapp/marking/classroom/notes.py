"""What the instructor could easily miss. `mark` and `review` print these notes at their end."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from webapp.marking.assignment import Status
from webapp.marking.classroom import legacy
from webapp.marking.classroom.decisions import DECISIONS
from webapp.marking.classroom.feedback import is_decided_alike, undeliverable
from webapp.marking.classroom.gradebook import changes_in, needs_fresh_roster
from webapp.marking.classroom.reports import ARCHIVE, FEEDBACK, GRADEBOOK
from webapp.marking.classroom.roster import Roster
from webapp.marking.classroom.rows import MarkSource, StudentRow, own_decision
from webapp.marking.classroom.state import ClassState
from webapp.marking.classroom.submissions import Site
from webapp.marking.classroom.tables import as_cell


def notes_on_changes(before: list[StudentRow], after: list[StudentRow]) -> Iterator[str]:
    """Name those whose files were replaced, or whose computed mark has changed."""
    earlier = {row.id: row for row in before if row.record and not row.group_id}
    by_sender = {row.record.sender.key: row for row in earlier.values() if row.record}
    for row in (row for row in after if not row.group_id):
        old = row.record and (earlier.get(row.id) or by_sender.get(row.record.sender.key))
        if not old:
            continue
        was, now = (as_cell(each.assessment.mark) or "none" for each in (old, row))
        change = f"is still {now}." if was == now else f"was {was}, and is {now}."
        if old.fingerprint != row.fingerprint:
            yield f"The files of {row.name} were replaced. The computed mark {change}"
        elif was != now:
            yield f"The computed mark of {row.name} {change}"
        yield from legacy.notes_on_changes(old, row)
        if old.id != row.id and old.decision and old.decision == row.decision:
            yield f"The decision on {old.id} is now under the id {row.id}."


def standing_notes(state: ClassState, folder: Path) -> Iterator[str]:
    """Yield the notes that hold for as long as the folder stays as it is."""
    in_file = state.table.decisions()
    if unknown := [id_ for id_, made in in_file.items() if made and id_ not in state.rows]:
        yield f"{DECISIONS} has rows that match no id: {', '.join(unknown)}."
    if stray := state.table.ids_with_stray_text():
        yield (
            f"{DECISIONS} has text under no heading, in the rows of {', '.join(stray)}. If that is "
            "part of a comment, put the whole comment in double quotes."
        )
    yield from legacy.standing_notes(state.results)
    yield from _about_feedback(state)
    if roster := state.results.roster:
        yield from _about_replaced_grades(state.students)
        yield from _about_scale(roster, state.students)
        yield from _about_matching(roster, state.students)
    if needs_fresh_roster(state.results):
        yield (
            f"There is no {GRADEBOOK}, because the roster was given over a day ago. Canvas would "
            "let it undo any later change to a grade. Export the gradebook again, and run: "
            f"blackjack-lab mark --out {shlex.quote(str(folder))} --update --roster FILE"
        )


def _about_feedback(state: ClassState) -> Iterator[str]:
    """Name the students whom their feedback or their comment does not reach."""
    for row in undeliverable(state.results, [*state.rows.values()]):
        yield (
            f"The site cannot deliver the feedback for {row.name}, so it is not in {ARCHIVE}. "
            f"Send them {FEEDBACK}/{row.page} yourself."
        )
    for row in state.students:
        if not own_decision(row.id, state.results).comment:
            continue
        group = state.rows.get(row.group_id)
        if not row.page:
            yield f"{row.name} has no feedback page, so send them your comment yourself."
        elif group and (group.decision or not is_decided_alike(group, state.results)):
            yield (
                f"Your comment for {row.name} alone is not in the feedback that their group "
                "shares, so send it to them yourself."
            )


def _about_replaced_grades(rows: list[StudentRow]) -> Iterator[str]:
    """Name the marks that go against the site's grade."""
    sources = {row.student: row.winning.source for row in rows}
    for student, mark in changes_in(rows).items():
        if student.is_locked:
            yield f"The grade of {student.name} is locked. Until that ends, the site ignores yours."
        elif student.grade:
            is_decided = sources[student] is MarkSource.DECISION
            source = "Your decision" if is_decided else "The computed mark"
            replaced = f"the roster's {student.spelt_out}"
            yield f"{source} of {mark:g} for {student.name} replaces {replaced}."


def _about_scale(roster: Roster, rows: list[StudentRow]) -> Iterator[str]:
    """Explain a column that may not take marks as they are."""
    if roster.maximum is None:
        yield (
            "The worksheet's grades are words on a scale, so no gradebook was written. Set the "
            "assignment's grade type to points, or enter the grades from marks.csv by hand."
        )
    is_partial = any(0 < mark < 100 for mark in changes_in(rows).values())
    if roster.site is Site.CANVAS and roster.maximum == 1 and is_partial:
        yield (
            "The column is worth 1 point. If it is graded complete or incomplete, which the export "
            "does not show, Canvas makes every grade above 0 complete, even 0.2. In that case, set "
            "it to show points, or decide each mark as 0 or 100."
        )


def _about_matching(roster: Roster, rows: list[StudentRow]) -> Iterator[str]:
    """Explain why some students and some submissions have not found each other."""
    unmatched = [row for row in rows if row.student is None]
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
            "In a Canvas group assignment, one member stands for each group, and the others are "
            "listed as missing. Canvas gives them that member's grade and feedback."
        )
