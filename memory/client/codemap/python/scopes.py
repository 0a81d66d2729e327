"""Python's scopes and expressions, and the values that expressions can stand for.

A value is a Module, External, Member, Call or Scope, or a plain str, list or dict. None means unknown.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from tree_sitter import Node

from memory.client.codemap.checkout import line, text

DEFINITIONS = ("function_definition", "class_definition")
_BY_KEYWORD = ("keyword_argument", "dictionary_splat")
_LIST_METHODS = (".append", ".extend", ".insert")
_BRANCHES = {"if_statement", "try_statement", "for_statement", "while_statement", "match_statement"}
_BLOCKS = _BRANCHES | {
    *("block", "elif_clause", "else_clause", "except_clause", "finally_clause", "case_clause"),
    *("with_statement", "expression_statement", "decorated_definition"),
}


def children(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra] if node else []


def field_text(node: Node, name: str) -> str:
    child = node.child_by_field_name(name)
    return text(child) if child else ""


@dataclass(frozen=True)
class Expr:
    """A syntax node, with the scope in which its names are looked up."""

    node: Node
    scope: "Scope"

    @property
    def location(self) -> tuple[str, int]:
        return self.scope.file, line(self.node)

    @property
    def label(self) -> str:
        return " ".join(text(self.node).split())[:120]

    @property
    def items(self) -> list["Expr"]:
        return [Expr(child, self.scope) for child in children(self.node)]

    @property
    def arguments(self) -> list["Expr"]:
        return [Expr(child, self.scope) for child in children(self.node.child_by_field_name("arguments"))]

    def child(self, name: str) -> "Expr | None":
        node = self.node.child_by_field_name(name)
        return Expr(node, self.scope) if node else None

    def child_text(self, name: str) -> str:
        return field_text(self.node, name)

    @property
    def last_name(self) -> str:
        """The last name in the expression: `c` for each of `a.b.c`, `a.b.c(d)` and `c[d]`."""
        node = self.node
        while node.type in ("call", "subscript", "generic_type", "type"):
            node = node.named_children[0]
        return text(node) if node.type == "identifier" else field_text(node, "attribute")

    @property
    def positional(self) -> list["Expr"]:
        return [item for item in self.arguments if item.node.type not in _BY_KEYWORD]

    def argument(self, keyword: str, position: int | None = None) -> "Expr | None":
        """Finds a call's argument by keyword or position, or else a `**mapping` that might contain it."""
        items = self.arguments
        for item in items:
            if item.node.type == "keyword_argument" and item.child_text("name") == keyword:
                return item.child("value")
        if position is not None and position < len(given := self.positional):
            return given[position]
        return next((item for item in items if item.node.type == "dictionary_splat"), None)


@dataclass(frozen=True)
class Binding:
    """A statement that sets or extends a name. `imported` is a module and the name taken from it, if any."""

    at: Expr
    conditional: bool = False
    imported: tuple[str, str] | None = None


@dataclass(eq=False)
class Scope:
    """A module, class or function, or one iteration of a loop, which only defines its `loop_variables`."""

    file: str
    node: Node
    parent: "Scope | None" = None
    loop_variables: dict[str, object] = field(default_factory=dict)
    _inner: dict[Node, "Scope"] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return field_text(self.node, "name")

    @property
    def location(self) -> tuple[str, int]:
        return self.file, line(self.node)

    @property
    def is_class(self) -> bool:
        return self.node.type == "class_definition"

    @property
    def decorators(self) -> list[Expr]:
        nodes = [node for node in children(self.node.parent) if node.type == "decorator"]
        return [Expr(node.named_children[0], self.parent or self) for node in nodes]

    @property
    def parameters(self) -> list[Expr]:
        nodes = children(self.node.child_by_field_name("parameters"))
        return [Expr(node, self.parent or self) for node in nodes if not node.type.endswith("separator")]

    @property
    def assignments(self) -> dict[str, Expr]:
        last = {name: bindings[-1].at for name, bindings in self.bindings.items()}
        return {name: at for name, at in last.items() if at.node.type == "assignment"}

    def inner(self, definition: Node) -> "Scope":
        return self._inner.setdefault(definition, Scope(self.file, definition, self))

    def statements(self) -> Iterator[tuple[Node, bool]]:
        """Yields the scope's statements in order, each with whether it is inside a branch or a loop."""
        body = self.node.child_by_field_name("body") if self.parent else self.node
        pending = [(node, False) for node in reversed(children(body))]
        while pending:
            node, conditional = pending.pop()
            yield node, conditional
            if node.type in _BLOCKS:
                conditional = conditional or node.type in _BRANCHES
                pending += [(child, conditional) for child in reversed(node.named_children)]

    @cached_property
    def bindings(self) -> dict[str, list[Binding]]:
        bound = defaultdict(list)
        for node, conditional in () if self.loop_variables else self.statements():
            if node.type in ("import_statement", "import_from_statement"):
                for name, imported in _imports(node):
                    bound[name].append(Binding(Expr(node, self), conditional, imported))
            else:
                for name in _targets(node):
                    bound[name].append(Binding(Expr(node, self), conditional))
        return dict(bound)


def parameter_name(parameter: Expr) -> str:
    return text(parameter.node).partition(":")[0].partition("=")[0].strip()


def _targets(node: Node) -> list[str]:
    if node.type in DEFINITIONS:
        return [field_text(node, "name")]
    if node.type in ("assignment", "augmented_assignment", "for_statement", "type_alias_statement"):
        return [name.strip(" ()") for name in field_text(node, "left").split(",")]
    if node.type == "call" and (function := field_text(node, "function")).endswith(_LIST_METHODS):
        return [function.rpartition(".")[0]]
    return []


def _imports(node: Node) -> Iterator[tuple[str, tuple[str, str]]]:
    module = field_text(node, "module_name")
    if any(child.type == "wildcard_import" for child in node.named_children):
        yield "*", (module, "")
    for item in node.children_by_field_name("name"):
        name, alias = field_text(item, "name") or text(item), field_text(item, "alias")
        if module:
            yield alias or name, (module, name)
        elif alias:
            yield alias, (name, "")
        else:
            yield name.partition(".")[0], (name.partition(".")[0], "")


@dataclass(frozen=True)
class Module:
    """A module or package of the checkout. `path` has no `.py` and no `/__init__.py`."""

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
    """The object that a call returns. Two are equal if they come from the same call in the source."""

    node: Node
    at: Expr = field(compare=False)
    callee: object = field(compare=False)

    def argument(self, keyword: str, position: int | None = None) -> Expr | None:
        return self.at.argument(keyword, position)


def as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def strings(value: object) -> list[str]:
    return [value] if isinstance(value, str) else [item for item in as_list(value) if isinstance(item, str)]
