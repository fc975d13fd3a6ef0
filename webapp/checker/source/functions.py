"""Checks that a program defines the functions of its level, with their types, and reaches them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from tree_sitter import Node

from webapp.advisor.assignment import Level, RequiredFunction
from webapp.checker.comparison.report import Verdict
from webapp.checker.refusals import UncheckableError, refuse_cherries
from webapp.checker.source.macros import body_of, parse_with_macros
from webapp.checker.source.signatures import Signatures
from webapp.common.syntax import (
    MAINS,
    UnparsableError,
    declarators,
    first_unparsed_line,
    name_of,
    text_in,
    walk,
)
from webapp.common.text import visible

CAVEAT = (
    "The source was only read, so this does not show that it compiles, or that its functions work. "
    "The self-test on the task's page runs it."
)
_CALLED_BY_GET_CARD = ("validateCard", "value")  # At the level that has `getCard`.
_NAME_NODES = ("identifier", "field_identifier", "type_identifier")
_OUR_LIMIT = (
    "If it does compile, the limit is ours: we cannot read every macro or `#ifdef`. The self-test "
    "in the handout can."
)
_HIDDEN_BY_MACRO = f"A macro hides how a function is defined. {_OUR_LIMIT}"
_NO_MAIN = "No `main` was found, so no calls can be followed. Is a `;` missing just above it?"
_VARIABLE_NODES = ("parameter_declaration", "declaration", "optional_parameter_declaration")


class Usage(StrEnum):
    """What reading the source shows of a required function. It never shows that one works."""

    RIGHT = "right"
    MISSING = "missing"
    WRONGLY_DECLARED = "wrongly declared"
    NEVER_CALLED = "never called"
    UNKNOWN = "unknown"

    @property
    def is_fault(self) -> bool:
        """Whether it is a mistake of the student's. What our parser cannot read is none."""
        return self not in (Usage.RIGHT, Usage.UNKNOWN)

    @property
    def words(self) -> str:
        """How it is shown. The value "right" is kept for scripts, but claims too much."""
        return "declared and called" if self is Usage.RIGHT else self.value


class FunctionCheck(NamedTuple):
    """One required function, with its verdict and any explanation."""

    signature: str
    usage: Usage
    detail: str = ""


class SourceReport(NamedTuple):
    """The verdicts on all functions of one level."""

    level: Level
    checks: list[FunctionCheck]
    remarks: tuple[str, ...] = ()

    @property
    def wrong(self) -> list[FunctionCheck]:
        """The functions that were not found to be declared and called."""
        return [check for check in self.checks if check.usage is not Usage.RIGHT]

    @property
    def verdict(self) -> Verdict:
        """The outcome in one word, for scripts."""
        return Verdict.DIFFERS if self.wrong else Verdict.MATCH

    @property
    def headline(self) -> str:
        """The outcome in words that nobody can take for a pass."""
        right = len(self.checks) - len(self.wrong)
        share, verb = f"{right} of the" if self.wrong else "All", "is" if right == 1 else "are"
        functions = f"{len(self.checks)} functions of the {self.level} level"
        return f"The program was not run. {share} {functions} {verb} {Usage.RIGHT.words}."


def check_source(level: Level, source: str) -> SourceReport:
    """Check one pasted source, or raise `UncheckableError` if what it defines is not clear."""
    program = ParsedProgram([source])
    if program.refusal:
        raise UncheckableError(program.refusal)
    refuse_cherries(program.code)
    found = zip(level.functions, program.check(level).checks, strict=True)
    checks = [program.with_prototypes_checked(function.name, check) for function, check in found]
    is_unknown = any(check.usage is Usage.UNKNOWN for check in checks)
    line = program.first_unparsed_line
    if line and (is_unknown or source.count("{") != source.count("}")):
        raise UncheckableError(
            f"Parsing failed at line {line}, so the functions cannot be checked. Look there and "
            f"just above for a missing `}}`, `)` or `;`. {_OUR_LIMIT}"
        )
    if is_unknown:
        raise UncheckableError(_HIDDEN_BY_MACRO if program.has_main else _NO_MAIN)
    remarks = []
    if line:
        remarks += [f"Line {line} could not be parsed. It may not compile, or the limit is ours."]
    fitting = [other for other in Level if not program.check(other).wrong]
    if fitting and level not in fitting:
        remarks += [f"It has all the functions of the {fitting[-1]} level. Did you mean that one?"]
    return SourceReport(level, checks, tuple(remarks))


