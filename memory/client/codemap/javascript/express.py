"""Reads Express routes, by walking each app's middleware and routers in the order that they were added."""

import re
from dataclasses import dataclass, field

from tree_sitter import Node

from memory.client.codemap.builder import ANY_METHOD, MapBuilder
from memory.client.codemap.checkout import Checkout, line
from memory.client.codemap.javascript import syntax
from memory.client.codemap.javascript.syntax import guard_name
from memory.client.codemap.javascript.tracer import Tracer
from memory.client.codemap.javascript.values import Call, External, Function, Item, flattened, strings

MAX_LAYERS = 200_000

_PACKAGE = re.compile(r"express|express-promise-router")
_METHODS = {name: name.upper() for name in ("get", "post", "put", "patch", "delete", "head", "options")}
_METHODS["all"] = ANY_METHOD
_VERBS = "|".join([*_METHODS, "route"]).encode()
_BUILDS_ROUTES = re.compile(rb"express\(|Router\(|\.use\(|\(app[,)]|\.(?:%s)\(\s*['\"`]/" % _VERBS)
_LOOKS_LIKE_ROUTE = re.compile(rb"(?:\bapp|[rR]outer)\.(%s)\(\s*['\"`]/" % _VERBS)
_RETURNS_STRING = {"get", "getOrThrow", "replace", "trim", "concat", "toString", "asString", "format"}


@dataclass
class _Layer:
    """One call of `use`, `get`, `post` and so on. `method` is None for `use`, and `paths` if unknown."""

    call: Call
    paths: list[str] | None
    handlers: list[Item]
    method: str | None = None


@dataclass(eq=False)
class _Router:
    is_app: bool
    layers: list[_Layer] = field(default_factory=list)


# A guard, with the path under which it applies.
_Guards = list[tuple[str, str]]


def read(checkout: Checkout) -> None:
    tracer = Tracer(checkout)
    if not tracer.follow(_PACKAGE, _BUILDS_ROUTES):
        return
    routers = _Routers(checkout.map)
    for call in tracer.calls:
        routers.record(call)
    routers.list_routes()
    _warn_of_untraced(checkout, {(call.file, syntax.call_line(call.node)) for call in tracer.calls})


