"""Writes a function's types in one standard form, however the student has spelt them."""

from tree_sitter import Node

from webapp.common.syntax import declarators, name_of, text_in

_TYPE_SUFFIXES = {"pointer_declarator": "*", "array_declarator": "*", "reference_declarator": "&"}
_OTHER_NAMES_OF_INT = (
    *("signed", "signed int", "int signed"),
    *("int32_t", "std::int32_t", "__int32", "INT", "BOOL"),
)


class Signatures:
    """Knows the names that one program has given to types."""

    def __init__(self) -> None:
        self._aliases = dict.fromkeys(_OTHER_NAMES_OF_INT, "int")

    def record_alias(self, node: Node) -> None:
        """Record a `typedef`, or C++'s `using Card = int;`."""
        base = self._resolved(text_in(node.child_by_field_name("type")))
        names = node.children_by_field_name("declarator") + node.children_by_field_name("name")
        for name in map(text_in, names):
            self._aliases[name.strip("* ")] = base + " *" * name.count("*")

    def of(self, definition: Node) -> str:
        """Write a definition's types as `RequiredFunction.signature` does."""
        layers = [node for node in declarators(definition) if node.type == "function_declarator"]
        listed = layers[0].child_by_field_name("parameters") if layers else None
        # An old-style definition gives the types after the list: `int value(card) int card; {`.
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
        # C++ may give the return type last: `auto value(int card) -> int`.
        parts = (part for layer in layers for part in layer.children)
        last = [part for part in parts if part.type == "trailing_return_type"]
        returns = self._type_of(last[0].named_children[0] if last else definition)
        return f"{returns} {name_of(definition)}({inside})"

    def _type_of(self, declaration: Node) -> str:
        """Return a declaration's type. Qualifiers do not count, and an array is a pointer."""
        base = self._resolved(text_in(declaration.child_by_field_name("type")) or "int")
        suffixes = "".join(
            _TYPE_SUFFIXES.get(layer.type.removeprefix("abstract_"), "")
            for layer in declarators(declaration)
        )
        return f"{base} {suffixes}".strip()

    def _resolved(self, written: str) -> str:
        """Return the type that a name stands for, through any typedef."""
        name = " ".join(written.replace("*", " *").split())
        return self._aliases.get(name, name)
