"""What an expression stands for: one of these, a Scope, a str, list or dict, or None when it is unknown."""

from dataclasses import dataclass, field

from tree_sitter import Node

from memory.client.codemap.python.scopes import Expr, part


@dataclass(frozen=True)
class Module:
    """`path` has no `.py` and no `/__init__.py`."""

    path: str


@dataclass(frozen=True)
class External:
    """A dotted name that the checkout does not define."""

    name: str


@dataclass(frozen=True)
class Member:
    """An attribute with no definition in the checkout, such as `router.urls`."""

    owner: object
    name: str


@dataclass(frozen=True)
class Call:
    """The object that a call makes. One place in the source is one object."""

    node: Node
    at: Expr = field(compare=False)
    callee: object = field(compare=False)

    def argument(self, keyword: str, position: int | None = None) -> Expr | None:
        return argument(self.at, keyword, position)


def _arguments(call: Expr) -> list[Expr]:
    arguments = call.child("arguments")
    return arguments.items if arguments else []


def positional(call: Expr) -> list[Expr]:
    return [
        item for item in _arguments(call) if item.node.type not in ("keyword_argument", "dictionary_splat")
    ]


def argument(call: Expr, keyword: str, position: int | None = None) -> Expr | None:
    """A `**mapping` may hold any argument, so it stands in for one that is not written out."""
    items = _arguments(call)
    for item in items:
        if item.node.type == "keyword_argument" and part(item.node, "name") == keyword:
            return item.child("value")
    if position is not None and position < len(given := positional(call)):
        return given[position]
    return next((item for item in items if item.node.type == "dictionary_splat"), None)


def as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def strings(value: object) -> list[str]:
    return [value] if isinstance(value, str) else [item for item in as_list(value) if isinstance(item, str)]
