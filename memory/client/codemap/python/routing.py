"""What the Python route readers share: recognizing guards, and joining nested routers into full paths.

A guard is a decorator, mixin or dependency that checks identity or permission. It is recognized by name.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from memory.client.codemap.python.program import Program
from memory.client.codemap.python.scopes import Expr, Scope

_GUARD = re.compile(
    r"auth(?!or(?!i[sz]))|permission|passes_?test|jwt|api_?key|superuser|sudo|bearer|current_?\w*(user|admin)"
    r"|(login|admin|staff|member|roles?|token|scopes?|user)_?(required|only|accepted)"
    r"|(require[sd]?|verify|check|validate)_?(login|admin|staff|role|token|scope|user|key)",
    re.IGNORECASE,
)
_NO_GUARD = re.compile(
    r"exempt|not_required|^(no|skip)_|(service|repo|repository|settings|config|client|form|_classes)$",
    re.IGNORECASE,
)


def is_guard(name: str) -> bool:
    return bool(_GUARD.search(name)) and not _NO_GUARD.search(name)


def guards(candidates: Iterable[Expr]) -> list[str]:
    return [expr.label for expr in candidates if is_guard(expr.last_name)]


HTTP_METHODS = ("get", "post", "put", "patch", "delete", "head", "options", "trace")
MAX_STEPS = 100_000
UNKNOWN_APP = "prefix unresolved: the app that takes these routes is unknown"


@dataclass(frozen=True)
class Endpoint:
    """A route relative to its router. `path` is None if it could not be worked out."""

    methods: list[str]
    path: str | None
    guards: list[str]
    at: Expr


@dataclass(frozen=True)
class Mount:
    """One router included in another. `prefix` is None if it could not be worked out."""

    router: object
    prefix: str | None
    guards: list[str]
    at: Expr


def decorated(call: Expr) -> Scope | None:
    """The function that this call decorates."""
    decorator = call.node.parent
    holder = decorator.parent if decorator and decorator.type == "decorator" else None
    definition = holder.child_by_field_name("definition") if holder else None
    return call.scope.inner(definition) if definition else None


class Routing:
    def __init__(self, program: Program, join: Callable[[str, str], str] = str.__add__) -> None:
        self.entries: dict[object, list[Endpoint | Mount]] = defaultdict(list)
        self._program = program
        self._join = join

    def mounted(self) -> set[object]:
        return {
            entry.router for entries in self.entries.values() for entry in entries if isinstance(entry, Mount)
        }

    def report(self, roots: dict[object, list[str]]) -> None:
        """Adds the routes under each root app to the map, and warns of routers that no root includes.

        `roots` maps each app to the guards that apply to all of its routes.
        """
        pending: list[tuple[object, str, list[str], frozenset[object]]]
        pending = [(root, "", guards, frozenset([root])) for root, guards in roots.items()]
        steps = 0
        while pending:
            router, prefix, guards, above = pending.pop()
            for entry in self.entries.get(router, []):
                steps += 1
                if steps > MAX_STEPS:
                    self._program.warn(entry.at, f"stopped after {MAX_STEPS:,} routes and includes")
                    return
                inherited = list(dict.fromkeys(guards + entry.guards))
                if isinstance(entry, Endpoint):
                    if entry.path is None:
                        self._program.warn(entry.at, "path unresolved, so this route is left out")
                        continue
                    path = "/" + self._join(prefix, entry.path).removeprefix("/")
                    self._program.map.add_route(entry.methods, path, inherited, *entry.at.location)
                elif entry.prefix is None:
                    self._program.warn(entry.at, "prefix unresolved, so the routes under it are left out")
                elif entry.router in above:
                    self._program.warn(entry.at, "this include leads back to itself, and is not followed")
                else:
                    below = self._join(prefix, entry.prefix)
                    pending.append((entry.router, below, inherited, above | {entry.router}))
        placed = self.mounted() | roots.keys()
        for router, entries in self.entries.items():
            if entries and router not in placed:
                self._program.warn(entries[0].at, "prefix unresolved: no app is seen to include these routes")
