"""One row of the results, and the rule for whose mark wins.

1. The instructor's decision, unless the site has changed the grade since.
2. A grade or an excusal that the roster already holds.
3. The computed mark.
4. The `--otherwise` mark, unless the cause may be ours or the instructor's.
"""

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

from webapp.marking.assignment import Assessment, Status
from webapp.marking.classroom.decisions import NO_DECISION, Decision
from webapp.marking.classroom.history import StoredDecision
from webapp.marking.classroom.results import ClassResults, Record
from webapp.marking.classroom.roster import Student
from webapp.marking.classroom.tables import as_cell

UNDECIDED = StoredDecision()


class MarkSource(Enum):
    """Where a mark comes from."""

    DECISION = auto()
    ROSTER = auto()
    TESTS = auto()
    OTHERWISE = auto()


class WinningMark(NamedTuple):
    """The mark that wins."""

    mark: float | None = None
    source: MarkSource = MarkSource.TESTS
    doubt: str = ""  # Why the instructor must look at it.
    is_decided: bool = False  # Whether they have settled the files and the grade as they are now.


@dataclass(frozen=True)
class StudentRow:
    """A student, a submission that matches no student, or a group's work as a whole."""

    id: str
    name: str
    assessment: Assessment
    record: Record | None = None  # None if nothing was handed in.
    student: Student | None = None  # On the roster.
    members: tuple[Student, ...] = ()  # If this row is a group's.
    group_id: str = ""  # If this row is a member's: the id of the group's row.
    page: str | None = None  # The name of its feedback page. A group's members share one.
    is_late: bool | None = False  # None if that is not known.
    doubts: tuple[str, ...] = ()  # Why the instructor must look, beyond what the tests say.
    stored: StoredDecision = UNDECIDED  # A member without a mark of their own has the group's.
    winning: WinningMark = WinningMark()  # noqa: RUF009

    @property
    def sort_key(self) -> tuple[str, str]:
        """Its place in every list."""
        return self.name.casefold(), self.id

    @property
    def mark(self) -> float | None:
        """The mark that wins."""
        return self.winning.mark

    @property
    def decision(self) -> Decision:
        """The instructor's last word on this row."""
        return self.stored.decision

    @property
    def status(self) -> Status:
        """Whether the instructor needs to look."""
        if self.winning.is_decided:
            return Status.DECIDED
        return Status.REVIEW if self.doubts or self.winning.doubt else self.assessment.status

    @property
    def reason(self) -> str:
        """The reason for its status."""
        return " ".join(filter(None, [self.assessment.reason, *self.doubts, self.winning.doubt]))

    @property
    def suggested(self) -> float | None:
        """The mark that the review pages offer."""
        computed = self.assessment.mark if self.doubts or self.winning.doubt else None
        return computed if self.assessment.suggested is None else self.assessment.suggested

    @property
    def is_uploadable(self) -> bool:
        """Whether its mark is settled: marked, decided, or given by `--otherwise`."""
        source = self.winning.source
        if self.mark is None or source is MarkSource.ROSTER:
            return False
        return source is MarkSource.OTHERWISE or self.status is not Status.REVIEW

    @property
    def has_shared_grade(self) -> bool:
        """Whether it is a group's, all of whose members have the same grade in the roster."""
        marks = [member.mark for member in self.members]
        return len(marks) > 1 and len(set(marks)) == 1 and None not in marks

    @property
    def has_grade(self) -> bool:
        """Whether the roster has a grade that a decision on this row could keep."""
        return self.student.has_grade if self.student else self.has_shared_grade

    @property
    def fingerprint(self) -> str:
        """A short text that changes when the student's files do."""
        return self.record.work.fingerprint if self.record else ""

    @property
    def is_decided_on_earlier_files(self) -> bool:
        """Whether the files have changed since the instructor's mark or comment."""
        return bool(self.decision) and self.stored.fingerprint != self.fingerprint


def own_decision(id_: str, results: ClassResults) -> Decision:
    """Return what decisions.csv says under one id."""
    return results.decisions[id_].decision if id_ in results.decisions else NO_DECISION


