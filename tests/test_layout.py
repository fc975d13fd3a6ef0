"""The shape of the code, where the import rules in pyproject.toml cannot check it."""

import ast
import re
from collections import Counter
from pathlib import Path

import grimp
import pytest

ROOT = Path(__file__).parents[1]
PURE = {"collections", "contextlib", "dataclasses", "enum", "functools", "hashlib", "itertools"}
PURE |= {"re", "types", "typing", "unicodedata"}


@pytest.mark.parametrize("rules", ["webapp.advisor.saved_dialogue", "webapp.cherries.rules"])
def test_a_games_rules_use_no_io_no_randomness_and_no_library(rules):
    graph = grimp.build_graph("webapp", include_external_packages=True, cache_dir=None)
    imported = {name for name in graph.find_upstream_modules(rules) if "webapp" not in name}
    assert "enum" in imported
    assert imported <= PURE


def test_no_two_classes_share_a_name():
    trees = [ast.parse(path.read_bytes()) for path in ROOT.glob("webapp/**/*.py")]
    names = Counter(n.name for tree in trees for n in ast.walk(tree) if isinstance(n, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_the_architecture_page_lists_every_package():
    page = (ROOT / "docs/architecture.md").read_text()
    packages = [path.parent.name for path in ROOT.glob("webapp/*/__init__.py")]
    assert "advisor" in packages
    assert [name for name in packages if f"`{name}/`" not in page] == []


def test_every_file_that_the_docs_name_exists():
    named = {
        name
        for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
        for name in re.findall(r"`([\w/]*\w+(?:\.py|/))`", page.read_text())
        if not name.startswith(("/", "feedback/"))
    }
    paths = [
        f"/{path.relative_to(ROOT)}{'/' * path.is_dir()}"
        for top in ("webapp", "tests", "templates", "static", "instance")
        for path in (ROOT / top, *(ROOT / top).rglob("*"))
    ]
    assert len(named) > 20
    assert [name for name in named if not any(path.endswith(f"/{name}") for path in paths)] == []


def test_no_command_in_the_docs_needs_blackjack_lab_on_the_path():
    pages = [path.read_text() for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))]
    commands = re.findall(
        r"(\S*)blackjack-lab (?:[a-z]+ [-A-Z~\d]|backup|serve|review)", "".join(pages)
    )
    assert commands
    assert [start for start in commands if not start.endswith(("bin/", "Scripts\\"))] == []
