"""The form for one decision: what it offers, what it accepts, and when it is out of date."""

from hashlib import sha256
from typing import NamedTuple

from webapp.marking.classroom.decisions import Decision, decision_in
from webapp.marking.classroom.results import ClassResults
from webapp.marking.classroom.rows import MarkSource, StudentRow, has_grade_of_ours, own_decision
from webapp.marking.classroom.tables import as_cell

MAX_COMMENT_LENGTH = 10_000  # Spreadsheets cut a cell at about three times this.


class DecisionForm(NamedTuple):
    """What the form shows."""

    mark: str
    comment: str
    problem: str = ""  # Why it was not saved.


def offered(row: StudentRow, results: ClassResults) -> DecisionForm:
    """Return what the form starts with. Enter alone keeps a grade that was given on the site."""
    own, is_outdated = own_decision(row.id, results), row.is_decided_on_earlier_files
    comment = "" if own.cell and is_outdated else own.comment
    is_graded = row.winning.source is MarkSource.ROSTER or (
        row.has_shared_grade and row.decision.mark is None
    )
    if row.winning.is_decided:
        return DecisionForm(row.decision.cell, comment)
    if is_graded and not has_grade_of_ours(row, results):
        return DecisionForm(Decision(keeps_grade=row.has_grade).cell, comment)
    decided = None if is_outdated else row.decision.mark
    without_tests = None if row.assessment.programs else row.mark
    marks = decided, row.suggested, row.assessment.mark, without_tests
    return DecisionForm(as_cell(next((mark for mark in marks if mark is not None), None)), comment)


def decision_from(form: DecisionForm, row: StudentRow) -> Decision:
    """Read a form, or raise `ValueError` with a message."""
    decision = decision_in(form.mark, form.comment)
    if decision.mark is None and not (decision.keeps_grade and row.has_grade):
        raise ValueError("Enter a mark from 0 to 100.")
    if len(decision.comment) > MAX_COMMENT_LENGTH:
        raise ValueError(f"A comment may have up to {MAX_COMMENT_LENGTH:,} characters.")
    return decision


def version_of(row: StudentRow) -> str:
    """Return what a form remembers of the facts that its decision rests on."""
    return "-".join(_facts_about(row))


def changes_since(version: str, row: StudentRow) -> str:
    """Say what has changed since a form was made, if anything has."""
    return " ".join(text for key, text in _facts_about(row).items() if key not in version)


def _facts_about(row: StudentRow) -> dict[str, str]:
    """Return what a decision rests on: a sentence on each fact, by a short hash of that fact."""
    mark = as_cell(row.suggested or row.assessment.mark) or "none"
    students = [row.student] if row.student else row.members
    grades = ", ".join(student.grade or "no grade" for student in students)
    facts = {
        ("files", row.fingerprint): "The files have changed.",
        ("tests", mark): f"The tests now point to the mark: {mark}.",
        ("decision", row.decision): f"The decision is now: {row.decision}.",
        ("roster", grades): f"The roster now holds: {grades or 'no grade'}.",
    }
    return {sha256(ascii(fact).encode()).hexdigest()[:8]: text for fact, text in facts.items()}
