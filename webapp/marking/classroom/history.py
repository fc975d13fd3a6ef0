"""What is remembered about each decision, so that the later word wins.

decisions.csv holds only marks and comments, and no dates. So we store beside each decision what
was true when it was made. That shows whether the student's files or the site's grade have changed
since, and whether a row comes from an older copy of the file.
"""

from collections.abc import Iterable

import msgspec

from webapp.marking.classroom.decisions import NO_DECISION, Decision
from webapp.marking.classroom.roster import Student


class StoredDecision(msgspec.Struct, frozen=True):
    """The decision on one student or group. Its fields are part of the stored format."""

    decision: Decision = NO_DECISION
    fingerprint: str = ""  # Of the files that it was made on.
    # For each student whom it is for, by id: the grade on the site that it replaces. This becomes
    # None once a roster has shown that the site changed that grade after the decision.
    site_grades: dict[str, str | None] = {}
    earlier: tuple[Decision, ...] = ()  # All that its row has held before.
    # Values that the review pages have replaced. If one comes back, the file is an older copy.
    overruled: tuple[Decision, ...] = msgspec.field(default=(), name="replaced")

    def is_undone_by_older_copy(self, in_file: Decision | None) -> bool:
        """Say whether decisions.csv has lost this row, or has gone back to an overruled one."""
        if in_file is None:
            return bool(self.decision)
        if in_file.cell == self.decision.cell:
            return in_file != self.decision and in_file in self.overruled
        return any(in_file.cell == old.cell for old in self.overruled)

    def is_overtaken_for(self, student: Student) -> bool:
        """Say whether the site has changed a student's grade since this mark was decided."""
        if self.decision.mark is None or student.has_mark(self.decision.mark):
            return False
        return self.site_grades.get(student.id, "") != student.grade

    def with_roster_seen(self, student: Student) -> "StoredDecision":
        """Record the roster's grade, or None if the site has changed it since the decision."""
        grade = None if self.is_overtaken_for(student) else student.grade
        return msgspec.structs.replace(self, site_grades={**self.site_grades, student.id: grade})


def next_stored_decision(
    old: StoredDecision | None,
    decision: Decision,
    fingerprint: str,
    students: Iterable[Student],
    *,
    is_from_review: bool,
) -> StoredDecision:
    """Return what to store for a new decision on some students' files."""
    grades: dict[str, str | None] = {student.id: student.grade for student in students}
    if old is None:
        return StoredDecision(decision, fingerprint, grades)
    earlier = tuple(dict.fromkeys([*old.overruled, *old.earlier, old.decision]))
    if is_from_review:
        return StoredDecision(decision, fingerprint, grades, earlier, overruled=earlier)
    if decision.cell and decision.cell == old.decision.cell:
        # Editing only the comment does not approve the mark again.
        return msgspec.structs.replace(old, decision=decision, earlier=earlier)
    return StoredDecision(decision, fingerprint, grades, earlier, old.overruled)
