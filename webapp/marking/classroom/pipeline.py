"""Marks a class from start to finish. This is all that `blackjack-lab mark` does."""

import secrets
import time
import zipfile
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path

from webapp.checker.cases import MAX_SEED
from webapp.common.errors import SetupError
from webapp.marking.assignment import MarkingPolicy
from webapp.marking.classroom import reports, tables
from webapp.marking.classroom.decisions import DecisionsTable, read_rubric
from webapp.marking.classroom.findings import Progress, is_out_of_date, run_tests
from webapp.marking.classroom.folder import ResultsFolder
from webapp.marking.classroom.late_work import add_submissions
from webapp.marking.classroom.notes import notes_on_changes, standing_notes
from webapp.marking.classroom.owners import have_a_word_in_common
from webapp.marking.classroom.results import ClassResults, Record
from webapp.marking.classroom.rows import own_decision
from webapp.marking.classroom.state import ClassState, save, state_of
from webapp.marking.classroom.submissions import Sender, find_submissions
from webapp.marking.classroom.unpacking import unpack


@dataclass(frozen=True)
class MarkingJob:
    """What the instructor has asked `mark` to do. None stands for an option that was not given."""

    download: Path | None  # A zip, a folder, or one source file. An update needs none.
    out: Path
    assignment: str | None = None
    policy: Mapping[str, int] = field(default_factory=dict)  # The given fields of `MarkingPolicy`.
    roster: Path | None = None
    column: str | None = None  # The roster's column for the marks.
    skips_sandbox: bool = False
    overwrite: bool = False
    update: bool = False


def mark_class(job: MarkingJob, progress: Progress) -> ClassState:
    """Mark every new submission, and write the result files.

    Testing is slow, so it is done without the lock. The folder is then read again, and what was
    found is added to it as it is now. So decisions that were saved meanwhile are kept.

    Raises `SetupError` or `CannotRunError` for something that the instructor must put right.
    """
    folder, seed = ResultsFolder(job.out), secrets.randbelow(MAX_SEED)
    with folder.locked():
        _, snapshot = _read(job, folder, seed)
    submitted, os_files = _submissions_in(job, snapshot)
    add_submissions(snapshot, submitted)
    untested = [
        record for record in snapshot.records if is_out_of_date(record, snapshot, retries=True)
    ]
    warnings = run_tests(snapshot, untested, job.skips_sandbox, progress)
    job.out.mkdir(parents=True, exist_ok=True, mode=0o700)
    with folder.locked():
        before, results = _read(job, folder, seed)
        results.os_files = sorted({*results.os_files, *os_files})
        warnings += add_submissions(results, submitted)
        # The findings go to the records whose files are still those that were tested.
        for record, tested in product(results.records, untested):
            if record.work == tested.work and not record.legacy:
                record.findings = tested.findings
        # This is empty, unless another run has changed the options or the work meanwhile.
        untested = [record for record in results.records if is_out_of_date(record, results)]
        warnings += run_tests(results, untested, job.skips_sandbox, progress)
        state = state_of(folder, results)
        if before and (renamed := _new_ids(before, state)):
            state = state_of(folder, results, renamed=renamed)
        if before:
            _refuse_decisions_on_others(before, state)
        warnings += save(folder, state)
    if before:
        warnings += notes_on_changes([*before.rows.values()], [*state.rows.values()])
    notices = [*(before.notices if before else ()), *warnings, *standing_notes(state, job.out)]
    return state._replace(notices=[*dict.fromkeys(notices)])


def _read(
    job: MarkingJob, folder: ResultsFolder, seed: int
) -> tuple[ClassState | None, ClassResults]:
    """Return the folder's state before this run, and the results to add to.

    decisions.csv is read first, since its new rows are about the earlier files and roster.
    """
    earlier = folder.load() if job.update or job.overwrite else None
    before = state_of(folder, earlier) if earlier else None
    results = _results_for(job, before.results if before else None, seed)
    if job.roster:
        _take_roster(results, job.roster)
    _refuse_early(job, folder, results)
    return before, results


