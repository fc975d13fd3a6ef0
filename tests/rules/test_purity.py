"""The rules import only parts of the standard library that do no I/O and hold no randomness."""

import grimp

PURE = {"collections", "dataclasses", "enum", "hashlib", "re", "typing", "unicodedata"}


def test_the_rules_import_nothing_else():
    graph = grimp.build_graph("webapp", include_external_packages=True, cache_dir=None)
    modules = graph.find_descendants("webapp.rules")
    imported = set().union(*map(graph.find_modules_directly_imported_by, modules)) - modules
    assert "enum" in imported
    assert imported <= PURE
