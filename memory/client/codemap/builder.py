"""Collects what the readers find, in any order, into a sorted code map without duplicates."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from memory.client.codemap.values import Location
from memory.common.vocabulary import NO_AUTH

ANY_METHOD = "ANY"


class Model(NamedTuple):
    name: str
    fields: list[str]
    at: Location


class MapBuilder:
    def __init__(self) -> None:
        # The values in each tuple are in the order by which the map is sorted.
        self._routes: set[tuple[str, tuple[str, ...], str, int, str]] = set()
        self._models: set[tuple[str, str, int, tuple[str, ...]]] = set()
        self._components: set[tuple[str, str, int]] = set()
        self._warnings: set[str] = set()

    def add_route(self, methods: list[str], path: str, guards: list[str], at: Location) -> None:
        """`guards` names the checks of identity or permission that protect the route."""
        auth = ", ".join(dict.fromkeys(guards)) or NO_AUTH
        self._routes.add((path, tuple(sorted({name.upper() for name in methods})), *at, auth))

    def add_model(self, name: str, fields: Iterable[str], at: Location) -> None:
        self._models.add((name, *at, tuple(dict.fromkeys(fields))))

    def add_component(self, name: str, at: Location) -> None:
        self._components.add((name, *at))

    def warn(self, file: str, message: str) -> None:
        self._warnings.add(f"{file}: {message}")

    def warn_at(self, at: Location, message: str) -> None:
        self.warn(f"{at[0]}:{at[1]}", message)

    def as_json(self) -> dict[str, Any]:
        return {
            "routes": [
                {"methods": list(methods), "path": path, "file": file, "line": line, "auth": auth}
                for path, methods, file, line, auth in sorted(self._routes)
            ],
            "models": [
                {"name": name, "fields": list(fields), "file": file, "line": line}
                for name, file, line, fields in sorted(self._models)
            ],
            "components": [
                {"name": name, "file": file, "line": line} for name, file, line in sorted(self._components)
            ],
            "warnings": sorted(self._warnings),
        }
