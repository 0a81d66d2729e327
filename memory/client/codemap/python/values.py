"""Python's classes, and the questions that the readers of Python frameworks ask about traced values."""

import re
from dataclasses import dataclass, field
from typing import TypeGuard

from tree_sitter import Node

from memory.client.codemap.syntax import field_text, text
from memory.client.codemap.values import Call, External, Function, Item, Value

_GUARD = re.compile(
    r"auth(?!or(?!i[sz]))|permission|passes_?test|jwt|api_?key|superuser|sudo|bearer|current_?\w*(user|admin)"
    r"|(login|admin|staff|member|roles?|token|scopes?|user)_?(required|only|accepted)"
    r"|(require[sd]?|verify|check|validate)_?(login|admin|staff|role|token|scope|user|key)",
    re.IGNORECASE,
)
_NOT_A_GUARD = re.compile(
    r"exempt|not_required|^(no|skip)_|(service|repo|repository|settings|config|client|form|_classes)$",
    re.IGNORECASE,
)


@dataclass(eq=False)
class Class(Function):
    """A class of the checkout. `ancestors` has all its base classes, each listed before its own bases."""

    ancestors: list[Function | External] = field(default_factory=list)
    assignments: dict[str, Item] = field(default_factory=dict)

    @property
    def all_assignments(self) -> dict[str, Item]:
        """The statements that set the class's attributes, with the inherited ones first."""
        return {name: item for cls in local_ancestry(self)[::-1] for name, item in cls.assignments.items()}


def ancestry(value: Value) -> list[Function | External]:
    """A class followed by its ancestors. The ancestors of a library's class are not known."""
    if isinstance(value, Class):
        return [value, *value.ancestors]
    return [value] if isinstance(value, External) else []


def local_ancestry(value: Value) -> list[Class]:
    """The part of a class's ancestry that is defined in the checkout."""
    return [cls for cls in ancestry(value) if isinstance(cls, Class)]


def attribute(cls: Value, name: str, *, inherited_only: bool = False) -> Value:
    """An attribute or method that a class defines, or inherits from another class of the checkout."""
    bases = local_ancestry(cls)[1:] if inherited_only else local_ancestry(cls)
    return next((base.members[name] for base in bases if name in base.members), None)


def library_names(value: Value, *packages: str) -> list[str]:
    """The names of the library classes or functions that a value is, was made by, or inherits from."""
    bases = ancestry(value.callee if isinstance(value, Call) else value)
    known = [base for base in bases if isinstance(base, External) and base.path]
    return [base.name for base in known if base.path.startswith(packages or "")]


def is_instance(value: Value, package: str, *classes: str) -> TypeGuard[Call]:
    """Whether the value was made by calling one of a package's classes, or a subclass of one."""
    return isinstance(value, Call) and any(name in classes for name in library_names(value, package))


def last_name(node: Node) -> str:
    """The last name in an expression: `c` for each of `a.b.c`, `a.b.c(d)` and `c[d]`."""
    while node.type in ("call", "subscript", "generic_type"):
        node = node.named_children[0]
    return text(node) if node.type == "identifier" else field_text(node, "attribute")


def is_decorated(definition: Function, *names: str) -> bool:
    return any(last_name(item.node) in names for item in definition.decorators)


def label(node: Node) -> str:
    """An expression as the map shows it: on one line, and cut short if it is long."""
    return " ".join(text(node).split())[:120]


def is_guard(name: str) -> bool:
    """Whether a name suggests a check of the caller's identity or permission."""
    return bool(_GUARD.search(name)) and not _NOT_A_GUARD.search(name)


def guards(candidates: list[Item]) -> list[str]:
    return [label(item.node) for item in candidates if is_guard(last_name(item.node))]
