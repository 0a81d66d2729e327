"""Each file's own scope, with its imports and exports."""

from functools import partial

from tree_sitter import Node

from memory.client.codemap.checkout import text
from memory.client.codemap.javascript.evaluation import MAX_STEPS_PER_FILE
from memory.client.codemap.javascript.statements import Statements
from memory.client.codemap.javascript.syntax import field, field_text, parts
from memory.client.codemap.javascript.values import Lazy, Members, Outside, Scope, Value


class Modules(Statements):
    def module(self, path: str) -> Scope:
        if path not in self._modules:
            exports: Members = {}
            names: Members = {"exports": exports, "module": {"exports": exports}}
            scope = self._modules[path] = Scope(path, None, names | {"process": Outside("process")})
            outer = self._steps, self._branches
            self._steps, self._branches = MAX_STEPS_PER_FILE, 0
            if root := self._checkout.tree(path):
                self._block(root, scope)
            self._steps, self._branches = outer
        return self._modules[path]

    def exports(self, path: str) -> Value:
        return self.member(self.module(path).names["module"], "exports")

    def _required(self, importer: str, specifier: str) -> Value:
        if path := self._imports.resolve(importer, specifier):
            return self.exports(path)
        return None if specifier.startswith(".") else Outside(specifier)

    def _source(self, node: Node, scope: Scope) -> Lazy:
        return Lazy(partial(self._required, scope.file, field_text(node, "source")))

    def _import(self, node: Node, scope: Scope) -> Value:
        source = self._source(node, scope)
        clause = parts(node)[0]
        if clause.type == "import_require_clause":
            scope.names[text(parts(clause)[0])] = self._source(clause, scope)
        for part in parts(clause) if clause.type == "import_clause" else []:
            if part.type == "identifier":
                scope.names[text(part)] = self._later(source, "default")
            elif part.type == "namespace_import":
                scope.names[text(parts(part)[0])] = source
            else:
                for each in parts(part):
                    scope.names[field_text(each, "alias", "name")] = self._later(
                        source, field_text(each, "name")
                    )
        return None

    def _export(self, node: Node, scope: Scope) -> Value:
        exports = self.module(scope.file).names["exports"]
        keywords = {child.type for child in node.children}
        if not isinstance(exports, dict) or not parts(node):
            return None
        own = Lazy(lambda: scope.names)
        source = self._source(node, scope) if field(node, "source") else own
        if keywords & {"default", "="}:
            exports["default"] = self._value(field(node, "declaration", "value") or parts(node)[-1], scope)
        elif declaration := field(node, "declaration"):
            known = len(scope.names)
            self._value(declaration, scope)
            exports |= {name: self._later(own, name) for name in list(scope.names)[known:]}
        elif "namespace_export" in keywords:
            exports[text(parts(node)[0].children[-1])] = source
        elif "*" in keywords and isinstance(everything := self._forced(source), dict):
            exports |= {name: value for name, value in everything.items() if name != "default"}
        elif "export_clause" in keywords:
            for each in parts(parts(node)[0]):
                exports[field_text(each, "alias", "name")] = self._later(source, field_text(each, "name"))
        return None
