from typing import Annotated

from ninja import Query

from accounts.actor import Actor
from memory.api.inputs import Count, JsonBody, Params
from memory.api.routing import BOTH, Routes
from memory.core.review import flags, queue
from memory.models import Scope
from memory.wire import review as wire
from memory.wire.values import Run, stated

routes = Routes("Review")

ShownRef = Annotated[
    str, stated("Any id that the briefing shows: a UUID, or its first 8 or more characters.")
]


class NewFlag(JsonBody):
    reason: wire.FlagReason
    correction: wire.Correction | None = None
    run: Run | None = None


class ReviewFilters(Params):
    reason: wire.ReasonName | None = None
    limit: Count = 100
    offset: Count = 0


@routes.on("POST", "/memories/{id}/flags", BOTH, status=201)
def flag_memory(actor: Actor, scope: Scope, id: ShownRef, body: NewFlag) -> wire.FlagRaised:
    """Reports a memory or note as wrong. Until a reviewer decides, it is marked as disputed or withheld."""
    return wire.FlagRaised.of(flags.flag_memory(actor, scope, id, **body.given()))


@routes.on("GET", "/review", BOTH)
def list_review_items(actor: Actor, scope: Scope, filters: Query[ReviewFilters]) -> wire.ReviewList:
    """What awaits a decision, most pressing first. The organization's has every project of the key too."""
    reason = filters.reason or ""
    if scope.is_organization:
        queued = queue.organization_queue(actor, reason=reason)
    else:
        queued = [(scope, item) for item in queue.review_queue(actor, scope, reason=reason)]
    page = queued[filters.offset : filters.offset + filters.limit]
    return wire.ReviewList(items=wire.review_items(actor, page), count=len(queued))
