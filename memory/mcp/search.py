from typing import Annotated, cast

from accounts.actor import Actor
from memory.common.limits import QUERY_CHARS, SEARCH_RESULTS
from memory.common.rights import Right
from memory.core.search.results import ResultType, search
from memory.mcp.paging import PAGE_ROWS, Limit, Offset, Shape, list_page
from memory.mcp.tools import Effect, Tools
from memory.models import Scope
from memory.wire.search import SearchTotals, result_json
from memory.wire.values import one_of, stated

tools = Tools()

Query = Annotated[
    str,
    stated(
        f"A whole question, some words, or a phrase in double quotes. Up to {QUERY_CHARS:,} characters.",
        maxLength=QUERY_CHARS,
    ),
]


@tools.add(Right.READ, Effect.READS, names={"q": "query"})
def search_memory(
    actor: Actor,
    scope: Scope,
    query: Query,
    type: Annotated[str, one_of(ResultType, "Only results of this type. Both by default.")] = "",
    limit: Limit = SEARCH_RESULTS,
    offset: Offset = 0,
    brief: Annotated[bool, stated("Give each `excerpt` without the whole `text`.")] = False,
) -> Shape:
    """Search all that the team knows about the project, best match first: saved facts (memories), agents'
    notes, and passages of documents and other files. Use it before you ask a person or work something out
    again. If nothing fits, try the other words that the team might have used. To read around a passage, give
    its `path`, `line` and `scope` to read_knowledge. An `unreviewed` result may be an agent's, and nobody
    has approved it. Check one that has `marks` before you rely on it.
    While `nextOffset` is not null there are more results."""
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
