"""What the review pages ask of a results folder.

The class is read again whenever one of its files has changed. So another tab, a run of `mark` or an
edit in a spreadsheet is always seen, and yet a decision is as quick in a large class as in a small.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from webapp.common.errors import SetupError
from webapp.marking.assignment import Status
from webapp.marking.classroom.decisions import Decision
from webapp.marking.classroom.folder import ResultsFolder
from webapp.marking.classroom.reports import ARCHIVE
from webapp.marking.classroom.rows import StudentRow, own_decision, students_decided_with
from webapp.marking.classroom.state import ClassState, save, save_decision, state_of, with_decision

COMMENTS_OFFERED = 30


class ClassUnderReview:
    """A results folder and its state. Use it only within `opened`."""

    state: ClassState
    has_unsaved_edits: bool  # Whether decisions.csv has changed since the results were written.

    def __init__(self, path: Path) -> None:
        self.folder = ResultsFolder(path)
        self._version: object = None  # Of the files that `state` was made from.

    @contextmanager
    def opened(self) -> Iterator["ClassUnderReview"]:
        """Lock the folder, and bring the state up to date. May raise `SetupError`."""
        with self.folder.locked():
            if (version := self.folder.version()) != self._version:
                if (stored := self.folder.load()) is None:
                    raise SetupError(f"{self.folder.path} holds no results of mark.")
                self.state, self._version = state_of(self.folder, stored), version
                is_decided_anew = self.state.results.decisions != stored.decisions
                self.has_unsaved_edits = is_decided_anew or self.state.table.is_changed
            yield self

    @property
    def is_ready_to_upload(self) -> bool:
        """Whether the files to upload are there, and have every decision."""
        return ARCHIVE in self.state.results.written and not self.has_unsaved_edits

    def students_with(self, status: str) -> list[StudentRow]:
        """Return the students who have a status."""
        return [row for row in self.state.students if row.status == status]

    def to_review(self) -> list[StudentRow]:
        """Return who still needs a decision. A group's members are reviewed as one, if they can."""
        waiting = self.students_with(Status.REVIEW)
        ids = {row.group_id if self._waits_for_group(row) else row.id for row in waiting}
        return [row for row in self.state.rows.values() if row.id in ids]

    def next_after(self, row: StudentRow) -> StudentRow | None:
        """Return the next one to review in the order of their names, going round to the start."""
        others = [other for other in self.to_review() if other.id != row.id]
        later = (other for other in others if other.sort_key > row.sort_key)
        return next(later, others[0] if others else None)

    def members_of(self, group: StudentRow) -> list[StudentRow]:
        """Return the rows of a group's members."""
        rows = (self.state.rows[member.id] for member in group.members)
        return [row for row in rows if row.group_id == group.id]

    def follows_group(self, member: StudentRow) -> bool:
        """Say whether a member would get a new decision on the group's work."""
        if own_decision(member.id, self.state.results).cell:
            return False
        return member.student in students_decided_with(self.state.rows[member.group_id])

    def earlier_comments(self) -> list[str]:
        """Return the commonest comments, the newest first. One for a single member is private."""
        decisions, rows = self.state.results.decisions, self.state.rows
        shared = (id_ for id_ in reversed(decisions) if id_ in rows and not rows[id_].group_id)
        comments = Counter(filter(None, (decisions[id_].decision.comment for id_ in shared)))
        return [comment for comment, _ in comments.most_common(COMMENTS_OFFERED)]

    def decide(self, row: StudentRow, decision: Decision) -> list[str]:
        """Save a decision, and after the last one every file. Return any notices."""
        self._version = None  # If saving fails, the folder is read again.
        self.state = with_decision(self.state, row.id, decision, is_from_review=True)
        if self.has_unsaved_edits or not self.students_with(Status.REVIEW):
            return self.save_all()
        notices = save_decision(self.folder, self.state, row.id)
        self._version = self.folder.version()
        return notices

    def save_all(self) -> list[str]:
        """Write every file. Return any notices."""
        self._version = None
        return save(self.folder, self.state)

    def _waits_for_group(self, row: StudentRow) -> bool:
        """Say whether a student is a member whom the decision on the group's work will settle."""
        group = self.state.rows.get(row.group_id)
        return group is not None and not group.winning.is_decided and self.follows_group(row)
