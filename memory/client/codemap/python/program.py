"""Works out the values of Python expressions across a checkout, without running any code."""

from bisect import bisect
from collections.abc import Iterator
from functools import cached_property
from typing import TypeGuard

from memory.client.codemap.checkout import Checkout, text
from memory.client.codemap.python.modules import Modules
from memory.client.codemap.python.scopes import (
    DEFINITIONS,
    Binding,
    Call,
    Expr,
    External,
    Member,
    Module,
    Scope,
    as_list,
    parameter_name,
)

_MAX_DEPTH = 80
_MAX_LENGTH = 50_000
_MAX_ITERATIONS = 500
_MAX_BINDINGS = 2_000
_SEQUENCES = ("list", "tuple", "set", "expression_list")
_SETTING_READERS = ("os.getenv", "os.environ.get", "decouple.config")
_ESCAPES = {"\\\\": "\\", "{{": "{", "}}": "}"}


class Program:
    def __init__(self, checkout: Checkout) -> None:
        self.modules = Modules(checkout)
        self.map = checkout.map
        self._values: dict[Expr, object] = {}
        self._ancestries: dict[Scope, list[object]] = {}
        # The value of a name before its first binding, then after each binding.
        self._histories: dict[tuple[Scope, str], list[object]] = {}
        self._searching: set[tuple[Scope, str]] = set()
        self._depth = 0

    def warn(self, at: Expr, message: str) -> None:
        self.map.warn(at.scope.file, message, at.location[1])

    def value(self, expr: Expr | None) -> object:
        if expr is None or self._depth > _MAX_DEPTH:
            return None
        if expr not in self._values:
            self._values[expr] = None  # A circular definition evaluates to None.
            self._depth += 1
            try:
                self._values[expr] = self._evaluate(expr)
            finally:
                self._depth -= 1
        return self._values[expr]

    def string(self, expr: Expr | None, absent: str | None = None) -> str | None:
        value = absent if expr is None or expr.node.type == "none" else self.value(expr)
        return value if isinstance(value, str) else None

    def attribute(self, owner: object, name: str) -> object:
        match owner:
            case External("django.conf.settings"):
                return self.django_setting(name)
            case External():
                return External(f"{owner.name}.{name}")
            case Module():
                scope = self.modules.scope(owner)
                return _first(scope and self.lookup(scope, name), self.modules.submodule(owner, name))
            case Call(callee=Scope(is_class=True) as cls):
                if (given := owner.argument(name)) and given.node.type != "dictionary_splat":
                    return self.value(given)
                value = self.attribute(cls, name)
                return Member(owner, name) if isinstance(value, Member) else value
            case Scope(is_class=True):
                for cls in self.local_ancestry(owner):
                    initializer = self.lookup(cls, "__init__")
                    if isinstance(initializer, Scope) and f"self.{name}" in initializer.bindings:
                        return self.lookup(initializer, f"self.{name}")
                    if name in cls.bindings:
                        value = self.lookup(cls, name)
                        if isinstance(value, Call) and value.at.last_name == "Field":
                            return self.value(value.argument("default", 0))
                        return value
        return None if owner is None else Member(owner, name)

    def lookup(self, scope: Scope, name: str, before: int | None = None) -> object:
        """The value of a name in this scope, not its parents: at its end, or `before` a byte offset."""
        bindings = scope.bindings.get(name, [])
        count = (
            len(bindings) if before is None else bisect(bindings, before, key=lambda b: b.at.node.end_byte)
        )
        key = (scope, name)
        if count > _MAX_BINDINGS or self._depth > _MAX_DEPTH or not (count or "*" in scope.bindings):
            return None
        history = self._histories.setdefault(key, [])
        if len(history) <= count and key not in self._searching:
            self._searching.add(key)
            self._depth += 1
            try:
                if not history:
                    history.append(self._star_imported(scope, name))
                for index in range(len(history) - 1, count):
                    history.append(
                        self._after_binding(history[-1], bindings[index], name, replaces=index > 0)
                    )
            finally:
                self._searching.discard(key)
                self._depth -= 1
        return history[count] if count < len(history) else None

    def _star_imported(self, scope: Scope, name: str) -> object:
        modules = [self._imported(star) for star in reversed(scope.bindings.get("*", []))]
        sources = [self.modules.scope(module) for module in modules if isinstance(module, Module)]
        return _first(*(self.lookup(source, name) for source in sources if source))

    def django_setting(self, name: str) -> object:
        values = [self.lookup(scope, name) for scope in self.django_settings]
        return _common([value for value in values if value is not None])

    @cached_property
    def django_settings(self) -> list[Scope]:
        return [scope for scope in self.modules.scopes.values() if "ROOT_URLCONF" in scope.bindings]

    def ancestry(self, value: object) -> list[object]:
        """A class and all its base classes, each listed before its own bases."""
        if not isinstance(value, Scope):
            return [value]
        if value not in self._ancestries:
            self._ancestries[value] = [value]
            listed = Expr(value.node, value.parent or value).child("superclasses")
            bases = [self.value(base) for base in listed.items] if listed else []
            named = [base for base in bases if isinstance(base, Scope | External | Member | Call)]
            above = [ancestor for base in named for ancestor in self.ancestry(base) if ancestor is not value]
            self._ancestries[value] = [value, *reversed(dict.fromkeys(reversed(above)))]
        return self._ancestries[value]

    def local_ancestry(self, value: object) -> list[Scope]:
        """The part of a class's ancestry that is defined in the checkout."""
        return [cls for cls in self.ancestry(value) if isinstance(cls, Scope) and cls.is_class]

    def library_names(self, value: object, *packages: str) -> list[str]:
        """The names of the library classes or functions that a value is, was made by, or inherits from."""
        ancestry = self.ancestry(value.callee if isinstance(value, Call) else value)
        names = [item.name for item in ancestry if isinstance(item, External)]
        return [name.rpartition(".")[2] for name in names if name.startswith(packages or "")]

    def is_instance(self, value: object, package: str, *classes: str) -> TypeGuard[Call]:
        """Whether the value was made by calling one of a package's classes, or a subclass of one."""
        return isinstance(value, Call) and any(name in classes for name in self.library_names(value, package))

    def receiver(self, call: Expr) -> object:
        """The value of `a` in the call `a.method()`."""
        function = call.child("function")
        return self.value(function and function.child("object"))

    def calls(self, *names: str) -> Iterator[Expr]:
        """Like `Modules.calls`, but a call in a loop over a known list is yielded once for each iteration."""
        for call in self.modules.calls(*names):
            loop = call.node.parent
            while loop and loop.type not in ("for_statement", *DEFINITIONS):
                loop = loop.parent
            iterations = loop and loop.type == "for_statement" and self._iterations(Expr(loop, call.scope))
            yield from (Expr(call.node, scope) for scope in iterations or [call.scope])

    def _iterations(self, loop: Expr) -> list[Scope]:
        names = [name.strip(" ()") for name in loop.child_text("left").split(",")]
        items = as_list(self.value(loop.child("right")))
        rows = [as_list(item) if len(names) > 1 else [item] for item in items]
        if len(rows) > _MAX_ITERATIONS or any(len(row) != len(names) for row in rows):
            return []
        return [
            Scope(loop.scope.file, loop.node, loop.scope, dict(zip(names, row, strict=True))) for row in rows
        ]

    def _evaluate(self, expr: Expr) -> object:
        match expr.node.type:
            case "identifier":
                return self._name(expr)
            case "attribute":
                return self.attribute(self.value(expr.child("object")), expr.child_text("attribute"))
            case "call":
                return self._call(expr)
            case "string" | "concatenated_string":
                pieces = [self._piece(item) for item in expr.items]
                return None if None in pieces else _sum("", "".join(map(str, pieces)))
            case "binary_operator" if expr.child_text("operator") == "+":
                return _sum(self.value(expr.child("left")), self.value(expr.child("right")))
            case "parenthesized_expression" | "type" | "list_splat":
                return self.value(next(iter(expr.items), None))
            case "assignment" | "type_alias_statement":
                return self.value(expr.child("right"))
            case "conditional_expression":
                first, second = self.value(expr.items[0]), self.value(expr.items[-1])
                return _either(first, second) if isinstance(first, list) else _common([first, second])
            case "dictionary":
                pairs = [(self.string(pair.child("key")), pair.child("value")) for pair in expr.items]
                return {key: self.value(value) for key, value in pairs if key}
            case "subscript" | "generic_type":
                if expr.last_name == "Annotated":
                    return expr
                owner = self.value(expr.items[0])
                if isinstance(owner, dict):
                    return owner.get(self.string(expr.child("subscript")))
                return owner if isinstance(owner, Scope | External) else None
            case "list_comprehension" if len(expr.items) == 2 and not expr.scope.loop_variables:
                body, loop = expr.items
                return [self.value(Expr(body.node, each)) for each in self._iterations(loop)] or None
            case kind if kind in _SEQUENCES:
                return self.elements(expr.items)
        return None

    def elements(self, items: list[Expr]) -> list[object]:
        values: list[object] = []
        for item in items:
            value = self.value(item)
            values += value if item.node.type == "list_splat" and isinstance(value, list) else [value]
        return values if len(values) <= _MAX_LENGTH else [None]

    def _piece(self, piece: Expr) -> str | None:
        match piece.node.type:
            case "string":
                return self.string(piece)
            case "interpolation":
                return self.string(piece.items[0]) if len(piece.items) == 1 else None
            case "string_content":
                content = text(piece.node)
                for escape in {item.label for item in piece.items} & _ESCAPES.keys():
                    content = content.replace(escape, _ESCAPES[escape])
                return content
        return ""

    def _name(self, expr: Expr) -> object:
        name = text(expr.node)
        scope: Scope | None = expr.scope
        before: int | None = expr.node.start_byte
        while scope:
            if name in scope.loop_variables:
                return scope.loop_variables[name]
            # A method does not see the names of its class.
            if not (scope.is_class and before is None):
                value = self.lookup(scope, name, before)
                if value is not None or (name in scope.bindings and not scope.is_class):
                    return value
            names = [parameter_name(parameter) for parameter in scope.parameters]
            if name in names:
                return self._parameter(scope, names.index(name))
            if scope.node.type == "function_definition":
                before = None
            scope = scope.parent
        stars = self.modules.scopes[expr.scope.file].bindings.get("*", [])
        libraries = [module for module in map(self._imported, stars) if isinstance(module, External)]
        return self.attribute(libraries[0], name) if len(libraries) == 1 else None

    def _parameter(self, function: Scope, index: int) -> object:
        """A parameter's value, if every caller passes the same one, or else an instance of its annotated
        type.
        """
        parameter = function.parameters[index]
        name = parameter_name(parameter)
        if name in ("self", "cls"):
            return function.parent
        if parameter_name(function.parameters[0]) in ("self", "cls"):
            index -= 1
        callers = [
            c for c in self.modules.calls(function.name) if self.value(c.child("function")) is function
        ]
        passed = [self.value(call.argument(name, index) or parameter.child("value")) for call in callers]
        return _first(_common(passed), self._instance(parameter, parameter.child("type")))

    def _instance(self, at: Expr, annotation: Expr | None) -> Call | None:
        """An instance of the annotated type, if that is a class of the checkout or an app.

        A router is not assumed from an annotation, because its prefix would be unknown.
        """
        cls = self.value(annotation)
        known = isinstance(cls, Scope) or cls in (External("fastapi.FastAPI"), External("flask.Flask"))
        return Call(at.node, at, cls) if known else None

    def _call(self, expr: Expr) -> object:
        callee = self.value(expr.child("function"))
        match callee:
            case External(name) if name in _SETTING_READERS:
                return self.value(expr.argument("default", 1))
            case External(name) if name.startswith("django.utils.translation."):
                return self.value(expr.argument("message", 0))
            case Member(str(owner), "strip" | "lstrip" | "rstrip" as method):
                characters = self.string(expr.argument("", 0))
                return characters and getattr(owner, method)(characters)
            case Scope(is_class=False):
                returns = [
                    Expr(node, callee) for node, _ in callee.statements() if node.type == "return_statement"
                ]
                result = _common([self.value(statement.items[0]) for statement in returns if statement.items])
                made = isinstance(result, Call) and isinstance(result.callee, Scope | External | Member)
                if made or isinstance(result, str | list):
                    return result
                return_type = Expr(callee.node, callee.parent or callee).child("return_type")
                if annotated := self._instance(Expr(callee.node, callee), return_type):
                    return annotated
        return Call(expr.node, expr, callee)

    def _imported(self, binding: Binding) -> object:
        dotted, name = binding.imported or ("", "")
        module = self.modules.find(dotted, binding.at.scope.file)
        return self.attribute(module, name) if name else module

    def _after_binding(self, old: object, binding: Binding, name: str, replaces: bool) -> object:
        at = binding.at
        if binding.imported:
            new = self._imported(binding)
        elif at.node.type in DEFINITIONS:
            new = at.scope.inner(at.node)
        elif at.node.type == "augmented_assignment":
            new = _sum(old, self.value(at.child("right")))
        elif at.node.type == "call":
            added = self.elements(at.positional[-1:])
            return _sum(old, added[0] if added and at.last_name == "extend" else added)
        else:
            new = self.value(at) if at.child_text("left") == name else None
        if not (binding.conditional and replaces) or (
            at.node.type == "augmented_assignment" and isinstance(new, list)
        ):
            return new
        if old == "" and new is None:
            self.warn(at, f"{name} is unresolved here; paths show it unset")
            return old
        return _either(old, new)


def _first(*values: object) -> object:
    return next((value for value in values if value is not None), None)


def _common(values: list[object]) -> object:
    """The value that all of these share, or None if they differ."""
    return values[0] if values and all(value == values[0] for value in values) else None


def _either(first: object, second: object) -> object:
    """Merges the values from two branches. Lists are combined, and strings that differ become unknown."""
    if isinstance(first, list) and isinstance(second, list):
        known = {id(item) for item in first}
        return _sum(first, [item for item in second if id(item) not in known])
    if isinstance(first, str) or isinstance(second, str):
        return _common([first, second])
    return _first(first, second)


def _sum(left: object, right: object) -> object:
    if isinstance(left, str) and isinstance(right, str):
        return left + right if len(left) + len(right) <= _MAX_LENGTH else None
    if not any(isinstance(side, list | Member) for side in (left, right)):
        return None
    items = [item for side in (left, right) for item in (side if isinstance(side, list) else [side])]
    return items if len(items) <= _MAX_LENGTH else None
