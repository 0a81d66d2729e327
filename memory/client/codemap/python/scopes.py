"""Where each name of a Python file is bound."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from tree_sitter import Node

from memory.client.codemap.checkout import line, text

DEFINITIONS = ("function_definition", "class_definition")
_BRANCHES = {"if_statement", "try_statement", "for_statement", "while_statement", "match_statement"}
_BLOCKS = _BRANCHES | {
    *("block", "elif_clause", "else_clause", "except_clause", "finally_clause", "case_clause"),
    *("with_statement", "expression_statement", "decorated_definition"),
}


def children(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra] if node else []


def part(node: Node, name: str) -> str:
    child = node.child_by_field_name(name)
    return text(child) if child else ""


def last_name(node: Node | None) -> str:
    """`c` for `a.b.c`, `a.b.c(d)` and `c[d]`."""
    while node and node.type in ("call", "subscript", "generic_type", "type"):
        node = node.named_children[0]
    if node and node.type == "attribute":
        return part(node, "attribute")
    return text(node) if node and node.type == "identifier" else ""


@dataclass(frozen=True)
class Expr:
    node: Node
    scope: "Scope"

    @property
    def place(self) -> tuple[str, int]:
        return self.scope.file, line(self.node)

    @property
    def label(self) -> str:
        return " ".join(text(self.node).split())[:120]

    @property
    def items(self) -> list["Expr"]:
        return [Expr(child, self.scope) for child in children(self.node)]

    def child(self, name: str) -> "Expr | None":
        node = self.node.child_by_field_name(name)
        return Expr(node, self.scope) if node else None


@dataclass(frozen=True)
class Binding:
    """A statement that sets or extends a name. `imported` is a module and the name taken from it, if any."""

    at: Expr
    conditional: bool = False
    imported: tuple[str, str] | None = None


@dataclass(eq=False)
class Scope:
    """A module, class or function; or one turn of a loop, which only adds the names in `given`."""

    file: str
    node: Node
    parent: "Scope | None" = None
    given: dict[str, object] = field(default_factory=dict)
    _inner: dict[Node, "Scope"] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return part(self.node, "name")

    @property
    def place(self) -> tuple[str, int]:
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
        """In order, each with whether it stands in a branch."""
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
        for node, conditional in () if self.given else self.statements():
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
        return [part(node, "name")]
    if node.type in ("assignment", "augmented_assignment", "for_statement", "type_alias_statement"):
        return [name.strip(" ()") for name in part(node, "left").split(",")]
    if node.type == "call" and last_name(node) in ("append", "extend", "insert"):
        return [part(node, "function").rpartition(".")[0]]
    return []


def _imports(node: Node) -> Iterator[tuple[str, tuple[str, str]]]:
    module = part(node, "module_name")
    if any(child.type == "wildcard_import" for child in node.named_children):
        yield "*", (module, "")
    for item in node.children_by_field_name("name"):
        name, alias = part(item, "name") or text(item), part(item, "alias")
        if module:
            yield alias or name, (module, name)
        elif alias:
            yield alias, (name, "")
        else:
            yield name.partition(".")[0], (name.partition(".")[0], "")
