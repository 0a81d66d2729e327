"""Working out a node's value by the rule for its type, within limits on depth and steps."""

from collections.abc import Callable

from tree_sitter import Node

from memory.client.codemap.checkout import Checkout
from memory.client.codemap.javascript.imports import Imports
from memory.client.codemap.javascript.syntax import unwrap
from memory.client.codemap.javascript.values import MISSING, Call, Function, Item, Lazy, Outside, Scope, Value
from memory.client.codemap.shapes import Collector

MAX_DEPTH = 150
MAX_STEPS_PER_FILE = 100_000
MAX_STRING = 2_000


class Evaluation:
    """The state of one trace. Each subclass adds the rules for one part of the language."""

    _rules: dict[str, Callable[[Node, Scope], Value]]

    def __init__(self, checkout: Checkout, found: Collector) -> None:
        self.calls: list[Call] = []
        self._checkout = checkout
        self._found = found
        self._imports = Imports(checkout)
        self._modules: dict[str, Scope] = {}
        self._uncalled: list[Function] = []
        self._entered: set[Node] = set()
        self._running: set[Node] = set()
        self._depth = self._branches = 0
        self._steps = MAX_STEPS_PER_FILE

    def member(self, owner: Value, name: str) -> Value:
        if isinstance(owner, dict):
            return self._forced(owner.get(name, owner if name == "default" else MISSING))
        if name == "default":
            return owner
        if isinstance(owner, Outside):
            return self._forced(owner.members.setdefault(name, Outside(owner.package, name, owner)))
        if isinstance(owner, Function):
            return self._forced(owner.members.get(name))
        if isinstance(owner, list) and name.isdecimal() and int(name) < len(owner):
            item: Item = owner[int(name)]
            return item.value
        return None

    def _later(self, owner: Value, name: str) -> Value:
        if isinstance(owner, Lazy):
            return Lazy(lambda: self.member(self._forced(owner), name))
        return self.member(owner, name)

    def _forced(self, value: Value) -> Value:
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
            self._found.warn(scope.file, "too intricate to follow in full, so the map may miss some of it")
            return None
        node = unwrap(node)
        rule = self._rules.get(node.type)
        self._depth += 1
        value = self._forced(rule(node, scope)) if rule else None
        self._depth -= 1
        return None if isinstance(value, str) and len(value) > MAX_STRING else value
