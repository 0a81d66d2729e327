"""Reads the routes of Django and Django REST framework, with each view's methods and guards."""

import re
from collections import defaultdict
from collections.abc import Iterator

from memory.client.codemap.builder import ANY_METHOD
from memory.client.codemap.python.tracer import PythonTracer
from memory.client.codemap.python.values import (
    Class,
    attribute,
    guards,
    is_guard,
    is_instance,
    label,
    last_name,
    library_names,
    local_ancestry,
)
from memory.client.codemap.routing import HTTP_METHODS, Endpoint, Mount, Routing
from memory.client.codemap.syntax import field, field_text, line
from memory.client.codemap.values import (
    Call,
    External,
    Function,
    Item,
    Location,
    Module,
    Scope,
    Value,
    elements,
    positional,
    strings,
)

_ROUTERS = ("rest_framework.", "SimpleRouter", "DefaultRouter")
_UNREADABLE = "some routes here are not in the checkout, or are built at run time"


def read(tracer: PythonTracer) -> None:
    urls, modules = _Urls(tracer), tracer.modules_setting("urlpatterns")
    named = [(tracer.member(each.names, "ROOT_URLCONF"), each.file) for each in tracer.django_settings]
    roots = [root for name, file in named if (root := urls.module(name, file))]
    for module in roots + modules:
        urls.add_module(module)
    if not roots:
        # A reusable app has no settings. Its root is the one module that no other includes or copies from.
        with_routes = [each for each in modules if urls.routing.entries[each]]
        unused = urls.routing.not_mounted(each for each in with_routes if each.file not in urls.copied_from)
        if len(unused) == 1:
            roots, message = unused, "no ROOT_URLCONF was found, so paths start from this file"
            tracer.checkout.map.warn(roots[0].file, message)
    urls.routing.add_to_map(roots)


class _Urls:
    """Follows `urlpatterns` lists. A router is a module's scope, or the call that includes a list."""

    def __init__(self, tracer: PythonTracer) -> None:
        self.routing = Routing(tracer.checkout.map)
        # The files whose patterns another file has put in its own list.
        self.copied_from: set[str] = set()
        self._tracer, self._warn = tracer, tracer.checkout.map.warn_at
        self._registrations = defaultdict(list)
        for call in tracer.calls_named("register"):
            if is_instance(call.owner, *_ROUTERS):
                self._registrations[call.owner].append(call)

    def module(self, value: Value, importer: str) -> Scope | None:
        """The checkout's module that a value is, or names as a string."""
        module = self._tracer.imports.find(value, importer) if isinstance(value, str) else value
        file = self._tracer.imports.file(module) if isinstance(module, Module) else None
        return self._tracer.module(file) if file else None

    def add_module(self, module: Scope) -> None:
        statement = module.assignments.get("urlpatterns")
        at = module.file, line(statement.node) if statement else 1
        self._add_router(module, self._tracer.member(module.names, "urlpatterns"), at)

    def _add_router(self, router: object, patterns: Value, at: Location) -> None:
        if router not in self.routing.entries:
            entries = self.routing.entries[router]
            for pattern in [item.value for item in patterns] if isinstance(patterns, list) else [patterns]:
                entries += self._entries(pattern, at)

    def _entries(self, pattern: Value, at: Location) -> Iterator[Endpoint | Mount]:
        """The routes of one element of `urlpatterns`. `at` is the location of the list."""
        if isinstance(pattern, External) and pattern.name == "urls" and is_instance(pattern.owner, *_ROUTERS):
            for call in self._registrations[pattern.owner]:
                yield from _viewset_routes(self._tracer, pattern.owner, call)
            if "DefaultRouter" in library_names(pattern.owner):
                yield Endpoint("", ["GET"], [], pattern.owner.location)
            return
        if not isinstance(pattern, Call):
            return self._warn(at, _UNREADABLE)
        self.copied_from |= {pattern.location[0]} - {at[0]}
        match library_names(pattern, "django.", "rest_framework."):
            case ["path"]:
                yield from self._path(pattern, pattern.string(0, "route"))
            case ["re_path" | "url" as kind]:
                regex = pattern.string(0, "regex" if kind == "url" else "route")
                yield from self._path(pattern, regex and _readable(regex))
            case ["i18n_patterns"]:
                prefix = "" if pattern.argument(None, "prefix_default_language") is False else "<language>/"
                yield from self._include(pattern, prefix, positional(pattern.arguments))
            case ["format_suffix_patterns"]:
                yield from self._include(pattern, "", pattern.argument(0, "urlpatterns"))
            case _:
                self._warn(pattern.location, _UNREADABLE)

    def _path(self, pattern: Call, route: str | None) -> Iterator[Endpoint | Mount]:
        view = pattern.item(1, "view") or Item(None, pattern.node)
        if isinstance(view.value, Call) and "include" in (*library_names(view.value), view.value.name):
            yield from self._include(pattern, route, view.value.argument(0, "arg"))
        elif isinstance(view.value, list) or last_name(view.node) == "urls":
            yield from self._include(pattern, route, view.value)
        else:
            yield Endpoint(route, *_methods_and_guards(self._tracer, view), pattern.location)

    def _include(self, pattern: Call, prefix: str | None, target: Value) -> Iterator[Mount]:
        # `include` also takes a pair of the patterns and their namespace.
        if isinstance(target, list) and len(target) > 1 and isinstance(target[1].value, str):
            target = target[0].value
        # The path of a router's `urls` has a call in it, while that of a library's module has none.
        name = target.path if isinstance(target, External) and "()" not in target.path else target
        if module := self.module(target, pattern.location[0]):
            self.add_module(module)
        elif name and isinstance(name, str):
            return self._warn(pattern.location, f"the routes of {name} are not in the checkout")
        else:
            self._add_router(pattern, target, pattern.location)
        yield Mount(prefix, module or pattern, [], pattern.location)


