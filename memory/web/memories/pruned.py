"""The Memory tab's notice of what was pruned lately, and its button."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from accounts.actor import Actor
from memory.common.limits import MOST_SLOTS
from memory.core.access import Need, allows
from memory.core.memories.pruned import limit_for, restore_pruned, summarize
from memory.models import Scope
from memory.web.feedback import counted, naming, what_was_pruned
from memory.web.scopes import in_scope
from memory.web.undo import done


def notice(actor: Actor, scope: Scope, used: int) -> dict[str, Any] | None:
    if not (summary := summarize(actor, scope)):
        return None
    limit = limit_for(scope, used + summary.count)
    return {
        "count": summary.count,
        "text": what_was_pruned(summary),
        "limit": limit,
        "fitting": min(summary.count, limit - used),
        "may_restore": allows(actor, scope, Need.CONFIGURE),
    }


@require_POST
@in_scope
def restore(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    restored = restore_pruned(actor, scope)
    if not restored.memories and not restored.repeats:
        return done(request, scope, "Nothing that was pruned lately is left to restore.")
    sentences = [f"Raised the limit to {restored.raised_to:,}."] if restored.raised_to else []
    if restored.memories:
        sentences.append(f"Restored {counted(len(restored.memories))}.")
    left = {
        "Left in the archive, since an active memory says the same": restored.repeats,
        f"Left in the archive, since {MOST_SLOTS:,} is the highest limit": restored.without_room,
        "Learned notes that said the same are now in the archive": restored.superseded_notes,
    }
    sentences += [f"{lead}: {naming([m.title for m in found])}." for lead, found in left.items() if found]
    return done(request, scope, " ".join(sentences), restored.batch)
