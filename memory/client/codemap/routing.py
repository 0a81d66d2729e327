"""Joins nested routers into full paths, for every framework that has routers.

A *guard* is a decorator, mixin, dependency or middleware that checks the caller's identity or permission.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from memory.client.codemap.builder import MapBuilder
from memory.client.codemap.values import Location

HTTP_METHODS = ("get", "post", "put", "patch", "delete", "head", "options", "trace")
MAX_STEPS = 200_000
UNKNOWN_APP = "prefix unresolved: the app that these routes are added to is unknown"
UNKNOWN_PREFIX = "prefix unresolved, so this router's routes are left out"

Router = TypeVar("Router")


class Endpoint(NamedTuple):
    """A route. In all three kinds of entry, `path` is relative to the router, or None if it is unknown."""

    path: str | None
    methods: list[str]
    guards: list[str]
    at: Location


class Mount(NamedTuple):
    """A router that is included in another."""

    path: str | None
    router: object
    guards: list[str]
    at: Location


class Middleware(NamedTuple):
    """A guard for the routes that are added after it, under its path or, if `exact`, at that path only."""

    path: str
    guard: str
    exact: bool = False

    def covers(self, path: str) -> bool:
        if "*" in self.path:
            return path.startswith(self.path.partition("*")[0].rstrip("{"))
        return path == self.path if self.exact else f"{path}/".startswith(f"{self.path.rstrip('/')}/")


class Routing:
    """A reader fills `entries`, with any object as a router's key, and then calls `add_to_map`."""

    def __init__(self, builder: MapBuilder, join: Callable[[str, str], str] = str.__add__) -> None:
        self.entries: dict[object, list[Endpoint | Mount | Middleware]] = defaultdict(list)
        self._map, self._join = builder, join
        self._reached: set[Location] = set()
        self._steps_left = MAX_STEPS

    def not_mounted(self, routers: Iterable[Router]) -> list[Router]:
        entries = (entry for entries in self.entries.values() for entry in entries)
        mounted = {entry.router for entry in entries if isinstance(entry, Mount)}
        return [router for router in routers if router not in mounted]

    def add_to_map(self, apps: Iterable[object]) -> None:
        """Adds the routes that can be reached from these apps, and warns of the routers that cannot."""
        for app in apps:
            self._walk([app], "", [], [])
        for entries in self.entries.values():
            missed = (e.at for e in entries if isinstance(e, Endpoint) and e.at not in self._reached)
            if at := next(missed, None):
                self._map.warn_at(at, UNKNOWN_PREFIX)

    def _walk(self, routers: list[object], prefix: str, guards: list[str], outer: list[Middleware]) -> None:
        """Visits the last of `routers`, each of which is mounted in the one before it."""
        middleware = list(outer)
        for entry in self.entries.get(routers[-1], []):
            self._steps_left -= 1
            if isinstance(entry, Middleware):
                middleware.append(entry._replace(path=self._join(prefix, entry.path)))
            elif self._steps_left < 0:
                self._map.warn_at(entry.at, "too many routers to follow, so some routes are left out")
                return
            elif isinstance(entry, Endpoint):
                self._reached.add(entry.at)
                if entry.path is None:
                    self._map.warn_at(entry.at, "path unresolved, so this route is left out")
                    continue
                path = "/" + self._join(prefix, entry.path).removeprefix("/")
                covering = [each.guard for each in middleware if each.covers(path)]
                self._map.add_route(entry.methods, path, guards + covering + entry.guards, entry.at)
            elif entry.path is None:
                self._map.warn_at(entry.at, "prefix unresolved, so the routes under it are left out")
            elif entry.router in routers:
                self._map.warn_at(entry.at, "this router includes itself, which is not followed")
            else:
                below = self._join(prefix, entry.path)
                self._walk([*routers, entry.router], below, guards + entry.guards, middleware)