_NAMED_GROUP = re.compile(r"\(\?P<(\w+)>(?:\\.|\[(?:\\.|[^]\\])*+\]|[^()\\\[]|\((?:\\.|[^()\\])*+\))*+\)")


def _readable(pattern: str) -> str:
    """Simplifies a regular expression such as `^a/(?P<id>[0-9]+)/$` to `a/<id>/`, as far as possible."""
    pattern = _NAMED_GROUP.sub(r"<\1>", pattern).removeprefix("^").removesuffix("$").removesuffix(r"\Z")
    return re.sub(r"\\([./-])", r"\1", pattern).replace("/?", "/")


def _viewset_routes(tracer: PythonTracer, router: Call, call: Call) -> Iterator[Endpoint]:
    """The routes that the REST framework's `router.register(prefix, viewset)` creates."""
    prefix, viewset = call.string(0, "prefix"), call.argument(1, "viewset")
    if prefix is None or not isinstance(viewset, Class):
        yield Endpoint(None, [], [], call.location)
        return
    slash = "" if router.argument(0, "trailing_slash") is False else "/"
    names = strings(attribute(viewset, "lookup_url_kwarg")) or strings(attribute(viewset, "lookup_field"))
    lookup = f"<{names[0] if names else 'pk'}>"

    def path(is_detail: bool, tail: str = "") -> str:
        joined = "/".join(filter(None, [_readable(prefix), lookup if is_detail else "", _readable(tail)]))
        return joined and joined + slash

    # Standard actions with the same path and guards are listed as one route.
    grouped: dict[tuple[str, tuple[str, ...]], list[str]] = defaultdict(list)
    for action, method in _ACTION_METHODS.items():
        if action in _inherited_actions(viewset) or isinstance(attribute(viewset, action), Function):
            checks = tuple(_class_guards(tracer, viewset, [action]))
            grouped[path(action not in ("list", "create")), checks] += _allowed(viewset, [method])
    for (url, checks), methods in grouped.items():
        if methods:
            yield Endpoint(url, methods, list(checks), call.location)

    members = {name: each for cls in reversed(local_ancestry(viewset)) for name, each in cls.members.items()}
    functions = {name: each for name, each in members.items() if isinstance(each, Function)}
    decorators = [(name, item) for name, function in functions.items() for item in function.decorators]
    for name, decorator in decorators:
        if (extra := decorator.call) and extra.name == "action":
            is_detail, tail = extra.argument(1, "detail"), extra.string(2, "url_path", name)
            # `@refund.mapping.delete` adds a method to the action `refund`.
            added = [i.node for _, i in decorators if field_text(i.node, "object") == f"{name}.mapping"]
            methods = [*(strings(extra.argument(0, "methods")) or ["get"]), *map(last_name, added)]
            where = path(is_detail, tail) if isinstance(is_detail, bool) and tail is not None else None
            yield Endpoint(where, methods, _class_guards(tracer, viewset, [name], extra), extra.location)


_ACTIONS = {
    "List": {"list": "get"},
    "Create": {"create": "post"},
    "Retrieve": {"retrieve": "get"},
    "Update": {"update": "put", "partial_update": "patch"},
    "Destroy": {"destroy": "delete"},
}
_ACTION_METHODS = {action: method for actions in _ACTIONS.values() for action, method in actions.items()}
_VIEWSETS = {"ModelViewSet": "".join(_ACTIONS), "ReadOnlyModelViewSet": "ListRetrieve"}
_READING_VIEWS = ("TemplateView", "ListView", "DetailView", "RedirectView", "ArchiveView", "IndexView")
_FORM_VIEWS = ("FormView", "CreateView", "UpdateView", "DeleteView", "LoginView", "ChangeView", "ResetView")
_METHOD_DECORATORS = {"require_GET": ["get"], "require_POST": ["post"], "require_safe": ["get", "head"]}


def _inherited_actions(cls: Value) -> list[str]:
    """The actions that a class inherits, going by the names of its bases, such as `ListCreateAPIView`."""
    names = "".join(_VIEWSETS.get(name, name) for name in library_names(cls, "rest_framework."))
    return [action for word, actions in _ACTIONS.items() if word in names for action in actions]


