"""The shapes of the tools that follow Superlog's."""

from typing import Annotated, Literal
from uuid import UUID

from memory.wire.replies import Reply, at, via
from memory.wire.values import CategoryName, Content, Paths, StatusName, Time, Title

# What these tools call a memory's fields.
NAMES = {"category": "kind", "content": "body"}


class AgentMemory(Reply):
    id: UUID
    kind: Annotated[CategoryName, at("category")]
    project_id: Annotated[UUID | None, at("scope.project_id")]
    title: Title
    body: Annotated[Content, at("content")]
    status: StatusName
    source: Annotated[Literal["user"], via(lambda source: "user")]
    created_at: Time
    updated_at: Time
    paths: Paths
    expires_at: Time | None
