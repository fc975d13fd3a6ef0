"""Ways to leave out the costly work that a test is not about."""

import html
import os
import shutil
from functools import cache
from unittest.mock import patch

import pytest

from tests.support.classes import moodle
from tests.support.marks import SMALL_CLASS, SMALL_ROSTER, compiling_nothing, mark
from webapp.checker.cases import case_of_games, cases_for
from webapp.marking.advisor import grading
from webapp.marking.classroom import findings

SAMPLED_GAMES = 8  # Of each long case.


@cache
def sampled_cases(level, seed=None):
    def sampled(case):
        games = case.games[:: max(1, len(case.games) // SAMPLED_GAMES)]
        return case_of_games(level, case.name, case.about, games) if games else case

    return tuple(map(sampled, cases_for(level, seed)))


@pytest.fixture
def fewer_games(monkeypatch):
    """Play only a sample of each long case. Whole ones are most of what a faulty program costs."""
    monkeypatch.setattr(grading, "cases_for", sampled_cases)


def with_cases(cases, function, *arguments):
    with patch.object(grading, "cases_for", cases):
        return function(*arguments)


@pytest.fixture
def in_worker(in_worker):
    """The worker outlives a test, so it is told each time whether `fewer_games` is in force."""
    return lambda *call: in_worker(with_cases, grading.cases_for, *call)


@pytest.fixture
def shared_builder(builder, monkeypatch):
    """Have `mark` use the files that were compiled once for all advisors."""
    monkeypatch.setattr(
        findings, "prepare_builder", lambda sandbox, *_: builder._replace(sandbox=sandbox)
    )


def uncoloured():
    """The tags that colour a source are most of the time that it takes to parse a page."""
    return patch.object(findings, "_highlighted", lambda _, text: f"<pre>{html.escape(text)}</pre>")


@pytest.fixture
def stored_findings(stored_findings):
    """Compile nothing, colour no source, and wait for no disk."""
    with uncoloured(), patch.object(os, "fsync", lambda _: None):
        yield


@pytest.fixture(scope="session")
def uncoloured_results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    with compiling_nothing(), uncoloured():
        assert mark(folder, moodle(SMALL_CLASS), "--seed", "1", roster=SMALL_ROSTER)[0] == 0
    return folder / "out"


@pytest.fixture
def out(uncoloured_results, tmp_path):
    """A copy of the small class's results. `small_class_results` has them with their colours."""
    return shutil.copytree(uncoloured_results, tmp_path / "out")
