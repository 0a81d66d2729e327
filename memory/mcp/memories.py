from functools import partial
from typing import Annotated, Any

from accounts.actor import Actor
from memory.common.rights import Right
from memory.common.vocabulary import Category, Importance, Status
from memory.core.memories import editing, reading
from memory.core.visibility import marks_in
from memory.mcp.arguments import MemoryRef
from memory.mcp.paging import PAGE_ROWS, Limit, Offset, Shape, list_page
from memory.mcp.tools import Effect, Tools
from memory.models import Scope
from memory.wire import memories as wire
from memory.wire.fields import WRITABLE
from memory.wire.values import one_of, stated

tools = Tools()

StatusFilter = Annotated[
    str, one_of([Status.ACTIVE, Status.ARCHIVED, reading.ALL], "active by default. Archived is out of use.")
]


@tools.add(Right.READ, Effect.READS, names={"query": "q"})
def list_project_memories(
    actor: Actor,
    scope: Scope,
    q: Annotated[str, stated("Only those whose title or content has this exact text, in any case.")] = "",
    category: Annotated[str, one_of(Category, "Only those of this category.")] = "",
    importance: Annotated[str, one_of(Importance, "Only those of this importance.")] = "",
    status: StatusFilter = Status.ACTIVE,
    limit: Limit = PAGE_ROWS,
    offset: Offset = 0,
) -> Shape:
    """List the facts (memories) that the team has saved for the project, in full, newest first. Use it to
    browse them, or to read what the briefing left out. Agents' notes and organization-wide memories are not
    listed. `count` is the number that match; while `nextOffset` is not null there are more pages."""
    matches = reading.list_memories(
        actor, scope, query=q, category=category, importance=importance, status=status
    )
    return list_page(
        "memories",
        matches.values(*wire.COLUMNS),
        partial(wire.listed, scope=scope, marks=marks_in(actor, scope)),
        offset=offset,
        limit=limit,
        count=matches.count(),
        maxMemories=scope.max_memories,
    )


@tools.add(Right.WRITE, Effect.ADDS, fields={name: (f.mcp, f.default) for name, f in WRITABLE.items()})
def create_project_memory(actor: Actor, scope: Scope, **fields: Any) -> wire.MemoryCreated:
    """Save a lasting fact for the project on the team's behalf, with no review. Use it when a person asks
    you to; for what you found out yourself, use remember. Importance is medium by default. A project has a
    limited number of slots: when they are full, the oldest of the least important memories is archived
    (`prunedIds`), or the call is refused. An exact repeat stores nothing (`duplicate`)."""
    return wire.MemoryCreated.of(editing.create_memory(actor, scope, **fields))


@tools.add(Right.WRITE, Effect.OVERWRITES)
def delete_project_memory(actor: Actor, scope: Scope, id: MemoryRef) -> wire.MemoryDeleted:
    """Delete one of the memories that list_project_memories shows, so that no agent gets it again. Use it
    when a person asks you to. It goes to the trash, from which only a person can restore it."""
    return wire.MemoryDeleted.of(editing.delete(actor, [reading.get_memory(actor, scope, id)]))
