"""Writes out a program's plain macros, such as `#define PRIVATE static`, which no grammar knows."""

import re

from tree_sitter import Node

from webapp.common.syntax import MAX_SOURCE_BYTES, parse, text_in, walk

MAX_DEPTH = 3  # Of macros that use other macros.
MAX_BODY_LENGTH = 60  # With this limit, a short source cannot grow to fill the memory.
# Only a word can be a macro. The other choices pass over directives, comments and literals.
_PIECE = re.compile(
    r"""(?mx) ^[ \t]*\#.* | //.* | /\*(?s:.*?)(?:\*/|\Z) | "(?:\\.|[^"\\\n])*"? | '\\?.' | \w+"""
)


def parse_with_macros(sources: list[str]) -> list[Node]:
    r"""Parse some files, each with the macros of all of them written out. No line moves.

    >>> text_in(parse_with_macros(["#define PRIVATE static\n", "PRIVATE int n;"])[1])
    'static int n;'
    """
    roots = [*map(parse, sources)]
    bodies = {
        text_in(node.child_by_field_name("name")): body
        for root in roots
        for node in walk(root, skip=("compound_statement",))
        if node.type == "preproc_def" and len(body := body_of(node)) <= MAX_BODY_LENGTH
    }
    return [parse(_expanded(source, bodies)) for source in sources] if bodies else roots


def body_of(macro: Node) -> str:
    """Return what a macro stands for, on one line and without any comment after it."""
    body = text_in(macro.child_by_field_name("value")).replace("\\\n", " ")
    return _PIECE.sub(lambda piece: "" if piece[0].startswith("/") else piece[0], body).strip()


def _expanded(source: str, bodies: dict[str, str]) -> str:
    """Replace each macro with its body, unless the source is too long to parse anyway."""
    for _ in range(MAX_DEPTH):
        if len(source) <= MAX_SOURCE_BYTES:
            source = _PIECE.sub(lambda piece: bodies.get(piece[0], piece[0]), source)
    return source
