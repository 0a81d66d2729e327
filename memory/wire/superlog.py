"""The shapes of the tools that follow Superlog's."""

from typing import Annotated, Literal
from uuid import UUID

from memory.core.snapshot.entry import Marks
from memory.models import Memory
from memory.wire.memories import Marked
from memory.wire.values import CategoryName, Content, Paths, Reply, StatusName, Time, Title, at, via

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


class _MarkedAgentMemory(Marked, AgentMemory):
    pass


def listed(memory: Memory, marks: Marks | None) -> AgentMemory:
    """Only one that is in doubt departs from the shape that the other tools give."""
    return _MarkedAgentMemory.of(memory, marks=marks) if marks else AgentMemory.of(memory)
