"""Django's routes, from the root URL configuration down."""

from collections import defaultdict

from memory.client.codemap.checkout import Checkout
from memory.client.codemap.python.django_routers import is_router, readable, registered
from memory.client.codemap.python.django_views import methods_and_guards
from memory.client.codemap.python.program import Program, program_of
from memory.client.codemap.python.routing import Endpoint, Mount, Routing
from memory.client.codemap.python.scopes import Expr, Scope, last_name
from memory.client.codemap.python.values import Call, External, Member, Module, positional
from memory.client.codemap.shapes import Collector

_UNREAD = "some routes here are not in the checkout, or are built at run time"


def read(checkout: Checkout, found: Collector) -> None:
    program = program_of(checkout, found)
    configurations = [scope for scope in program.modules.scopes.values() if "urlpatterns" in scope.bindings]
    if not configurations:
        return
    urls = _Urls(program, Routing(found))
    named = [
        urls.module(program.lookup(scope, "ROOT_URLCONF"), scope.file) for scope in program.django_settings
    ]
    roots = [scope for scope in named if scope]
    urls.follow(roots)
    urls.follow([scope for scope in configurations if scope.file not in urls.files])
    if not roots:
        mounted = urls.routing.mounted()
        roots = [scope for scope in configurations if scope in urls.routing.entries and scope not in mounted]
        roots = [scope for scope in roots if scope.file not in urls.borrowed]
        if len(roots) > 1:
            roots = []
        for scope in roots:
            found.warn(scope.file, "no ROOT_URLCONF was found, so paths start from this file")
    urls.routing.report({scope: [] for scope in roots})


class _Urls:
    """A router here is a module's scope, a REST framework router, or the call that includes a list."""

    def __init__(self, program: Program, routing: Routing) -> None:
        self.routing = routing
        self.files: set[str] = set()
        self.borrowed: set[str] = set()
        self._program = program
        self._pending: list[tuple[object, object, Expr]] = []
        self._followed: set[object] = set()
        self._registrations = defaultdict(list)
        for call in program.calls("register"):
            if is_router(program, router := program.receiver(call)):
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
        if (
            isinstance(pattern, Member)
            and isinstance(pattern.owner, Call)
            and is_router(program, pattern.owner)
        ):
            for call in self._registrations[pattern.owner]:
                entries += registered(program, pattern.owner, call)
            if "DefaultRouter" in program.library_names(pattern.owner):
                entries.append(Endpoint(["GET"], "", [], pattern.owner.at))
            self.files.add(pattern.owner.at.scope.file)
            return
        if not isinstance(pattern, Call):
            self.routing.warn(at, _UNREAD)
            return
        if pattern.at.scope.file != at.scope.file:
            self.borrowed.add(pattern.at.scope.file)
        self.files.add(pattern.at.scope.file)
        match program.library_names(pattern, "django.", "rest_framework."):
            case ["path" | "re_path" | "url" as kind]:
                route = program.string(pattern.argument("regex" if kind == "url" else "route", 0))
                self._add_path(router, pattern, readable(route) if route and kind != "path" else route)
            case ["i18n_patterns"]:
                option = pattern.argument("prefix_default_language")
                prefix = "" if option and option.node.type == "false" else "<language>/"
                self._include(router, program.elements(positional(pattern.at)), prefix, pattern.at)
            case ["format_suffix_patterns"]:
                self._include(router, program.value(pattern.argument("urlpatterns", 0)), "", pattern.at)
            case _:
                self.routing.warn(pattern.at, _UNREAD)

    def _add_path(self, router: object, pattern: Call, route: str | None) -> None:
        view = pattern.argument("view", 1)
        target = self._program.value(view)
        if isinstance(target, Call) and "include" in (
            *self._program.library_names(target),
            last_name(target.node),
        ):
            self._include(router, self._program.value(target.argument("arg", 0)), route, pattern.at)
        elif isinstance(target, list) or (view and last_name(view.node) == "urls"):
            self._include(router, target, route, pattern.at)
        else:
            methods, checks = methods_and_guards(self._program, view)
            self.routing.entries[router].append(Endpoint(methods, route, checks, pattern.at))

    def _include(self, router: object, target: object, prefix: str | None, at: Expr) -> None:
        # A tuple of the patterns and their namespace.
        if isinstance(target, list) and len(target) > 1 and isinstance(target[1], str):
            target = target[0]
        if module := self.module(target, at.scope.file):
            self._queue_module(module)
        elif isinstance(target, str | External):
            self.routing.warn(at, f"the routes of {getattr(target, 'name', target)} are not in the checkout")
            return
        else:
            self._pending.append((at, target, at))
        self.routing.entries[router].append(Mount(module or at, prefix, [], at))
