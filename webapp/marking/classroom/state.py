"""A class with its marks, and the one way in which a decision changes it.

`state_of` works out the rows from the stored results, the roster, the rubric and decisions.csv.
`save` writes that state. `mark` and `review` both use these two, under the folder's lock.
"""

from collections.abc import Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import NamedTuple

from webapp.marking.classroom import reports
from webapp.marking.classroom.decisions import (
    DECISIONS,
    RUBRIC,
    Decision,
    DecisionsTable,
    read_rubric,
    rubric_file,
)
from webapp.marking.classroom.folder import ResultsFolder
from webapp.marking.classroom.gradebook import remember_sent_grades
from webapp.marking.classroom.history import StoredDecision, next_stored_decision
from webapp.marking.classroom.matching import matched_rows
from webapp.marking.classroom.results import ClassResults
from webapp.marking.classroom.rows import (
    StudentRow,
    deciding_id,
    own_decision,
    students_decided_with,
    with_mark,
)


class ClassState(NamedTuple):
    """A class with its marks, and what the instructor should be told about how they came about."""

    results: ClassResults  # With the decisions that now count.
    rows: dict[str, StudentRow]  # By their ids, in the order of their names.
    table: DecisionsTable  # As decisions.csv should be.
    notices: list[str]

    @property
    def students(self) -> list[StudentRow]:
        """The rows of marks.csv, which are all but those of groups."""
        return [row for row in self.rows.values() if not row.members]


def state_of(
    folder: ResultsFolder, results: ClassResults, renamed: Mapping[str, str] = MappingProxyType({})
) -> ClassState:
    """Apply the roster, the rubric and decisions.csv. `renamed` maps old ids to new ones."""
    rubric = read_rubric(folder.path, results.assignment.default_rubric)
    rows = matched_rows(results, rubric, folder.others_pages(results.written))
    table = DecisionsTable(folder.path, {*(row.id for row in rows), *renamed})
    table.rename(renamed)
    # An older copy of the file has the old ids, which may now be other students'.
    decisions = {old: StoredDecision(overruled=(own_decision(old, results),)) for old in renamed}
    decisions |= {renamed.get(id_, id_): stored for id_, stored in results.decisions.items()}
    results = replace(results, decisions=decisions)
    for row in rows:
        if row.student and (id_ := deciding_id(row, results)) in decisions:
            decisions[id_] = decisions[id_].with_roster_seen(row.student)
    state = ClassState(results, {row.id: with_mark(row, results) for row in rows}, table, [])
    in_file = table.decisions()
    for row in rows:
        state = _with_row_of_file(state, row.id, in_file.get(row.id))
    return state


def _with_row_of_file(state: ClassState, id_: str, in_file: Decision | None) -> ClassState:
    """Take a row of decisions.csv as a decision, unless it is missing or from an older copy."""
    stored, who = state.results.decisions.get(id_), f"{state.rows[id_].name} ({id_})"
    if stored and stored.is_undone_by_older_copy(in_file):
        state.table.set(id_, stored.decision)
        advice = (
            "To withdraw a decision, empty its mark and its comment."
            if in_file is None
            else f"If you meant {in_file}, use the review pages, which can also withdraw it."
        )
        state.notices.append(
            f"{DECISIONS} had lost the decision on {who}, as when an older copy is saved, so it "
            f"was put back: {stored.decision}. {advice}"
        )
        return state
    if in_file is None or (stored and stored.decision == in_file):
        return state
    if stored and stored.decision:
        state.notices.append(
            f"{DECISIONS} has changed the decision on {who} from {stored.decision} to {in_file}."
        )
    return with_decision(state, id_, in_file, is_from_review=False)


def with_decision(
    state: ClassState, id_: str, decision: Decision, *, is_from_review: bool
) -> ClassState:
    """Return the state after a decision on one student or group."""
    row, decisions = state.rows[id_], dict(state.results.decisions)
    decisions[id_] = next_stored_decision(
        decisions.pop(id_, None),  # So that the newest decision comes last.
        decision,
        row.fingerprint,
        students_decided_with(row),
        is_from_review=is_from_review,
    )
    if is_from_review:
        state.table.set(id_, decision)
    results = replace(state.results, decisions=decisions)
    affected = (state.rows[each] for each in (id_, *(member.id for member in row.members)))
    rows = state.rows | {each.id: with_mark(each, results) for each in affected}
    return state._replace(results=results, rows=rows)


def save(folder: ResultsFolder, state: ClassState) -> list[str]:
    """Write every file of a folder, and return what the instructor should be told."""
    rows = _prepare(folder, state)
    warnings = folder.write(state.results, reports.all_files(state.results, rows))
    rubric = state.results.assignment.default_rubric
    if rubric and not (folder.path / RUBRIC).exists():
        folder.write_instructors_file(RUBRIC, rubric_file(rubric))
    return [*state.notices, *warnings]


def save_decision(folder: ResultsFolder, state: ClassState, id_: str) -> list[str]:
    """Do the same, but quickly, for a folder in which only the decision on one row is new."""
    rows, page = _prepare(folder, state), state.rows[id_].page
    return folder.write_some(state.results, reports.files_after_decision(state.results, rows, page))


def _prepare(folder: ResultsFolder, state: ClassState) -> list[StudentRow]:
    """Do what comes before any results are written, and return their rows."""
    if state.table.is_changed:
        folder.write_instructors_file(DECISIONS, state.table.as_bytes())
        state.table.is_changed = False
    remember_sent_grades(state.results, rows := [*state.rows.values()])
    return rows
