"""Follows constants, imports, functions and classes through syntax trees, and lists the calls into packages.

Nothing is run. Every branch is followed once, a loop once for each known element, and recursion not at all.
"""

import posixpath
import re
from collections.abc import Callable
from functools import partial

from tree_sitter import Node

from memory.codemap.checkout import Checkout, text
from memory.codemap.javascript.imports import Imports
from memory.codemap.javascript.syntax import (
    CLASSES,
    DECLARATIONS,
    FUNCTIONS,
    field,
    field_text,
    parts,
    unwrap,
)
from memory.codemap.javascript.values import (
    MISSING,
    Call,
    Class,
    Function,
    Item,
    Lazy,
    Members,
    Outside,
    Scope,
    Value,
    either,
    strings,
)
from memory.codemap.shapes import Collector

MAX_DEPTH = 150
MAX_STEPS_PER_FILE = 100_000
MAX_STRING = 2_000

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
# The key under which a scope gathers what its function returns: no variable can have this name.
_RETURNS = "return"


class Tracer:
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
        self._rules: dict[str, Callable[[Node, Scope], Value]] = {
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
        """Traces and returns the files that use a package. Functions of interest count even if uncalled."""
        users = self._imports.users_of(package)
        for path in users:
            self.module(path)
        for function in self._uncalled:
            node = function.node
            if node not in self._entered and of_interest.search(node.text or b""):
                self.result_of(function)
        return users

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

    def constant(self, path: str, node: Node) -> Value:
        """The value of an expression that uses only its file's top-level names."""
        return self._value(node, self.module(path))

    def result_of(self, function: Function) -> Value:
        """What a function gives for arguments that are not known."""
        self._steps = MAX_STEPS_PER_FILE
        unknown = [Item(None, node) for node in _parameters(function.node)]
        return self._apply(function, unknown)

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
        returned = scope.holder(_RETURNS).get(_RETURNS)
        for part in parts(node):
            item = Item(self._value(part, scope), part)
            if isinstance(returned, list):
                returned.append(item)
        return None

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

    def _enum(self, node: Node, scope: Scope) -> Value:
        scope.names[field_text(node, "name")] = self._object(field(node, "body") or node, scope)
        return None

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

    def _declaration(self, node: Node, scope: Scope) -> Value:
        for declarator in parts(node):
            value = field(declarator, "value")
            self._bind(field(declarator, "name"), self._deferred(value, scope) if value else MISSING, scope)
        return None

    def _deferred(self, node: Node, scope: Scope) -> Value:
        if node.type == "call_expression" and field_text(node, "function") == "require":
            return Lazy(partial(self._value, node, scope))
        return self._value(node, scope)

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

    def _later(self, owner: Value, name: str) -> Value:
        if isinstance(owner, Lazy):
            return Lazy(lambda: self.member(self._forced(owner), name))
        return self.member(owner, name)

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
        scope = function.scope.inner(**{_RETURNS: returned})
        for index, parameter in enumerate(_parameters(function.node)):
            value = arguments[index].value if index < len(arguments) else MISSING
            self._bind(parameter, value, scope)
            this = scope.holder("this").get("this")
            if isinstance(this, dict) and parameter.children and _is_modifier(parameter.children[0]):
                name = field_text(parameter, "pattern")
                this[name] = scope.names.get(name)
        value = self._value(field(function.node, "body"), scope)
        return either([item.value for item in returned]) if returned else value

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


def _parameters(function: Node) -> list[Node]:
    only = field(function, "parameter")
    return [only] if only else parts(field(function, "parameters"))


def _is_hoisted(statement: Node) -> bool:
    return (field(statement, "declaration") or statement).type in ("function_declaration", "import_statement")


def _is_modifier(node: Node) -> bool:
    return node.type in ("accessibility_modifier", "readonly")


def _joined(arguments: list[Item]) -> Value:
    pieces = strings(arguments)
    return posixpath.normpath(re.sub("/+", "/", "/".join(pieces))) if pieces else None
