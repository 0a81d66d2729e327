"""Resolves imports between a checkout's Python files, and indexes their calls and classes."""

import posixpath
import sys
from collections import defaultdict
from functools import cached_property

import tree_sitter_python
from tree_sitter import Language, Node, Query, QueryCursor

from memory.client.codemap.checkout import Checkout, text
from memory.client.codemap.python.scopes import DEFINITIONS, Expr, External, Module, Scope

# Imports of these names mean the library, even if the checkout has a file such as shop/flask.py.
_LIBRARIES = sys.stdlib_module_names | {
    *("alembic", "django", "fastapi", "flask", "pydantic", "rest_framework", "sqlalchemy", "sqlmodel")
}
_OUTLINE = """
(call function: [(identifier) @callee (attribute attribute: (identifier) @callee)])
(class_definition) @class
"""


class Modules:
    def __init__(self, checkout: Checkout) -> None:
        self.scopes = {
            file: Scope(file, tree) for file in checkout.files(".py") if (tree := checkout.tree(file))
        }
        self._paths: set[str] = set()
        for file in self.scopes:
            path = file.removesuffix(".py")
            while path:
                self._paths.add(path)
                path = posixpath.dirname(path)
        self._by_name = defaultdict(list)
        for path in sorted(self._paths):
            self._by_name[posixpath.basename(path)].append(path)
        self._root_name = checkout.root.resolve().name

    def find(self, dotted: str, importer: str) -> Module | External:
        """Resolves an import, looking in the folders above `importer` and then elsewhere in the checkout."""
        path = dotted.lstrip(".").replace(".", "/")
        if dotted.startswith("."):
            for _ in range(len(dotted) - len(dotted.lstrip("."))):
                importer = posixpath.dirname(importer)
            return Module(posixpath.join(importer, path).rstrip("/"))
        top, _, below = path.partition("/")
        folder = importer
        while folder:
            folder = posixpath.dirname(folder)
            nearby = posixpath.join(folder, path)
            # Inside a package, `import celery` in celery.py means the library and not the file itself.
            itself = f"{nearby}.py" == importer and f"{folder}/__init__.py" in self.scopes
            if nearby in self._paths and not itself and self._may_import_from(folder, top):
                return Module(nearby)
        elsewhere = [
            posixpath.join(start, below).rstrip("/")
            for start in self._by_name.get(top, [])
            if top not in _LIBRARIES and f"{posixpath.dirname(start)}/__init__.py" not in self.scopes
        ]
        if top == self._root_name and top not in _LIBRARIES and (not below or below in self._paths):
            return Module(below)
        elsewhere = [path for path in elsewhere if path in self._paths and f"{path}.py" != importer]
        return Module(elsewhere[0]) if len(elsewhere) == 1 else External(dotted)

    def scope(self, module: Module) -> Scope | None:
        package = posixpath.join(module.path, "__init__.py")
        return self.scopes.get(package) or self.scopes.get(f"{module.path}.py")

    def submodule(self, module: Module, name: str) -> Module | None:
        path = posixpath.join(module.path, name)
        return Module(path) if path in self._paths else None

    def calls(self, *names: str) -> list[Expr]:
        """Every call of a function or method with one of these names."""
        found = []
        for name in names:
            for module, node in self._outline.get(name, []):
                while node.type != "call" and (parent := node.parent):
                    node = parent
                found.append(Expr(node, _enclosing(node, module)))
        return found

    @cached_property
    def classes(self) -> list[Scope]:
        return [_enclosing(node, module).inner(node) for module, node in self._outline.get("class", [])]

    @cached_property
    def _outline(self) -> dict[str, list[tuple[Scope, Node]]]:
        query = Query(Language(tree_sitter_python.language()), _OUTLINE)
        outline = defaultdict(list)
        for module in self.scopes.values():
            cursor = QueryCursor(query)
            cursor.set_max_start_depth(100)
            for kind, nodes in cursor.captures(module.node).items():
                for node in sorted(nodes, key=lambda node: node.start_byte):
                    outline[text(node) if kind == "callee" else kind].append((module, node))
        return outline

    def _may_import_from(self, folder: str, top: str) -> bool:
        """Whether `import top` could mean a file in `folder`, and not a library of the same name."""
        if top not in _LIBRARIES:
            return True
        return top in sys.stdlib_module_names and posixpath.join(folder, "__init__.py") not in self.scopes


def _enclosing(node: Node, module: Scope) -> Scope:
    scope, current = module, module.node
    while (child := current.child_with_descendant(node)) and child != node:
        if current.type in DEFINITIONS and child.type == "block":
            scope = scope.inner(current)
        current = child
    return scope
