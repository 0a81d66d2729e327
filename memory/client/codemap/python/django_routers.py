"""The routes that a REST framework router makes for a view set."""

import re
from collections import defaultdict
from collections.abc import Iterator

from memory.client.codemap.python.django_views import ACTION_METHODS, allowed, class_guards, inherited_actions
from memory.client.codemap.python.program import Program
from memory.client.codemap.python.routing import Endpoint
from memory.client.codemap.python.scopes import Expr, Scope, last_name, part
from memory.client.codemap.python.values import Call, argument, strings

_NAMED_GROUP = re.compile(r"\(\?P<(\w+)>(?:\\.|\[(?:\\.|[^]\\])*+\]|[^()\\\[]|\((?:\\.|[^()\\])*+\))*+\)")


def readable(pattern: str) -> str:
    """`^a/(?P<id>\\d+)/$` as `a/<id>/`. What has no plainer form stays a regular expression."""
    pattern = _NAMED_GROUP.sub(r"<\1>", pattern).removeprefix("^").removesuffix("$").removesuffix(r"\Z")
    return re.sub(r"\\([./-])", r"\1", pattern).replace("/?", "/")


def is_router(program: Program, value: object) -> bool:
    names = program.library_names(value, "rest_framework.")
    return isinstance(value, Call) and ("SimpleRouter" in names or "DefaultRouter" in names)


def registered(program: Program, router: Call, call: Expr) -> Iterator[Endpoint]:
    prefix, viewset = program.string(argument(call, "prefix", 0)), program.value(argument(call, "viewset", 1))
    if prefix is None or not isinstance(viewset, Scope):
        yield Endpoint([], None, [], call)
        return
    option = router.argument("trailing_slash", 0)
    slash = "" if option and option.node.type == "false" else "/"
    names = [
        name
        for key in ("lookup_url_kwarg", "lookup_field")
        for name in strings(program.attribute(viewset, key))
    ]
    lookup = f"<{names[0] if names else 'pk'}>"

    def path(detail: bool, tail: str = "") -> str:
        joined = "/".join(filter(None, [readable(prefix), lookup * detail, readable(tail)]))
        return joined and joined + slash

    inherited = inherited_actions(program, viewset)
    grouped: dict[tuple[str, tuple[str, ...]], list[str]] = defaultdict(list)
    for action, method in ACTION_METHODS.items():
        if action in inherited or isinstance(program.attribute(viewset, action), Scope):
            checks = tuple(class_guards(program, viewset, [action]))
            grouped[path(action not in ("list", "create")), checks] += allowed(program, viewset, [method])
    yield from (
        Endpoint(methods, where, list(checks), call)
        for (where, checks), methods in grouped.items()
        if methods
    )

    members = {
        name: program.attribute(viewset, name)
        for cls in program.local_lineage(viewset)
        for name in cls.bindings
    }
    decorators = [
        (name, item)
        for name, member in members.items()
        if isinstance(member, Scope)
        for item in member.decorators
    ]
    for name, decorator in decorators:
        if last_name(decorator.node) != "action":
            continue
        detail, tail = (
            argument(decorator, "detail", 1),
            program.string(argument(decorator, "url_path", 2), name),
        )
        methods = strings(program.value(argument(decorator, "methods", 0))) or ["get"]
        methods += [
            last_name(item.node) for _, item in decorators if part(item.node, "object") == f"{name}.mapping"
        ]
        where = path(detail.node.type == "true", tail) if detail and tail is not None else None
        yield Endpoint(methods, where, class_guards(program, viewset, [name], decorator), decorator)
