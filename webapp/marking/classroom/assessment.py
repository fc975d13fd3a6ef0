"""What is found out about one student, and the steps that both assignments share."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from webapp.checker.text import UncheckableError
from webapp.errors import SetupError
from webapp.marking.building import Build, Builder, NotInstalledError
from webapp.marking.classroom.submissions import Submission
from webapp.marking.classroom.unpacking import BadArchiveError, Unpacked
from webapp.marking.processes import CannotRunError
from webapp.marking.projects import Project, Sources, projects_in

MAX_PROGRAMS = 6  # In one submission.


class Status(StrEnum):
    """Whether the instructor needs to look."""

    MARKED = "marked"
    REVIEW = "review"
    MISSING = "missing"


class BuiltProgram(NamedTuple):
    """One of a student's programs, ready to be examined."""

    project: Project
    build: Build
    sources: Sources  # Just those that went into it.


@dataclass
class Assessment:
    """The result for one submission."""

    status: Status
    reason: str  # One plain sentence.
    mark: int | None = None
    level: str = ""
    programs: list[Any] = field(default_factory=list)  # The assignment's findings on each.
    unused: list[str] = field(default_factory=list)  # Files that went into no program.
    broken_rules: int = 0  # Of cherries.
    is_our_fault: bool = False  # Then no mark may be given, not even a default one.


class Assessor(NamedTuple):
    """How one assignment is marked."""

    examine: Callable[[BuiltProgram], Any]  # Runs one program, and returns its findings.
    conclude: Callable[[list[Any]], Assessment]  # Sums up the findings on all of a student's.


def assess(submission: Submission, assessor: Assessor, builder: Builder) -> Assessment:
    """Unpack, build and examine one submission. Whatever is wrong with it costs nobody else."""
    try:
        unpacked = Unpacked(submission)
        return _assess_unpacked(unpacked, assessor, builder)
    except (BadArchiveError, UncheckableError) as error:
        return Assessment(Status.REVIEW, str(error))
    except NotInstalledError as error:
        return Assessment(Status.REVIEW, f"{error}, so this was not run.", is_our_fault=True)
    except (SetupError, CannotRunError):
        raise  # The instructor's to put right, for everyone.
    except Exception as error:  # Such as a file's name that this system does not allow.
        reason = f"It could not be marked by machine ({type(error).__name__}: {error!s:.100})."
        return Assessment(Status.REVIEW, reason, is_our_fault=True)


def _assess_unpacked(unpacked: Unpacked, assessor: Assessor, builder: Builder) -> Assessment:
    """Build each program in a folder of its own, and examine it."""
    sources, projects = unpacked.sources, projects_in(unpacked.sources)
    names = sorted([*unpacked.others, *map(str, sources)])
    if not projects:
        reason = "There is no C, C++, Python or Java program among the files."
        return Assessment(Status.REVIEW, reason, unused=names)
    if len(projects) > MAX_PROGRAMS:
        reason = f"There are {len(projects)} programs, and at most {MAX_PROGRAMS} are tried."
        return Assessment(Status.REVIEW, reason, unused=names)
    findings, used = [], set()
    for project in projects:
        with tempfile.TemporaryDirectory(dir=builder.habits.parent) as folder:
            build = builder.build(project, sources, Path(folder))
            own = {path: sources[path] for path in build.files}
            findings.append(assessor.examine(BuiltProgram(project, build, own)))
        used |= set(map(str, build.files))
    assessment = assessor.conclude(findings)
    assessment.unused = [name for name in names if name not in used]
    return assessment
