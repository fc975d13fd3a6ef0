"""The state of a results folder, and the one way in which a folder changes.

`state_of` only reads. It works out the rows from the results, the roster, the decisions and the
rubric. `refresh` writes that state. Both need the folder's lock, and both give their notices back.
"""

from collections.abc import Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import Any, NamedTuple

from webapp.marking.classroom import reports
from webapp.marking.classroom.decisions import (
    DECISIONS,
    NO_DECISION,
    RUBRIC,
    Decision,
    DecisionsTable,
    read_rubric,
    rubric_file,
)
from webapp.marking.classroom.folder import ResultsFolder
from webapp.marking.classroom.results import ClassResults, KnownDecision
from webapp.marking.classroom.rows import StudentRow, matched_rows, with_mark

_NOTHING: Mapping[str, Any] = MappingProxyType({})


class ClassState(NamedTuple):
    """A class with its marks, and what the instructor should be told about how they came about."""

    results: ClassResults  # With the decisions that now count.
    rows: list[StudentRow]
    table: DecisionsTable  # As decisions.csv should be.
    notices: list[str]


def state_of(
    folder: ResultsFolder,
    results: ClassResults,
    new_decisions: Mapping[str, KnownDecision] = _NOTHING,
    renamed: Mapping[str, str] = _NOTHING,
) -> ClassState:
    """Apply the rubric and the decisions, with any new ones, and with `renamed` ids: old to new."""
    rubric = read_rubric(folder.path, results.assignment.default_rubric)
    rows = matched_rows(results, rubric, folder.others_pages(results.written))
    fingerprints = {row.id: row.fingerprint for row in rows}
    table = DecisionsTable(folder.path, {*fingerprints, *renamed})
    table.rename(renamed)
    stored = {renamed.get(id_, id_): known for id_, known in results.decisions.items()}
    decisions, notices = _merged(stored, table, fingerprints)
    for id_, known in new_decisions.items():
        table.set(id_, known.decision)
        decisions.pop(id_, None)  # So that the newest decision comes last.
        decisions[id_] = known
    results = replace(results, decisions=decisions)
    return ClassState(results, [with_mark(row, results) for row in rows], table, notices)


def refresh(folder: ResultsFolder, state: ClassState) -> ClassState:
    """Write every file of a folder, from a state that was read under the same lock."""
    if state.table.is_changed:
        folder.write_instructors_file(DECISIONS, state.table.as_bytes())
    warnings = folder.write(state.results, reports.report_files(state.results, state.rows))
    rubric = state.results.assignment.default_rubric
    if rubric and not (folder.path / RUBRIC).exists():
        folder.write_instructors_file(RUBRIC, rubric_file(rubric))
    return state._replace(notices=state.notices + warnings)


def _merged(
    stored: Mapping[str, KnownDecision], table: DecisionsTable, fingerprints: Mapping[str, str]
) -> tuple[dict[str, KnownDecision], list[str]]:
    """Let decisions.csv win, unless it is a copy from before a decision on the review pages."""
    in_file, decisions, notices = table.decisions(), {}, []
    for id_, known in stored.items():
        before, now = known.decision, in_file.get(id_, NO_DECISION)
        if before == now:
            decisions[id_] = known
        elif known.is_from_review and _is_from_stale_copy(in_file.get(id_), known):
            decisions[id_] = known
            table.set(id_, before)
            notices.append(
                f"{DECISIONS} had lost the decision on {id_} ({before}), as when an older copy is "
                f"saved, so it was put back. If you meant {now}, decide that on the review pages."
            )
        else:
            notices.append(f"{DECISIONS} has changed the decision on {id_} from {before} to {now}.")
            if now.cell and now.cell == before.cell:  # A new comment does not confirm the mark.
                decisions[id_] = KnownDecision(now, known.fingerprint)
    for id_, decision in in_file.items():
        if decision and id_ in fingerprints:
            decisions.setdefault(id_, KnownDecision(decision, fingerprints[id_]))
    return decisions, notices


def _is_from_stale_copy(in_file: Decision | None, known: KnownDecision) -> bool:
    """Say whether the file has no row for a decision, or has what that decision replaced."""
    return in_file is None or in_file in known.replaced
