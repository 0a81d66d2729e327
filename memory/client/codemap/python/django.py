"""Reads the routes of Django and Django REST framework, with each view's methods and guards."""

import re
from collections import defaultdict
from collections.abc import Iterator

from memory.client.codemap.builder import ANY_METHOD
from memory.client.codemap.python.program import Program
from memory.client.codemap.python.routing import HTTP_METHODS, Endpoint, Mount, Routing, guards, is_guard
from memory.client.codemap.python.scopes import Call, Expr, External, Member, Module, Scope, strings

_ROUTERS = ("rest_framework.", "SimpleRouter", "DefaultRouter")
_UNREAD = "some routes here are not in the checkout, or are built at run time"


def read(program: Program) -> None:
    configurations = [scope for scope in program.modules.scopes.values() if "urlpatterns" in scope.bindings]
    if not configurations:
        return
    urls = _Urls(program)
    named = [
        urls.module(program.lookup(scope, "ROOT_URLCONF"), scope.file) for scope in program.django_settings
    ]
    roots = [scope for scope in named if scope]
    urls.follow(roots)
    urls.follow([scope for scope in configurations if scope.file not in urls.files])
    if not roots:
        mounted = urls.routing.mounted()
        roots = [scope for scope in configurations if scope in urls.routing.entries and scope not in mounted]
        roots = [scope for scope in roots if scope.file not in urls.reused_files]
        if len(roots) > 1:
            roots = []
        for scope in roots:
            program.map.warn(scope.file, "no ROOT_URLCONF was found, so paths start from this file")
    urls.routing.report({scope: [] for scope in roots})


class _Urls:
    """Follows `urlpatterns` lists.

    Each key of `routing.entries` is a module's scope, or the `include` call that wraps a list. `files` are
    the files visited, and `reused_files` those whose patterns another file has put in its own list.
    """

    def __init__(self, program: Program) -> None:
        self.routing = Routing(program)
        self.files: set[str] = set()
        self.reused_files: set[str] = set()
        self._program = program
        self._pending: list[tuple[object, object, Expr]] = []
        self._followed: set[object] = set()
        self._registrations = defaultdict(list)
        for call in program.calls("register"):
            if program.is_instance(router := program.receiver(call), *_ROUTERS):
                self._registrations[router].append(call)

    def module(self, value: object, importer: str) -> Scope | None:
        module = self._program.modules.find(value, importer) if isinstance(value, str) else value
        return self._program.modules.scope(module) if isinstance(module, Module) else None

    def follow(self, modules: list[Scope]) -> None:
        for module in modules:
            self._queue_module(module)
        while self._pending:
            router, patterns, at = self._pending.pop()
            if router not in self._followed:
                self._followed.add(router)
                for pattern in patterns if isinstance(patterns, list) else [patterns]:
                    self._add(router, pattern, at)

    def _queue_module(self, module: Scope) -> None:
        bindings = module.bindings.get("urlpatterns")
        at = bindings[0].at if bindings else Expr(module.node, module)
        self.files.add(module.file)
        self._pending.append((module, self._program.lookup(module, "urlpatterns"), at))

    def _add(self, router: object, pattern: object, at: Expr) -> None:
        program, entries = self._program, self.routing.entries[router]
        if isinstance(pattern, Member) and program.is_instance(pattern.owner, *_ROUTERS):
            for call in self._registrations[pattern.owner]:
                entries += _viewset_routes(program, pattern.owner, call)
            if "DefaultRouter" in program.library_names(pattern.owner):
                entries.append(Endpoint(["GET"], "", [], pattern.owner.at))
            self.files.add(pattern.owner.at.scope.file)
            return
        if not isinstance(pattern, Call):
            self._program.warn(at, _UNREAD)
            return
        if pattern.at.scope.file != at.scope.file:
            self.reused_files.add(pattern.at.scope.file)
        self.files.add(pattern.at.scope.file)
        match program.library_names(pattern, "django.", "rest_framework."):
            case ["path" | "re_path" | "url" as kind]:
                route = program.string(pattern.argument("regex" if kind == "url" else "route", 0))
                self._add_path(router, pattern, _readable(route) if route and kind != "path" else route)
            case ["i18n_patterns"]:
                option = pattern.argument("prefix_default_language")
                prefix = "" if option and option.node.type == "false" else "<language>/"
                self._include(router, program.elements(pattern.at.positional), prefix, pattern.at)
            case ["format_suffix_patterns"]:
                self._include(router, program.value(pattern.argument("urlpatterns", 0)), "", pattern.at)
            case _:
                self._program.warn(pattern.at, _UNREAD)

    def _add_path(self, router: object, pattern: Call, route: str | None) -> None:
        view = pattern.argument("view", 1)
        target = self._program.value(view)
        names = self._program.library_names(target)
        if isinstance(target, Call) and "include" in (*names, target.at.last_name):
            self._include(router, self._program.value(target.argument("arg", 0)), route, pattern.at)
        elif isinstance(target, list) or (view and view.last_name == "urls"):
            self._include(router, target, route, pattern.at)
        else:
            methods, checks = _methods_and_guards(self._program, view)
            self.routing.entries[router].append(Endpoint(methods, route, checks, pattern.at))

    def _include(self, router: object, target: object, prefix: str | None, at: Expr) -> None:
        # `include` also takes a pair of the patterns and their namespace.
        if isinstance(target, list) and len(target) > 1 and isinstance(target[1], str):
            target = target[0]
        if module := self.module(target, at.scope.file):
            self._queue_module(module)
        elif isinstance(target, str | External):
            self._program.warn(at, f"the routes of {getattr(target, 'name', target)} are not in the checkout")
            return
        else:
            self._pending.append((at, target, at))
        self.routing.entries[router].append(Mount(module or at, prefix, [], at))