def _allowed(cls: Value, methods: list[str]) -> list[str]:
    """Leaves out the methods that the class's `http_method_names` excludes."""
    names = strings(attribute(cls, "http_method_names"))
    return [method for method in methods if not names or method.lower() in names]


def _methods_and_guards(tracer: PythonTracer, view: Item) -> tuple[list[str], list[str]]:
    # A view may be decorated where it is listed, as in `login_required(views.home)`.
    wrappers = []
    while (call := view.call) and call.name != "as_view" and (wrapped := positional(call.arguments)):
        decorator = call.callee if isinstance(call.callee, Call) else None
        wrappers.append(Item(call.callee, call.node.named_children[0], call=decorator))
        view = wrapped[0]
    checks = guards(wrappers)
    match view.call if view.call and view.call.name == "as_view" else view.value:
        case Call(name="as_view", owner=cls) as call:
            actions = call.argument(0, "actions")
            methods = list(actions) if isinstance(actions, dict) else _class_methods(cls)
            return methods or [ANY_METHOD], checks + _class_guards(tracer, cls, methods, call)
        case Function(decorators=own):
            checks += _decorator_guards(own)
            wrappers += own
            calls = {item.call.name: item.call for item in wrappers if item.call}
            if "api_view" in calls:
                declared = calls.get("permission_classes")
                checks += _permissions(tracer, declared.item(0) if declared else None)
    return _decorator_methods(wrappers), checks


def _class_guards(
    tracer: PythonTracer, cls: Value, handlers: list[str], call: Call | None = None
) -> list[str]:
    """The guards of a view class. The arguments of `call`, an `as_view` or `action`, override the class's."""
    mixins = library_names(cls) + [base.name for base in local_ancestry(cls)]
    checks = [name for name in mixins if name.endswith("Mixin") and is_guard(name)]
    if needed := ", ".join(strings(attribute(cls, "permission_required"))):
        checks = [f"{name}({needed})" if name == "PermissionRequiredMixin" else name for name in checks]
    for base in local_ancestry(cls):
        checks += _decorator_guards(base.decorators)
    for name in ("dispatch", *handlers):
        if isinstance(handler := attribute(cls, name), Function):
            suffix = f" on {name}" if name != "dispatch" and len(handlers) > 1 else ""
            checks += [guard + suffix for guard in _decorator_guards(handler.decorators)]
    if not library_names(cls, "rest_framework."):
        return checks
    if isinstance(attribute(cls, "get_permissions"), Function):
        return [*checks, "get_permissions()"]
    own = cls.all_assignments.get("permission_classes") if isinstance(cls, Class) else None
    declared = (call and call.item(None, "permission_classes")) or own
    # The library's token views turn the default permissions off.
    is_open = not declared and library_names(cls, "rest_framework.authtoken.")
    return checks if is_open else checks + _permissions(tracer, declared)


def _permissions(tracer: PythonTracer, declared: Item | None) -> list[str]:
    """The REST framework's permission classes: those that a view declares, or else the defaults."""
    if declared:
        # If the list is unknown, show the expression that is assigned.
        node = field(declared.node, "right") if declared.node.type == "assignment" else None
        names = [label(item.node) for item in elements(Item(declared.value, node or declared.node))]
    else:
        defaults = tracer.member(tracer.django_setting("REST_FRAMEWORK"), "DEFAULT_PERMISSION_CLASSES")
        names = [name.rpartition(".")[2] for name in strings(defaults)]
    return [name.replace("permissions.", "") for name in names if not name.endswith("AllowAny")]


def _decorator_guards(decorators: list[Item]) -> list[str]:
    unwrapped = []
    for decorator in decorators:
        call = decorator.call
        inner = call.item(0, "decorator") if call and call.name == "method_decorator" else None
        unwrapped += elements(inner) if inner else [decorator]
    return guards(unwrapped)


def _decorator_methods(decorators: list[Item]) -> list[str]:
    for decorator in decorators:
        if methods := _METHOD_DECORATORS.get(last_name(decorator.node)):
            return methods
        if (call := decorator.call) and call.name in ("api_view", "require_http_methods"):
            listed = call.item(0, "http_method_names")
            return (strings(listed.value) or [ANY_METHOD]) if listed else ["get"]
    return [ANY_METHOD]


def _class_methods(cls: Value) -> list[str]:
    methods = [name for name in HTTP_METHODS if isinstance(attribute(cls, name), Function)]
    if library_names(cls, "rest_framework.generics."):
        methods += [_ACTION_METHODS[action] for action in _inherited_actions(cls)]
    for name in library_names(cls, "django."):
        if name.endswith(_FORM_VIEWS):
            methods += ["get", "post"]
        elif name.endswith(_READING_VIEWS):
            methods.append("get")
    return _allowed(cls, list(dict.fromkeys(methods)))
