from accounts.actor import Actor
from memory.common.rights import Right
from memory.core.memories import notes
from memory.mcp.arguments import Run
from memory.mcp.paging import PAGE_ROWS
from memory.mcp.tools import Effect, Tools
from memory.models import Scope
from memory.wire.fields import CategoryName, Content, Expiry, Paths, Title
from memory.wire.memories import Remembered, remembered

tools = Tools()


@tools.add(
    Right.REPORT,
    Effect.ADDS,
    advice="When you learn something that will matter next time, save it with remember, one fact a call.",
)
def remember(
    actor: Actor,
    scope: Scope,
    content: Content,
    title: Title = "",
    category: CategoryName = "",
    paths: Paths | None = None,
    expires_at: Expiry | None = None,
    run: Run = "",
) -> Remembered:
    """Your oldest notes make way for new ones. The reply's `message` says who gets the note, and `similar`
    has the nearest entries: flag one that is now wrong.
    """
    reply = remembered(
        notes.remember(
            actor,
            scope,
            content=content,
            title=title,
            category=category,
            paths=paths,
            run=run,
            expires_at=expires_at,
        )
    )
    # One long note can trim thousands of tiny ones; `trimmed` counts them all.
    del reply.trimmed_ids[PAGE_ROWS:]
    return reply