class ParsedProgram:
    """The functions that some source files define, and the names that each of them uses."""

    def __init__(self, sources: Iterable[str]) -> None:
        self._defined: dict[str, list[Node]] = defaultdict(list)
        self._prototypes: dict[str, list[Node]] = defaultdict(list)
        self._uses: dict[str, set[str]] = defaultdict(set)  # By function or macro.
        self._signatures = Signatures()
        self._macros: set[str] = set()  # Those with parameters, which are not written out.
        self._unparsed: set[str] = set()  # The names in text that could not be parsed.
        self.refusal = ""  # Why none of it could be parsed, if that is so.
        texts = [*sources]
        try:
            self._roots = parse_with_macros(texts)
        except UnparsableError as error:
            self._roots, self._unparsed, self.refusal = [], _words_in(" ".join(texts)), str(error)
        for root in self._roots:
            for node in walk(root, skip=("compound_statement", "parameter_list")):
                self._record(node)
        self._unparsed |= self._reached_from(self._unparsed & self._macros)
        self.has_main = any(main in self._defined for main in MAINS)

    def check(self, level: Level) -> SourceReport:
        """Judge each function of a level."""
        reached = self._reached_from(MAINS)
        return SourceReport(level, [self._check(each, reached, level) for each in level.functions])

    def with_prototypes_checked(self, name: str, check: FunctionCheck) -> FunctionCheck:
        """Fault a right definition if a prototype contradicts it. A compiler would refuse that."""
        defined = {self._signatures.of(node) for node in self._defined.get(name, ())}
        for node in self._prototypes.get(name, ()) if check.usage is Usage.RIGHT else ():
            written = self._signatures.of(node)
            # In C, a prototype with empty brackets says nothing about the parameters.
            is_empty = re.search(r"\(\s*\)", text_in(node))
            says_less = is_empty and check.signature.startswith(written[:-1])
            if written not in defined and not says_less:
                line = node.start_point[0] + 1
                detail = f"Its prototype on line {line} has `{visible(written):.200}`."
                return FunctionCheck(check.signature, Usage.WRONGLY_DECLARED, detail)
        return check

    @property
    def code(self) -> str:
        """All its words, symbols and strings, without its comments."""
        leaves = (node for root in self._roots for node in walk(root) if not node.child_count)
        return "".join(text_in(leaf) for leaf in leaves if leaf.type != "comment")

    @property
    def first_unparsed_line(self) -> int | None:
        """Where parsing first failed, if it did."""
        return next(filter(None, map(first_unparsed_line, self._roots)), None)

    def source_that_defines(self, function: RequiredFunction) -> int | None:
        """Return which of the sources defines a function with the right types, counting from 0."""
        for node in self._defined.get(function.name, ()):
            if self._signatures.of(node) == function.signature:
                while node.parent:
                    node = node.parent
                return self._roots.index(node)
        return None

    def _record(self, node: Node) -> None:
        """Record what a node outside any function's body defines, and which names it uses."""
        if node.type == "function_definition":
            self._defined[name_of(node)].append(node)
            self._uses[name_of(node)] |= set(_names_used(node))
        elif node.type == "declaration" and _declares_a_function(node):
            self._prototypes[name_of(node)].append(node)
        elif node.type in ("preproc_def", "preproc_function_def"):
            name = text_in(node.child_by_field_name("name"))
            self._uses[name] |= _words_in(re.sub(r'"[^"]*"', "", body_of(node)))
            self._macros |= {name} if node.type == "preproc_function_def" else set()
        elif node.type in ("type_definition", "alias_declaration"):
            self._signatures.record_alias(node)
        elif node.type == "init_declarator":  # Such as a table of pointers to functions.
            self._uses["main"] |= set(_names_used(node))
        if _is_unparsed(node):
            self._unparsed |= _words_in(text_in(node))
        elif node.type in ("function_definition", "expression_statement"):
            head = _words_in(text_in(node).partition("{")[0])
            self._unparsed |= head if head & self._macros else set()  # A macro may hide a function.

    def _check(self, function: RequiredFunction, reached: set[str], level: Level) -> FunctionCheck:
        """Judge one function. What rests on text that could not be parsed is unknown."""
        name, signature = function.name, function.signature
        usage, detail = self._usage(name, signature, reached)
        is_for_get_card = level is Level.UNLIMITED and name in _CALLED_BY_GET_CARD
        is_bypassed = "getCard" in self._defined and name not in self._reached_from(["getCard"])
        if usage is Usage.RIGHT and is_for_get_card and is_bypassed:
            usage, detail = Usage.NEVER_CALLED, "At this level `getCard` must call it."
        is_unsure = name in self._unparsed or (usage is Usage.NEVER_CALLED and not self.has_main)
        if usage is not Usage.RIGHT and is_unsure:
            usage, detail = Usage.UNKNOWN, "The source has no `main`, or cannot all be parsed."
        return FunctionCheck(signature, usage, detail)

    def _usage(self, name: str, signature: str, reached: set[str]) -> tuple[Usage, str]:
        """Say whether a function is defined, has the right types, and is reached."""
        found = [(self._signatures.of(node), node) for node in self._defined.get(name, ())]
        if not found:
            alike = [own for own in self._defined if own.lower().replace("_", "") == name.lower()]
            detail = f"There is `{alike[0]}`, but the name must be exact." if alike else ""
            return Usage.MISSING, detail
        if signature not in dict(found):
            written, node = found[0]
            detail = f"Line {node.start_point[0] + 1} has `{visible(written):.200}`."
            return Usage.WRONGLY_DECLARED, detail
        if name not in reached:
            return Usage.NEVER_CALLED, "It is defined, but no call leads to it from `main`."
        return Usage.RIGHT, ""

    def _reached_from(self, starts: Iterable[str]) -> set[str]:
        """Return every name that some functions use, directly or through other functions."""
        reached: set[str] = set()
        waiting = [*starts]
        while waiting:
            fresh = self._uses.get(waiting.pop(), set()) - reached
            reached |= fresh
            waiting += fresh
        return reached


