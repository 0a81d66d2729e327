"""The MCP tools for projects, their memories and agents' notes."""

from functools import partial
from typing import Annotated, Any

from accounts.actor import Actor
from accounts.projects import visible_projects
from memory.common.rights import Right
from memory.common.vocabulary import Category, Importance, Status
from memory.core.memories import editing, notes, reading
from memory.core.visibility import marks_in
from memory.mcp.paging import PAGE_ROWS, Limit, Offset, Result, list_page
from memory.mcp.tools import Effect, tool
from memory.models import Scope
from memory.wire import memories as wire
from memory.wire.inputs import NewMemory, NewNote
from memory.wire.projects import ProjectJson
from memory.wire.values import IdPrefix, doc, one_of


@tool(Right.READ, Effect.READS)
def list_projects(actor: Actor, offset: Offset = 0) -> Result:
    """List the projects that your key covers; each has a memory of its own. If there are several, pass the
    shortId of the one you are working on to the other tools as project_id."""
    return list_page("projects", visible_projects(actor), ProjectJson.of, offset=offset)


StatusFilter = Annotated[
    str, one_of([Status.ACTIVE, Status.ARCHIVED, reading.ALL], "active by default. Archived is out of use.")
]


@tool(Right.READ, Effect.READS, names={"query": "q"})
def list_project_memories(
    actor: Actor,
    scope: Scope,
    q: Annotated[str, doc("Only those whose title or content has this exact text, in any case.")] = "",
    category: Annotated[str, one_of(Category, "Only those of this category.")] = "",
    importance: Annotated[str, one_of(Importance, "Only those of this importance.")] = "",
    status: StatusFilter = Status.ACTIVE,
    limit: Limit = PAGE_ROWS,
    offset: Offset = 0,
) -> Result:
    """List the facts (memories) that the team has saved for the project, in full, newest first. Use it to
    browse them, or to read what the briefing left out. Agents' notes and organization-wide memories are not
    listed. `count` is the number that match; while `nextOffset` is not null there are more pages."""
    matches = reading.list_memories(
        actor, scope, query=q, category=category, importance=importance, status=status
    )
    rows = matches.values(*wire.COLUMNS)
    totals = {"count": matches.count(), "maxMemories": scope.max_memories}
    present = partial(wire.listed, scope=scope, marks=marks_in(actor, scope))
    return list_page("memories", rows, present, offset=offset, limit=limit, **totals)


@tool(Right.WRITE, Effect.ADDS, body=NewMemory)
def create_project_memory(actor: Actor, scope: Scope, **fields: Any) -> wire.MemoryCreated:
    """Save a lasting fact for the project on the team's behalf, with no review. Use it when a person asks
    you to; for what you found out yourself, use remember. Importance is medium by default. A project has a
    limited number of slots: when they are full, the oldest of the least important memories is archived
    (`prunedIds`), or the call is refused. An exact repeat stores nothing (`duplicate`)."""
    return wire.MemoryCreated.of(editing.create_memory(actor, scope, **fields))


@tool(Right.WRITE, Effect.OVERWRITES)
def delete_project_memory(actor: Actor, scope: Scope, id: IdPrefix) -> wire.MemoryDeleted:
    """Delete one of the memories that list_project_memories shows, so that no agent gets it again. Use it
    when a person asks you to. It goes to the trash, from which only a person can restore it."""
    return wire.MemoryDeleted.of(editing.delete(actor, [reading.get_memory(actor, scope, id)]))


@tool(
    Right.REPORT,
    Effect.ADDS,
    advice="When you learn something that will matter next time, save it with remember, one fact a call.",
    body=NewNote,
)
def remember(actor: Actor, scope: Scope, **fields: Any) -> wire.Remembered:
    """Your oldest notes make way for new ones. The reply's `message` says who gets the note, and `similar`
    has the nearest entries: flag one that is now wrong.
    """
    reply = wire.remembered(notes.remember(actor, scope, **fields))
    # One long note can push out thousands of short ones, so cap the ids. `trimmed` still counts them all.
    del reply.trimmed_ids[PAGE_ROWS:]
    return reply
