from typing import Annotated, cast

from accounts.actor import Actor
from memory.common.limits import QUERY_CHARS, SEARCH_RESULTS
from memory.common.rights import Right
from memory.core.search.results import ResultType, search
from memory.mcp.paging import PAGE_ROWS, Limit, Offset, Shape, list_page
from memory.mcp.tools import Effect, Tools
from memory.models import Scope
from memory.wire.memories import SearchTotals, result_json
from memory.wire.values import one_of, stated

tools = Tools()


@tools.add(Right.READ, Effect.READS, names={"q": "query"})
def search_memory(
    actor: Actor,
    scope: Scope,
    query: Annotated[str, stated(maxLength=QUERY_CHARS)],
    type: Annotated[str, one_of(ResultType, "Only results of this type. Both by default.")] = "",
    limit: Limit = SEARCH_RESULTS,
    offset: Offset = 0,
    brief: bool = False,
) -> Shape:
    """Check a result that has `marks` before you rely on it. To read around a passage, give its `path`,
    `line` and `scope` to read_knowledge.
    """
    found = search(actor, scope, query, limit=min(limit, PAGE_ROWS), offset=offset, only=type)
    totals = SearchTotals.of(found).model_dump()
    left_out = {"text"} if brief else None
    page = list_page(
        "results",
        found.hits,
        lambda hit: result_json(hit).model_dump(exclude=left_out),
        offset=0,
        limit=limit,
        **totals,
    )
    end = offset + len(cast(list[object], page["results"]))
    return {**page, "nextOffset": end if end < found.count else None}
