from typing import Annotated

from ninja import Query

from accounts.actor import Actor
from memory.api.routing import Count, Params, Routes
from memory.common.limits import INSIGHT_DAYS, INSIGHT_DAYS_KEPT
from memory.common.vocabulary import ReceiptKind
from memory.core.runs import insights, receipts
from memory.core.runs.replay import replay, shown_receipt
from memory.models import Scope
from memory.wire import receipts as wire
from memory.wire.values import Run, one_of, stated

routes = Routes("Receipts")

ReceiptRef = Annotated[str, stated("The receipt's UUID, or its first 8 or more characters.")]


class ReceiptFilters(Params):
    run: Run = ""
    parent: Annotated[Run, stated("Those of this run's subagents.")] = ""
    kind: Annotated[str, one_of(ReceiptKind)] | None = None
    limit: Count = 100
    offset: Count = 0


class Period(Params):
    days: Annotated[int, stated(minimum=1, maximum=INSIGHT_DAYS_KEPT)] = INSIGHT_DAYS


@routes.on("GET", "/insights")
def get_insights(actor: Actor, scope: Scope, period: Query[Period]) -> wire.InsightsJson:
    """How much the project's memory was used. The figures outlast the receipts."""
    return wire.InsightsJson.of(insights.insights(actor, scope, period.days))


@routes.on("GET", "/receipts")
def list_receipts(actor: Actor, scope: Scope, filters: Query[ReceiptFilters]) -> wire.ReceiptList:
    """Lists briefings and recalls sent, newest first. Labels must match exactly. `count` is the total."""
    matches = receipts.list_receipts(
        actor, scope, run=filters.run, parent=filters.parent, kind=filters.kind or ""
    )
    page = [shown_receipt(actor, receipt) for receipt in matches[filters.offset :][: filters.limit]]
    return wire.ReceiptList.of(receipts=page, count=matches.count())


@routes.on("GET", "/receipts/{id}")
def get_receipt(actor: Actor, scope: Scope, id: ReceiptRef) -> wire.ReceiptReply:
    """What was sent, at the versions sent, and what was left out.

    Text that is trashed or held, or that another author's agent wrote, reads `[withheld]`.
    """
    receipt = shown_receipt(actor, receipts.get_receipt(actor, scope, id))
    return wire.ReceiptReply(receipt=wire.ReceiptDetails.of_plan(receipt, replay(actor, receipt)))
