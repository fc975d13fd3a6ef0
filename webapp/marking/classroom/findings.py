"""Builds and tests the submissions, on all cores."""

import errno
import os
import re
import sys
from collections.abc import Callable
from concurrent.futures import as_completed
from pathlib import Path, PurePosixPath

import msgspec
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from webapp.common.errors import SetupError
from webapp.common.system import cores
from webapp.common.text import visible_lines
from webapp.marking.assignment import Assignment, BuiltProgram, MarkingPolicy, ProgramResult
from webapp.marking.classroom.results import TESTS_VERSION, ClassResults, Findings, Record
from webapp.marking.classroom.unpacking import Work
from webapp.marking.runner.building import Builder, NotInstalledError, prepare_builder
from webapp.marking.runner.processes import CannotRunError, worker_pool
from webapp.marking.runner.projects import Project, Sources, included_by, projects_in
from webapp.marking.runner.sandbox import Sandbox, working_sandbox
from webapp.marking.runner.workspace import build_folder, require_working, workspace

MAX_PROGRAMS = 6  # In one submission.
# A pattern for a file's name, whether such a file is a fair way to hand in, and what to say.
_UNREAD_FORMATS = (
    (r"\.(?:7z|rar)$", True, "Only zip and tar archives are opened, so unpack {} by hand."),
    (r"(?:^|/)(?:online)?text\.html$", True, "What was typed into the site, {}, is not read."),
    (r"\.(?:docx?|pdf|rtf|odt|txt)$", False, "{} is not read, because it is no source file."),
)

Progress = Callable[[int, int], None]  # Is told how many submissions are done, and of how many.


def run_tests(
    results: ClassResults, records: list[Record], skips_sandbox: bool, progress: Progress
) -> list[str]:
    """Test some of a class's submissions, and fill in their findings. Return any warnings."""
    if not records:
        return []
    with workspace() as folder:
        sandbox, warnings = (Sandbox(), []) if skips_sandbox else _sandbox_for(results, folder)
        builder = prepare_builder(sandbox, folder, results.assignment.linked_source())
        # A worker and its program often wait for each other, so one more keeps the cores busy.
        with worker_pool(min(cores() + 1, len(records))) as pool:
            pool.submit(require_working, builder).result()
            arguments = results.assignment, results.policy, builder
            futures = {
                pool.submit(findings_for, record.work, *arguments): record for record in records
            }
            progress(0, len(futures))
            for done, future in enumerate(as_completed(futures), 1):
                futures[future].findings = future.result()  # An error stops the other workers.
                progress(done, len(futures))
    return warnings


def is_out_of_date(record: Record, results: ClassResults, *, retries: bool = False) -> bool:
    """Say whether a submission has yet to be tested with the current tests and options.

    With `retries`, one whose failure may have been our fault counts too.
    """
    found, wanted = record.findings, (results.policy.seed, results.policy.rulings)
    if found is None:
        return not record.legacy
    is_current = found.tested_with == wanted and found.tests_version == TESTS_VERSION
    return not is_current or (retries and found.may_be_our_fault)


def _sandbox_for(results: ClassResults, folder: Path) -> tuple[Sandbox, list[str]]:
    """Return a working sandbox, and anything that the instructor should know about it."""
    try:
        sandbox = working_sandbox(folder)
    except SetupError:
        if not results.allows_no_sandbox:
            raise
        warning = "There is no sandbox, so --no-sandbox was used again, as for this folder before."
        return Sandbox(), [warning]
    if sys.platform == "linux" and os.geteuid() == 0 and sandbox.user is None:
        return sandbox, ["The sandbox ran as root, because it could not switch to the user nobody."]
    return sandbox, []


def findings_for(
    work: Work, assignment: Assignment, policy: MarkingPolicy, builder: Builder
) -> Findings:
    """Build and test one submission. An error here does not stop the other submissions."""
    found = Findings((policy.seed, policy.rulings), tests_version=TESTS_VERSION)
    found.unused_files = sorted([*work.sources, *work.others])
    sources = {PurePosixPath(path): text for path, text in work.sources.items()}
    try:
        found.highlighted = {str(path): _highlighted(path, text) for path, text in sources.items()}
        projects = projects_in(sources)
        found.problem, found.may_be_our_fault = _why_untestable(work, projects)
        if not found.problem:
            tested = [_test(project, sources, assignment, policy, builder) for project in projects]
            found.programs = msgspec.json.encode([result for result, _ in tested]).decode()
            used = {str(path) for _, paths in tested for path in paths}
            found.unused_files = [name for name in found.unused_files if name not in used]
    except NotInstalledError as error:
        found.problem, found.may_be_our_fault = f"{error}, so this was not run.", True
    except (SetupError, CannotRunError):
        raise  # This would hit every student, so the instructor must put it right.
    except Exception as error:  # Such as a file's name that this system does not allow.
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            raise  # A full disk would hit every student too. `workspace` says what to do.
        cause = f"{type(error).__name__}: {error!s:.100}"
        found.problem = f"It could not be marked by machine ({cause})."
        found.may_be_our_fault = True
    return found


def _why_untestable(work: Work, projects: list[Project]) -> tuple[str, bool]:
    """Say why a submission is not tested, if it is not, and whether the cause may be ours."""
    if work.problem:
        return work.problem, True
    if len(projects) > MAX_PROGRAMS:
        return f"There are {len(projects)} programs, and at most {MAX_PROGRAMS} are tried.", True
    if projects:
        return "", False
    reason = "There is no C, C++, Python or Java program among the files."
    for pattern, is_fair, advice in _UNREAD_FORMATS:
        if names := [name for name in work.others if re.search(pattern, name, re.IGNORECASE)]:
            return f"{reason} {advice.format(names[0])}", is_fair
    return reason, False


def _test(
    project: Project,
    sources: Sources,
    assignment: Assignment,
    policy: MarkingPolicy,
    builder: Builder,
) -> tuple[ProgramResult, list[PurePosixPath]]:
    """Build one program and test it. Return the result, and the files that went into it."""
    own = included_by([project.main, *project.others], sources) if project.language == "C" else []
    endings = assignment.endings_for({path: sources[path] for path in own})
    with build_folder(builder) as folder:
        build = builder.build(project, sources, folder, endings)
        program = BuiltProgram(project, build, {path: sources[path] for path in build.files})
        return assignment.test(program, policy), build.files


def _highlighted(path: PurePosixPath, source: str) -> str:
    """Return a source as HTML, with line numbers. All its text is escaped."""
    language = {".py": "python", ".java": "java", ".c": "c"}.get(path.suffix.lower(), "cpp")
    lexer = get_lexer_by_name(language, stripnl=False)
    return highlight(visible_lines(source), lexer, HtmlFormatter(linenos="inline"))
