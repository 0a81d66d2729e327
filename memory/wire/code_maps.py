from collections.abc import Iterable
from typing import Annotated

from typing_extensions import TypedDict

from accounts.actor import Actor
from memory.core.files.code_maps import Mapped
from memory.models import CodeMap, Scope
from memory.rules import paths
from memory.rules.map_changes import Vanished
from memory.rules.map_shape import MapData
from memory.wire.review import ReviewItem, review_items
from memory.wire.values import Time, stated, time


class MapSummary(TypedDict):
    repo: str
    version: int
    updatedAt: Time
    pages: Annotated[list[str], stated("The paths of its knowledge files.")]


class MapList(TypedDict):
    maps: list[MapSummary]


class MapReply(MapSummary):
    map: MapData
    vanished: Annotated[list[Vanished], stated("What an earlier map had and this has not, newest first.")]


class MapWritten(MapReply):
    changed: Annotated[bool, stated("False if the same map was already stored.")]
    warnings: list[str]
    drift: Annotated[list[ReviewItem], stated("What this map puts in doubt that was not so before.")]


class MapDeleted(TypedDict):
    deleted: bool
    repo: str


def map_summary(code_map: CodeMap) -> MapSummary:
    return {
        "repo": code_map.repo,
        "version": code_map.version,
        "updatedAt": time(code_map.updated_at),
        "pages": [paths.code_path(code_map.repo, page) for page in paths.CODE_PAGES],
    }


def map_list(code_maps: Iterable[CodeMap]) -> MapList:
    return {"maps": [map_summary(code_map) for code_map in code_maps]}


def map_reply(code_map: CodeMap) -> MapReply:
    return {**map_summary(code_map), "map": code_map.data, "vanished": code_map.vanished}


def map_written(actor: Actor, scope: Scope, mapped: Mapped) -> MapWritten:
    return {
        **map_reply(mapped.code_map),
        "changed": mapped.changed,
        "warnings": mapped.warnings,
        "drift": review_items(actor, [(scope, item) for item in mapped.drift]),
    }
