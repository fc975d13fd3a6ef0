"""What a fresh machine needs: pinned versions that install, and a short list of what is missing."""

import os
import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path

import pytest
from packaging.specifiers import SpecifierSet

ROOT = Path(__file__).parents[1]
OLDEST_PYTHON = "3.11.0"


def test_no_package_needs_a_later_patch_release_of_the_oldest_python():
    needs = {
        package.name: SpecifierSet(package.metadata.get("Requires-Python", ""))
        for package in distributions()
    }
    assert "Flask" in needs
    assert [
        name
        for name, pythons in needs.items()
        if "3.11.99" in pythons and OLDEST_PYTHON not in pythons
    ] == []


@pytest.mark.slow
def test_a_run_without_a_compiler_passes_and_ends_with_what_to_install(tmp_path):
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "-k", "pause"]
    env = {name: value for name, value in os.environ.items() if name != "CI"} | {
        "PATH": str(tmp_path)
    }
    ended = subprocess.run(
        [*command, "tests/marking/advisor/test_verdicts.py"],
        cwd=ROOT,
        env=env,
        capture_output=True,
        text=True,
    )
    assert ended.returncode == 0, ended.stdout
    assert ended.stdout.splitlines()[-4:-1] == [
        "Skipped 2 of the tests in: marking.",
        "They need programs that are not installed. On Debian or Ubuntu:",
        "  sudo apt install gcc",
    ]