_NAMED_GROUP = re.compile(r"\(\?P<(\w+)>(?:\\.|\[(?:\\.|[^]\\])*+\]|[^()\\\[]|\((?:\\.|[^()\\])*+\))*+\)")


def _readable(pattern: str) -> str:
    """Simplifies a regular expression such as `^a/(?P<id>[0-9]+)/$` to `a/<id>/`, as far as possible."""
    pattern = _NAMED_GROUP.sub(r"<\1>", pattern).removeprefix("^").removesuffix("$").removesuffix(r"\Z")
    return re.sub(r"\\([./-])", r"\1", pattern).replace("/?", "/")


def _viewset_routes(program: Program, router: Call, call: Expr) -> Iterator[Endpoint]:
    """The routes that the REST framework's `router.register(prefix, viewset)` creates."""
    prefix, viewset = program.string(call.argument("prefix", 0)), program.value(call.argument("viewset", 1))
    if prefix is None or not isinstance(viewset, Scope):
        yield Endpoint([], None, [], call)
        return
    option = router.argument("trailing_slash", 0)
    slash = "" if option and option.node.type == "false" else "/"
    keys = ("lookup_url_kwarg", "lookup_field")
    names = [name for key in keys for name in strings(program.attribute(viewset, key))]
    lookup = f"<{names[0] if names else 'pk'}>"

    def path(detail: bool, tail: str = "") -> str:
        joined = "/".join(filter(None, [_readable(prefix), lookup * detail, _readable(tail)]))
        return joined and joined + slash

    inherited = _inherited_actions(program, viewset)
    grouped: dict[tuple[str, tuple[str, ...]], list[str]] = defaultdict(list)
    for action, method in _ACTION_METHODS.items():
        if action in inherited or isinstance(program.attribute(viewset, action), Scope):
            checks = tuple(_class_guards(program, viewset, [action]))
            grouped[path(action not in ("list", "create")), checks] += _allowed(program, viewset, [method])
    for (url, checks), methods in grouped.items():
        if methods:
            yield Endpoint(methods, url, list(checks), call)

    members = {
        name: program.attribute(viewset, name)
        for cls in program.local_ancestry(viewset)
        for name in cls.bindings
    }
    decorators = [
        (name, item)
        for name, member in members.items()
        if isinstance(member, Scope)
        for item in member.decorators
    ]
    for name, decorator in decorators:
        if decorator.last_name != "action":
            continue
        detail = decorator.argument("detail", 1)
        tail = program.string(decorator.argument("url_path", 2), name)
        methods = strings(program.value(decorator.argument("methods", 0))) or ["get"]
        methods += [
            item.last_name for _, item in decorators if item.child_text("object") == f"{name}.mapping"
        ]
        where = path(detail.node.type == "true", tail) if detail and tail is not None else None
        yield Endpoint(methods, where, _class_guards(program, viewset, [name], decorator), decorator)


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


def _inherited_actions(program: Program, cls: object) -> list[str]:
    """The actions that a class inherits, going by the names of its bases, such as `ListCreateAPIView`."""
    names = "".join(_VIEWSETS.get(name, name) for name in program.library_names(cls, "rest_framework."))
    return [action for word, actions in _ACTIONS.items() if word in names for action in actions]


def _allowed(program: Program, cls: object, methods: list[str]) -> list[str]:
    """Leaves out the methods that the class's `http_method_names` excludes."""
    names = strings(program.attribute(cls, "http_method_names"))
    return [method for method in methods if not names or method.lower() in names]


