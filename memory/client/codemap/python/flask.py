"""Reads Flask's routes from apps, blueprints and class-based views."""

from collections import defaultdict
from collections.abc import Iterator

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
    is_guard,
)
from memory.client.codemap.python.scopes import Call, Expr, Member, Scope, strings


def read(program: Program) -> None:
    routing = Routing(program, _join)
    hooks = _before_request(program)
    for call in program.calls("route", *HTTP_METHODS, "add_url_rule", "register_blueprint"):
        name, handler = call.last_name, decorated(call)
        if name in HTTP_METHODS and not handler:
            continue
        owner = program.receiver(call)
        if not program.is_instance(owner, "flask.", "Flask", "Blueprint"):
            if name in ("register_blueprint", "add_url_rule"):
                program.warn(call, UNKNOWN_APP)
        elif name != "register_blueprint":
            routing.entries[owner] += _endpoints(program, call, handler)
        elif program.is_instance(
            child := program.value(call.argument("blueprint", 0)), "flask.", "Blueprint"
        ):
            # A prefix given at registration replaces the blueprint's own.
            prefix = program.string(call.argument("url_prefix") or child.argument("url_prefix", 5), "")
            routing.entries[owner].append(Mount(child, prefix, hooks[child], call))
        else:
            program.warn(call, "this blueprint is not in the checkout, or is built at run time")
    for call in program.calls("add_resource", "add_namespace"):
        if extension := program.library_names(program.receiver(call), "flask_"):
            program.warn(call, f"the routes of this extension's {extension[0]} are not read")
    routing.report(
        {app: hooks[app] for app in routing.entries if program.is_instance(app, "flask.", "Flask")}
    )


def _join(prefix: str, rule: str) -> str:
    return f"{prefix.rstrip('/')}/{rule.lstrip('/')}" if rule else prefix


def _before_request(program: Program) -> dict[object, list[str]]:
    """The guards that `@before_request` functions add to each app or blueprint."""
    hooks: dict[object, list[str]] = defaultdict(list)
    for module in program.modules.scopes.values():
        for node, _ in module.statements():
            hook = Expr(node.named_children[0], module) if node.type == "decorator" else None
            if not hook or hook.last_name != "before_request":
                continue
            owner, function = program.value(hook.child("object")), decorated(hook)
            if function and isinstance(owner, Call):
                hooks[owner] += guards(function.decorators) + [function.name] * is_guard(function.name)
    return hooks


def _endpoints(program: Program, call: Expr, handler: Scope | None) -> Iterator[Endpoint]:
    name, path = call.last_name, program.string(call.argument("rule", 0))
    listed = call.argument("methods")
    methods = [name] if name in HTTP_METHODS else []
    if listed and not methods:
        methods = strings(program.value(listed)) or [ANY_METHOD]
    if handler:
        # The route registers the function before the decorators above it apply, so those do not guard it.
        below = [item for item in handler.decorators if item.node.start_byte > call.node.start_byte]
        yield Endpoint(methods or ["GET"], path, guards(below), call)
        return
    view_func = call.argument("view_func", 2)
    view, checks = program.value(view_func), []
    if view_func and view_func.node.type == "call" and is_guard(view_func.last_name):
        view, checks = program.value(view_func.argument("", 0)), [view_func.last_name]
    match view:
        case Call(callee=Member(Scope() as cls, "as_view")):
            for base in program.local_ancestry(cls):
                if (statement := base.assignments.get("decorators")) and (items := statement.child("right")):
                    checks += guards(items.items)
            methods = methods or strings(program.attribute(cls, "methods"))
            defined = [name for name in HTTP_METHODS if isinstance(program.attribute(cls, name), Scope)]
            for method in methods or defined or ["GET"]:
                function = program.attribute(cls, method.lower())
                own = guards(function.decorators) if isinstance(function, Scope) else []
                yield Endpoint([method], path, checks + own, call)
        case Scope():
            yield Endpoint(methods or ["GET"], path, checks + guards(view.decorators), call)
        case _ if name == "add_url_rule":
            yield Endpoint(methods or ["GET"], path, checks, call)
