from typing import Annotated

from typing_extensions import TypedDict

from memory.core.briefings.composing import Briefing
from memory.rules.limits import OMITTED_IDS
from memory.wire.values import Budget, Id, stated


class BriefingJson(TypedDict):
    text: str
    tokens: int
    budget: Budget
    included: list[Id]
    omitted: Annotated[list[Id], stated(maxItems=OMITTED_IDS)]
    omittedCount: int
    cut: Annotated[bool, stated("The budget had no room for a memory, a note or a part of a file.")]
    receiptId: Id | None
    warnings: list[str]


def briefing_json(briefing: Briefing) -> BriefingJson:
    plan = briefing.plan
    return {
        "text": briefing.text,
        "tokens": briefing.tokens,
        "budget": plan.budget,
        "included": [entry.id for entry in plan.entries],
        "omitted": [entry.id for entry in plan.omitted[:OMITTED_IDS]],
        "omittedCount": plan.omitted_count,
        "cut": plan.is_cut,
        "receiptId": str(briefing.receipt_id) if briefing.receipt_id else None,
        "warnings": list(briefing.warnings),
    }
