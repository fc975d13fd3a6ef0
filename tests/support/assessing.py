"""Tests one student's files as `mark` does, without a download or a results folder."""

import pytest

from tests.support.requirements import need_sandbox
from webapp.marking.advisor.marks import AdvisorAssignment
from webapp.marking.assignment import MarkingPolicy
from webapp.marking.classroom.findings import findings_for
from webapp.marking.classroom.unpacking import Work
from webapp.marking.runner.building import prepare_builder
from webapp.marking.runner.processes import worker_pool
from webapp.marking.runner.sandbox import working_sandbox
from webapp.marking.runner.workspace import workspace

ADVISOR, POLICY = AdvisorAssignment(), MarkingPolicy(seed=1)


@pytest.fixture(scope="session")
def builder():
    need_sandbox()
    with workspace() as folder:
        yield prepare_builder(working_sandbox(folder), folder, ADVISOR.linked_source())


@pytest.fixture(scope="module")
def in_worker():
    """Programs are run from a worker process, which can kill all that they start."""
    with worker_pool() as pool:
        yield lambda function, *arguments: pool.submit(function, *arguments).result()


@pytest.fixture
def assess(builder, in_worker):
    def assess(source, name="main.c", *, assignment=ADVISOR, others=None):
        work = Work({name: source, **(others or {})})
        found = in_worker(findings_for, work, assignment, POLICY, builder)
        assert not found.problem
        return assignment.assess(found.programs.encode(), POLICY, assignment.default_rubric)

    return assess
