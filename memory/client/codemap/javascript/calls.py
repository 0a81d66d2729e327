"""Functions and classes, and what calling one gives. A call into a package is listed instead."""

import posixpath
import re

from tree_sitter import Node

from memory.client.codemap.checkout import text
from memory.client.codemap.javascript.modules import Modules
from memory.client.codemap.javascript.statements import RETURNS
from memory.client.codemap.javascript.syntax import FUNCTIONS, field, field_text, parts, unwrap
from memory.client.codemap.javascript.values import (
    MISSING,
    Call,
    Class,
    Function,
    Item,
    Members,
    Outside,
    Scope,
    Value,
    either,
    strings,
)


class Calls(Modules):
    def _function(self, node: Node, scope: Scope) -> Function:
        function = Function(node, scope)
        self._uncalled.append(function)
        if node.type == "function_declaration":
            scope.names[field_text(node, "name")] = function
        return function

    def _class(self, node: Node, scope: Scope) -> Value:
        defined = scope.names[field_text(node, "name")] = Class(node, scope)
        self._uncalled.append(defined)
        self._fill(defined, defined.members, static=True)
        return defined

    def _fill(self, defined: Function, this: Members, *, static: bool) -> None:
        scope = defined.scope.inner(this=this)
        members = sorted(parts(field(defined.node, "body")), key=lambda member: member.type not in FUNCTIONS)
        for member in members:
            if any(child.type == "static" for child in member.children) == static:
                value = self._value(field(member, "value") or member, scope)
                this[field_text(member, "name", "property")] = value

    def _construct(self, defined: Class, arguments: list[Item]) -> Value:
        lineage = [defined]
        while heritage := next((p for p in parts(lineage[-1].node) if p.type == "class_heritage"), None):
            clause = parts(heritage)[0]
            base = self._value(field(clause, "value") or clause, lineage[-1].scope)
            if not isinstance(base, Class) or base in lineage:
                break
            lineage.append(base)
        this: Members = {}
        inherited: Value = None
        for each in reversed(lineage):
            self._entered.add(each.node)
            self._fill(each, this, static=False)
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
        if not isinstance(callee, Outside):
            return self._apply(callee, arguments)
        if callee.package in ("path", "node:path"):
            return _joined(arguments) if callee.name == "join" else None
        result = Outside(callee.package, owner=callee)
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
            this = scope.holder("this").get("this")
            if isinstance(this, dict) and parameter.children and _is_modifier(parameter.children[0]):
                name = field_text(parameter, "pattern")
                this[name] = scope.names.get(name)
        value = self._value(field(function.node, "body"), scope)
        return either([item.value for item in returned]) if returned else value


def parameters(function: Node) -> list[Node]:
    only = field(function, "parameter")
    return [only] if only else parts(field(function, "parameters"))


def _is_modifier(node: Node) -> bool:
    return node.type in ("accessibility_modifier", "readonly")


def _joined(arguments: list[Item]) -> Value:
    pieces = strings(arguments)
    return posixpath.normpath(re.sub("/+", "/", "/".join(pieces))) if pieces else None
