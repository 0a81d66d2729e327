from typing import Annotated

from ninja import Query

from accounts.actor import Actor
from memory.api.inputs import Count, JsonBody, Params
from memory.api.routing import Routes
from memory.core.findings import reports
from memory.core.memories.reading import ALL
from memory.models import Scope
from memory.wire import findings as wire
from memory.wire.values import Content, Run, Title, stated

routes = Routes("Findings")

FindingRef = Annotated[str, stated("The finding's UUID, or its first 8 or more characters.")]


class FindingFilters(Params):
    status: wire.StatusFilter = ALL
    limit: Count = 100
    offset: Count = 0


class NewFinding(JsonBody):
    title: Title
    detail: Content
    rule: wire.Rule | None = None
    run: Run | None = None


class FindingDecision(JsonBody):
    status: wire.FindingStatusName


@routes.on("GET", "/findings")
def list_findings(actor: Actor, scope: Scope, filters: Query[FindingFilters]) -> wire.FindingList:
    """Newest first; `count` is all matches. A question reads as open while its quote stands in a source."""
    matches = reports.list_findings(actor, scope, status=filters.status)
    read = reports.reader(actor, scope)
    page = matches[filters.offset : filters.offset + filters.limit]
    return wire.FindingList(findings=[wire.finding_json(read(row)) for row in page], count=matches.count())


@routes.on("POST", "/findings", status=201)
def report_finding(actor: Actor, scope: Scope, body: NewFinding) -> wire.FindingReported:
    """It is `open`, or a `question` if it quotes a rule that no source of rules has."""
    return wire.finding_reported(reports.report_finding(actor, scope, **body.given()))


@routes.on("PATCH", "/findings/{id}")
def decide_finding(actor: Actor, scope: Scope, id: FindingRef, body: FindingDecision) -> wire.FindingReply:
    """`open` calls it a bug, whatever the sources say. `question` leaves that to the quote again."""
    return wire.FindingReply(
        finding=wire.finding_json(reports.decide_finding(actor, scope, id, status=body.status))
    )
