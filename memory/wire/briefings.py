from typing import Annotated
from uuid import UUID

from memory.common.limits import OMITTED_IDS
from memory.wire.replies import Reply, at, via
from memory.wire.values import Budget, Id, Ids, stated

Seen = Annotated[
    list[str], stated("Once the agent has the text, add these to the `seen` of the run's recalls.")
]


class BriefingJson(Reply):
    text: str
    tokens: int
    budget: Annotated[Budget, at("plan.budget")]
    included: Annotated[Ids, at("plan.entries")]
    omitted: Annotated[
        Ids, stated(maxItems=OMITTED_IDS), at("plan.omitted"), via(lambda rows: rows[:OMITTED_IDS])
    ]
    omitted_count: Annotated[int, at("plan.omitted_count")]
    left_to_recall: Annotated[
        int, stated("With `recall`: the memories and notes that have `paths`."), at("plan.elsewhere.scoped")
    ]
    cut: Annotated[bool, stated("A memory, a note or a part of a file did not fit."), at("plan.is_cut")]
    seen: Seen
    receipt_id: UUID | None
    warnings: list[str]


class RecallJson(Reply):
    text: Annotated[str, stated("Empty when nothing qualifies.")]
    tokens: int
    included: Annotated[list[Id], stated("The memories and notes of which it has all or a part.")]
    seen: Seen
    receipt_id: Annotated[UUID | None, stated("Null when the text is empty.")]
    warnings: list[str]
