"""Reads FastAPI's routes, and the dependencies that guard them."""

from memory.client.codemap.builder import ANY_METHOD
from memory.client.codemap.python.tracer import PythonTracer
from memory.client.codemap.python.values import Class, attribute, guards, is_instance, label, library_names
from memory.client.codemap.routing import HTTP_METHODS, UNKNOWN_APP, Endpoint, Mount, Routing
from memory.client.codemap.syntax import field, parts
from memory.client.codemap.values import MISSING, Call, Function, Item, Value, as_list, strings

_METHODS = {name: [name] for name in HTTP_METHODS} | {
    **{name: ["GET"] for name in ("api_route", "route", "add_api_route", "add_route")},
    **{name: ["WEBSOCKET"] for name in ("websocket", "add_api_websocket_route")},
}
_ROUTERS = ("fastapi.", "FastAPI", "APIRouter")


def read(tracer: PythonTracer) -> None:
    routing, dependencies = Routing(tracer.checkout.map), _Dependencies(tracer)
    warn = tracer.checkout.map.warn_at
    for call in tracer.calls_named(*_METHODS, "include_router", "mount"):
        router, handler = call.owner, call.decorates
        if call.name in HTTP_METHODS and not handler:
            continue
        child = call.argument(1, "app") if call.name == "mount" else call.argument(0, "router")
        if not is_instance(router, *_ROUTERS):
            if call.name == "include_router" or (handler and router is None):
                warn(call.location, UNKNOWN_APP)
            elif call.name == "mount" and is_instance(child, *_ROUTERS):
                routing.entries[call].append(Mount(None, child, [], call.location))
            continue
        checks = dependencies.listed(router) + dependencies.listed(call)
        if call.name in _METHODS:
            listed = call.argument(None, "methods") if call.name.endswith("route") else MISSING
            methods = _METHODS[call.name] if listed is MISSING else strings(listed) or [ANY_METHOD]
            checks += dependencies.of(handler or call.argument(1, "endpoint"))
            if handler:
                checks += guards([item for item in handler.decorators if item.call is not call])
            path = _with_prefix(router, call.string(0, "path"))
            routing.entries[router].append(Endpoint(path, methods, checks, call.location))
        elif not is_instance(child, *_ROUTERS):
            warn(call.location, "the routes of this mount are not in the checkout, or are built at run time")
        elif call.name == "mount":
            # A mounted app does not inherit its parent's dependencies.
            path = call.string(0, "path")
            routing.entries[router].append(Mount(path and path.rstrip("/"), child, [], call.location))
        else:
            path = _with_prefix(router, call.string(None, "prefix", ""))
            routing.entries[router].append(Mount(path, child, checks, call.location))
    apps = [call for call in tracer.calls if is_instance(call, "fastapi.", "FastAPI")]
    routing.add_to_map(routing.not_mounted(apps))


def _with_prefix(router: Call, path: str | None) -> str | None:
    prefix = router.string(None, "prefix", "") if "APIRouter" in library_names(router) else ""
    return None if prefix is None or path is None else prefix + path


class _Dependencies:
    def __init__(self, tracer: PythonTracer) -> None:
        self._tracer = tracer
        self._known: dict[Function, list[str]] = {}

    def listed(self, call: Call) -> list[str]:
        """The guards in a call's `dependencies` argument."""
        return self._guards([item.value for item in as_list(call.argument(None, "dependencies"))])

    def of(self, target: Value) -> list[str]:
        """The guards that a callable depends on, directly or through other dependencies."""
        if isinstance(target, Call):
            target = attribute(target.callee, "__call__")
        elif isinstance(target, Class):
            target = attribute(target, "__init__")
        if not isinstance(target, Function):
            return []
        if target not in self._known:
            self._known[target] = []  # This ends a cycle of dependencies.
            parameters = parts(field(target.node, "parameters"))
            nodes = [field(parameter, part) for parameter in parameters for part in ("type", "value")]
            self._known[target] = self._guards([self._tracer.evaluate(node, target.scope) for node in nodes])
        return self._known[target]

    def _guards(self, values: list[Value]) -> list[str]:
        labels = []
        for value in values:
            if isinstance(value, Call) and value.name == "Annotated":
                labels += self._guards([item.value for item in value.arguments])
            elif is_instance(value, "fastapi.", "Depends", "Security"):
                needed = value.item(0, "dependency") or Item(None, value.node)
                is_scheme = library_names(needed.value, "fastapi.security.")
                is_guard = is_scheme or guards([needed]) or "Security" in library_names(value)
                labels += [label(needed.node)] if is_guard else self.of(needed.value)
        return list(dict.fromkeys(labels))
