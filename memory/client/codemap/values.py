"""The values that the tracer gives to expressions. None always means that the value is unknown."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple, TypeAlias

from tree_sitter import Node

from memory.client.codemap.syntax import field_text, line

Value: TypeAlias = "str | bool | list[Item] | Members | Module | Function | External | Lazy | Missing | None"
Members: TypeAlias = dict[str, "Value"]
# A file's path and a line number.
Location = tuple[str, int]
# The keyword of an argument that could supply any parameter, as Python's `**options` can.
ANY_KEYWORD = "**"
_MAX_PATH_CHARS = 200


class Missing(Enum):
    """A value that is known to be absent, so that a default applies: JavaScript's `undefined`."""

    MISSING = 0


MISSING = Missing.MISSING


class Item(NamedTuple):
    """A value together with the expression that gave it, such as an argument or an element of a list."""

    value: Value
    node: Node
    keyword: str = ""
    # If the expression is a call in Python, this is that call, whatever it returned.
    call: "Call | None" = None


@dataclass(eq=False)
class Scope:
    """The variables of a module, class, function or block."""

    file: str
    parent: "Scope | None" = None
    names: Members = field(default_factory=dict)
    # In Python, the last statement that assigned to each name.
    assignments: dict[str, Item] = field(default_factory=dict)
    # In Python, the names that a `global` statement has listed.
    declared_global: tuple[str, ...] = ()

    def names_with(self, name: str) -> Members:
        """The variables of the nearest scope that declares this name, or else those of the module."""
        scope = self
        while name not in scope.names and scope.parent:
            scope = scope.parent
        return scope.names

    def inner(self, /, **names: Value) -> "Scope":
        return Scope(self.file, self, names)


class Module(NamedTuple):
    """A Python module or package of the checkout. `path` has no `.py` and no `/__init__.py`."""

    path: str


@dataclass(eq=False)
class Function:
    """A function or class of the checkout, with the scope in which it was defined."""

    node: Node
    scope: Scope
    members: Members = field(default_factory=dict)
    decorators: list[Item] = field(default_factory=list)

    @property
    def name(self) -> str:
        return field_text(self.node, "name")

    @property
    def location(self) -> Location:
        return self.scope.file, line(self.node)


@dataclass(eq=False)
class External:
    """Something that the checkout does not define: a package, or the member `name` of `owner`.

    `path` says how it was reached from its package, as in `express.Router().get`. It is empty if the package
    is unknown.
    """

    path: str
    name: str = ""
    owner: Value = None
    members: Members = field(default_factory=dict)

    def path_to(self, step: str) -> str:
        return self.path and (self.path + step)[:_MAX_PATH_CHARS]


@dataclass(eq=False, kw_only=True)
class Call(External):
    """The call `owner.name(arguments)`. It also stands for the object that the call returns."""

    callee: Value
    arguments: list[Item]
    node: Node
    location: Location
    # The function that this call is a decorator of.
    decorates: Function | None = None

    def item(self, position: int | None, keyword: str = "") -> Item | None:
        return find_argument(self.arguments, position, keyword)

    def argument(self, position: int | None, keyword: str = "") -> Value:
        """An argument's value, or MISSING if it is left out or written as Python's `None`."""
        item = self.item(position, keyword)
        return item.value if item and item.node.type != "none" else MISSING

    def string(self, position: int | None, keyword: str = "", default: str | None = None) -> str | None:
        value = self.argument(position, keyword)
        return default if value is MISSING else value if isinstance(value, str) else None


@dataclass(eq=False)
class Lazy:
    """A value that is worked out only when it is used. Imports are lazy, which avoids most import cycles."""

    get: Callable[[], Value]


def positional(arguments: list[Item]) -> list[Item]:
    return [item for item in arguments if not item.keyword]


def find_argument(arguments: list[Item], position: int | None, keyword: str = "") -> Item | None:
    by_keyword = {item.keyword: item for item in arguments if item.keyword}
    if keyword in by_keyword:
        return by_keyword[keyword]
    if position is not None and position < len(given := positional(arguments)):
        return given[position]
    return by_keyword.get(ANY_KEYWORD)


def as_list(value: Value) -> list[Item]:
    return value if isinstance(value, list) else []


def elements(item: Item) -> list[Item]:
    """The elements of an item that is a list, or else the item alone."""
    return item.value if isinstance(item.value, list) else [item]


def strings(value: Value) -> list[str]:
    """A string or a list of strings, as a list. The result is empty if any part is unknown."""
    values = [item.value for item in value] if isinstance(value, list) else [value]
    known = [each for each in values if isinstance(each, str)]
    return known if len(known) == len(values) else []
