"""The MCP tools that flag a memory, and that list and report findings."""

from typing import Annotated

from accounts.actor import Actor
from memory.common.limits import CONTENT_CHARS, TITLE_CHARS
from memory.common.rights import Right
from memory.core.findings import reports
from memory.core.memories.reading import ALL
from memory.core.review import flags
from memory.mcp.paging import PAGE_ROWS, Limit, Offset, Shape, as_text, list_page, overflow
from memory.mcp.tools import Effect, MemoryRef, Run, Tools
from memory.models import Finding, Scope
from memory.wire import review as wire
from memory.wire.values import stated

tools = Tools()


@tools.add(
    Right.REPORT,
    Effect.ADDS,
    advice="When a memory or note proves wrong, report it with flag_memory, and correct it if you can.",
)
def flag_memory(
    actor: Actor,
    scope: Scope,
    id: MemoryRef,
    reason: wire.FlagReason,
    correction: wire.Correction = "",
    run: Run = "",
) -> Shape:
    """Until then, briefings mark the memory as disputed and show your correction, or leave the note out."""
    flagged = flags.flag_memory(actor, scope, id, reason=reason, correction=correction, run=run)
    reply = wire.FlagRaised.of(flagged)
    if overflow(as_text(reply)) <= 1:
        return reply
    # The reply is too long, so leave out the texts that the agent itself has just sent.
    return reply.model_dump(exclude={"flag": {"reason", "correction"}})


# The share of a result that one finding may fill. The rest is for the reply's other fields.
_MOST_OF_A_RESULT = 0.95
_CONTROL_SYMBOLS = {code: ord("␀") + code for code in range(ord(" ")) if chr(code) not in "\t\n"}

Title = Annotated[str, stated(maxLength=TITLE_CHARS)]
Detail = Annotated[str, stated(maxLength=CONTENT_CHARS)]


@tools.add(Right.READ, Effect.READS)
def list_findings(
    actor: Actor, scope: Scope, status: wire.StatusFilter = ALL, limit: Limit = PAGE_ROWS, offset: Offset = 0
) -> Shape:
    """List the problems that have been reported in the project, newest first. Check it before you report
    one. open is a known problem, question awaits a person's answer, resolved has been fixed, and dismissed
    is intended or not worth fixing. What other people's agents reported is listed once a person has decided
    it. `count` is the number that match; while `nextOffset` is not null there are more pages."""
    matches = reports.list_findings(actor, scope, status=status)
    read = reports.reader(actor, scope)

    def present(finding: Finding) -> wire.FindingJson:
        return _fitted(wire.finding_json(read(finding)))

    return list_page("findings", matches, present, offset=offset, limit=limit, count=matches.count())


@tools.add(
    Right.REPORT,
    Effect.ADDS,
    advice="Report a bug in the product with report_finding, quoting any rule that it breaks.",
)
def report_finding(
    actor: Actor, scope: Scope, title: Title, detail: Detail, rule: wire.Rule = "", run: Run = ""
) -> wire.FindingReported:
    """If you quote a rule that the team has not written, a person is asked whether the behaviour is intended.
    A problem such as a crash needs no rule. An exact repeat of a live finding stores nothing.
    """
    reported = reports.report_finding(actor, scope, title=title, detail=detail, rule=rule, run=run)
    reply = wire.finding_reported(reported)
    reply.finding = _fitted(reply.finding)
    return reply


def _fitted(finding: wire.FindingJson) -> wire.FindingJson:
    """Shrink a large finding by replacing control characters (7 bytes escaped) with symbols (3 bytes)."""
    if overflow(as_text(finding)) <= _MOST_OF_A_RESULT:
        return finding
    rule = finding.rule and finding.rule.translate(_CONTROL_SYMBOLS)
    return finding.model_copy(update={"detail": finding.detail.translate(_CONTROL_SYMBOLS), "rule": rule})