def _methods_and_guards(program: Program, view: Expr | None) -> tuple[list[str], list[str]]:
    wrappers: list[Expr] = []
    while view and view.node.type == "call" and view.last_name != "as_view" and view.positional:
        wrappers += filter(None, [view.child("function")])
        view = view.positional[0]
    checks = guards(wrappers)
    match program.value(view):
        case Scope(is_class=False) as function:
            decorators = wrappers + function.decorators
            checks += _decorator_guards(function.decorators)
            if any(item.last_name == "api_view" for item in decorators):
                own = [each.positional for each in decorators if each.last_name == "permission_classes"]
                checks += _permissions(program, own[0][0] if own and own[0] else None)
            return _decorator_methods(program, decorators), checks
        case Call() as call if call.at.last_name == "as_view":
            cls = call.callee.owner if isinstance(call.callee, Member) else program.receiver(call.at)
            actions = program.value(call.argument("actions", 0))
            methods = list(actions) if isinstance(actions, dict) else _class_methods(program, cls)
            return methods or [ANY_METHOD], checks + _class_guards(program, cls, methods, call.at)
    return _decorator_methods(program, wrappers), checks


def _class_guards(program: Program, cls: object, handlers: list[str], call: Expr | None = None) -> list[str]:
    """The guards of a view class. The arguments of `call`, an `as_view` or `action`, override the class's."""
    ancestry = program.local_ancestry(cls)
    mixins = program.library_names(cls) + [base.name for base in ancestry]
    checks = [name for name in mixins if name.endswith("Mixin") and is_guard(name)]
    if needed := strings(program.attribute(cls, "permission_required")):
        checks = [
            f"{name}({', '.join(needed)})" if name == "PermissionRequiredMixin" else name for name in checks
        ]
    for base in ancestry:
        checks += _decorator_guards(base.decorators)
    for name in ("dispatch", *handlers):
        if isinstance(handler := program.attribute(cls, name), Scope):
            suffix = f" on {name}" if name != "dispatch" and len(handlers) > 1 else ""
            checks += [label + suffix for label in _decorator_guards(handler.decorators)]
    if program.library_names(cls, "rest_framework."):
        if isinstance(program.attribute(cls, "get_permissions"), Scope):
            return [*checks, "get_permissions()"]
        declared = [base.assignments.get("permission_classes") for base in ancestry]
        inherited = next((statement.child("right") for statement in declared if statement), None)
        own = (call and call.argument("permission_classes")) or inherited
        # The library's token views turn the default permissions off.
        if own or not program.library_names(cls, "rest_framework.authtoken."):
            checks += _permissions(program, own)
    return checks


def _permissions(program: Program, declared: Expr | None) -> list[str]:
    if declared:
        names = [item.label for item in _items_or_itself(declared)]
    else:
        settings = program.django_setting("REST_FRAMEWORK")
        defaults = settings.get("DEFAULT_PERMISSION_CLASSES") if isinstance(settings, dict) else None
        names = [name.rpartition(".")[2] for name in strings(defaults)]
    return [name.replace("permissions.", "") for name in names if not name.endswith("AllowAny")]


def _items_or_itself(expr: Expr) -> list[Expr]:
    return expr.items if expr.node.type in ("list", "tuple") else [expr]


def _decorator_guards(decorators: list[Expr]) -> list[str]:
    unwrapped = []
    for decorator in decorators:
        if decorator.last_name == "method_decorator" and (inner := decorator.argument("decorator", 0)):
            unwrapped += _items_or_itself(inner)
        else:
            unwrapped.append(decorator)
    return guards(unwrapped)


def _decorator_methods(program: Program, decorators: list[Expr]) -> list[str]:
    for decorator in decorators:
        name = decorator.last_name
        if name in _METHOD_DECORATORS:
            return _METHOD_DECORATORS[name]
        if name in ("api_view", "require_http_methods"):
            listed = decorator.argument("http_method_names", 0)
            return (strings(program.value(listed)) or [ANY_METHOD]) if listed else ["get"]
    return [ANY_METHOD]


def _class_methods(program: Program, cls: object) -> list[str]:
    methods = [name for name in HTTP_METHODS if isinstance(program.attribute(cls, name), Scope)]
    if program.library_names(cls, "rest_framework.generics."):
        methods += [_ACTION_METHODS[action] for action in _inherited_actions(program, cls)]
    for name in program.library_names(cls, "django."):
        methods += ["get"] * name.endswith(_READING_VIEWS) + ["get", "post"] * name.endswith(_FORM_VIEWS)
    return _allowed(program, cls, list(dict.fromkeys(methods)))
