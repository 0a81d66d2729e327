"""The MCP tools whose names and shapes follow Superlog's, for agents that were written for it."""

from typing import Annotated, Any, Literal
from uuid import UUID

from accounts.actor import Actor
from memory.common import knowledge_paths as paths
from memory.common.limits import ALWAYS_LOADED_CHARS
from memory.common.refusals import Invalid
from memory.common.rights import Right
from memory.core.access import organization_scope, visible_scopes
from memory.core.files import knowledge
from memory.core.memories import editing, reading
from memory.core.snapshot.entry import Marks
from memory.core.visibility import marks_in
from memory.mcp.paging import Offset, Result, list_page, text_page
from memory.mcp.tools import Effect, ProjectRef, chosen_project, tool
from memory.models import Memory, Scope
from memory.wire.inputs import MemoryPatch, NewMemory
from memory.wire.memories import Marked, MemoryCreated, MemoryEdited
from memory.wire.values import (
    CategoryName,
    Commands,
    Content,
    IdPrefix,
    Paths,
    Reply,
    Time,
    Title,
    at,
    doc,
    one_of,
    via,
)

# Superlog's names for a memory's fields.
NAMES = {"category": "kind", "content": "body"}


class AgentMemory(Reply):
    id: UUID
    kind: Annotated[CategoryName, at("category")]
    project_id: Annotated[UUID | None, at("scope.project_id")]
    title: Title
    body: Annotated[Content, at("content")]
    status: str
    source: Annotated[Literal["user"], via(lambda source: "user")]
    created_at: Time
    updated_at: Time
    paths: Paths
    commands: Commands
    expires_at: Time | None


class _MarkedAgentMemory(Marked, AgentMemory):
    pass


def listed(memory: Memory, marks: Marks | None) -> AgentMemory:
    """Add `marks` only to a memory that has any, so that all others keep Superlog's exact shape."""
    return _MarkedAgentMemory.of(memory, marks=marks) if marks else AgentMemory.of(memory)


ScopeName = Annotated[
    str,
    one_of(
        ["project", "organization"],
        "organization reaches every project's briefing. It needs an organization-wide key and no "
        "project_id, and is the default only then.",
    ),
]
Context = Annotated[
    str,
    doc(
        f"The whole new text, in Markdown, up to {ALWAYS_LOADED_CHARS:,} characters. Empty clears it.",
        maxLength=ALWAYS_LOADED_CHARS,
    ),
]


@tool(Right.READ, Effect.READS)
def list_agent_memories(actor: Actor, scope: Scope, offset: Offset = 0) -> Result:
    """List the facts (memories) that the team has saved for the project and for the whole organization
    (`projectId` is null), oldest first, archived ones too. Use it to find one to update or delete. Agents'
    notes are not listed. While `nextOffset` is not null there are more pages."""
    matches = reading.list_memories(actor, scope, status=reading.ALL, inherited=True)
    rows = matches.select_related("scope").defer("folded").reverse()
    marks = marks_in(actor, scope)
    return list_page("memories", rows, lambda row: listed(row, marks.get(str(row.pk))), offset=offset)


@tool(Right.WRITE, Effect.ADDS, names=NAMES, body=NewMemory)
def create_agent_memory(
    actor: Actor, scope: ScopeName = "", project_id: ProjectRef = "", **fields: Any
) -> Result:
    """Save a lasting fact on the team's behalf, with no review, for the whole organization or one project:
    see `scope`. Use it when a person asks you to; for what you found out yourself, use remember. When the
    slots are full, an older memory is archived (`prunedIds`) or the call is refused."""
    outcome = editing.create_memory(actor, _target_scope(actor, scope, project_id), **fields)
    return {**MemoryCreated.of(outcome).model_dump(), "memory": AgentMemory.of(outcome.memory)}


@tool(Right.WRITE, Effect.OVERWRITES, names=NAMES, body=MemoryPatch)
def update_agent_memory(actor: Actor, id: IdPrefix, project_id: ProjectRef = "", **changes: Any) -> Result:
    """Correct, archive or restore a memory of the project or the organization. Send only what should change;
    `body` replaces the whole text, and the old one is kept as a revision. Agents' notes cannot be edited."""
    if changes.keys() <= {"version"}:
        names = ", ".join(NAMES.get(name, name) for name in MemoryPatch.model_fields if name != "version")
        raise Invalid(f"There is nothing to change. Send one of: {names}.")
    outcome = editing.edit_memory(actor, _memory(actor, id, project_id), **changes)
    return {**MemoryEdited.of(outcome).model_dump(), "memory": AgentMemory.of(outcome.memory)}


@tool(Right.WRITE, Effect.OVERWRITES)
def delete_agent_memory(actor: Actor, id: IdPrefix, project_id: ProjectRef = "") -> Result:
    """Delete a memory of the project or the organization, when a person asks you to. It goes to the trash,
    from which only a person can restore it. To retire one that is merely outdated, archive it with
    update_agent_memory instead."""
    editing.delete(actor, [_memory(actor, id, project_id)])
    return {"ok": True}


@tool(Right.READ, Effect.READS)
def get_project_context(actor: Actor, scope: Scope, offset: Offset = 0) -> Result:
    """Read the team's description of the project: what it does, for whom, and its business rules. The
    briefing opens with this text, so call this only if it was cut there, or before you replace it."""
    return _context(knowledge.get_file(actor, scope, paths.CONTEXT).content, offset)


@tool(Right.WRITE, Effect.OVERWRITES, names={"content": "context"})
def set_project_context(actor: Actor, scope: Scope, context: Context) -> Result:
    """Replace all of the project's description, with which every briefing opens. Read it with
    get_project_context first, and send back the parts that should stay. For a single fact, save a memory."""
    written = knowledge.write_file(actor, scope, paths.CONTEXT, content=context)
    return _context(written.file.content, 0, warnings=written.warnings)


def _context(text: str, offset: int, **extra: object) -> Result:
    return text_page(text, lambda piece: {"projectContext": piece, **extra}, offset=offset)


def _target_scope(actor: Actor, name: str, project_id: str) -> Scope:
    match name or ("project" if project_id or actor.only_project_id else "organization"):
        case "project":
            return chosen_project(actor, project_id)
        case "organization" if project_id:
            raise Invalid(
                "scope is organization, but project_id names one project. Leave out scope to save this for "
                "that project, or project_id to save it for every project."
            )
        case "organization":
            return organization_scope(actor)
    raise Invalid("scope must be one of: project, organization.")


def _memory(actor: Actor, ref: str, project_id: str) -> Memory:
    if project_id:
        return reading.get_memory(actor, chosen_project(actor, project_id), ref, inherited=True)
    return reading.memory_among(actor, visible_scopes(actor), ref)
