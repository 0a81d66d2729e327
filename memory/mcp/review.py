"""The MCP tools that flag a memory, and that list and report findings."""

from typing import Any

from accounts.actor import Actor
from memory.common.rights import Right
from memory.core.findings import reports
from memory.core.memories.reading import ALL
from memory.core.review import flags
from memory.mcp.paging import PAGE_ROWS, Limit, Offset, Result, as_text, list_page, share_of_limit
from memory.mcp.tools import Effect, tool
from memory.models import Finding, Scope
from memory.wire import review as wire
from memory.wire.inputs import NewFinding, NewFlag
from memory.wire.values import IdPrefix


@tool(
    Right.REPORT,
    Effect.ADDS,
    advice="When a memory or note proves wrong, report it with flag_memory, and correct it if you can.",
    body=NewFlag,
)
def flag_memory(actor: Actor, scope: Scope, id: IdPrefix, **fields: Any) -> Result:
    """Until then, briefings mark the memory as disputed and show your correction, or leave the note out."""
    reply = wire.FlagRaised.of(flags.flag_memory(actor, scope, id, **fields))
    if share_of_limit(as_text(reply)) <= 1:
        return reply
    # The reply is too long, so leave out the texts that the agent itself has just sent.
    return reply.model_dump(exclude={"flag": {"reason", "correction"}})


# The share of a result that one finding may fill. The rest is for the reply's other fields.
_MOST_OF_A_RESULT = 0.95
_CONTROL_SYMBOLS = {code: ord("␀") + code for code in range(ord(" ")) if chr(code) not in "\t\n"}


@tool(Right.READ, Effect.READS)
def list_findings(
    actor: Actor, scope: Scope, status: wire.StatusFilter = ALL, limit: Limit = PAGE_ROWS, offset: Offset = 0
) -> Result:
    """List the problems that have been reported in the project, newest first. Check it before you report
    one. open is a known problem, question awaits a person's answer, resolved has been fixed, and dismissed
    is intended or not worth fixing. What other people's agents reported is listed once a person has decided
    it. `count` is the number that match; while `nextOffset` is not null there are more pages."""
    matches = reports.list_findings(actor, scope, status=status)
    read = reports.reader(actor, scope)

    def present(finding: Finding) -> wire.FindingJson:
        return _shrunk_to_fit(wire.finding_json(read(finding)))

    return list_page("findings", matches, present, offset=offset, limit=limit, count=matches.count())


@tool(
    Right.REPORT,
    Effect.ADDS,
    advice="Report a bug in the product with report_finding, quoting any rule that it breaks.",
    body=NewFinding,
)
def report_finding(actor: Actor, scope: Scope, **fields: Any) -> wire.FindingReported:
    """If you quote a rule that the team has not written, a person is asked whether the behaviour is intended.
    A problem such as a crash needs no rule. An exact repeat of a live finding stores nothing.
    """
    reply = wire.finding_reported(reports.report_finding(actor, scope, **fields))
    reply.finding = _shrunk_to_fit(reply.finding)
    return reply


def _shrunk_to_fit(finding: wire.FindingJson) -> wire.FindingJson:
    """Shrink a large finding by replacing control characters (7 bytes escaped) with symbols (3 bytes)."""
    if share_of_limit(as_text(finding)) <= _MOST_OF_A_RESULT:
        return finding
    rule = finding.rule and finding.rule.translate(_CONTROL_SYMBOLS)
    return finding.model_copy(update={"detail": finding.detail.translate(_CONTROL_SYMBOLS), "rule": rule})
