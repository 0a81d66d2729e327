from typing import Annotated

from ninja import Query

from accounts.actor import Actor
from memory.api.inputs import Count, Params
from memory.api.routing import Routes
from memory.common import limits
from memory.core.search import results as core
from memory.models import Scope
from memory.wire.search import SearchReply
from memory.wire.values import one_of, stated

routes = Routes("Search")


class SearchOptions(Params):
    q: Annotated[str, stated("A question, some words, or exact text.", maxLength=limits.QUERY_CHARS)]
    limit: Annotated[int, stated(minimum=1, maximum=limits.MOST_SEARCH_RESULTS)] = limits.SEARCH_RESULTS
    offset: Count = 0
    type: Annotated[str, one_of(core.ResultType, "Only results of this type.")] | None = None


@routes.on("GET", "/search")
def search(actor: Actor, scope: Scope, options: Query[SearchOptions]) -> SearchReply:
    """Active memories, learned notes and file passages, best first. The organization's are included."""
    return SearchReply.of(
        core.search(
            actor, scope, options.q, limit=options.limit, offset=options.offset, only=options.type or ""
        )
    )
