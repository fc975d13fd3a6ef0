"""Reads C or C++ source with tree-sitter. Nothing is compiled or run."""

import re
import time
from collections.abc import Iterator

import tree_sitter_c
import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

MAX_SOURCE_BYTES = 200 * 1024
PARSE_SECONDS = 0.5  # Of processor time. A real program takes a hundredth of that.
MAX_NESTING = 1000  # See `_refuse_deep_nesting`. A real program stays far below this.
MAINS = ("main", "_tmain", "wmain")
_SAFE_PREFIX = MAX_NESTING // 4  # A start of this many characters can always be parsed.
_CHUNK = 512  # Bytes handed to the parser at a time, so that it can be stopped.
_GRAMMARS = (Language(tree_sitter_c.language()), Language(tree_sitter_cpp.language()))
# A definition without a return type, like `main() {`. Old C allows that, but the grammar does not.
_IMPLICIT_INT = re.compile(
    rb"(?m)^(?=(?!(?:if|for|while|switch)\b)\w+ *\([\w ,*]*\)\s*(?:\{|int |char ))"
)
# The first group is not counted as nesting: comments, literals, directives whose text is not
# parsed, and the `<<` of a long C++ output statement.
_TOKEN = re.compile(
    rb"""(?P<flat> //[^\n]* | /\*(?s:.*?)\*/ | "(?:\\.|[^"\\\n])*+" | '(?:\\.|[^'\\\n]){1,10}'
                 | \#[ \t]*(?:define|include|pragma)(?:\\\n|[^\n])*+ | << )
        | (?P<unclosed> /\* | " ) | \w+ | \S""",
    re.VERBOSE,
)


class UnparsableError(Exception):
    """A source is past one of the parser's limits. The message says which."""


def parse(source: str) -> Node:
    """Return the syntax tree, as C or as C++, whichever has fewer errors.

    Raises `UnparsableError` if the source is too long, too deeply nested or too slow to parse.
    """
    data = source.encode(errors="replace")
    if len(data) > MAX_SOURCE_BYTES:
        raise UnparsableError(f"The source is over the limit of {MAX_SOURCE_BYTES // 1024} KB.")
    # The grammar misses the end of a directive whose line ends in a blank.
    data = b"\n".join(line.rstrip() for line in data.split(b"\n"))
    _refuse_deep_nesting(data)
    deadline = time.thread_time() + PARSE_SECONDS
    as_c = _parse(_IMPLICIT_INT.sub(b"int ", data), _GRAMMARS[0], deadline)
    if not as_c.has_error and b"::" not in data and not re.search(rb"\b(?:class|using) ", data):
        return as_c
    return min(_parse(data, _GRAMMARS[1], deadline), as_c, key=_error_count)


def _refuse_deep_nesting(data: bytes) -> None:
    """Refuse a source that would take the parser much memory, or overflow its stack.

    Operators and keywords nest as well as brackets do, as in `***p` or `if (a) if (b)`. So the
    depth at a point is the number of words and symbols in all the statements that are open there.
    """
    outer: list[int] = []  # The depth just inside each open bracket.
    depth = unclosed = 0
    for token in _TOKEN.finditer(data):
        if token[0] in (b";", b","):
            depth = outer[-1] if outer else 0
        elif token[0] in (b")", b"]"):
            depth = outer.pop() if outer else 0
        elif token[0] == b"}":  # A block ends its statement, as a semicolon does.
            del outer[-1:]
            depth = outer[-1] if outer else 0
        elif not token["flat"]:
            depth += 1
            if token[0] in b"([{":
                outer.append(depth)
        unclosed += bool(token["unclosed"])  # Each costs a search for its end, so they count too.
        if depth + unclosed > MAX_NESTING:
            line = data.count(b"\n", 0, token.start()) + 1
            raise UnparsableError(
                f"The source is nested too deeply at line {line:,}. The limit is {MAX_NESTING:,} "
                "words and symbols in the statements that are open at one time."
            )


def _parse(data: bytes, grammar: Language, deadline: float) -> Node:
    """Parse with one grammar, or refuse a text that takes too long."""

    def read(offset: int, _point: object) -> bytes:
        return data[offset : offset + _CHUNK] if time.thread_time() < deadline else b""

    # A parse through `read` can be cut short, but its tree has no text. So it only tests the time.
    Parser(grammar).parse(read)
    if time.thread_time() >= deadline:
        raise UnparsableError("The source takes too long to read. Does it compile?")
    return Parser(grammar).parse(data).root_node


