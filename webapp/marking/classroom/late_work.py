"""Adds submissions to a class, in place of the same students' earlier ones.

No download has dates that we can trust. So new files replace stored ones, but files that were
already replaced do not come back. Where that may cost a student, the instructor is asked.
"""

from dataclasses import replace

from webapp.marking.classroom.results import ClassResults, Record
from webapp.marking.classroom.submissions import Sender, Site

_REPLACES_WORK_BY_HAND = "These files from the site replace the ones that you added by hand."
_MAY_HAVE_GONE_BACK = "The latest download has earlier files of theirs, which had a higher mark."


def add_submissions(results: ClassResults, submitted: list[Record]) -> list[str]:
    """Add submissions, in place of those students' earlier ones. Return any notices."""
    by_key = {key: record for record in results.records for key in _keys_of(record, results)}
    by_id = {record.sender.key: record for record in results.records}
    added, replaced, notices = [], set(), []
    for given in submitted:
        record = replace(given, sender=_as_the_site_names(given.sender, results))
        keys, own = _keys_of(record, results), by_id.get(record.sender.key)
        others = (by_key[key] for key in keys if key in by_key)
        # One member's own work does not replace that of the whole group.
        earlier = [own] if own else [old for old in others if {*_keys_of(old, results)} <= {*keys}]
        if newer := next((old for old in earlier if _comes_back(record, old)), None):
            was_better = newer.earlier_work[record.work.fingerprint] > _mark_of(newer, results)
            if was_better and not newer.is_added_by_hand:
                newer.doubt = _MAY_HAVE_GONE_BACK
            notices.append(
                f"The download has files of {record.sender.name} that newer ones have replaced, so "
                "the newer ones stay. To go back, give the older files in a folder of that name."
            )
            continue
        for old in earlier:
            record = _in_place_of(old, record, results)
            replaced.add(id(old))
        added.append(record)
    results.records = [record for record in results.records if id(record) not in replaced] + added
    return notices


def _comes_back(given: Record, stored: Record) -> bool:
    """Say whether a download brings back the files that a stored submission has replaced."""
    return not given.is_added_by_hand and given.work.fingerprint in stored.earlier_work


def _in_place_of(old: Record, new: Record, results: ClassResults) -> Record:
    """Return a submission with what it takes over from the one that it replaces."""
    earlier = new.earlier_work | old.earlier_work
    if old.work == new.work:
        doubt = "" if new.is_added_by_hand else old.doubt
        return replace(new, findings=old.findings, earlier_work=earlier, doubt=doubt)
    if not old.legacy:
        earlier[old.work.fingerprint] = _mark_of(old, results)
    earlier.pop(new.work.fingerprint, None)
    doubt = _REPLACES_WORK_BY_HAND if old.is_added_by_hand and not new.is_added_by_hand else ""
    return replace(new, earlier_work=earlier, doubt=doubt)


def _mark_of(record: Record, results: ClassResults) -> float:
    """Return what the tests make of a submission."""
    assessment = results.assess(record, results.assignment.default_rubric)
    return assessment.mark or assessment.suggested or 0


def _as_the_site_names(sender: Sender, results: ClassResults) -> Sender:
    """Give late work from a plain folder the site's id, which the upload of feedback needs."""
    roster, owners = results.roster, results.owners
    if sender.site or not roster or not (students := owners.of(sender)):
        return sender
    from_site = [record.sender for record in results.records if record.sender.site is roster.site]
    if own := [other for other in from_site if owners.of(other) == students]:
        return own[0]
    has_groups = any(map(owners.group_of, [sender, *from_site]))
    if from_site and roster.site is Site.MOODLE and not has_groups:
        return Sender(students[0].id, students[0].name, Site.MOODLE)
    return sender


def _keys_of(record: Record, results: ClassResults) -> list[str]:
    """Return whose work a submission is. A newer one with any of these keys replaces it."""
    if results.owners.is_canvas_group(record.sender):  # Another member may stand for it next time.
        return [f"group {record.sender.name}"]
    owners = results.owners.of(record.sender)
    return [f"student {student.id}" for student in owners] or [f"sender {record.sender.id}"]
