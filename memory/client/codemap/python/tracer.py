"""The tracer for Python. It records every call that it passes, in the order that they would finish."""

import posixpath
import re
from functools import cache, cached_property

from tree_sitter import Node

from memory.client.codemap.checkout import Checkout
from memory.client.codemap.python import relevance
from memory.client.codemap.python.imports import Imports
from memory.client.codemap.python.values import Class, ancestry, attribute, is_decorated, last_name
from memory.client.codemap.syntax import field, field_text, line, parts, text
from memory.client.codemap.tracer import Tracer
from memory.client.codemap.values import (
    ANY_KEYWORD,
    MISSING,
    Call,
    External,
    Function,
    Item,
    Lazy,
    Members,
    Module,
    Scope,
    Value,
    elements,
    find_argument,
    positional,
    strings,
)

# Reading a function's route decorators takes time quadratic in their number.
MAX_DECORATORS = 100

_BRANCHES = {
    *("if_statement", "elif_clause", "else_clause", "while_statement", "match_statement", "case_clause"),
    *("except_clause", "except_group_clause", "boolean_operator"),
}
# These have no known value, but the calls inside them are traced.
_SEQUENCES = {
    *("module", "block", "try_statement", "finally_clause", "assert_statement"),
    *("with_statement", "with_clause", "with_item", "as_pattern"),
    *("not_operator", "comparison_operator", "yield"),
}
_ASSIGNMENTS = {"assignment", "augmented_assignment", "named_expression", "type_alias_statement"}
_COMPREHENSIONS = {"list_comprehension", "set_comprehension", "generator_expression"}
_READS_ENVIRONMENT = ("os.getenv()", "os.environ.get()", "decouple.config()")
_PREFIX_NAME = re.compile(r"prefix|base|root|path", re.IGNORECASE)
_ESCAPES = {"\\\\": "\\", "{{": "{", "}}": "}"}


