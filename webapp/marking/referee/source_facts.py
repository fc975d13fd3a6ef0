"""Facts about the design and the comments of a C or C++ file, for the instructor to weigh."""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from webapp.common.syntax import declarators, name_of, parse, text_in, walk

LONGEST_SHOWN = 3


class Definition(NamedTuple):
    """A function or a variable."""

    name: str
    line: int
    length: int = 1  # In lines.


class SourceFacts(NamedTuple):
    """What one file shows."""

    file: str
    has_header_comment: bool
    longest_functions: list[Definition]
    global_variables: list[Definition]  # Constants are not among them.
    uncommented_functions: list[Definition]
    uncommented_variables: list[Definition]  # The counters of `for` loops are not among them.
    is_fully_parsed: bool


def facts_of(file: str, source: str) -> SourceFacts:
    """Read one file. A comment explains what is on the same line, or on the line below it."""
    root = parse(source)
    nodes = [*walk(root)]
    comments = _Comments([node for node in nodes if node.type == "comment"], source.split("\n"))
    functions = [node for node in nodes if node.type == "function_definition"]
    declarations = [node for node in nodes if node.type == "declaration"]
    explained = {name_of(node) for node in declarations + functions if comments.explain(node)}
    outside = [n for n in walk(root, skip=("compound_statement",)) if n.type == "declaration"]
    bare = [n for n in declarations if not comments.explain(n) and not _starts_a_loop(n)]
    first_code = next(
        (n for n in root.children if not n.type.startswith(("preproc", "comment"))), root
    )
    return SourceFacts(
        file,
        comments.head_the_file(first_code),
        sorted(map(_function, functions), key=lambda function: -function.length)[:LONGEST_SHOWN],
        [variable for node in outside if not _is_constant(node) for variable in _variables(node)],
        [_function(node) for node in functions if name_of(node) not in explained],
        [variable for node in bare for variable in _variables(node)],
        not root.has_error,
    )


class _Comments:
    """Where a file's comments lie."""

    def __init__(self, nodes: list[Node], lines: list[str]) -> None:
        self._lines = lines
        self._starts = {node.start_point[0] for node in nodes}
        alone = [
            node for node in nodes if lines[node.start_point[0]].lstrip().startswith(("//", "/*"))
        ]
        self._ends_alone = {node.end_point[0] for node in alone}

    def explain(self, node: Node) -> bool:
        """Say whether a comment stands above a node or beside it, or opens its body."""
        first, body = node.start_point[0], node.child_by_field_name("body")
        above = next((row for row in reversed(range(first)) if self._lines[row].strip()), None)
        last = body.start_point[0] if body else node.end_point[0]
        opens_body = body is not None and last + 1 in self._starts & self._ends_alone
        return (
            above in self._ends_alone
            or opens_body
            or not self._starts.isdisjoint(range(first, last + 1))
        )

    def head_the_file(self, first_code: Node) -> bool:
        """Say whether a comment begins the file, or follows its includes and stands apart."""
        top = next((row for row, line in enumerate(self._lines) if line.strip()), 0)
        ends = [row for row in self._ends_alone if row + 1 < first_code.start_point[0]]
        return (top in self._starts and self._lines[top].lstrip()[0] == "/") or any(
            not self._lines[row + 1].strip() for row in ends
        )


def _function(node: Node) -> Definition:
    """Describe a function's definition."""
    first, last = node.start_point[0], node.end_point[0]
    return Definition(name_of(node), first + 1, last - first + 1)


def _variables(declaration: Node) -> Iterator[Definition]:
    """Yield the variables of a declaration. A prototype declares none."""
    for part in declaration.children_by_field_name("declarator"):
        layers = [part, *declarators(part)]
        if len(layers) < 2 or layers[-2].type != "function_declarator":
            yield Definition(text_in(layers[-1]), part.start_point[0] + 1)


def _is_constant(declaration: Node) -> bool:
    """Say whether a declaration is of a constant, or only refers to another file's variable."""
    return any(text_in(part) in ("const", "constexpr", "extern") for part in declaration.children)


def _starts_a_loop(declaration: Node) -> bool:
    """Say whether a declaration is the first part of a `for`."""
    return declaration.parent is not None and declaration.parent.type == "for_statement"
