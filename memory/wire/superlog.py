"""The shapes of the tools that follow Superlog's."""

from typing import Literal

from typing_extensions import TypedDict

from memory.models import Memory
from memory.wire.values import CategoryName, Content, Id, StatusName, Time, Title, time

# What these tools call a memory's fields.
NAMES = {"category": "kind", "content": "body"}


class AgentMemory(TypedDict):
    id: Id
    kind: CategoryName
    projectId: Id | None
    title: Title
    body: Content
    status: StatusName
    source: Literal["user"]
    createdAt: Time
    updatedAt: Time


def agent_memory(memory: Memory) -> AgentMemory:
    project_id = memory.scope.project_id
    return {
        "id": str(memory.pk),
        "kind": memory.category,
        "projectId": str(project_id) if project_id else None,
        "title": memory.title,
        "body": memory.content,
        "status": memory.status,
        "source": "user",
        "createdAt": time(memory.created_at),
        "updatedAt": time(memory.updated_at),
    }
