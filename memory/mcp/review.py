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
    """Until then, briefings mark the memory as disputed and show your correction, or leave the note out."""
    flagged = flags.flag_memory(actor, scope, id, reason=reason, correction=correction, run=run)
    reply = wire.FlagRaised.of(flagged)
    if overflow(as_text(reply)) <= 1:
        return reply
    # The agent has just sent these texts, so it loses nothing.
    return reply.model_dump(exclude={"flag": {"reason", "correction"}})
