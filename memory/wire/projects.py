"""The JSON replies about projects."""

from typing import Annotated
from uuid import UUID

from memory.models import Scope
from memory.wire.values import Budget, OrNull, Reply, at


class ProjectJson(Reply):
    id: UUID
    short_id: str
    name: str
    url: OrNull
    project_type: str


class ProjectDetails(ProjectJson):
    description: str
    max_memories: Annotated[int, at("scope.max_memories")]
    hold_learned: Annotated[bool, at("scope.hold_learned")]
    briefing_budget: Annotated[Budget, at("scope.briefing_budget")]
    review_after_days: Annotated[int, at("scope.review_after_days")]
    language: Annotated[str, at("scope.language")]


class ProjectList(Reply):
    projects: list[ProjectJson]


class ProjectReply(Reply):
    project: ProjectDetails


def project_reply(scope: Scope) -> ProjectReply:
    return ProjectReply(project=ProjectDetails.of(scope.project, scope=scope))
