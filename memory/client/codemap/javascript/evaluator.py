"""Works out the values of JavaScript's expressions and statements, within limits on depth and steps."""

from collections.abc import Callable
from functools import partial

from tree_sitter import Node

from memory.client.codemap.checkout import Checkout, text
from memory.client.codemap.javascript.syntax import field, field_text, parts, unwrap
from memory.client.codemap.javascript.values import (
    MISSING,
    External,
    Function,
    Item,
    Lazy,
    Members,
    Scope,
    Value,
    either,
)

MAX_DEPTH = 150
MAX_STEPS_PER_FILE = 100_000
MAX_STRING = 2_000
# A function's return values are collected under this name in its scope. No variable can have it.
RETURNS = "return"


class Evaluator:
    """The base of `Tracer`, which adds calls and modules, and sets `_rules`: a method for each node type."""

    _rules: dict[str, Callable[[Node, Scope], Value]]

    def __init__(self, checkout: Checkout) -> None:
        self._map = checkout.map
        self._depth = self._branches = 0
        self._steps = MAX_STEPS_PER_FILE

    def member(self, owner: Value, name: str) -> Value:
        if isinstance(owner, dict):
            return self._resolve(owner.get(name, owner if name == "default" else MISSING))
        if name == "default":
            return owner
        if isinstance(owner, External):
            return self._resolve(owner.members.setdefault(name, External(owner.package, name, owner)))
        if isinstance(owner, Function):
            return self._resolve(owner.members.get(name))
        if isinstance(owner, list) and name.isdecimal() and int(name) < len(owner):
            item: Item = owner[int(name)]
            return item.value
        return None

    def _lazy_member(self, owner: Value, name: str) -> Value:
        """Like `member`, but does not load the owner yet if it is an import."""
        if isinstance(owner, Lazy):
            return Lazy(lambda: self.member(self._resolve(owner), name))
        return self.member(owner, name)

    def _resolve(self, value: Value) -> Value:
        """Loads a lazy import. Any other value is returned as it is."""
        while isinstance(value, Lazy):
            self._steps -= 1
            if self._depth >= MAX_DEPTH or self._steps < 0:
                return None
            self._depth += 1
            value = value.get()
            self._depth -= 1
        return value

    def _value(self, node: Node | None, scope: Scope) -> Value:
        if node is None:
            return None
        self._steps -= 1
        if self._depth >= MAX_DEPTH or self._steps < 0:
            self._map.warn(scope.file, "too intricate to follow in full, so the map may miss some of it")
            return None
        node = unwrap(node)
        rule = self._rules.get(node.type)
        self._depth += 1
        value = self._resolve(rule(node, scope)) if rule else None
        self._depth -= 1
        return None if isinstance(value, str) and len(value) > MAX_STRING else value

    def _name(self, node: Node, scope: Scope) -> Value:
        name = text(node)
        return scope.names_with(name).get(name)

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
                members[key] = self._lazy_value(field(part, "value") or part, scope)
        return members

    def _lazy_value(self, node: Node, scope: Scope) -> Value:
        """Like `_value`, but a `require(...)` is not followed until its result is used."""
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
        is_environment = isinstance(left, External) and left.package == "process"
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

    def _block(self, node: Node, scope: Scope) -> None:
        for statement in sorted(parts(node), key=lambda statement: not _is_hoisted(statement)):
            self._value(statement, scope)

    def _sequence(self, node: Node, scope: Scope) -> None:
        for part in parts(node):
            self._value(part, scope)

    def _branch(self, node: Node, scope: Scope) -> None:
        """Follows every arm of a branch. An assignment in one is merged with the name's earlier value."""
        self._branches += 1
        self._sequence(node, scope.inner())
        self._branches -= 1

    def _loop(self, node: Node, scope: Scope) -> None:
        over = self._value(field(node, "right"), scope)
        if field_text(node, "operator") == "in":
            over = [Item(key, node) for key in over] if isinstance(over, dict) else None
        for item in list(over) if isinstance(over, list) else [Item(None, node)]:
            inner = scope.inner()
            self._bind(field(node, "left"), item.value, inner)
            self._value(field(node, "body"), inner)

    def _return(self, node: Node, scope: Scope) -> None:
        returned = scope.names_with(RETURNS).get(RETURNS)
        for part in parts(node):
            item = Item(self._value(part, scope), part)
            if isinstance(returned, list):
                returned.append(item)

    def _enum(self, node: Node, scope: Scope) -> None:
        scope.names[field_text(node, "name")] = self._object(field(node, "body") or node, scope)

    def _declaration(self, node: Node, scope: Scope) -> None:
        for declarator in parts(node):
            value = field(declarator, "value")
            self._bind(field(declarator, "name"), self._lazy_value(value, scope) if value else MISSING, scope)

    def _bind(self, pattern: Node | None, value: Value, scope: Scope) -> None:
        """Assigns a value to the names in a pattern, such as `a`, `{a, b = 1}` or `[a, b]`."""
        pending = [(pattern, value)]
        while pending:
            pattern, value = pending.pop()
            if pattern is None:
                continue
            if inner := field(pattern, "pattern", "left"):
                default = field(pattern, "value", "right")
                if default and self._resolve(value) is MISSING:
                    value = self._value(default, scope)
                pending.append((inner, value))
            elif pattern.type == "object_pattern":
                for part in parts(pattern):
                    key = field_text(part, "key", "left") or text(part)
                    pending.append((field(part, "value") or part, self._lazy_member(value, key)))
            elif pattern.type == "array_pattern":
                pending += [
                    (part, self._lazy_member(value, str(at))) for at, part in enumerate(parts(pattern))
                ]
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
            owner, name = scope.names_with(text(target)), text(target)
        members = owner.members if isinstance(owner, Function | External) else owner
        if isinstance(members, dict) and isinstance(name, str):
            old = members.get(name, MISSING)
            if field(node, "operator"):
                value = None
            members[name] = either([value, old]) if self._branches and old is not MISSING else value
        return value


def _is_hoisted(statement: Node) -> bool:
    return (field(statement, "declaration") or statement).type in ("function_declaration", "import_statement")