def _words_in(text: str) -> set[str]:
    """Return all that may be a name in some text."""
    return set(re.findall(r"\w+", text))


def _names_used(root: Node) -> Iterator[str]:
    """Yield the names that some code calls or passes on, but not those that it only declares.

    A name that is a whole statement, like `endResult;` without its brackets, calls nothing.
    """
    nodes = list(walk(root))
    declared = [
        (declarators(part) or [part])[-1]
        for node in nodes
        if node.type in (*_VARIABLE_NODES, "function_definition")
        for part in node.children_by_field_name("declarator")
    ]
    # A local variable may have a function's name, as `int value` does. Then only a call counts.
    places, hidden = {node.id for node in declared}, set(map(text_in, declared))
    called = {callee.id for node in nodes for callee in node.children_by_field_name("function")}
    for node in nodes:
        is_alone = node.parent is not None and node.parent.type == "expression_statement"
        is_use = node.type in _NAME_NODES and node.id not in places and not is_alone
        if is_use and (node.id in called or text_in(node) not in hidden):
            yield text_in(node)


def _declares_a_function(declaration: Node) -> bool:
    """Say whether a declaration is a prototype, and not that of a variable."""
    layers = [layer.type for layer in declarators(declaration)]
    return layers[-2:] == ["function_declarator", "identifier"] and not declaration.has_error


def _is_unparsed(node: Node) -> bool:
    """Say whether a node is or holds a syntax error, or is a function with another inside it."""
    if node.type != "function_definition":
        return node.is_error or (node.type == "declaration" and node.has_error)
    inside = (each for each in walk(node) if each is not node)
    return any(each.is_error or each.type == "function_definition" for each in inside)
