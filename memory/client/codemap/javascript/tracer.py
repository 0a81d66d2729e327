"""Follows JavaScript's imports, functions and classes, and records every call into a package.

No code is run. Each branch is followed once, a loop once for each known element, and recursion not at all.
"""

import posixpath
import re
from functools import partial

from tree_sitter import Node

from memory.client.codemap.checkout import Checkout, text
from memory.client.codemap.javascript.evaluator import MAX_STEPS_PER_FILE, RETURNS, Evaluator
from memory.client.codemap.javascript.imports import Imports
from memory.client.codemap.javascript.syntax import (
    CLASSES,
    DECLARATIONS,
    FUNCTIONS,
    field,
    field_text,
    parts,
    unwrap,
)
from memory.client.codemap.javascript.values import (
    MISSING,
    Call,
    Class,
    External,
    Function,
    Item,
    Lazy,
    Members,
    Scope,
    Value,
    either,
    strings,
)

# In TypeScript, these make a constructor's parameter a property too.
_MODIFIERS = {"accessibility_modifier", "readonly"}
_BRANCHES = {"if_statement", "switch_statement", "for_statement", "while_statement"}
_SEQUENCES = {
    "expression_statement",
    "sequence_expression",
    "unary_expression",
    "else_clause",
    "try_statement",
    "finally_clause",
    "switch_body",
    "switch_case",
    "switch_default",
}