class _Routers:
    def __init__(self, builder: MapBuilder) -> None:
        self._map = builder
        self._routers: dict[External, _Router] = {}
        self._chains: dict[External, tuple[_Router, list[str] | None]] = {}
        self._listed: set[Node] = set()
        self._layers_left = MAX_LAYERS

    def record(self, call: Call) -> None:
        callee, name = call.callee, call.callee.name
        if _PACKAGE.fullmatch(callee.package) and (callee.owner is None or name == "Router"):
            self._routers[call.result] = _Router(is_app=callee.package == "express" and name != "Router")
        elif callee.owner in self._chains and name in _METHODS:
            router, paths = self._chains[call.result] = self._chains[callee.owner]
            router.layers.append(_Layer(call, paths, flattened(call.arguments), _METHODS[name]))
        elif callee.owner in self._routers and call.arguments:
            router, paths = self._routers[callee.owner], strings(call.argument(0))
            if name == "route":
                self._chains[call.result] = router, paths
                return
            self._routers[call.result] = router
            handlers = flattened(call.arguments[1:])
            if name == "use" and paths is None and (not handlers or self._is_middleware(call.arguments[0])):
                router.layers.append(_Layer(call, [""], flattened(call.arguments)))
            elif handlers and (name == "use" or name in _METHODS):
                router.layers.append(_Layer(call, paths, handlers, _METHODS.get(name)))

    def list_routes(self) -> None:
        routers = list(dict.fromkeys(self._routers.values()))
        layers = [(router, layer) for router in routers for layer in router.layers]
        mounted = {
            self._router(item) for router, layer in layers for item in layer.handlers if not layer.method
        }
        for router in routers:
            if router.is_app and router not in mounted:
                self._walk([router], "", [])
        warned = set()
        for router, layer in layers:
            if layer.method and layer.call.node not in self._listed and router not in warned:
                warned.add(router)
                self._warn(layer, "prefix unresolved, so this router's routes are left out")

    def _router(self, item: Item) -> _Router | None:
        return self._routers.get(item.value) if isinstance(item.value, External) else None

    def _is_middleware(self, first: Item) -> bool:
        """Whether the first argument of `use` is a middleware. If in doubt, it is assumed to be a path."""
        item = next(iter(flattened([first])), first)
        value = item.value
        if isinstance(value, Function) or self._router(item):
            return True
        if isinstance(value, External) and not value.name and value.owner:
            return value.owner.name not in _RETURNS_STRING
        return bool(guard_name(item.node)) and not re.search(rb"(?i)path|prefix|url", item.node.text or b"")

    def _walk(self, trail: list[_Router], prefix: str, inherited: _Guards) -> None:
        guards = list(inherited)
        for layer in trail[-1].layers:
            self._layers_left -= 1
            if self._layers_left < 0:
                self._map.warn(layer.call.file, "too many mounts to follow, so some routes are left out")
                return
            if layer.paths is None and layer.method:
                self._listed.add(layer.call.node)
                self._warn(layer, "path unresolved, so this route is left out")
            elif layer.paths is None and any(map(self._router, layer.handlers)):
                self._warn(layer, "prefix unresolved, so the routes mounted here are left out")
            for path in layer.paths or []:
                full = _join(prefix, path)
                if layer.method:
                    self._route(layer, full, guards)
                    continue
                for item in layer.handlers:
                    if router := self._router(item):
                        if router not in trail:
                            self._walk([*trail, router], full, guards)
                    elif guard := guard_name(item.node):
                        guards.append((full, guard))

    def _route(self, layer: _Layer, path: str, guards: _Guards) -> None:
        self._listed.add(layer.call.node)
        own = [guard_name(item.node) for item in layer.handlers]
        if layer.method == ANY_METHOD and own and all(own):
            guards += [(path if "*" in path else f"{path}$", guard) for guard in filter(None, own)]
            return
        # The last handler answers the request, so it is a guard only if it is a call such as `auth(handler)`.
        if own and layer.handlers[-1].node.type != "call_expression":
            own.pop()
        # `app.options("*", cors())` answers browsers' preflight requests, and is no endpoint.
        if layer.method == "OPTIONS" and "*" in path:
            return
        names = [guard for under, guard in guards if _covers(under, path)] + list(filter(None, own))
        location = layer.call.file, syntax.call_line(layer.call.node)
        self._map.add_route([layer.method or ANY_METHOD], path, names, *location)

    def _warn(self, layer: _Layer, message: str) -> None:
        self._map.warn(layer.call.file, message, syntax.call_line(layer.call.node))


def _join(prefix: str, path: str) -> str:
    return "/" + "/".join(filter(None, f"{prefix}/{path}".split("/")))


def _covers(under: str, path: str) -> bool:
    """Whether a guard applies to `path`. `under` is its path prefix, or an exact path if it ends in `$`."""
    if "*" in under:
        return path.startswith(under.partition("*")[0].rstrip("{"))
    return under == f"{path}$" or f"{path}/".startswith(f"{under.rstrip('/')}/")


def _warn_of_untraced(checkout: Checkout, traced: set[tuple[str, int]]) -> None:
    """Warns of calls that look like routes, on a router that the tracer could not follow."""
    for path in checkout.files(*syntax.SUFFIXES):
        source = checkout.source(path)
        if not _LOOKS_LIKE_ROUTE.search(source) or not (root := checkout.tree(path)):
            continue
        for match in _LOOKS_LIKE_ROUTE.finditer(source):
            name = root.descendant_for_byte_range(*match.span(1))
            if name and name.type == "property_identifier" and (path, line(name)) not in traced:
                checkout.map.warn(path, "prefix unresolved, so this router's routes are left out", line(name))
                break
