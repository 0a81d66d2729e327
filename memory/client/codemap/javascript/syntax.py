"""Ways around a JavaScript or TypeScript syntax tree."""

from collections.abc import Iterator

from tree_sitter import Node

from memory.client.codemap.checkout import line, text

SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs")
FUNCTIONS = {"arrow_function", "function_expression", "function_declaration", "method_definition"}
CLASSES = {"class", "class_declaration", "abstract_class_declaration"}
DECLARATIONS = {"lexical_declaration", "variable_declaration"}
_WRAPPERS = {
    "parenthesized_expression",
    "await_expression",
    "as_expression",
    "satisfies_expression",
    "non_null_expression",
}


def parts(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


def field(node: Node, *names: str) -> Node | None:
    """The first of these fields that the node has: the two grammars name some differently."""
    for name in names:
        if child := node.child_by_field_name(name):
            return child
    return None


def field_text(node: Node, *names: str) -> str:
    child = field(node, *names)
    return text(child).strip("'\"") if child else ""


def unwrap(node: Node) -> Node:
    while node.type in _WRAPPERS and (inner := parts(node)):
        node = inner[0]
    return node


def descendants(node: Node) -> Iterator[Node]:
    """The node and all below it, in source order."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(reversed(node.named_children))


def top_level(root: Node) -> Iterator[tuple[str, Node]]:
    """Each name that a file declares, with its definition. A default export with no name is `default`."""
    for statement in parts(root):
        node = field(statement, "declaration", "value") if statement.type == "export_statement" else statement
        if node is None:
            continue
        if node.type in DECLARATIONS:
            for declarator in parts(node):
                if value := field(declarator, "value"):
                    yield field_text(declarator, "name"), unwrap(value)
        elif node is not statement or node.type in FUNCTIONS | CLASSES:
            yield field_text(node, "name") or "default", unwrap(node)


def call_line(node: Node) -> int:
    """In a chain of calls, the line of this link and not of the chain's start."""
    return line(field(field(node, "function") or node, "property") or node)
