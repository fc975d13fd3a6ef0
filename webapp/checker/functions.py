"""Checks that a program defines the functions of its level, with their types, and reaches them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from tree_sitter import Node

from webapp.advisor.levels import Level
from webapp.advisor.questions import read_line
from webapp.checker.c_source import declarators, name_of, parse, text_in, walk
from webapp.checker.surroundings import blocks_of

_SHARED = ("int validateCard()", "int value(int)")
_TOTALS, _END_RESULT = "void totals(int, int, int *, int *)", "void endResult(int, int)"
_UNLIMITED = ("int getCard(int, int *, int *)", "int anotherCardOrGame(int)")
REQUIRED = (
    (Level.TWO_CARD, (*_SHARED, "void endResult(int)")),
    (Level.THREE_CARD, (*_SHARED, "int anotherCard()", _TOTALS, _END_RESULT)),
    (Level.UNLIMITED, (*_SHARED, _TOTALS, _END_RESULT, *_UNLIMITED)),
)
_MAINS = ("main", "_tmain", "wmain")
_LOOKS_LIKE_C = re.compile(
    r"(?m)^[ \t]*(?:#[ \t]*include[ \t]*[<\"]|(?:int|void) +\w+ *\([^()]{0,200}\)\s{0,20}\{)"
)
_NAMES = ("identifier", "field_identifier", "type_identifier")
_MARKS = {"pointer_declarator": "*", "array_declarator": "*", "reference_declarator": "&"}
_VARIABLES = ("parameter_declaration", "declaration", "optional_parameter_declaration")


class Usage(StrEnum):
    """What became of a required function."""

    RIGHT = "right"
    MISSING = "missing"
    WRONGLY_DECLARED = "wrongly declared"
    NEVER_CALLED = "never called"
    UNKNOWN = "unknown"


class FunctionCheck(NamedTuple):
    """The verdict on one required function."""

    signature: str
    usage: Usage
    detail: str = ""


def is_source(text: str) -> bool:
    """Say whether a text is a program, and not a session in which one was shown and then run."""
    first_line = text.lstrip().partition("\n")[0]
    is_session = read_line(first_line) or not blocks_of([first_line])
    return not is_session and _LOOKS_LIKE_C.search(text) is not None


class ParsedProgram:
    """The functions that some source files define, and the names that each of them uses."""

    def __init__(self, sources: Iterable[str]) -> None:
        self._defined: dict[str, list[Node]] = defaultdict(list)
        self._uses: dict[str, set[str]] = defaultdict(set)  # By function or macro.
        self._aliases: dict[str, str] = {}  # What a typedef or a macro stands for.
        self._unread: set[str] = set()  # Names in or just before text that could not be parsed.
        for root in map(parse, sources):
            for node in walk(root, skip=("compound_statement", "parameter_list")):
                self._note(node)

    def check(self, level: Level) -> list[FunctionCheck]:
        """Judge each function of a level."""
        reached = self._reached_from(_MAINS)
        return [self._check(signature, reached, level) for signature in dict(REQUIRED)[level]]

    def _note(self, node: Node) -> None:
        """Take in one node outside the functions' bodies."""
        if node.type == "function_definition":
            self._defined[name_of(node)].append(node)
            self._uses[name_of(node)] |= set(_names_used(node))
        elif node.type in ("preproc_def", "preproc_function_def"):
            name, body = (text_in(node.child_by_field_name(part)) for part in ("name", "value"))
            self._uses[name] |= set(re.findall(r"\w+", re.sub(r'"[^"]*"|/[/*].*', "", body)))
            self._aliases[name] = body.strip()
        elif node.type == "type_definition":
            self._aliases[name_of(node)] = self._type_of(node)
        elif node.type == "init_declarator":  # Such as a table of pointers to functions.
            self._uses["main"] |= set(_names_used(node))
        if node.is_error or (node.type == "function_definition" and _has_lost_its_shape(node)):
            self._unread |= set(re.findall(r"\w+", text_in(node)))

    def _check(self, signature: str, reached: set[str], level: Level) -> FunctionCheck:
        """Judge one function. What rests on text that could not be parsed is unknown."""
        name = re.split(r"[ (]", signature)[1]
        usage, detail = self._usage(name, signature, reached)
        is_for_get_card = level is Level.UNLIMITED and signature in _SHARED
        is_bypassed = "getCard" in self._defined and name not in self._reached_from(["getCard"])
        if usage is Usage.RIGHT and is_for_get_card and is_bypassed:
            usage, detail = Usage.NEVER_CALLED, "At this level `getCard` must call it."
        has_main = any(main in self._defined for main in _MAINS)
        is_unsure = name in self._unread or (usage is Usage.NEVER_CALLED and not has_main)
        if usage is not Usage.RIGHT and is_unsure:
            usage, detail = Usage.UNKNOWN, "The source has no `main`, or cannot all be parsed."
        return FunctionCheck(signature, usage, detail)

    def _usage(self, name: str, signature: str, reached: set[str]) -> tuple[Usage, str]:
        """Say whether a function is defined, has the right types, and is reached."""
        found = [(self._signature(node), node) for node in self._defined.get(name, ())]
        if not found:
            near = [
                other for other in self._defined if other.lower().replace("_", "") == name.lower()
            ]
            return (
                Usage.MISSING,
                f"There is `{near[0]}`, but the name must be exact." if near else "",
            )
        if signature not in dict(found):
            written, node = found[0]
            return Usage.WRONGLY_DECLARED, f"Line {node.start_point[0] + 1} has `{written:.200}`."
        if name not in reached:
            return Usage.NEVER_CALLED, "It is defined, but no call leads to it from `main`."
        return Usage.RIGHT, ""

    def _reached_from(self, starts: Iterable[str]) -> set[str]:
        """Follow calls, however deep."""
        reached: set[str] = set()
        waiting = [*starts]
        while waiting:
            fresh = self._uses.get(waiting.pop(), set()) - reached
            reached |= fresh
            waiting += fresh
        return reached

    def _signature(self, definition: Node) -> str:
        """Write a definition's types as the assignment does."""
        layers = [node for node in declarators(definition) if node.type == "function_declarator"]
        listed = layers[0].child_by_field_name("parameters") if layers else None
        old_style = {
            text_in(part).lstrip("* "): "int" + " *" * text_in(part).count("*")
            for declaration in definition.children
            for part in declaration.children_by_field_name("declarator")
            if declaration.type == "declaration"
        }
        parameters = [
            old_style.get(text_in(node), "int")
            if node.type == "identifier"
            else self._type_of(node)
            for node in (listed.named_children if listed else ())
            if node.type != "comment"
        ]
        inside = "" if parameters == ["void"] else ", ".join(parameters)
        return f"{self._type_of(definition)} {name_of(definition)}({inside})"

    def _type_of(self, declaration: Node) -> str:
        """Return a declaration's type. Qualifiers do not count, and an array is a pointer."""
        base = " ".join(text_in(declaration.child_by_field_name("type")).split()) or "int"
        base = self._aliases.get(base, base)
        marks = "".join(
            _MARKS.get(it.type.removeprefix("abstract_"), "") for it in declarators(declaration)
        )
        return f"{'int' if base in ('signed', 'signed int') else base} {marks}".strip()


def _names_used(root: Node) -> Iterator[str]:
    """Yield the names that some code calls or passes on, but not those that it only declares."""
    nodes = list(walk(root))
    declared = [
        (declarators(part) or [part])[-1]
        for node in nodes
        if node.type in (*_VARIABLES, "function_definition")
        for part in node.children_by_field_name("declarator")
    ]
    places, hidden = {node.id for node in declared}, set(map(text_in, declared))
    called = {
        callee.id for node in nodes if (callee := node.child_by_field_name("function")) is not None
    }
    for node in nodes:
        is_use = node.type in _NAMES and node.id not in places
        if is_use and (node.id in called or text_in(node) not in hidden):
            yield text_in(node)


def _has_lost_its_shape(definition: Node) -> bool:
    """Say whether the parser lost its way in a function, as after a missing brace."""
    inside = (node for node in walk(definition) if node is not definition)
    return any(node.is_error or node.type == "function_definition" for node in inside)
