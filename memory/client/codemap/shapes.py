"""What a code map holds, and the collector that readers fill."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from memory.common.code_maps import NO_AUTH

ANY_METHOD = "ANY"


@dataclass(frozen=True)
class Route:
    methods: list[str]
    path: str
    file: str
    line: int
    auth: str = NO_AUTH


@dataclass(frozen=True)
class Model:
    name: str
    fields: list[str]
    file: str
    line: int


@dataclass(frozen=True)
class Component:
    name: str
    file: str
    line: int


@dataclass
class Collector:
    """Takes findings in any order, and any number of times."""

    routes: list[Route] = field(default_factory=list)
    models: list[Model] = field(default_factory=list)
    components: list[Component] = field(default_factory=list)
    warnings: set[str] = field(default_factory=set)

    def add(self, found: Route | Model | Component) -> None:
        if isinstance(found, Route):
            self.routes.append(replace(found, methods=sorted({name.upper() for name in found.methods})))
        elif isinstance(found, Model):
            self.models.append(replace(found, fields=list(dict.fromkeys(found.fields))))
        else:
            self.components.append(found)

    def warn(self, file: str, message: str, line: int | None = None) -> None:
        self.warnings.add(f"{file}:{line}: {message}" if line else f"{file}: {message}")

    def as_json(self) -> dict[str, Any]:
        return {
            "routes": _listed(self.routes, "path", "methods", "file", "line", "auth"),
            "models": _listed(self.models, "name", "file", "line", "fields"),
            "components": _listed(self.components, "name", "file", "line"),
            "warnings": sorted(self.warnings),
        }


def _listed(found: list[Route] | list[Model] | list[Component], *order: str) -> list[dict[str, Any]]:
    distinct = {repr(item): asdict(item) for item in found}
    return sorted(distinct.values(), key=lambda item: [item[key] for key in order])