def deciding_id(row: StudentRow, results: ClassResults) -> str:
    """Return whose decision counts for a row: its own, or else its group's."""
    groups = results.decisions.get(row.group_id, UNDECIDED)
    if own_decision(row.id, results).cell or not (row.student and groups.decision.cell):
        return row.id
    is_for_member = row.id in groups.site_grades or not row.student.has_grade
    return row.group_id if is_for_member else row.id


def has_grade_of_ours(row: StudentRow, results: ClassResults) -> bool:
    """Say whether the roster's grade is one that gradebook.csv has held."""
    student = row.student or (row.members[0] if row.has_shared_grade else None)
    return student is not None and student.grade in results.sent_grades.get(student.id, {})


def students_decided_with(row: StudentRow) -> list[Student]:
    """Return whom a new decision on a row is for. For a group, those without a grade of their own.

    A grade is not a member's own if all members have it, if it is the group's mark, or if that
    mark was going to replace it.
    """
    if row.student:
        return [row.student]
    return [
        member
        for member in row.members
        if not member.has_grade
        or row.has_shared_grade
        or member.has_mark(row.mark)
        or row.stored.site_grades.get(member.id) == member.grade
    ]


def with_mark(row: StudentRow, results: ClassResults) -> StudentRow:
    """Return a row with the decision that counts, and the mark that wins."""
    row = replace(row, stored=results.decisions.get(deciding_id(row, results), UNDECIDED))
    return replace(row, winning=_winning_mark(row, results))


def _winning_mark(row: StudentRow, results: ClassResults) -> WinningMark:
    """Use the instructor's decision, if there is one. One on earlier files is reviewed."""
    decision, student = row.decision, row.student
    if student and row.stored.is_overtaken_for(student):
        doubt = (
            f"The roster's grade has changed to {student.spelt_out or 'none'} since the decision "
            f"of {decision.cell} out of 100, so the roster's grade stays."
        )
        if has_grade_of_ours(row, results):
            doubt += " It may come from your own earlier upload."
        return WinningMark(student.mark, MarkSource.ROSTER, doubt)
    if decision.mark is not None:
        winning = WinningMark(decision.mark, MarkSource.DECISION)
    elif decision.keeps_grade and row.has_grade:
        winning = WinningMark((student or row.members[0]).mark, MarkSource.ROSTER)
    else:
        return _undecided_mark(row, results)
    if row.is_decided_on_earlier_files:
        doubt = f"The files have changed since the decision of {decision.cell}."
        return winning._replace(doubt=doubt)
    return winning._replace(is_decided=True)


def _undecided_mark(row: StudentRow, results: ClassResults) -> WinningMark:
    """Choose between the roster's grade, the computed mark and `--otherwise`."""
    computed, student, policy = row.assessment.mark, row.student, results.policy
    may_replace = policy.replace_grades and computed is not None
    if student and (student.is_locked or (student.grade and not may_replace)):
        differs = computed is not None and not student.has_mark(computed)
        needs_look = differs or row.assessment.status is Status.REVIEW
        doubt = _about_kept_grade(student, computed) if needs_look else ""
        return WinningMark(student.mark, MarkSource.ROSTER, doubt)
    if student and not student.grade and (doubt := _about_removed_grade(row, results)):
        return WinningMark(computed, MarkSource.TESTS, doubt)
    is_in_doubt = row.doubts or row.assessment.may_be_our_fault
    if computed is None and results.has_computed_marks and not is_in_doubt:
        return WinningMark(policy.otherwise, MarkSource.OTHERWISE)
    return WinningMark(computed, MarkSource.TESTS)


def _about_removed_grade(row: StudentRow, results: ClassResults) -> str:
    """Say why a roster without a grade may show a removal that must not be undone unasked."""
    if row.decision.keeps_grade:
        return "You decided to keep the roster's grade, but it has none."
    has_arrived = any(results.sent_grades.get(row.id, {}).values())
    return "The grade that you uploaded is no longer in the roster." if has_arrived else ""


def _about_kept_grade(student: Student, computed: float | None) -> str:
    """Say that the roster's grade is kept."""
    what = (
        f"a locked grade ({student.grade or 'empty'})" if student.is_locked else student.spelt_out
    )
    tests = "" if computed is None else f" The tests give {as_cell(computed)} out of 100."
    return f"The roster already holds {what}, which is kept.{tests}"
