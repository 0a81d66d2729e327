"""The values that a JavaScript expression can stand for. None means that the value is unknown."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple, TypeAlias

from tree_sitter import Node

Value: TypeAlias = "str | list[Item] | Members | Function | Class | External | Lazy | Missing | None"
Members: TypeAlias = dict[str, "Value"]


class Missing(Enum):
    """JavaScript's `undefined`: known to be absent, so a default applies."""

    MISSING = 0


MISSING = Missing.MISSING


class Item(NamedTuple):
    """An argument or an array's element, with the expression that gave it."""

    value: Value
    node: Node


@dataclass(eq=False)
class Scope:
    file: str
    parent: "Scope | None" = None
    names: Members = field(default_factory=dict)

    def names_with(self, name: str) -> Members:
        """The variables of the nearest scope that declares this name, or else those of the module."""
        scope = self
        while name not in scope.names and scope.parent:
            scope = scope.parent
        return scope.names

    def inner(self, **names: Value) -> "Scope":
        return Scope(self.file, self, names)


@dataclass(eq=False)
class Function:
    node: Node
    scope: Scope
    members: Members = field(default_factory=dict)


class Class(Function):
    """A class, which is called like a function. Its `members` are the static ones."""


@dataclass(eq=False)
class External:
    """Something from a package: the package itself, a member of `owner`, or a call's result (named "")."""

    package: str
    name: str = ""
    owner: "External | None" = None
    members: Members = field(default_factory=dict)


@dataclass(eq=False)
class Lazy:
    """An import that is loaded only when it is used, which avoids following cycles and long chains."""

    get: Callable[[], Value]


@dataclass(eq=False)
class Call:
    """A call of something from a package."""

    callee: External
    arguments: list[Item]
    result: External
    file: str
    node: Node

    def argument(self, index: int) -> Value:
        return self.arguments[index].value if index < len(self.arguments) else MISSING


def flattened(items: list[Item], depth: int = 3) -> list[Item]:
    flat = []
    for item in items:
        flat += flattened(item.value, depth - 1) if isinstance(item.value, list) and depth else [item]
    return flat


def strings(value: Value) -> list[str] | None:
    """A string or an array of strings, as a list. None if any part is not known."""
    values = [item.value for item in value] if isinstance(value, list) else [value]
    known = [each for each in values if isinstance(each, str)]
    return known if len(known) == len(values) else None


def either(values: list[Value]) -> Value:
    """Merges the values from several branches. Strings that differ become unknown, to avoid guessing."""
    if any(isinstance(value, str) for value in values):
        return values[0] if all(value == values[0] for value in values) else None
    return next((value for value in values if value is not None and value is not MISSING), None)
