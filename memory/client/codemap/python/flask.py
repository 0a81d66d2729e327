"""Reads Flask's routes from apps, blueprints and class-based views."""

from collections import defaultdict
from collections.abc import Iterator

from memory.client.codemap.builder import ANY_METHOD
from memory.client.codemap.python.tracer import PythonTracer
from memory.client.codemap.python.values import Class, attribute, guards, is_guard, is_instance, library_names
from memory.client.codemap.routing import HTTP_METHODS, UNKNOWN_APP, Endpoint, Mount, Routing
from memory.client.codemap.values import MISSING, Call, External, Function, as_list, strings


def read(tracer: PythonTracer) -> None:
    routing, warn = Routing(tracer.checkout.map, _join), tracer.checkout.map.warn_at
    hooks = _before_request_guards(tracer)
    for call in tracer.calls_named("route", *HTTP_METHODS, "add_url_rule", "register_blueprint"):
        owner, rule = call.owner, call.string(0, "rule")
        if call.name in HTTP_METHODS and not call.decorates:
            continue
        if not is_instance(owner, "flask.", "Flask", "Blueprint"):
            if call.name in ("register_blueprint", "add_url_rule"):
                warn(call.location, UNKNOWN_APP)
        elif call.name != "register_blueprint":
            for methods, checks in _methods_and_guards(call):
                endpoint = Endpoint(rule, methods or ["GET"], hooks[owner] + checks, call.location)
                routing.entries[owner].append(endpoint)
        elif is_instance(child := call.argument(0, "blueprint"), "flask.", "Blueprint"):
            # A prefix given at registration replaces the blueprint's own.
            prefix = call.string(None, "url_prefix", child.string(5, "url_prefix", ""))
            routing.entries[owner].append(Mount(prefix, child, hooks[owner], call.location))
        else:
            warn(call.location, "this blueprint is not in the checkout, or is built at run time")
    for call in tracer.calls_named("add_resource", "add_namespace"):
        if extension := library_names(call.owner, "flask_"):
            warn(call.location, f"the routes of this extension's {extension[0]} are not read")
    routing.add_to_map(app for app in tracer.calls if is_instance(app, "flask.", "Flask"))


def _join(prefix: str, rule: str) -> str:
    return f"{prefix.rstrip('/')}/{rule.lstrip('/')}" if rule else prefix


def _before_request_guards(tracer: PythonTracer) -> dict[Call, list[str]]:
    """The guards that `@before_request` functions add to each app or blueprint."""
    hooks: dict[Call, list[str]] = defaultdict(list)
    for function in tracer.functions:
        for decorator in function.decorators:
            match decorator.value:
                case External(name="before_request", owner=Call() as owner):
                    hooks[owner] += guards(function.decorators) + list(filter(is_guard, [function.name]))
    return hooks


def _methods_and_guards(call: Call) -> Iterator[tuple[list[str], list[str]]]:
    """Yields the methods and guards of a route. A class-based view has one pair for each of its methods."""
    listed = call.argument(None, "methods")
    methods = [] if listed is MISSING else strings(listed) or [ANY_METHOD]
    if handler := call.decorates:
        # The route registers the function before the decorators above it apply, so those do not guard it.
        below = [item for item in handler.decorators if item.node.start_byte > call.node.start_byte]
        yield [call.name] if call.name in HTTP_METHODS else methods, guards(below)
        return
    given = call.item(2, "view_func")
    view, checks = given and given.value, []
    if given and given.call and is_guard(given.call.name):
        view, checks = given.call.argument(0), [given.call.name]
    match view:
        case Call(name="as_view", owner=Class() as cls):
            checks += guards(as_list(attribute(cls, "decorators")))
            defined = [name for name in HTTP_METHODS if isinstance(attribute(cls, name), Function)]
            for method in methods or strings(attribute(cls, "methods")) or defined or ["GET"]:
                function = attribute(cls, method.lower())
                own = guards(function.decorators) if isinstance(function, Function) else []
                yield [method], checks + own
        case Function():
            yield methods, checks + guards(view.decorators)
        case _ if call.name == "add_url_rule":
            yield methods, checks
