"""Joins the assessments with the roster, so that every student and every submission has a row."""

import re
from dataclasses import replace
from typing import NamedTuple

from webapp.marking.classroom.assessment import Assessment, Status
from webapp.marking.classroom.roster import Enrolled, Roster
from webapp.marking.classroom.submissions import Submission


class Result(NamedTuple):
    """One row of the results."""

    id: str
    name: str
    is_late: bool
    assessment: Assessment
    page: str | None  # The name of its feedback page, if anything was handed in.
    enrolled: Enrolled | None = None


def results_of(
    assessed: list[tuple[Submission, Assessment]], roster: Roster | None, otherwise: int | None
) -> list[Result]:
    """Return the rows, by name. `otherwise` is the mark for those whose facts settle none."""
    by_groups = roster is not None and any(roster.members_of(it) for it, _ in assessed)
    results: list[Result] = []
    for submission, assessment in assessed:
        owners = roster.owners_of(submission, by_groups=by_groups) if roster else []
        if roster and not owners:
            reason = f"{assessment.reason.rstrip('.')}; it matches no one student on the roster."
            assessment = replace(assessment, status=Status.REVIEW, reason=reason)
        results += [_result(submission, assessment, owner) for owner in owners]
        if not owners:
            results.append(_result(submission, assessment, None))
    results = _without_double_claims(results)
    has_strays = any(result.enrolled is None for result in results)
    claimed = {result.enrolled for result in results}
    for student in roster.students if roster else ():
        if student not in claimed:
            results.append(
                Result(student.id, student.name, False, _missing(has_strays), None, student)
            )
    marked = (it._replace(assessment=_with_default(it.assessment, otherwise)) for it in results)
    return _with_distinct_pages(sorted(marked, key=lambda it: (it.name.casefold(), it.id)))


def _result(submission: Submission, assessment: Assessment, owner: Enrolled | None) -> Result:
    """Make one row. Its page is named so that the site's bulk upload finds the student."""
    id_, name = (owner.id, owner.name) if owner else (submission.id, submission.name)
    safe = re.sub(r'[\x00-\x1f\x7f/\\:*?"<>|]', "", submission.name).lstrip(".~ ")[:60] or "student"
    if submission.site == "Moodle":
        page = (
            f"{safe.replace('_', ' ')}_{id_ if id_.isdigit() else 0}_assignsubmission_file_feedback"
        )
    elif submission.site == "Canvas":
        late = "LATE" if submission.is_late else ""
        parts = ("" if safe == id_ else safe, late, id_, submission.file_id)
        page = "_".join([*filter(None, parts), "feedback"])
    else:
        page = safe
    is_late = submission.is_late or bool(owner and owner.is_late)
    return Result(id_, name, is_late, assessment, f"{page}.html", owner)


def _missing(has_strays: bool) -> Assessment:
    """Describe a student with no submission. One that matches nobody might be theirs."""
    if has_strays:
        reason = "Nothing was found for this student, but some submissions match nobody."
        return Assessment(Status.MISSING, reason, is_our_fault=True)
    return Assessment(Status.MISSING, "Nothing was handed in.")


def _without_double_claims(results: list[Result]) -> list[Result]:
    """Give no student's row on the roster to one of two submissions."""
    owners = [result.enrolled for result in results]
    reason = "Several submissions match the same student on the roster."
    return [
        it._replace(assessment=Assessment(Status.REVIEW, reason, is_our_fault=True))
        if it.enrolled and owners.count(it.enrolled) > 1
        else it
        for it in results
    ]


def _with_default(assessment: Assessment, otherwise: int | None) -> Assessment:
    """Apply the instructor's default mark."""
    takes_it = assessment.mark is None and not assessment.is_our_fault
    return replace(assessment, mark=otherwise) if takes_it else assessment


def _with_distinct_pages(results: list[Result]) -> list[Result]:
    """Keep two pages from having one name, even where letter case does not count."""
    taken: set[str] = set()
    for place, result in enumerate(results):
        if result.page and result.page.casefold() in taken:
            results[place] = result._replace(page=f"{result.page[:-5]}-{place}.html")
        taken.add(str(results[place].page).casefold())
    return results
