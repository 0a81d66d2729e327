"""What an expression can be known to be without running it. `None` is a value that is not known."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple, TypeAlias

from tree_sitter import Node

Value: TypeAlias = "str | list[Item] | Members | Function | Class | Outside | Lazy | Missing | None"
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

    def holder(self, name: str) -> Members:
        """The names of the scope that declares this one, or else those of the module."""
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
    """Its node is the class, and its members are the static ones."""


@dataclass(eq=False)
class Outside:
    """Something from a package: the package itself, a member of `owner`, or (named "") a call's result."""

    package: str
    name: str = ""
    owner: "Outside | None" = None
    members: Members = field(default_factory=dict)


@dataclass(eq=False)
class Lazy:
    """An import, followed only when used, so that cycles and long chains of imports cost nothing."""

    get: Callable[[], Value]


@dataclass(eq=False)
class Call:
    """A call of something from a package."""

    callee: Outside
    arguments: list[Item]
    result: Outside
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
    """The value of branches of which one is taken. Strings that differ give no answer, and not a guess."""
    if any(isinstance(value, str) for value in values):
        return values[0] if all(value == values[0] for value in values) else None
    return next((value for value in values if value is not None and value is not MISSING), None)
