"""Names, literals and operators."""

from functools import partial

from tree_sitter import Node

from memory.client.codemap.checkout import text
from memory.client.codemap.javascript.evaluation import Evaluation
from memory.client.codemap.javascript.syntax import field, field_text, parts
from memory.client.codemap.javascript.values import (
    MISSING,
    Item,
    Lazy,
    Members,
    Outside,
    Scope,
    Value,
    either,
)


class Expressions(Evaluation):
    def _name(self, node: Node, scope: Scope) -> Value:
        name = text(node)
        return scope.holder(name).get(name)

    def _string(self, node: Node, scope: Scope) -> Value:
        pieces = []
        for part in parts(node):
            piece: Value = text(part)
            if part.type == "template_substitution":
                piece = self._value(part.named_child(0), scope)
            elif part.type == "escape_sequence":
                piece = text(part)[1:]
            if not isinstance(piece, str):
                return None
            pieces.append(piece)
        return "".join(pieces)

    def _items(self, node: Node | None, scope: Scope) -> list[Item]:
        items: list[Item] = []
        for part in parts(node):
            is_spread = part.type == "spread_element"
            source = parts(part)[0] if is_spread else part
            value = self._value(source, scope)
            items += value if is_spread and isinstance(value, list) else [Item(value, source)]
        self._steps -= len(items)
        return items

    def _key(self, node: Node, scope: Scope) -> Value:
        key = field(node, "key", "name", "property") or node
        if key.type == "computed_property_name":
            return self._value(key.named_child(0), scope)
        return text(key).strip("'\"")

    def _object(self, node: Node, scope: Scope) -> Members:
        members: Members = {}
        for part in parts(node):
            if part.type == "spread_element":
                spread = self._value(part.named_child(0), scope)
                members |= spread if isinstance(spread, dict) else {}
            elif isinstance(key := self._key(part, scope), str):
                members[key] = self._deferred(field(part, "value") or part, scope)
        return members

    def _deferred(self, node: Node, scope: Scope) -> Value:
        if node.type == "call_expression" and field_text(node, "function") == "require":
            return Lazy(partial(self._value, node, scope))
        return self._value(node, scope)

    def _binary(self, node: Node, scope: Scope) -> Value:
        left, right = (self._value(field(node, side), scope) for side in ("left", "right"))
        operator = field_text(node, "operator")
        if operator == "+" and isinstance(left, str) and isinstance(right, str):
            return left + right
        if operator not in ("||", "??"):
            return None
        is_environment = isinstance(left, Outside) and left.package == "process"
        if left is MISSING or is_environment or (left == "" and operator == "||"):
            return right
        return left if isinstance(left, str) else either([left, right])

    def _ternary(self, node: Node, scope: Scope) -> Value:
        return either([self._value(field(node, side), scope) for side in ("consequence", "alternative")])

    def _property(self, node: Node, scope: Scope) -> Value:
        return field_text(node, "property") or self._value(field(node, "index"), scope)

    def _access(self, node: Node, scope: Scope) -> Value:
        owner, name = self._value(field(node, "object"), scope), self._property(node, scope)
        return self.member(owner, name) if isinstance(name, str) else None
