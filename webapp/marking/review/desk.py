"""What the review pages ask of a results folder.

Nothing is kept in memory between two requests. So another tab, a restart, a run of `mark` or an
edit in a spreadsheet is always seen. Only `Desk.save` writes.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from webapp.common.errors import SetupError
from webapp.marking.assignment import Status
from webapp.marking.classroom.decisions import Decision
from webapp.marking.classroom.folder import ResultsFolder
from webapp.marking.classroom.results import ClassResults, KnownDecision
from webapp.marking.classroom.rows import StudentRow
from webapp.marking.classroom.state import ClassState, refresh, state_of


class Desk:
    """A results folder as it is now, for one request and at most one save. See `open_desk`."""

    def __init__(self, folder: ResultsFolder, stored: ClassResults) -> None:
        self._folder, self._stored = folder, stored
        self.state = state_of(folder, stored)

    @property
    def results(self) -> ClassResults:
        """The results, with the decisions that now count."""
        return self.state.results

    @property
    def rows(self) -> list[StudentRow]:
        """Every student, with their mark."""
        return self.state.rows

    @property
    def is_behind(self) -> bool:
        """Whether decisions.csv has been edited since the files to upload were written."""
        return self.results.decisions != self._stored.decisions or self.state.table.is_changed

    @property
    def to_review(self) -> list[StudentRow]:
        """The students who still need a decision."""
        return [row for row in self.rows if row.status is Status.REVIEW]

    def row(self, id_: str | None) -> StudentRow | None:
        """Return the row that has an id."""
        return next((row for row in self.rows if row.id == id_), None)

    def next_after(self, row: StudentRow) -> StudentRow | None:
        """Return the next student to review, going round to the start."""
        place = [other.id for other in self.rows].index(row.id)
        following = self.rows[place + 1 :] + self.rows[:place]
        return next((other for other in following if other.status is Status.REVIEW), None)

    def earlier_comments(self) -> list[str]:
        """Return the comments so far, the commonest first, and of those the newest first."""
        comments = (known.decision.comment for known in reversed(self.results.decisions.values()))
        return [comment for comment, _ in Counter(comments).most_common() if comment]

    def sharing_work_with(self, row: StudentRow) -> list[StudentRow]:
        """Return the other members of a student's group."""
        members = (other for other in self.rows if row.record and other.record is row.record)
        return [member for member in members if member is not row]

    def also_decided_with(self, row: StudentRow) -> list[StudentRow]:
        """Return the members who get a student's decision: those without any other mark."""
        return [
            other
            for other in self.sharing_work_with(row)
            if other.decision == row.decision
            and not (other.has_roster_grade or row.has_roster_grade)
        ]

    def decide(self, row: StudentRow, decision: Decision) -> list[str]:
        """Save a decision, also for `also_decided_with`. Return any notices."""
        in_file, made = self.state.table.decisions(), {}
        for member in (row, *self.also_decided_with(row)):
            known = self.results.decisions.get(member.id)
            replaced = [*(known.replaced if known else ()), in_file.get(member.id)]
            older = tuple(dict.fromkeys(each for each in replaced if each is not None))
            made[member.id] = KnownDecision(decision, member.fingerprint, True, older)
        self.state = state_of(self._folder, self._stored, made)
        return self.save().notices

    def save(self) -> ClassState:
        """Write every file."""
        return refresh(self._folder, self.state)


@contextmanager
def open_desk(path: Path) -> Iterator[Desk]:
    """Lock a results folder, and yield its state. Raises `SetupError` if it cannot be read."""
    folder = ResultsFolder(path)
    with folder.locked():
        if (results := folder.load()) is None:
            raise SetupError(f"{path} holds no results of mark.")
        yield Desk(folder, results)
