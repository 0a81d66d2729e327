"""A code map as it is stored and sent."""

from typing import NotRequired

from typing_extensions import TypedDict

# A parser cannot see a proxy or a gateway, so it never calls a route public.
NO_AUTH = "none detected"


class Located(TypedDict):
    file: str
    line: int | None


class MappedRoute(Located):
    methods: list[str]
    path: str
    auth: str


class MappedModel(Located):
    name: str
    fields: list[str]


class MappedComponent(Located):
    name: str


class MapData(TypedDict):
    commit: NotRequired[str]
    # What was mapped: `name/folder@first commit`. The folder and the commit may be missing.
    repository: NotRequired[str]
    routes: list[MappedRoute]
    models: list[MappedModel]
    components: list[MappedComponent]
    warnings: list[str]
