"""The tracer for JavaScript and TypeScript. It records each call of something from a package."""

import posixpath
import re
from functools import partial

from tree_sitter import Node

from memory.client.codemap.checkout import Checkout
from memory.client.codemap.javascript.imports import Imports
from memory.client.codemap.javascript.syntax import CLASSES, DECLARATIONS, FUNCTIONS, WRAPPERS, unwrap
from memory.client.codemap.syntax import field, field_text, line, parts, text
from memory.client.codemap.tracer import Tracer
from memory.client.codemap.values import (
    MISSING,
    Call,
    External,
    Function,
    Item,
    Lazy,
    Members,
    Scope,
    Value,
    find_argument,
    strings,
)

# In TypeScript, these make a constructor's parameter a property too.
_MODIFIERS = {"accessibility_modifier", "readonly"}
_BRANCHES = {"if_statement", "switch_statement", "for_statement", "while_statement"}
_SEQUENCES = {
    "sequence_expression",
    "unary_expression",
    "else_clause",
    "try_statement",
    "finally_clause",
    "switch_body",
    "switch_case",
    "switch_default",
}


class JavaScriptTracer(Tracer):
    def __init__(self, checkout: Checkout) -> None:
        super().__init__(checkout)
        self._imports = Imports(checkout)
        self._rules |= {
            **dict.fromkeys(FUNCTIONS, self._function),
            **dict.fromkeys(CLASSES, self._class),
            **dict.fromkeys(DECLARATIONS, self._declaration),
            **dict.fromkeys(WRAPPERS, self._first_part),
            **dict.fromkeys(_BRANCHES, lambda node, scope: self._branch(node, scope.inner())),
            **dict.fromkeys(_SEQUENCES, self._sequence),
            **dict.fromkeys(["shorthand_property_identifier", "this", "super"], self._name),
            **dict.fromkeys(["member_expression", "subscript_expression"], self._access),
            **dict.fromkeys(["call_expression", "new_expression"], self._call),
            **dict.fromkeys(["assignment_expression", "augmented_assignment_expression"], self._assignment),
            "program": self._block,
            "statement_block": lambda node, scope: self._block(node, scope.inner()),
            "template_string": self._string,
            "number": lambda node, scope: text(node),
            "array": self._items,
            "object": self._object,
            "enum_declaration": self._enum,
            "binary_expression": self._binary,
            "ternary_expression": self._ternary,
            "for_in_statement": self._for,
            "import_statement": self._import,
            "export_statement": self._export,
        }

    def follow(self, package: re.Pattern[str], of_interest: re.Pattern[bytes]) -> list[str]:
        """Traces the files that use a package and their functions of interest. Returns the files' paths."""
        users = self._imports.users_of(package)
        for path in users:
            self.module(path)
        self.trace_uncalled(of_interest)
        return users

    def exports(self, path: str) -> Value:
        return self.member(self.module(path).names.get("module"), "exports")

    def member(self, owner: Value, name: str) -> Value:
        # A module that has no default export is its own default, as bundlers treat CommonJS modules.
        if name == "default" and not (isinstance(owner, dict) and name in owner):
            return owner
        return super().member(owner, name)

    # Imports and exports

    def _trace_module(self, scope: Scope) -> None:
        exports: Members = {}
        scope.names |= {"exports": exports, "module": {"exports": exports}, "process": External("process")}
        super()._trace_module(scope)

    def _required(self, importer: str, specifier: str) -> Value:
        if path := self._imports.resolve(importer, specifier):
            return self.exports(path)
        return None if specifier.startswith(".") else External(specifier)

    def _source(self, node: Node, scope: Scope) -> Lazy:
        return Lazy(partial(self._required, scope.file, field_text(node, "source")))

    def _listed_names(self, clause: Node, source: Lazy) -> Members:
        """The names in a clause such as `{a, b as c}`, with their values in `source`."""
        return {
            field_text(each, "alias", "name"): self._lazy_member(source, field_text(each, "name"))
            for each in parts(clause)
        }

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
                scope.names |= self._listed_names(part, source)

    def _export(self, node: Node, scope: Scope) -> None:
        exports = self.module(scope.file).names.get("exports")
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
            exports |= self._listed_names(parts(node)[0], source)

    # Expressions

    def _string_part(self, node: Node, scope: Scope) -> Value:
        if node.type == "template_substitution":
            return self._value(node.named_child(0), scope)
        return text(node)[1:] if node.type == "escape_sequence" else text(node)

    def _key(self, node: Node, scope: Scope) -> Value:
        """The name in `a.name`, `a[name]`, `{name: 1}` or `{[name]: 1}`."""
        if index := field(node, "index"):
            return self._value(index, scope)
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
        # An environment variable is assumed to be unset, so that the map shows the code's own default.
        is_environment = isinstance(left, External) and left.path.startswith("process.")
        if left is MISSING or is_environment or (left in ("", False) and operator == "||"):
            return right
        return left if isinstance(left, str) else self._either([left, right])

    def _ternary(self, node: Node, scope: Scope) -> Value:
        return self._either([self._value(field(node, arm), scope) for arm in ("consequence", "alternative")])

    def _access(self, node: Node, scope: Scope) -> Value:
        owner, name = self._value(field(node, "object"), scope), self._key(node, scope)
        return self.member(owner, name) if isinstance(name, str) else None

    # Statements

    def _block(self, node: Node, scope: Scope) -> None:
        for statement in sorted(parts(node), key=lambda statement: not _is_hoisted(statement)):
            self._value(statement, scope)

    def _for(self, node: Node, scope: Scope) -> None:
        over = self._value(field(node, "right"), scope)
        if field_text(node, "operator") == "in":
            over = self._object_method("keys", over, node)
        self._loop(node, over, scope.inner)

    def _enum(self, node: Node, scope: Scope) -> None:
        scope.names[field_text(node, "name")] = self._object(field(node, "body") or node, scope)

    def _declaration(self, node: Node, scope: Scope) -> None:
        for declarator in parts(node):
            value = field(declarator, "value")
            self._bind(field(declarator, "name"), self._lazy_value(value, scope) if value else MISSING, scope)

    def _bind(self, pattern: Node | None, value: Value, scope: Scope) -> None:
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
                for index, part in enumerate(parts(pattern)):
                    pending.append((part, self._lazy_member(value, str(index))))
            elif pattern.type == "rest_pattern":
                pending.append((pattern.named_child(0), None))
            else:
                scope.names[text(pattern)] = value

    def _assignment(self, node: Node, scope: Scope) -> Value:
        target, value = field(node, "left") or node, self._value(field(node, "right"), scope)
        holder, name = field(target, "object"), self._key(target, scope)
        owner = self._value(holder, scope) if holder else scope.names_with(text(target))
        members = owner.members if isinstance(owner, Function | External) else owner
        # The result of `+=` and the like is not worked out.
        if field(node, "operator"):
            value = None
        if isinstance(members, dict) and isinstance(name, str):
            self._store(members, name, value)
        return value

    # Functions and classes

    def _function(self, node: Node, scope: Scope) -> Function:
        function = Function(node, scope)
        self.functions.append(function)
        if node.type == "function_declaration" or node.type in CLASSES:
            scope.names[function.name] = function
        return function

    def _class(self, node: Node, scope: Scope) -> Value:
        cls = self._function(node, scope)
        self._add_members(cls, cls.members, static=True)
        return cls

    def _add_members(self, cls: Function, this: Members, *, static: bool) -> None:
        """Adds a class's static or instance members to `this`. Methods go first, as fields may use them."""
        scope = cls.scope.inner(this=this)
        for member in sorted(parts(field(cls.node, "body")), key=lambda member: member.type not in FUNCTIONS):
            if any(child.type == "static" for child in member.children) == static:
                value = self._value(field(member, "value") or member, scope)
                this[field_text(member, "name", "property")] = value

    def _construct(self, cls: Function, arguments: list[Item]) -> Value:
        """Makes an instance: adds the members of each class, base classes first, and runs the constructor."""
        ancestry = [cls]
        while heritage := next((p for p in parts(ancestry[-1].node) if p.type == "class_heritage"), None):
            clause = parts(heritage)[0]
            base = self._value(field(clause, "value") or clause, ancestry[-1].scope)
            if not isinstance(base, Function) or base.node.type not in CLASSES or base in ancestry:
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

    def _run(self, function: Function, arguments: list[Item]) -> Value:
        if function.node.type in CLASSES:
            return self._construct(function, arguments)
        scope = function.scope.inner()
        only = field(function.node, "parameter")
        for position, parameter in enumerate([only] if only else parts(field(function.node, "parameters"))):
            argument = find_argument(arguments, position)
            self._bind(parameter, argument.value if argument else MISSING, scope)
            this = scope.names_with("this").get("this")
            if isinstance(this, dict) and parameter.children and parameter.children[0].type in _MODIFIERS:
                name = field_text(parameter, "pattern")
                this[name] = scope.names.get(name)
        return self._body(function, scope)

    def _call(self, node: Node, scope: Scope) -> Value:
        target = unwrap(field(node, "function", "constructor") or node)
        holder = field(target, "object")
        owner, name = self._value(holder, scope), self._key(target, scope) if holder else text(target)
        if holder:
            callee = self.member(owner, name) if isinstance(name, str) else None
        else:
            callee = self._value(target, scope)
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
        if callee.path.startswith(("path.", "node:path.")):
            pieces = strings(arguments) if callee.name == "join" else []
            return posixpath.normpath(re.sub("/+", "/", "/".join(pieces))) if pieces else None
        # In a chain such as `a.get().post()`, each call is located at its method's name.
        at = scope.file, line(field(target, "property") or node)
        call = Call(callee.path_to("()"), callee=callee, arguments=arguments, node=node, location=at)
        if not isinstance(callee, Call):
            call.name, call.owner = callee.name, callee.owner
        self.calls.append(call)
        return call

    def _object_method(self, name: Value, subject: Value, node: Node) -> Value:
        if name == "freeze":
            return subject
        if not isinstance(subject, dict):
            return None
        self._steps_left -= len(subject)
        if name == "keys":
            return [Item(key, node) for key in subject]
        pairs = [[Item(key, node), Item(self.member(subject, key), node)] for key in list(subject)]
        if name == "values":
            return [value for _, value in pairs]
        return [Item(pair, node) for pair in pairs] if name == "entries" else None

    def _array_method(self, name: Value, array: list[Item], arguments: list[Item]) -> Value:
        if name == "push":
            array += arguments
        elif name in ("forEach", "map") and arguments:
            return [Item(self._apply(arguments[0].value, [item]), item.node) for item in list(array)]
        return None


def _is_hoisted(statement: Node) -> bool:
    return (field(statement, "declaration") or statement).type in ("function_declaration", "import_statement")