def _new_ids(before: ClassState, after: ClassState) -> dict[str, str]:
    """Map old ids to new ones for decided submissions, as when a roster is first given.

    A decision on a student stays under their id for as long as the roster has that id.
    """
    in_file = after.table.decisions()
    undecided = (row for row in after.rows.values() if not (row.group_id or in_file.get(row.id)))
    new_ids = {row.record.sender.key: row.id for row in undecided if row.record}
    return {
        row.id: new_ids[row.record.sender.key]
        for row in before.rows.values()
        if row.decision and not row.group_id and not (row.student and row.id in after.rows)
        if row.record and row.record.sender.key in new_ids
    }


def _refuse_decisions_on_others(before: ClassState, after: ClassState) -> None:
    """Refuse to pass a decision on to someone else. Moodle's ids differ between assignments."""
    for id_ in before.rows.keys() & after.rows.keys():
        old, new = before.rows[id_], after.rows[id_]
        is_same_work = old.record is not None and old.fingerprint == new.fingerprint
        is_same_person = (
            is_same_work or id_ in old.name or have_a_word_in_common(old.name, new.name)
        )
        if own_decision(id_, after.results) and not is_same_person:
            raise SetupError(
                f"You have decided {old.name} under the id {id_}, but that id is now {new.name}'s. "
                "If this is another class or assignment, mark it into a new folder."
            )


def _results_for(job: MarkingJob, earlier: ClassResults | None, seed: int) -> ClassResults:
    """Return the results to add to, with the options that were given."""
    if not job.update:
        results = ClassResults(job.assignment or "advisor", MarkingPolicy(seed))
        if earlier:
            results.decisions, results.written = earlier.decisions, earlier.written
            results.sent_grades = earlier.sent_grades
    elif earlier is None:
        raise SetupError(
            f"{job.out} holds no results to update. Check the folder, or leave out --update."
        )
    elif job.assignment not in (None, earlier.assignment_name):
        raise SetupError(
            f"{job.out} holds the results of another assignment: {earlier.assignment_name}."
        )
    else:
        results = replace(earlier, records=[replace(record) for record in earlier.records])
    results.policy = replace(results.policy, **job.policy)  # type: ignore[arg-type]
    results.column = job.column or results.column
    results.allows_no_sandbox |= job.skips_sandbox
    return results


def _take_roster(results: ClassResults, path: Path) -> None:
    """Store a roster. The very same download, given again, is no fresher than it was."""
    text, saved_at = tables.read_text(path), path.stat().st_mtime
    if (text, saved_at) != (results.roster_text, results.roster_saved_at):
        results.roster_text, results.roster_saved_at = text, saved_at
        results.roster_given_at = time.time()


def _refuse_early(job: MarkingJob, folder: ResultsFolder, results: ClassResults) -> None:
    """Raise `SetupError` now for whatever would stop the results from being written later."""
    if not (job.update or job.overwrite) and job.out.exists() and any(job.out.iterdir()):
        raise SetupError(
            f"{job.out} is not empty. Choose a new folder, or give --update or --overwrite."
        )
    folder.require_writable()
    names = [reports.ARCHIVE, reports.OVERVIEW, reports.MARKS]
    folder.require_free([*names, reports.GRADEBOOK] if results.roster else names, results.written)
    read_rubric(folder.path, results.assignment.default_rubric)
    DecisionsTable(folder.path, set()).decisions()


def _submissions_in(job: MarkingJob, results: ClassResults) -> tuple[list[Record], list[str]]:
    """Return the download's submissions, and the files that an operating system left in it."""
    if job.download is None:
        return [], []
    senders = {record.sender.id for record in results.records}

    def is_student(name: str) -> bool:
        return name in senders or bool(results.owners.of(Sender(name, name)))

    submissions, os_files = find_submissions(job.download, is_student if job.update else None)
    with ExitStack() as stack:
        is_zip = any(file.entry is not None for file in submissions[0].files)
        archive = stack.enter_context(zipfile.ZipFile(job.download)) if is_zip else None
        records = [Record(each.sender, unpack(each, archive)) for each in submissions]
    is_late_work = len(records) == 1 or any(record.sender.site for record in results.records)
    for record in records:
        record.is_added_by_hand = job.update and is_late_work and not record.sender.site
    return records, os_files
