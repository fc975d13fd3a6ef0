"""Adds submissions to a class. Newer files replace older ones, and never the other way round."""

from dataclasses import replace

from webapp.marking.classroom.results import ClassResults, Record
from webapp.marking.classroom.submissions import Sender, Site


def add_submissions(results: ClassResults, submitted: list[Record]) -> list[str]:
    """Add submissions, in place of those students' earlier ones. Return any notices."""
    by_key = {key: record for record in results.records for key in _keys_of(record, results)}
    by_sender = {record.sender: record for record in results.records}
    added, replaced, notices = [], set(), []
    for given in submitted:
        record = replace(given, sender=_as_the_site_names(given.sender, results))
        keys, own = _keys_of(record, results), by_sender.get(record.sender)
        candidates = [own] if own else [by_key[key] for key in keys if key in by_key]
        # One member's own work does not replace that of the whole group.
        earlier = [old for old in candidates if set(_keys_of(old, results)) <= set(keys)]
        if any(_is_older(record, old) for old in earlier):
            notices.append(
                f"The download has files of {record.sender.name} that newer ones have replaced, so "
                "the newer ones stay. To go back, give the older files in a folder of that name."
            )
            continue
        for old in earlier:
            record = _in_place_of(old, record)
            replaced.add(id(old))
        added.append(record)
    results.records = [record for record in results.records if id(record) not in replaced] + added
    return notices


def _is_older(given: Record, stored: Record) -> bool:
    """Say whether a download brings back the files that a stored submission has replaced."""
    return not given.is_added_by_hand and given.work.fingerprint in stored.earlier_work


def _in_place_of(old: Record, new: Record) -> Record:
    """Return a submission with what it takes over from the one that it replaces."""
    earlier = {*new.earlier_work, *old.earlier_work, old.work.fingerprint} - {new.work.fingerprint}
    is_same = old.work == new.work
    # No download has dates that we can trust, so only the instructor knows which files are newer.
    is_in_doubt = old.replaces_work_by_hand if is_same else old.is_added_by_hand
    return replace(
        new,
        findings=old.findings if is_same else new.findings,
        earlier_work=[] if old.legacy else sorted(earlier),
        replaces_work_by_hand=is_in_doubt and not new.is_added_by_hand,
    )


def _as_the_site_names(sender: Sender, results: ClassResults) -> Sender:
    """Give late work from a plain folder the site's id, which the upload of feedback needs."""
    roster, owners = results.roster, results.owners
    if sender.site or not roster or not (students := owners.of(sender)):
        return sender
    from_site = [record.sender for record in results.records if record.sender.site is roster.site]
    if own := [other for other in from_site if owners.of(other) == students]:
        return own[0]
    if from_site and roster.site is Site.MOODLE and not owners.group_of(sender):
        return Sender(students[0].id, students[0].name, Site.MOODLE)
    return sender


def _keys_of(record: Record, results: ClassResults) -> list[str]:
    """Return whose work a submission is. A newer one with any of these keys replaces it."""
    owners = results.owners.of(record.sender)
    return [f"student {student.id}" for student in owners] or [f"sender {record.sender.id}"]
