"""Reads FastAPI's routes, and the dependencies that guard them."""

from memory.client.codemap.builder import ANY_METHOD
from memory.client.codemap.python.program import Program
from memory.client.codemap.python.routing import (
    HTTP_METHODS,
    UNKNOWN_APP,
    Endpoint,
    Mount,
    Routing,
    decorated,
    guards,
)
from memory.client.codemap.python.scopes import Call, Expr, Scope, as_list, strings

_METHODS = {name: [name] for name in HTTP_METHODS} | {
    **{name: ["GET"] for name in ("api_route", "route", "add_api_route", "add_route")},
    **{name: ["WEBSOCKET"] for name in ("websocket", "add_api_websocket_route")},
}


def read(program: Program) -> None:
    routing = Routing(program)
    dependencies = _Dependencies(program)

    def with_prefix(router: Call, path: str | None) -> str | None:
        has_prefix = program.is_instance(router, "fastapi.", "APIRouter")
        prefix = program.string(router.argument("prefix"), "") if has_prefix else ""
        return None if prefix is None or path is None else prefix + path

    for call in program.calls(*_METHODS, "include_router", "mount"):
        name, handler = call.last_name, decorated(call)
        if name in HTTP_METHODS and not handler:
            continue
        router = program.receiver(call)
        if not program.is_instance(router, "fastapi.", "FastAPI", "APIRouter"):
            if name == "include_router" or (handler and router is None):
                program.warn(call, UNKNOWN_APP)
            elif name == "mount":
                app = program.value(call.argument("app", 1))
                if program.is_instance(app, "fastapi.", "FastAPI"):
                    routing.entries[router].append(Mount(app, None, [], call))
            continue
        checks = dependencies.listed(router.at) + dependencies.listed(call)
        if name in _METHODS:
            listed = call.argument("methods") if name.endswith("route") else None
            methods = _METHODS[name]
            if listed and listed.node.type != "dictionary_splat":
                methods = strings(program.value(listed)) or [ANY_METHOD]
            checks += dependencies.of(handler or program.value(call.argument("endpoint", 1)))
            checks += guards(item for item in handler.decorators if item.node != call.node) if handler else []
            path = with_prefix(router, program.string(call.argument("path", 0)))
            routing.entries[router].append(Endpoint(methods, path, checks, call))
            continue
        if name == "mount":
            # A mounted app does not inherit its parent's dependencies.
            child, checks = program.value(call.argument("app", 1)), []
            prefix = program.string(call.argument("path", 0))
            prefix = prefix and prefix.rstrip("/")
        else:
            child = program.value(call.argument("router", 0))
            prefix = with_prefix(router, program.string(call.argument("prefix"), ""))
        if program.is_instance(child, "fastapi.", "FastAPI", "APIRouter"):
            routing.entries[router].append(Mount(child, prefix, checks, call))
        else:
            program.warn(call, "the routes of this mount are not in the checkout, or are built at run time")
    mounted = routing.mounted()
    apps = [app for app in routing.entries if program.is_instance(app, "fastapi.", "FastAPI")]
    routing.report({app: [] for app in apps if app not in mounted})


class _Dependencies:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._known: dict[Scope, list[str]] = {}

    def listed(self, call: Expr) -> list[str]:
        return self._guards(as_list(self._program.value(call.argument("dependencies"))))

    def of(self, target: object) -> list[str]:
        """The guards that a callable depends on, directly or through other dependencies."""
        if isinstance(target, Call):
            target = self._program.attribute(target, "__call__")
        elif isinstance(target, Scope) and target.is_class:
            target = self._program.attribute(target, "__init__")
        if not isinstance(target, Scope):
            return []
        if target not in self._known:
            self._known[target] = []
            parts = [parameter.child(name) for parameter in target.parameters for name in ("type", "value")]
            self._known[target] = self._guards([self._program.value(part) for part in parts])
        return self._known[target]

    def _guards(self, values: list[object]) -> list[str]:
        labels = []
        for value in values:
            if isinstance(value, Expr):
                # Annotated[...] parses as a generic type in an annotation, and as a subscript elsewhere.
                extras = value.items[-1].items if value.node.type == "generic_type" else value.items[1:]
                labels += self._guards(
                    [item for item in map(self._program.value, extras) if isinstance(item, Call)]
                )
            elif isinstance(value, Call) and (needed := value.argument("dependency", 0)):
                kinds = self._program.library_names(value, "fastapi.")
                if "Depends" in kinds or "Security" in kinds:
                    labels += self._guard(needed, declared="Security" in kinds)
        return list(dict.fromkeys(labels))

    def _guard(self, needed: Expr, declared: bool) -> list[str]:
        target = self._program.value(needed)
        scheme = isinstance(target, Call) and self._program.library_names(target, "fastapi.security.")
        return [needed.label] if declared or scheme or guards([needed]) else self.of(target)
