from typing import Annotated
from uuid import UUID

from memory.rules.limits import OMITTED_IDS
from memory.wire.replies import Reply, at, via
from memory.wire.values import Budget, Ids, stated


class BriefingJson(Reply):
    text: str
    tokens: int
    budget: Annotated[Budget, at("plan.budget")]
    included: Annotated[Ids, at("plan.entries")]
    omitted: Annotated[
        Ids, stated(maxItems=OMITTED_IDS), at("plan.omitted"), via(lambda rows: rows[:OMITTED_IDS])
    ]
    omitted_count: Annotated[int, at("plan.omitted_count")]
    cut: Annotated[bool, stated("A memory, a note or a part of a file did not fit."), at("plan.is_cut")]
    receipt_id: UUID | None
    warnings: list[str]
