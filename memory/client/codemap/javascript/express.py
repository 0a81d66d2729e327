"""Reads Express routes, and the middleware that guards them."""

import re

from memory.client.codemap.builder import ANY_METHOD
from memory.client.codemap.checkout import Checkout
from memory.client.codemap.javascript.syntax import SUFFIXES, guard_name
from memory.client.codemap.javascript.tracer import JavaScriptTracer
from memory.client.codemap.routing import HTTP_METHODS, UNKNOWN_PREFIX, Endpoint, Middleware, Mount, Routing
from memory.client.codemap.syntax import line
from memory.client.codemap.values import Call, Function, Item, Location, Value, strings

_PACKAGE = re.compile(r"express|express-promise-router")
_MAKES_ROUTER = re.compile(r"express(-promise-router)?(\.Router)?\(\)")
_METHODS = {name: name for name in HTTP_METHODS} | {"all": ANY_METHOD}
_VERBS = "|".join([*_METHODS, "route"]).encode()
_BUILDS_ROUTES = re.compile(rb"express\(|Router\(|\.use\(|\(app[,)]|\.(?:%s)\(\s*['\"`]/" % _VERBS)
_LOOKS_LIKE_ROUTE = re.compile(rb"(?:\bapp|[rR]outer)\.(%s)\(\s*['\"`]/" % _VERBS)
_UNKNOWN_PATH: list[str | None] = [None]
_RETURNS_STRING = {"get", "getOrThrow", "replace", "trim", "concat", "toString", "asString", "format"}


def read(checkout: Checkout) -> None:
    tracer = JavaScriptTracer(checkout)
    if not tracer.follow(_PACKAGE, _BUILDS_ROUTES):
        return
    routers = _Routers(Routing(checkout.map, _join))
    for call in tracer.calls:
        routers.record(call)
    apps = [call for call in tracer.calls if call.path == "express()"]
    routers.routing.add_to_map(routers.routing.not_mounted(apps))
    _warn_of_untraced(checkout, {call.location for call in tracer.calls})


class _Routers:
    def __init__(self, routing: Routing) -> None:
        self.routing = routing
        # The router that each call returns. A router's methods return it, so that they can be chained.
        self._routers: dict[object, Call] = {}
        # The same for a chain such as `router.route("/a").get(...)`, together with its paths.
        self._chains: dict[object, tuple[Call, list[str]]] = {}

    def record(self, call: Call) -> None:
        if _MAKES_ROUTER.fullmatch(call.path):
            self._routers[call] = call
        elif call.owner in self._chains and call.name in _METHODS:
            router, paths = self._chains[call] = self._chains[call.owner]
            self._add_route(router, call, paths, _flattened(call.arguments))
        elif call.owner in self._routers and call.arguments:
            router, paths = self._routers[call.owner], strings(call.argument(0))
            if call.name == "route":
                self._chains[call] = router, paths
                return
            self._routers[call] = router
            handlers = _flattened(call.arguments[1:])
            if call.name in _METHODS and handlers:
                self._add_route(router, call, paths, handlers)
            elif call.name == "use" and not paths and (not handlers or self._is_handler(call.arguments[0])):
                self._use(router, call, [""], _flattened(call.arguments))
            elif call.name == "use":
                self._use(router, call, paths, handlers)

    def _router(self, value: Value) -> Call | None:
        return self._routers.get(value) if isinstance(value, Call) else None

    def _is_handler(self, first: Item) -> bool:
        """Whether the first argument of `use` is a middleware or router. If in doubt, it is a path."""
        item = next(iter(_flattened([first])), first)
        if isinstance(item.value, Function) or self._router(item.value):
            return True
        if isinstance(item.value, Call):
            return item.value.name not in _RETURNS_STRING
        return bool(guard_name(item.node)) and not re.search(rb"(?i)path|prefix|url", item.node.text or b"")

    def _use(self, router: Call, call: Call, paths: list[str], handlers: list[Item]) -> None:
        entries = self.routing.entries[router]
        for item in handlers:
            if child := self._router(item.value):
                entries += [Mount(path, child, [], call.location) for path in paths or _UNKNOWN_PATH]
            elif guard := guard_name(item.node):
                entries += [Middleware(path, guard) for path in paths]

    def _add_route(self, router: Call, call: Call, paths: list[str], handlers: list[Item]) -> None:
        entries = self.routing.entries[router]
        names = [guard_name(item.node) or "" for item in handlers]
        # `app.all("/admin/*", requireLogin)` only guards other routes.
        if call.name == "all" and paths and names and all(names):
            entries += [Middleware(path, guard, exact=True) for path in paths for guard in names]
            return
        # The last handler answers the request, so it is a guard only if it is a call such as `auth(handler)`.
        if names and handlers[-1].node.type != "call_expression":
            names.pop()
        guards = list(filter(None, names))
        for path in paths or _UNKNOWN_PATH:
            # `app.options("*", cors())` answers browsers' preflight requests, and is not a route of the app.
            if not (call.name == "options" and path and "*" in path):
                entries.append(Endpoint(path, [_METHODS[call.name]], guards, call.location))


def _flattened(items: list[Item], depth: int = 3) -> list[Item]:
    flat = []
    for item in items:
        flat += _flattened(item.value, depth - 1) if isinstance(item.value, list) and depth else [item]
    return flat


def _join(prefix: str, path: str) -> str:
    return "/" + "/".join(filter(None, f"{prefix}/{path}".split("/")))


def _warn_of_untraced(checkout: Checkout, traced: set[Location]) -> None:
    """Warns of calls that look like routes, on a router that the tracer could not follow."""
    for path in checkout.files(*SUFFIXES):
        source = checkout.source(path)
        if not _LOOKS_LIKE_ROUTE.search(source) or not (root := checkout.tree(path)):
            continue
        for match in _LOOKS_LIKE_ROUTE.finditer(source):
            name = root.descendant_for_byte_range(*match.span(1))
            if name and name.type == "property_identifier" and (path, line(name)) not in traced:
                checkout.map.warn_at((path, line(name)), UNKNOWN_PREFIX)
                break