class PythonTracer(Tracer):
    def __init__(self, checkout: Checkout) -> None:
        super().__init__(checkout)
        self.imports = Imports(checkout)
        self.classes: list[Class] = []
        # The objects that assignments in the open branches have replaced, and where each one was.
        self._replaced: list[tuple[Members, str, Value]] = []
        # The results of functions that have a decorator such as `@cache`, by function and arguments.
        self._cached_results: dict[tuple[object, ...], Value] = {}
        # For each instance, the calls of `__init__` that wait until one of its attributes is used.
        self._postponed: dict[Function | External, list[tuple[Function, list[Item]]]] = {}
        self._rules |= {
            **dict.fromkeys(_BRANCHES, self._branch),
            **dict.fromkeys(_SEQUENCES, self._sequence),
            **dict.fromkeys(["list", "tuple", "set", "expression_list"], self._items),
            **dict.fromkeys(["parenthesized_expression", "type", "await"], self._first_part),
            **dict.fromkeys(["subscript", "generic_type"], self._subscript),
            **dict.fromkeys(["import_statement", "import_from_statement"], self._import),
            **dict.fromkeys(_ASSIGNMENTS, self._assignment),
            **dict.fromkeys(_COMPREHENSIONS, self._comprehension),
            "concatenated_string": self._string,
            "dictionary": self._dictionary,
            "lambda": self._lambda,
            "binary_operator": self._binary,
            "conditional_expression": self._conditional,
            "attribute": self._attribute,
            "call": self._call,
            "for_statement": self._for,
            "global_statement": self._global,
            "function_definition": self._function,
            "class_definition": self._class,
            "decorated_definition": self._decorated,
        }

    def trace_all(self) -> None:
        order = {path: relevance.starting_order(self.checkout.source(path)) for path in self.imports.files}
        for path in sorted(order, key=order.__getitem__):
            self.module(path)
        # Factories and other callers go first, because they call the other functions with a known app.
        self.trace_uncalled(relevance.MAKES_APP)
        uncalled = [function for function in self.functions if function.node not in self._entered]
        if names := {re.escape(each.name.encode()) for each in uncalled if relevance.may_need_router(each)}:
            self.trace_uncalled(re.compile(rb"(?<!def )\b(%s)\(" % b"|".join(names)))
        self.trace_uncalled(relevance.DEFINES_ROUTES_OR_MODELS)

    def calls_named(self, *names: str) -> list[Call]:
        return [call for call in self.calls if call.name in names]

    def modules_setting(self, name: str) -> list[Scope]:
        """The modules that assign to a name. Only those that seem to are traced, to avoid import cycles."""
        statement = re.compile(rb"\b%s\s*[+:=]" % name.encode())
        sources = ((path, self.checkout.source(path)) for path in self.imports.files)
        paths = [path for path, source in sources if name.encode() in source and statement.search(source)]
        return [scope for scope in map(self.module, paths) if name in scope.assignments]

    @cached_property
    def django_settings(self) -> list[Scope]:
        return self.modules_setting("ROOT_URLCONF")

    def django_setting(self, name: str) -> Value:
        settings = [scope.names for scope in self.django_settings if name in scope.names]
        return self._either([self.member(names, name) for names in settings])

    def member(self, owner: Value, name: str) -> Value:
        match owner:
            case Module():
                file = self.imports.file(owner)
                value = self._resolve(self.module(file).names.get(name)) if file else None
                return self.imports.submodule(owner, name) if value is None else value
            case External(path="django.conf.settings"):
                return self.django_setting(name)
            case Class():
                value = self._resolve(attribute(owner, name))
                if isinstance(value, Call) and value.name == "Field":
                    value = value.argument(0, "default")
            case Call(callee=Class() as cls):
                value = self.member(cls, name)
                if not isinstance(value, Function):
                    self._initialize(owner)
                if value is None or name in owner.members:
                    value = super().member(owner, name)
            case _:
                value = super().member(owner, name)
        return None if value is MISSING else value

    # Imports

    def module(self, path: str) -> Scope:
        # Like Python, load a module's package first. Import cycles often work only in that order.
        folder = posixpath.dirname(path.removesuffix("/__init__.py"))
        if path not in self._modules and (package := f"{folder}/__init__.py") in self.imports.files:
            self.module(package)
        return super().module(path)

    def _import(self, node: Node, scope: Scope) -> None:
        dotted = field_text(node, "module_name")
        source = self.imports.find(dotted, scope.file) if dotted else None
        if source and node.named_children[-1].type == "wildcard_import":
            self._import_everything(source, scope)
        # `from . import a` in `__init__.py` cannot be lazy, because it would later find its own `a`.
        is_itself = isinstance(source, Module) and self.imports.file(source) == scope.file
        for item in node.children_by_field_name("name"):
            name, alias = field_text(item, "name") or text(item), field_text(item, "alias")
            if source:
                value = self._lazy_member(source if is_itself else Lazy(lambda: source), name)
            else:
                # `import a.b` defines `a`, while `import a.b as c` defines `c` as `a.b`.
                name = name if alias else name.partition(".")[0]
                value = self.imports.find(name, scope.file)
            self._store(scope.names, alias or name, value)

    def _import_everything(self, source: Module | External, scope: Scope) -> None:
        if isinstance(source, External):
            # A library's names are not known, so `_name` assumes that any undefined name is one of them.
            scope.names["*"] = None if "*" in scope.names else source
        elif file := self.imports.file(source):
            names = self.module(file).names
            exported = set(strings(self.member(names, "__all__")))
            for name, value in list(names.items()):
                if self._take_step() and (name in exported if exported else not name.startswith("_")):
                    self._store(scope.names, name, value)

    # Expressions

    def _name(self, node: Node, scope: Scope) -> Value:
        name = text(node)
        names = scope.names_with(name)
        return names[name] if name in names else self.member(names.get("*"), name)

    def _item(self, node: Node, scope: Scope) -> Item:
        if node.type == "dictionary_splat":
            return Item(None, node, ANY_KEYWORD)
        keyword = field_text(node, "name") if node.type == "keyword_argument" else ""
        expression = (field(node, "value") or node) if keyword else node
        value = self._value(expression, scope)
        call = self.calls[-1] if self.calls and self.calls[-1].node == expression else None
        return Item(value, expression, keyword, call)

    def _string_part(self, node: Node, scope: Scope) -> Value:
        if node.type == "string":
            return self._value(node, scope)
        if node.type == "interpolation":
            has_format = len(parts(node)) > 1
            return None if has_format else self._first_part(node, scope)
        content = text(node) if node.type == "string_content" else ""
        for escape in {text(part) for part in node.named_children} & _ESCAPES.keys():
            content = content.replace(escape, _ESCAPES[escape])
        return content

    def _dictionary(self, node: Node, scope: Scope) -> Value:
        pairs = [[self._value(field(pair, side), scope) for side in ("key", "value")] for pair in parts(node)]
        return {key: value for key, value in pairs if isinstance(key, str)}

    def _comprehension(self, node: Node, scope: Scope) -> Value:
        """Traces the body for each element. With an `if` or a second `for`, the result is unknown."""
        body, loop, *more_clauses = parts(node)
        over, inner, results = self._value(field(loop, "right"), scope), scope.inner(), []
        for clause in more_clauses:
            self._bind(field(clause, "left"), None, inner)
        for item in list(over) if isinstance(over, list) else [Item(None, node)]:
            self._bind(field(loop, "left"), item.value, inner)
            results.append(self._item(body, inner))
        self._steps_left -= len(results)
        return results if isinstance(over, list) and not more_clauses else None

    def _lambda(self, node: Node, scope: Scope) -> None:
        """A lambda is not followed when it is called. One that adds routes is traced where it is written."""
        if relevance.DEFINES_ROUTES_OR_MODELS.search(node.text or b""):
            unknown = dict.fromkeys(map(_parameter_name, parts(field(node, "parameters"))))
            self._value(field(node, "body"), scope.inner(**unknown))

    def _binary(self, node: Node, scope: Scope) -> Value:
        left, right = (self._item(field(node, side) or node, scope) for side in ("left", "right"))
        return self._sum(left, right) if field_text(node, "operator") == "+" else None

    def _sum(self, left: Item, right: Item) -> Value:
        """Adds two strings or lists. A list from a library, such as `router.urls`, becomes one element."""
        if isinstance(left.value, str) and isinstance(right.value, str):
            return left.value + right.value
        if isinstance(left.value, str) or isinstance(right.value, str) or left.value is right.value is None:
            return None
        return [*elements(left), *elements(right)]

    def _conditional(self, node: Node, scope: Scope) -> Value:
        return self._either([self._value(parts(node)[arm], scope) for arm in (0, -1)])

    def _attribute(self, node: Node, scope: Scope) -> Value:
        return self.member(self._value(field(node, "object"), scope), field_text(node, "attribute"))

    def _subscript(self, node: Node, scope: Scope) -> Value:
        owner = self._first_part(node, scope)
        if last_name(node) == "Annotated":
            # It is recorded like a call. Its brackets are a node of their own only inside an annotation.
            items = self._items(parts(node)[-1] if node.type == "generic_type" else node, scope)
            return self._record(owner, None, items, node, scope)
        if isinstance(owner, dict):
            key = self._value(field(node, "subscript"), scope)
            return owner.get(key) if isinstance(key, str) else None
        # A generic class such as `Base[Order]` stands for `Base`.
        return owner if isinstance(owner, Class | External) else None

    # Statements

    def _for(self, node: Node, scope: Scope) -> None:
        # An empty list counts as unknown, because code that was not traced probably fills it.
        self._loop(node, self._value(field(node, "right"), scope) or None, lambda: scope)
        self._value(field(node, "alternative"), scope)

    def _global(self, node: Node, scope: Scope) -> None:
        scope.declared_global = tuple({*scope.declared_global, *map(text, parts(node))})

    def _branch(self, node: Node, scope: Scope) -> None:
        """Traces a branch. If it replaces an object, the name stands for the earlier object again afterwards.

        The later object is usually a fallback, as in `except ImportError:` or `if router is None:`.
        """
        outer, self._replaced = self._replaced, []
        super()._branch(node, scope)
        for members, name, earlier in reversed(self._replaced):
            members[name] = earlier
        self._replaced = outer

    def _store(self, members: Members, name: str, value: Value) -> None:
        earlier = self._resolve(members.get(name)) if self._open_branches else None
        super()._store(members, name, value)
        if _is_known_object(earlier) and isinstance(members[name], Function | External):
            self._replaced.append((members, name, earlier))

    def _bind(self, pattern: Node | None, value: Value, scope: Scope) -> None:
        if pattern and pattern.type == "identifier":
            scope.names[text(pattern)] = value
        elif pattern and pattern.type.endswith(("_pattern", "pattern_list")):
            names = parts(pattern)
            fits = isinstance(value, list) and len(value) == len(names)
            for index, part in enumerate(names):
                scope.names[text(part)] = self.member(value, str(index)) if fits else None

    def _assignment(self, node: Node, scope: Scope) -> Value:
        target, right = field(node, "left", "name") or node, field(node, "right", "value")
        item = self._item(right, scope) if right else Item(None, node)
        if operator := field_text(node, "operator"):
            item = Item(self._sum(self._item(target, scope), item) if operator == "+=" else None, node)
        name = text(target)
        if name in scope.declared_global:
            scope = self.module(scope.file)
        may_be_empty = self._open_branches and scope.names.get(name) == "" and item.value is None
        if target.type == "attribute":
            if isinstance(owner := self._first_part(target, scope), Function | External):
                self._initialize(owner)
                self._store(owner.members, field_text(target, "attribute"), item.value)
        elif target.type == "subscript":
            owner, key = (self._value(field(target, part), scope) for part in ("value", "subscript"))
            if isinstance(owner, dict) and isinstance(key, str):
                self._store(owner, key, item.value)
        elif target.type not in ("identifier", "type"):
            self._bind(target, None, scope)
        elif may_be_empty and _PREFIX_NAME.search(name) and not scope.parent:
            # An optional prefix for the whole site would otherwise hide every route.
            message = f"{name} is unresolved here, so paths show it as empty"
            self.checkout.map.warn_at((scope.file, line(node)), message)
        else:
            self._store(scope.names, name, item.value)
            scope.assignments[name] = item._replace(node=node)
        return item.value

    # Functions and classes

    def _function(self, node: Node, scope: Scope) -> Value:
        function = Function(node, scope)
        self.functions.append(function)
        self._store(scope.names, function.name, function)
        return function

    def _class(self, node: Node, scope: Scope) -> Value:
        bases = [item.value for item in self._items(field(node, "superclasses"), scope) if not item.keyword]
        above = [ancestor for base in bases for ancestor in ancestry(base)]
        self._steps_left -= len(above)
        body = scope.inner()
        self._value(field(node, "body"), body)
        # If several bases share an ancestor, it is listed once, at its last place.
        ancestors = list(dict.fromkeys(reversed(above)))[::-1]
        cls = Class(node, scope, body.names, ancestors=ancestors, assignments=body.assignments)
        # A method does not see the names of its class. If it is traced with no instance, one is made up.
        methods = scope.inner(self=self._lazy_instance(field(node, "name"), scope), cls=cls, __class__=cls)
        for member in cls.members.values():
            if isinstance(member, Function) and member.scope is body:
                member.scope = methods
        self.classes.append(cls)
        self._store(scope.names, cls.name, cls)
        return cls

    def _decorated(self, node: Node, scope: Scope) -> None:
        """Notes a definition's decorators, but does not apply them: its name stands for the definition."""
        expressions = [part.named_children[0] for part in parts(node) if part.type == "decorator"]
        if len(expressions) > MAX_DECORATORS:
            message = f"skipped: this definition has more than {MAX_DECORATORS} decorators"
            self.checkout.map.warn_at((scope.file, line(node)), message)
            return
        decorators = [self._item(expression, scope) for expression in expressions]
        if isinstance(definition := self._value(field(node, "definition"), scope), Function):
            definition.decorators = decorators
            for call in filter(None, (item.call for item in decorators)):
                call.decorates = definition

    def _run(self, function: Function, arguments: list[Item]) -> Value:
        given = ((name, value if isinstance(value, str) else id(value)) for value, _, name, _ in arguments)
        key = function, *given
        if (result := self._cached_results.get(key)) is not None:
            return result
        # Even if this call is inside a branch, the function's own assignments are not.
        outer, self._open_branches = self._open_branches, 0
        result = self._body(function, self._scope_of_call(function, arguments))
        self._open_branches = outer
        if is_decorated(function, "cache", "lru_cache", "cached"):
            self._cached_results[key] = result
        return result

    def _scope_of_call(self, function: Function, arguments: list[Item]) -> Scope:
        """Gives each parameter its argument, or else its default, or else an instance of its type."""
        scope, unused = function.scope.inner(), positional(arguments)
        for parameter in parts(field(function.node, "parameters")):
            name = _parameter_name(parameter)
            if name.startswith("*"):
                scope.names[name.lstrip("*")] = unused if unused and not name.startswith("**") else None
                unused = []
            elif name in ("self", "cls") and "__class__" in function.scope.names:
                given = find_argument(arguments, None, name)
                scope.names[name] = (given and given.value) or function.scope.names[name]
            elif name != "/":
                given = unused.pop(0) if unused else find_argument(arguments, None, name)
                value = given.value if given else self._value(field(parameter, "value"), function.scope)
                hint = field(parameter, "type")
                scope.names[name] = self._lazy_instance(hint, function.scope) if value is None else value
        return scope

    def _lazy_instance(self, annotation: Node | None, scope: Scope) -> Lazy:
        """Stands in for an unknown value whose type is known: an instance made from unknown arguments."""

        @cache
        def make() -> Value:
            if annotation and isinstance(cls := self._value(annotation, scope), Class | External):
                return self._record(cls, None, [Item(None, annotation, ANY_KEYWORD)], annotation, scope)
            return None

        return Lazy(make)

    def _follow(self, function: Value, arguments: list[Item], instance: Value, node: Node) -> Value:
        """Traces a call of a function or of a method of `instance`, if it can matter to the map."""
        if not isinstance(function, Function) or isinstance(function, Class):
            return None
        bound = [Item(instance, node, "self" if isinstance(instance, Call) else "cls")]
        all_arguments = bound + arguments if isinstance(instance, Call | Class) else arguments
        if relevance.may_add_to_map(function, arguments):
            return self._apply(function, all_arguments)
        may_help = relevance.may_help(function, node, len(self._running), self._steps_left)
        if function.name == "__init__" and isinstance(instance, Call):
            files = {cls.scope.file for cls in ancestry(instance.callee) if isinstance(cls, Class)}
            # Most instances are never looked into, so `__init__` waits unless it may lead to a route.
            if not (may_help and any(relevance.has_signs(self.checkout.source(file)) for file in files)):
                self._postponed.setdefault(instance, []).append((function, all_arguments))
                return None
        return self._apply(function, all_arguments) if may_help else None

    def _initialize(self, instance: Function | External) -> None:
        while instance in self._postponed and self._take_step():
            for constructor, arguments in self._postponed.pop(instance):
                self._apply(constructor, arguments)

    def _record(self, callee: Value, owner: Value, arguments: list[Item], node: Node, scope: Scope) -> Call:
        path = callee.path_to("()") if isinstance(callee, External) else ""
        at = scope.file, line(node)
        call = Call(path, last_name(node), owner, callee=callee, arguments=arguments, node=node, location=at)
        if isinstance(callee, Class):
            call.path = f"{callee.name}()"
            # Keyword arguments usually become attributes, as they do for a dataclass or a Pydantic model.
            call.members = {item.keyword: item.value for item in arguments if item.keyword}
            self._follow(attribute(callee, "__init__"), arguments, call, node)
        self.calls.append(call)
        return call

    def _call(self, node: Node, scope: Scope) -> Value:
        target = node.named_children[0]
        holder, name = field(target, "object"), field_text(target, "attribute")
        owner = self._value(holder, scope)
        callee = self.member(owner, name) if holder else self._value(target, scope)
        args = node.named_children[-1]
        # In `f(x for x in y)`, the generator takes the place of the list of arguments.
        arguments = [self._item(args, scope)] if args.type in _COMPREHENSIONS else self._items(args, scope)
        if isinstance(owner, Call) and owner.name == "super":
            instance, cls = (scope.names_with(each).get(each) for each in ("self", "__class__"))
            if method := attribute(cls, name, inherited_only=True):
                owner, callee = self._resolve(instance), method
        elif isinstance(owner, Class) and arguments and text(arguments[0].node) == "self":
            # `Base.method(self)` is the older way to write `super().method()`.
            owner = arguments.pop(0).value
        if holder and arguments and name in ("append", "extend", "insert"):
            added = arguments[-1] if name == "extend" else Item(arguments[-1:], node)
            self._extend(Item(owner, holder), added, scope)
        result = self._follow(callee, arguments, owner, node)
        is_unknown = result is None or (isinstance(result, Call) and not result.path)
        if is_unknown and isinstance(callee, Function):
            result = self._resolve(self._lazy_instance(field(callee.node, "return_type"), callee.scope))
        call = self._record(callee, owner, arguments, node, scope)
        if call.path in _READS_ENVIRONMENT:
            # The variable is assumed to be unset, so that the map shows the code's own default.
            return call.string(1, "default")
        if call.path.startswith("django.utils.translation."):
            return call.string(0, "message")
        if isinstance(owner, str) and name in ("strip", "lstrip", "rstrip"):
            return (characters := call.string(0)) and getattr(owner, name)(characters)
        return call if result is None else result

    def _extend(self, target: Item, added: Item, scope: Scope) -> None:
        """Adds to a list. `urlpatterns` counts as one even if a library made it, as `router.urls` does."""
        if isinstance(target.value, list):
            target.value.extend(elements(added))
        elif text(target.node) == "urlpatterns":
            scope.names_with("urlpatterns")["urlpatterns"] = self._sum(target, added)


def _parameter_name(parameter: Node) -> str:
    return text(parameter).partition(":")[0].partition("=")[0].strip()


def _is_known_object(value: Value) -> bool:
    """Whether a value is a function, class or object of known origin, and not assumed from a type hint."""
    if isinstance(value, Call) and value.node.type == "type":
        return False
    return isinstance(value, Function) or (isinstance(value, External) and bool(value.path))
