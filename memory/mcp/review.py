from accounts.actor import Actor
from memory.common.rights import Right
from memory.core.review import flags
from memory.mcp.arguments import MemoryRef, Run
from memory.mcp.paging import Shape, as_text, overflow
from memory.mcp.tools import Effect, Tools
from memory.models import Scope
from memory.wire import review as wire

tools = Tools()


@tools.add(
    Right.REPORT,
    Effect.ADDS,
    advice="When a memory or note proves wrong, report it with flag_memory, and correct it if you can.",
)
def flag_memory(
    actor: Actor,
    scope: Scope,
    id: MemoryRef,
    reason: wire.FlagReason,
    correction: wire.Correction = "",
    run: Run = "",
) -> Shape:
    """Report that a memory or note from the briefing or a search proved wrong or out of date, so that later
    agents are not misled. Call it when you saw the evidence yourself, instead of saving a second fact that
    contradicts the first. Nothing is edited or deleted: until a person decides, briefings mark the memory as
    disputed and show your correction among the notes, or leave the note out."""
    flagged = flags.flag_memory(actor, scope, id, reason=reason, correction=correction, run=run)
    reply = wire.FlagRaised.of(flagged)
    if overflow(as_text(reply)) <= 1:
        return reply
    # The agent has just sent these texts, so it loses nothing.
    return reply.model_dump(exclude={"flag": {"reason", "correction"}})
