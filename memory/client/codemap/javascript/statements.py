"""Blocks, branches and loops, and what gives a name its value."""

from tree_sitter import Node

from memory.client.codemap.checkout import text
from memory.client.codemap.javascript.expressions import Expressions
from memory.client.codemap.javascript.syntax import field, field_text, parts
from memory.client.codemap.javascript.values import MISSING, Function, Item, Outside, Scope, Value, either

# The key under which a scope gathers what its function returns: no variable can have this name.
RETURNS = "return"


class Statements(Expressions):
    def _block(self, node: Node, scope: Scope) -> Value:
        for statement in sorted(parts(node), key=lambda statement: not _is_hoisted(statement)):
            self._value(statement, scope)
        return None

    def _sequence(self, node: Node, scope: Scope) -> Value:
        for part in parts(node):
            self._value(part, scope)
        return None

    def _branch(self, node: Node, scope: Scope) -> Value:
        self._branches += 1
        self._sequence(node, scope.inner())
        self._branches -= 1
        return None

    def _loop(self, node: Node, scope: Scope) -> Value:
        over = self._value(field(node, "right"), scope)
        if field_text(node, "operator") == "in":
            over = [Item(key, node) for key in over] if isinstance(over, dict) else None
        for item in list(over) if isinstance(over, list) else [Item(None, node)]:
            inner = scope.inner()
            self._bind(field(node, "left"), item.value, inner)
            self._value(field(node, "body"), inner)
        return None

    def _return(self, node: Node, scope: Scope) -> Value:
        returned = scope.holder(RETURNS).get(RETURNS)
        for part in parts(node):
            item = Item(self._value(part, scope), part)
            if isinstance(returned, list):
                returned.append(item)
        return None

    def _enum(self, node: Node, scope: Scope) -> Value:
        scope.names[field_text(node, "name")] = self._object(field(node, "body") or node, scope)
        return None

    def _declaration(self, node: Node, scope: Scope) -> Value:
        for declarator in parts(node):
            value = field(declarator, "value")
            self._bind(field(declarator, "name"), self._deferred(value, scope) if value else MISSING, scope)
        return None

    def _bind(self, pattern: Node | None, value: Value, scope: Scope) -> None:
        pending = [(pattern, value)]
        while pending:
            pattern, value = pending.pop()
            if pattern is None:
                continue
            if inner := field(pattern, "pattern", "left"):
                default = field(pattern, "value", "right")
                if default and self._forced(value) is MISSING:
                    value = self._value(default, scope)
                pending.append((inner, value))
            elif pattern.type == "object_pattern":
                for part in parts(pattern):
                    key = field_text(part, "key", "left") or text(part)
                    pending.append((field(part, "value") or part, self._later(value, key)))
            elif pattern.type == "array_pattern":
                pending += [(part, self._later(value, str(at))) for at, part in enumerate(parts(pattern))]
            elif pattern.type == "rest_pattern":
                pending.append((pattern.named_child(0), None))
            else:
                scope.names[text(pattern)] = value

    def _assignment(self, node: Node, scope: Scope) -> Value:
        target, value = field(node, "left") or node, self._value(field(node, "right"), scope)
        owner: Value
        name: Value
        if holder := field(target, "object"):
            owner, name = self._value(holder, scope), self._property(target, scope)
        else:
            owner, name = scope.holder(text(target)), text(target)
        members = owner.members if isinstance(owner, Function | Outside) else owner
        if isinstance(members, dict) and isinstance(name, str):
            old = members.get(name, MISSING)
            if field(node, "operator"):
                value = None
            members[name] = either([value, old]) if self._branches and old is not MISSING else value
        return value


def _is_hoisted(statement: Node) -> bool:
    return (field(statement, "declaration") or statement).type in ("function_declaration", "import_statement")
