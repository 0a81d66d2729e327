"""Helpers for reading tree-sitter's syntax trees, in any language."""

from collections.abc import Iterator

from tree_sitter import Node


def text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def line(node: Node) -> int:
    return node.start_point[0] + 1


def parts(node: Node | None) -> list[Node]:
    """A node's children, without punctuation, keywords and comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def field(node: Node, *names: str) -> Node | None:
    """The first of these fields that the node has. Grammars have different names for the same field."""
    for name in names:
        if child := node.child_by_field_name(name):
            return child
    return None


def field_text(node: Node, *names: str) -> str:
    child = field(node, *names)
    return text(child).strip("'\"") if child else ""


def descendants(node: Node) -> Iterator[Node]:
    """The node and all below it, in source order."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(reversed(node.named_children))
