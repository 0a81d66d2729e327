"""Routers mounted on routers, and the full paths that result."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from memory.client.codemap.python.guards import describe
from memory.client.codemap.python.scopes import Expr, Scope
from memory.client.codemap.shapes import Collector, Route

HTTP_METHODS = ("get", "post", "put", "patch", "delete", "head", "options", "trace")
MAX_STEPS = 100_000
UNKNOWN_APP = "prefix unresolved: the app that takes these routes is unknown"


@dataclass(frozen=True)
class Endpoint:
    methods: list[str]
    path: str | None
    guards: list[str]
    at: Expr


@dataclass(frozen=True)
class Mount:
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
    def __init__(self, found: Collector, join: Callable[[str, str], str] = str.__add__) -> None:
        self.entries: dict[object, list[Endpoint | Mount]] = defaultdict(list)
        self._found = found
        self._join = join

    def warn(self, at: Expr, message: str) -> None:
        self._found.warn(at.scope.file, message, at.place[1])

    def mounted(self) -> set[object]:
        return {
            entry.router for entries in self.entries.values() for entry in entries if isinstance(entry, Mount)
        }

    def report(self, roots: dict[object, list[str]]) -> None:
        """Adds the routes under each root, which comes with its guards, and warns of the rest."""
        pending: list[tuple[object, str, list[str], frozenset[object]]]
        pending = [(root, "", guards, frozenset([root])) for root, guards in roots.items()]
        steps = 0
        while pending:
            router, prefix, guards, above = pending.pop()
            for entry in self.entries.get(router, []):
                steps += 1
                if steps > MAX_STEPS:
                    self.warn(entry.at, f"stopped after {MAX_STEPS:,} routes and includes")
                    return
                inherited = list(dict.fromkeys(guards + entry.guards))
                if isinstance(entry, Endpoint):
                    self._add(entry, prefix, inherited)
                elif entry.prefix is None:
                    self.warn(entry.at, "prefix unresolved, so the routes under it are left out")
                elif entry.router in above:
                    self.warn(entry.at, "this include leads back to itself, and is not followed")
                else:
                    below = self._join(prefix, entry.prefix)
                    pending.append((entry.router, below, inherited, above | {entry.router}))
        placed = self.mounted() | roots.keys()
        for router, entries in self.entries.items():
            if entries and router not in placed:
                self.warn(entries[0].at, "prefix unresolved: no app is seen to include these routes")

    def _add(self, endpoint: Endpoint, prefix: str, guards: list[str]) -> None:
        if endpoint.path is None:
            self.warn(endpoint.at, "path unresolved, so this route is left out")
            return
        path = self._join(prefix, endpoint.path)
        path = path if path.startswith("/") else f"/{path}"
        self._found.add(Route(endpoint.methods, path, *endpoint.at.place, describe(guards)))
