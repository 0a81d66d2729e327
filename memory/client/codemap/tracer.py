"""Steps through source code without running it, and records the calls that it would make.

The tracer works like an interpreter for which most values are unknown. It follows every arm of a branch, a
loop once for each known element, and recursion not at all. This file has what Python and JavaScript share.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from tree_sitter import Node

from memory.client.codemap.checkout import Checkout
from memory.client.codemap.syntax import field, parts, text
from memory.client.codemap.values import (
    ANY_KEYWORD,
    MISSING,
    Call,
    External,
    Function,
    Item,
    Lazy,
    Members,
    Scope,
    Value,
)

MAX_DEPTH = 150
# A file that is imported at a greater depth than this is traced on a new call stack, from depth 0.
_MAX_DEPTH_OF_IMPORT = 40
# How many files may be waiting at once, each for the file that it imports.
MAX_IMPORT_CHAIN = 500
MAX_STEPS_PER_FILE = 100_000
# A longer string or list counts as unknown.
MAX_STRING_CHARS = 2_000
MAX_LIST_ITEMS = 10_000
# A function's return values are collected under this name in its scope. No variable can have it.
_RETURNS = "return"


class Tracer(ABC):
    def __init__(self, checkout: Checkout) -> None:
        self.checkout = checkout
        self.calls: list[Call] = []
        self.functions: list[Function] = []
        self._modules: dict[str, Scope] = {}
        self._entered: set[Node] = set()
        self._running: set[Node] = set()
        self._depth = self._open_branches = self._unfinished_modules = 0
        self._steps_left = MAX_STEPS_PER_FILE
        # How to evaluate each type of syntax node. Subclasses add their own. Any other node is unknown.
        self._rules: dict[str, Callable[[Node, Scope], Value]] = {
            "identifier": self._name,
            "string": self._string,
            "true": lambda node, scope: True,
            "false": lambda node, scope: False,
            "expression_statement": self._sequence,
            "return_statement": self._return,
        }

    @abstractmethod
    def _string_part(self, node: Node, scope: Scope) -> Value:
        """The text of one part of a string literal, such as an escape or an interpolation."""

    @abstractmethod
    def _bind(self, pattern: Node | None, value: Value, scope: Scope) -> None:
        """Sets the names in a pattern, such as `a` or `[a, b]`, to the matching parts of a value."""

    @abstractmethod
    def _run(self, function: Function, arguments: list[Item]) -> Value:
        """Binds a function's parameters and traces its body."""

    def module(self, path: str) -> Scope:
        """Traces a file the first time that it is asked for, and returns its top-level names."""
        if path in self._modules:
            return self._modules[path]
        scope = Scope(path)
        if self._unfinished_modules < MAX_IMPORT_CHAIN:
            self._modules[path] = scope
            self._trace_module(scope)
        else:
            # The empty scope is not cached, so the file is still traced when it is next asked for.
            message = f"ends a chain of over {MAX_IMPORT_CHAIN} imports, so the map may miss uses of it"
            self.checkout.map.warn(path, message)
        return scope

    def _trace_module(self, scope: Scope) -> None:
        """Traces a file with limits of its own, so that it is not cut short by its importer's work."""
        tree = self.checkout.tree(scope.file)
        importer = self._steps_left, self._open_branches, self._running, self._depth
        self._steps_left, self._open_branches, self._running = MAX_STEPS_PER_FILE, 0, set()
        self._unfinished_modules += 1
        try:
            if self._depth <= _MAX_DEPTH_OF_IMPORT:
                self._value(tree, scope)
            else:
                # Python's recursion limit counts for each thread. Nothing runs in parallel here.
                self._depth = 0
                with ThreadPoolExecutor(max_workers=1) as new_stack:
                    new_stack.submit(self._value, tree, scope).result()
        finally:
            self._unfinished_modules -= 1
            self._steps_left, self._open_branches, self._running, self._depth = importer

    def trace_uncalled(self, of_interest: re.Pattern[bytes]) -> None:
        """Traces the functions that match a pattern but were never called, such as an app's factory."""
        for function in self.functions:
            if function.node not in self._entered and of_interest.search(function.node.text or b""):
                self.result_of(function)

    def result_of(self, function: Function) -> Value:
        """What a function returns when its arguments are unknown."""
        self._steps_left = MAX_STEPS_PER_FILE
        return self._apply(function, [Item(None, function.node, ANY_KEYWORD)])

    def evaluate(self, node: Node | None, scope: Scope) -> Value:
        self._steps_left = MAX_STEPS_PER_FILE
        return self._value(node, scope)

    def member(self, owner: Value, name: str) -> Value:
        """The value of `owner.name` or `owner[name]`."""
        match owner:
            case dict():
                return self._resolve(owner.get(name, MISSING))
            case External():
                if name not in owner.members:
                    owner.members[name] = External(owner.path_to(f".{name}"), name, owner)
                return self._resolve(owner.members[name])
            case Function():
                return self._resolve(owner.members.get(name))
            case list() if name.isdecimal() and int(name) < len(owner):
                item: Item = owner[int(name)]
                return item.value
        return None

    def _lazy_member(self, owner: Value, name: str) -> Value:
        """Like `member`, but does not load the owner yet if it is an import."""
        if isinstance(owner, Lazy):
            return Lazy(lambda: self.member(self._resolve(owner), name))
        return self.member(owner, name)

    def _take_step(self) -> bool:
        """Counts one step of work. Returns False if the limit on steps or on depth is reached."""
        self._steps_left -= 1
        return self._steps_left >= 0 and self._depth < MAX_DEPTH

    def _resolve(self, value: Value) -> Value:
        """Works out a lazy value. Any other value is returned as it is."""
        while isinstance(value, Lazy):
            if not self._take_step():
                return None
            self._depth += 1
            value = value.get()
            self._depth -= 1
        return value

    def _value(self, node: Node | None, scope: Scope) -> Value:
        if node is None or not (rule := self._rules.get(node.type)):
            return None
        if not self._take_step():
            message = "too complex to follow in full, so the map may miss some of it"
            self.checkout.map.warn(scope.file, message)
            return None
        self._depth += 1
        value = self._resolve(rule(node, scope))
        self._depth -= 1
        limit = MAX_STRING_CHARS if isinstance(value, str) else MAX_LIST_ITEMS
        return None if isinstance(value, str | list) and len(value) > limit else value

    def _item(self, node: Node, scope: Scope) -> Item:
        return Item(self._value(node, scope), node)

    def _items(self, node: Node | None, scope: Scope) -> list[Item]:
        """The elements of a list or the arguments of a call, with any `...list` or `*list` expanded."""
        items: list[Item] = []
        for part in parts(node):
            is_spread = part.type in ("spread_element", "list_splat")
            item = self._item(parts(part)[0] if is_spread else part, scope)
            items += item.value if is_spread and isinstance(item.value, list) else [item]
        self._steps_left -= len(items)
        return items

    def _name(self, node: Node, scope: Scope) -> Value:
        name = text(node)
        return scope.names_with(name).get(name)

    def _first_part(self, node: Node, scope: Scope) -> Value:
        return self._value(next(iter(parts(node)), None), scope)

    def _string(self, node: Node, scope: Scope) -> Value:
        pieces = [self._string_part(part, scope) for part in parts(node)]
        return "".join(map(str, pieces)) if all(isinstance(piece, str) for piece in pieces) else None

    def _either(self, values: list[Value]) -> Value:
        """Merges the values from several branches.

        Lists are combined. Strings that differ become unknown, so that the map never guesses a path.
        Otherwise the first known value is taken.
        """
        if any(isinstance(value, str) for value in values):
            return values[0] if all(value == values[0] for value in values) else None
        if len(lists := [value for value in values if isinstance(value, list)]) > 1:
            self._steps_left -= sum(map(len, lists))
            return list({id(item): item for items in lists for item in items}.values())
        return next((value for value in values if value is not None and value is not MISSING), None)

    def _store(self, members: Members, name: str, value: Value) -> None:
        """Assigns to a name. A branch may not run, so an assignment in one is merged with the old value."""
        if self._open_branches and members.get(name, MISSING) is not MISSING:
            value = self._either([self._resolve(value), self._resolve(members[name])])
        members[name] = value

    def _sequence(self, node: Node, scope: Scope) -> None:
        for part in parts(node):
            self._value(part, scope)

    def _branch(self, node: Node, scope: Scope) -> None:
        self._open_branches += 1
        self._sequence(node, scope)
        self._open_branches -= 1

    def _loop(self, node: Node, over: Value, new_scope: Callable[[], Scope]) -> None:
        """Traces a loop's body for each element of `over`. If those are unknown, it is traced as a branch."""
        is_unknown = not isinstance(over, list)
        self._open_branches += is_unknown
        for item in list(over) if isinstance(over, list) else [Item(None, node)]:
            if self._take_step():
                scope = new_scope()
                self._bind(field(node, "left"), item.value, scope)
                self._value(field(node, "body"), scope)
        self._open_branches -= is_unknown

    def _apply(self, function: Value, arguments: list[Item]) -> Value:
        """Follows a call of one of the checkout's functions, and returns its result."""
        if not isinstance(function, Function) or function.node in self._running or not self._take_step():
            return None
        self._entered.add(function.node)
        self._running.add(function.node)
        result = self._run(function, arguments)
        self._running.remove(function.node)
        return result

    def _body(self, function: Function, scope: Scope) -> Value:
        """Traces a function's body in a scope that holds its parameters, and returns its result."""
        returned: list[Item] = []
        scope.names[_RETURNS] = returned
        value = self._value(field(function.node, "body"), scope)
        return self._either([item.value for item in returned]) if returned else value

    def _return(self, node: Node, scope: Scope) -> None:
        items = self._items(node, scope)
        if isinstance(returned := scope.names_with(_RETURNS).get(_RETURNS), list):
            returned += items
