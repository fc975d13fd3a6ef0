"""Marks a class from start to finish. This is all that `blackjack-lab mark` does."""

import codecs
import secrets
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
from webapp.marking.classroom.folder import ResultsFolder
from webapp.marking.classroom.notes import notes_on_changes, standing_notes
from webapp.marking.classroom.results import ClassResults, KnownDecision, Record
from webapp.marking.classroom.state import ClassState, refresh, state_of
from webapp.marking.classroom.submissions import Sender, Site, find_submissions
from webapp.marking.classroom.testing import Progress, is_out_of_date, run_tests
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
    found is added to it as it is now. So nothing is lost of what others have saved meanwhile.

    Raises `SetupError` or `CannotRunError` for something that the instructor must put right.
    """
    folder, seed = ResultsFolder(job.out), secrets.randbelow(MAX_SEED)
    with folder.locked():
        _, snapshot = _read(job, folder, seed)
    submitted, os_files = _submissions_in(job, snapshot)
    _add_submissions(snapshot, submitted)
    untested = [
        record for record in snapshot.records if is_out_of_date(record, snapshot, retries=True)
    ]
    warnings = run_tests(snapshot, untested, job.skips_sandbox, progress)
    job.out.mkdir(parents=True, exist_ok=True, mode=0o700)
    with folder.locked():
        before, results = _read(job, folder, seed)
        results.os_files = sorted({*results.os_files, *os_files})
        _add_submissions(results, submitted)
        for record, tested in product(results.records, untested):
            if record.work == tested.work and not record.legacy:
                record.findings = tested.findings
        # This is empty, unless another run has changed the options or the work meanwhile.
        untested = [record for record in results.records if is_out_of_date(record, results)]
        warnings += run_tests(results, untested, job.skips_sandbox, progress)
        state = state_of(folder, results)
        if before and (renamed := _new_ids(before, state)):
            state = state_of(folder, results, renamed=renamed)
        state = refresh(folder, state)
    if before:
        warnings += [*before.notices, *notes_on_changes(before.rows, state.rows)]
    return state._replace(notices=[*warnings, *state.notices, *standing_notes(state)])


def _read(
    job: MarkingJob, folder: ResultsFolder, seed: int
) -> tuple[ClassState | None, ClassResults]:
    """Return the folder's state before this run, and the results to add to."""
    earlier = folder.load() if job.update or job.overwrite else None
    before = None
    if earlier:
        # Forget which decisions the review pages made, so that decisions.csv always wins here.
        # Read it before the download is added, since its new rows are about the earlier files.
        known = {
            id_: KnownDecision(kept.decision, kept.fingerprint)
            for id_, kept in earlier.decisions.items()
        }
        before = state_of(folder, replace(earlier, decisions=known))
    results = _results_for(job, earlier, seed)
    if before:
        results.decisions, results.written = before.results.decisions, before.results.written
    _refuse_early(job, folder, results)
    return before, results


def _new_ids(before: ClassState, after: ClassState) -> dict[str, str]:
    """Return the new id of each decided submission whose row has got one, as from a roster."""
    ids = {row.id for row in after.rows}
    undecided = {row.record.sender: row.id for row in after.rows if row.record and not row.decision}
    return {
        row.id: undecided[row.record.sender]
        for row in before.rows
        if row.decision and row.id not in ids and row.record and row.record.sender in undecided
    }


def _results_for(job: MarkingJob, earlier: ClassResults | None, seed: int) -> ClassResults:
    """Return the results to add to, with the options that were given."""
    if not job.update:
        results = ClassResults(job.assignment or "advisor", MarkingPolicy(seed))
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
    if job.roster:
        results.roster_text = tables.read_text(job.roster)
        results.roster_has_bom = job.roster.read_bytes().startswith(codecs.BOM_UTF8)
    return results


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
        on_roster = results.roster and results.roster.owners_of(Sender(name, name))
        return name in senders or bool(on_roster)

    submissions, os_files = find_submissions(job.download, is_student if job.update else None)
    with ExitStack() as stack:
        is_zip = any(file.entry is not None for file in submissions[0].files)
        archive = stack.enter_context(zipfile.ZipFile(job.download)) if is_zip else None
        return [
            Record(submission.sender, unpack(submission, archive)) for submission in submissions
        ], os_files


def _add_submissions(results: ClassResults, submitted: list[Record]) -> None:
    """Add submissions, in place of those students' earlier ones."""
    fresh = [
        replace(record, sender=_as_the_site_names(record.sender, results)) for record in submitted
    ]
    by_key = {key: record for record in results.records for key in _keys_of(record, results)}
    by_sender = {record.sender: record for record in results.records}
    replaced = set()
    for record in fresh:
        keys, own = _keys_of(record, results), by_sender.get(record.sender)
        for old in [own] if own else filter(None, map(by_key.get, keys)):
            if not set(_keys_of(old, results)) <= set(keys):
                continue  # One member's own work does not replace that of the whole group.
            replaced.add(id(old))
            if old.work == record.work:
                record.findings = old.findings
    results.records = [record for record in results.records if id(record) not in replaced] + fresh


def _as_the_site_names(sender: Sender, results: ClassResults) -> Sender:
    """Give late work from a plain folder the site's id, which the upload of feedback needs."""
    roster, senders = results.roster, [record.sender for record in results.records]
    if sender.site or not roster or len(owners := roster.owners_of(sender)) != 1:
        return sender
    from_site = [other for other in senders if other.site is roster.site]
    own = (
        other
        for other in from_site
        if other.id == owners[0].id and roster.owners_of(other) == owners
    )
    is_moodle = bool(from_site) and roster.site is Site.MOODLE
    return next(own, Sender(owners[0].id, owners[0].name, Site.MOODLE) if is_moodle else sender)


def _keys_of(record: Record, results: ClassResults) -> list[str]:
    """Return whose work a submission is. A newer one with any of these keys replaces it."""
    owners = results.roster.owners_of(record.sender) if results.roster else []
    return [f"student {student.id}" for student in owners] or [f"sender {record.sender.id}"]