def _error_count(root: Node) -> int:
    """Count the places that the grammar could not read."""
    return sum(node.is_error or node.is_missing for node in walk(root)) if root.has_error else 0


def is_c(text: str) -> bool:
    """Say whether a text is C or C++: it includes a header or begins a function.

    Either must start a line, since a compiler's message may quote it. Syntax errors do no harm.
    Raises `UnparsableError` for a text that begins as C, but is past one of the parser's limits.

    >>> is_c("int main() { return 0 }"), is_c("3 | int main() {}"), is_c("def main(): return {}")
    (True, False, False)
    """
    if "{" not in text and "#" not in text:
        return False  # This spares a long run the slow parsing of what is all errors.
    try:
        root = parse(text)
    except UnparsableError:
        if len(text) > _SAFE_PREFIX and is_c(text[:_SAFE_PREFIX]):
            raise
        return False
    if any(node.type == "field_expression" and node.text == b"System.out" for node in walk(root)):
        return False  # Java can look like C in all but this.
    lines = [""] * root.start_point.row + text_in(root).split("\n")
    return any(
        lines[node.start_point.row].lstrip().startswith(text_in(node))
        for node in walk(root, skip=("compound_statement", "field_declaration_list"))
        if _begins_include_or_function(node)
    )


def _begins_include_or_function(node: Node) -> bool:
    """Say whether a node is the `#include` before a header, or the type before `name(...) {`."""
    if node.type not in ("#include", "primitive_type") or not (after := node.next_sibling):
        return False
    if node.type == "#include":
        return after.type in ("system_lib_string", "string_literal")
    body = after.next_sibling
    while body and body.type == "comment":
        body = body.next_sibling
    return after.type == "function_declarator" and text_in(body).startswith("{")


def defines_main(source: str) -> bool:
    """Say whether a source defines `main`, even if it is full of errors, or is in Java.

    >>> defines_main("main(n) int n; {}"), defines_main("int main(); // int main() {}")
    (True, False)
    """
    try:
        root = parse(source)
    except UnparsableError:
        return "main" in source
    nodes = [*walk(root)]
    if any(node.type == "function_definition" and name_of(node) in MAINS for node in nodes):
        return True
    # Where the grammar fails, its tokens still show a `main(` that a body follows.
    tokens = (text_in(node) for node in nodes if root.has_error and not node.child_count)
    outline = [token for token in tokens if token in (*MAINS, "(", "{", ";")]
    return any(
        name in MAINS and outline[place + 1 : place + 3] == ["(", "{"]
        for place, name in enumerate(outline)
    )


def first_unparsed_line(root: Node) -> int | None:
    """Return the line of the first syntax error, or of a function that begins inside another."""
    lines = []
    for node in walk(root):
        is_nested = node.type == "function_definition" and _is_in_a_body(node)
        is_innermost_error = node.is_error and not any(child.has_error for child in node.children)
        if is_nested or node.is_missing or is_innermost_error:
            lines.append(node.start_point[0] + 1)
    return min(lines, default=1 if root.has_error else None)


def _is_in_a_body(node: Node) -> bool:
    """Say whether a node stands among the statements of a function."""
    return node.parent is not None and node.parent.type == "compound_statement"


def walk(root: Node, *, skip: tuple[str, ...] = ()) -> Iterator[Node]:
    """Yield a node and all below it, but not those inside `#if 0` or below the types in `skip`."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        yield node
        if node.type == "preproc_if" and text_in(node.child_by_field_name("condition")) == "0":
            waiting += node.children_by_field_name("alternative")
        elif node is root or node.type not in skip:
            waiting += reversed(node.children)


def text_in(node: Node | None) -> str:
    """Return the source that a node covers."""
    return (node.text or b"").decode(errors="replace") if node else ""


def declarators(node: Node) -> list[Node]:
    """Return the layers of a declaration, from the outside down to its name.

    >>> [layer.type for layer in declarators(parse("int *f(void);").children[0])]
    ['pointer_declarator', 'function_declarator', 'identifier']
    """
    layers = []
    inner = node.child_by_field_name("declarator")
    while inner:
        layers.append(inner)
        is_wrapper = inner.type in ("reference_declarator", "parenthesized_declarator")
        wrapped = inner.named_children[-1:] if is_wrapper else []
        inner = wrapped[0] if wrapped else inner.child_by_field_name("declarator")
    return layers


def name_of(node: Node) -> str:
    """Return the name that a definition or a parameter declares, without any `scope::`."""
    layers = declarators(node)
    is_named = layers and layers[-1].type.endswith("identifier")
    return text_in(layers[-1]).rpartition("::")[2] if is_named else ""
