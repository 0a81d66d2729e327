"""The REST routes for flags, the review queue and findings."""

from ninja import Query

from accounts.actor import Actor
from memory.api.routing import BOTH, route
from memory.core.findings import reports
from memory.core.memories.reading import ALL
from memory.core.review import flags, queue
from memory.models import Scope
from memory.wire import review as wire
from memory.wire.inputs import (
    JsonBody,
    NewFinding,
    NewFlag,
    Page,
)
from memory.wire.values import IdPrefix


class ReviewFilters(Page):
    reason: wire.ReasonName | None = None


@route("POST", "/memories/{id}/flags", BOTH, status=201)
def flag_memory(actor: Actor, scope: Scope, id: IdPrefix, body: NewFlag) -> wire.FlagRaised:
    """Reports a memory or note as wrong. Until a reviewer decides, it is marked as disputed or withheld."""
    return wire.FlagRaised.of(flags.flag_memory(actor, scope, id, **body.given()))


@route("GET", "/review", BOTH)
def list_review_items(actor: Actor, scope: Scope, filters: Query[ReviewFilters]) -> wire.ReviewList:
    """What awaits a decision, most pressing first. The organization's has every project of the key too."""
    reason = filters.reason or ""
    if scope.is_organization:
        queued = queue.organization_queue(actor, reason=reason)
    else:
        queued = [(scope, item) for item in queue.review_queue(actor, scope, reason=reason)]
    page = queued[filters.offset : filters.offset + filters.limit]
    return wire.ReviewList(items=wire.review_items(actor, page), count=len(queued))


class FindingFilters(Page):
    status: wire.StatusFilter = ALL


class FindingDecision(JsonBody):
    status: wire.FindingStatusName


@route("GET", "/findings")
def list_findings(actor: Actor, scope: Scope, filters: Query[FindingFilters]) -> wire.FindingList:
    """Lists findings, newest first, with the total in `count`. A question is open if its rule is found."""
    matches = reports.list_findings(actor, scope, status=filters.status)
    read = reports.reader(actor, scope)
    page = matches[filters.offset : filters.offset + filters.limit]
    return wire.FindingList(findings=[wire.finding_json(read(row)) for row in page], count=matches.count())


@route("POST", "/findings", status=201)
def report_finding(actor: Actor, scope: Scope, body: NewFinding) -> wire.FindingReported:
    """Stores a finding as `open`, or as a `question` if the team has not written the rule it quotes."""
    return wire.finding_reported(reports.report_finding(actor, scope, **body.given()))


@route("PATCH", "/findings/{id}")
def decide_finding(actor: Actor, scope: Scope, id: IdPrefix, body: FindingDecision) -> wire.FindingReply:
    """Sets the status. `open` confirms a bug. With `question`, it is open only if its rule is found."""
    return wire.FindingReply(
        finding=wire.finding_json(reports.decide_finding(actor, scope, id, status=body.status))
    )