class Tracer(Evaluator):
    def __init__(self, checkout: Checkout) -> None:
        super().__init__(checkout)
        self.calls: list[Call] = []
        self._checkout = checkout
        self._imports = Imports(checkout)
        self._modules: dict[str, Scope] = {}
        self._uncalled: list[Function] = []
        self._entered: set[Node] = set()
        self._running: set[Node] = set()
        self._rules = {
            **dict.fromkeys(FUNCTIONS, self._function),
            **dict.fromkeys(CLASSES, self._class),
            **dict.fromkeys(DECLARATIONS, self._declaration),
            **dict.fromkeys(_BRANCHES, self._branch),
            **dict.fromkeys(_SEQUENCES, self._sequence),
            **dict.fromkeys(["identifier", "shorthand_property_identifier", "this"], self._name),
            **dict.fromkeys(["string", "template_string"], self._string),
            **dict.fromkeys(["member_expression", "subscript_expression"], self._access),
            **dict.fromkeys(["call_expression", "new_expression"], self._call),
            **dict.fromkeys(["assignment_expression", "augmented_assignment_expression"], self._assignment),
            "statement_block": lambda node, scope: self._block(node, scope.inner()),
            "number": lambda node, scope: text(node),
            "true": lambda node, scope: "true",
            "array": self._items,
            "object": self._object,
            "enum_declaration": self._enum,
            "binary_expression": self._binary,
            "ternary_expression": self._ternary,
            "for_in_statement": self._loop,
            "return_statement": self._return,
            "import_statement": self._import,
            "export_statement": self._export,
        }

    def follow(self, package: re.Pattern[str], of_interest: re.Pattern[bytes]) -> list[str]:
        """Traces the files that use a package, and returns their paths.

        A function that nothing calls is traced too, if its source matches `of_interest`.
        """
        users = self._imports.users_of(package)
        for path in users:
            self.module(path)
        for function in self._uncalled:
            node = function.node
            if node not in self._entered and of_interest.search(node.text or b""):
                self.result_of(function)
        return users

    def constant(self, path: str, node: Node) -> Value:
        """The value of an expression that uses only its file's top-level names."""
        return self._value(node, self.module(path))

    def result_of(self, function: Function) -> Value:
        """What a function returns when its arguments are unknown."""
        self._steps = MAX_STEPS_PER_FILE
        unknown = [Item(None, node) for node in parameters(function.node)]
        return self._apply(function, unknown)

    def module(self, path: str) -> Scope:
        if path not in self._modules:
            exports: Members = {}
            names: Members = {"exports": exports, "module": {"exports": exports}}
            scope = self._modules[path] = Scope(path, None, names | {"process": External("process")})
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
        return None if specifier.startswith(".") else External(specifier)

    def _source(self, node: Node, scope: Scope) -> Lazy:
        return Lazy(partial(self._required, scope.file, field_text(node, "source")))

    def _import(self, node: Node, scope: Scope) -> None:
        source = self._source(node, scope)
        clause = parts(node)[0]
        if clause.type == "import_require_clause":
            scope.names[text(parts(clause)[0])] = self._source(clause, scope)
        for part in parts(clause) if clause.type == "import_clause" else []:
            if part.type == "identifier":
                scope.names[text(part)] = self._lazy_member(source, "default")
            elif part.type == "namespace_import":
                scope.names[text(parts(part)[0])] = source
            else:
                for each in parts(part):
                    alias, name = field_text(each, "alias", "name"), field_text(each, "name")
                    scope.names[alias] = self._lazy_member(source, name)

    def _export(self, node: Node, scope: Scope) -> None:
        exports = self.module(scope.file).names["exports"]
        keywords = {child.type for child in node.children}
        if not isinstance(exports, dict) or not parts(node):
            return
        own = Lazy(lambda: scope.names)
        source = self._source(node, scope) if field(node, "source") else own
        if keywords & {"default", "="}:
            exports["default"] = self._value(field(node, "declaration", "value") or parts(node)[-1], scope)
        elif declaration := field(node, "declaration"):
            known = len(scope.names)
            self._value(declaration, scope)
            exports |= {name: self._lazy_member(own, name) for name in list(scope.names)[known:]}
        elif "namespace_export" in keywords:
            exports[text(parts(node)[0].children[-1])] = source
        elif "*" in keywords and isinstance(everything := self._resolve(source), dict):
            exports |= {name: value for name, value in everything.items() if name != "default"}
        elif "export_clause" in keywords:
            for each in parts(parts(node)[0]):
                alias, name = field_text(each, "alias", "name"), field_text(each, "name")
                exports[alias] = self._lazy_member(source, name)

    def _function(self, node: Node, scope: Scope) -> Function:
        function = Function(node, scope)
        self._uncalled.append(function)
        if node.type == "function_declaration":
            scope.names[field_text(node, "name")] = function
        return function

    def _class(self, node: Node, scope: Scope) -> Value:
        defined = scope.names[field_text(node, "name")] = Class(node, scope)
        self._uncalled.append(defined)
        self._add_members(defined, defined.members, static=True)
        return defined

    def _add_members(self, defined: Function, this: Members, *, static: bool) -> None:
        """Adds a class's static or instance members to `this`. Methods go first, as fields may use them."""
        scope = defined.scope.inner(this=this)
        members = sorted(parts(field(defined.node, "body")), key=lambda member: member.type not in FUNCTIONS)
        for member in members:
            if any(child.type == "static" for child in member.children) == static:
                value = self._value(field(member, "value") or member, scope)
                this[field_text(member, "name", "property")] = value

    def _construct(self, defined: Class, arguments: list[Item]) -> Value:
        ancestry = [defined]
        while heritage := next((p for p in parts(ancestry[-1].node) if p.type == "class_heritage"), None):
            clause = parts(heritage)[0]
            base = self._value(field(clause, "value") or clause, ancestry[-1].scope)
            if not isinstance(base, Class) or base in ancestry:
                break
            ancestry.append(base)
        this: Members = {}
        inherited: Value = None
        for each in reversed(ancestry):
            self._entered.add(each.node)
            self._add_members(each, this, static=False)
            if isinstance(constructor := this.pop("constructor", None), Function):
                constructor.scope.names["super"] = inherited
                inherited = constructor
        self._apply(inherited, arguments)
        return this

    def _call(self, node: Node, scope: Scope) -> Value:
        target = unwrap(field(node, "function", "constructor") or node)
        holder = field(target, "object")
        owner = self._value(holder, scope)
        name = self._property(target, scope) if holder else text(target)
        if holder:
            callee = self.member(owner, name) if isinstance(name, str) else None
        else:
            callee = self._name(target, scope) if name == "super" else self._value(target, scope)
        arguments = self._items(field(node, "arguments"), scope)
        first = arguments[0].value if arguments else None
        if not holder and name in ("require", "import"):
            return self._required(scope.file, first) if isinstance(first, str) else None
        if holder and holder.type == "identifier" and text(holder) == "Object":
            return self._object_method(name, first, node)
        if isinstance(owner, list):
            return self._array_method(name, owner, arguments)
        if isinstance(owner, Function) and name == "bind":
            return owner
        if name == "then" and arguments:
            return self._apply(first, [Item(owner, node)])
        if not isinstance(callee, External):
            return self._apply(callee, arguments)
        if callee.package in ("path", "node:path"):
            return _joined(arguments) if callee.name == "join" else None
        result = External(callee.package, owner=callee)
        self.calls.append(Call(callee, arguments, result, scope.file, node))
        return result

    def _object_method(self, name: Value, subject: Value, node: Node) -> Value:
        if name == "freeze":
            return subject
        if not isinstance(subject, dict):
            return None
        self._steps -= len(subject)
        pairs = [[Item(key, node), Item(self.member(subject, key), node)] for key in list(subject)]
        if name in ("keys", "values"):
            return [key if name == "keys" else value for key, value in pairs]
        return [Item(pair, node) for pair in pairs] if name == "entries" else None

    def _array_method(self, name: Value, array: list[Item], arguments: list[Item]) -> Value:
        if name == "push":
            array += arguments
        elif name in ("forEach", "map") and arguments:
            return [Item(self._apply(arguments[0].value, [item]), item.node) for item in list(array)]
        return None

    def _apply(self, function: Value, arguments: list[Item]) -> Value:
        self._steps -= 1
        if not isinstance(function, Function) or function.node in self._running or self._steps < 0:
            return None
        self._entered.add(function.node)
        self._running.add(function.node)
        if isinstance(function, Class):
            result = self._construct(function, arguments)
        else:
            result = self._run(function, arguments)
        self._running.remove(function.node)
        return result

    def _run(self, function: Function, arguments: list[Item]) -> Value:
        returned: list[Item] = []
        scope = function.scope.inner(**{RETURNS: returned})
        for index, parameter in enumerate(parameters(function.node)):
            value = arguments[index].value if index < len(arguments) else MISSING
            self._bind(parameter, value, scope)
            this = scope.names_with("this").get("this")
            if isinstance(this, dict) and parameter.children and parameter.children[0].type in _MODIFIERS:
                name = field_text(parameter, "pattern")
                this[name] = scope.names.get(name)
        value = self._value(field(function.node, "body"), scope)
        return either([item.value for item in returned]) if returned else value


def parameters(function: Node) -> list[Node]:
    only = field(function, "parameter")
    return [only] if only else parts(field(function, "parameters"))


def _joined(arguments: list[Item]) -> Value:
    pieces = strings(arguments)
    return posixpath.normpath(re.sub("/+", "/", "/".join(pieces))) if pieces else None
