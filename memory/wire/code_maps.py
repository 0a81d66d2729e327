from typing import Annotated

from memory.common import knowledge_paths
from memory.common.map_changes import Vanished
from memory.common.map_shape import MapData
from memory.wire.replies import Reply, at, via
from memory.wire.review import ReviewItem
from memory.wire.values import Time, stated


def _pages(repo: str) -> list[str]:
    return [knowledge_paths.code_path(repo, page) for page in knowledge_paths.CODE_PAGES]


class MapSummary(Reply):
    repo: str
    version: int
    updated_at: Time
    pages: Annotated[list[str], stated("The paths of its knowledge files."), at("repo"), via(_pages)]


class MapList(Reply):
    maps: list[MapSummary]


class MapReply(MapSummary):
    map: Annotated[MapData, at("data")]
    vanished: Annotated[list[Vanished], stated("What an earlier map had and this has not, newest first.")]


class MapWritten(MapReply):
    changed: Annotated[bool, stated("False if the same map was already stored.")]
    warnings: list[str]
    drift: Annotated[list[ReviewItem], stated("What this map puts in doubt that was not so before.")]


class MapDeleted(Reply):
    deleted: bool
    repo: str
