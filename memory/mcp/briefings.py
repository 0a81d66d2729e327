"""The MCP tool that returns the briefing, in several parts if it is long."""

from contextvars import ContextVar
from typing import Annotated, Any

from accounts.actor import Actor
from memory.common import limits
from memory.common.refusals import Invalid
from memory.common.rights import Right
from memory.core.briefing import composing
from memory.core.runs import receipts
from memory.mcp.paging import in_parts, share_of_limit
from memory.mcp.tools import Effect, tool
from memory.models import Scope
from memory.wire.values import Budget, Run, doc

# The `repository` in the URL of the current request. The bridge puts its checkout's names there.
repository = ContextVar("repository", default="")

Task = Annotated[str, doc(maxLength=limits.QUERY_CHARS)]
Part = Annotated[int, doc(minimum=1)]


@tool(Right.READ, Effect.READS)
def get_briefing(
    actor: Actor, scope: Scope, task: Task = "", budget: Budget | None = None, run: Run = "", part: Part = 1
) -> list[str]:
    """If not everything fits, its last section says what was left out and how to get it."""
    grow = budget is None
    budget = _default_budget(actor, scope, task) if budget is None else budget
    asked: dict[str, Any] = {"budget": budget, "grow": grow, "task": task, "repository": repository.get()}
    if part == 1:
        briefing = receipts.serve_briefing(actor, scope, run=run, **asked)
    else:
        # The call for part 1 recorded the whole briefing as sent, so later parts record nothing.
        briefing = composing.compose(actor, scope, **asked)
    parts = in_parts(briefing.text) if grow else [briefing.text]
    if not 1 <= part <= len(parts):
        raise Invalid(f"part must be from 1 to {len(parts)}.")
    text = parts[part - 1]
    if part < len(parts):
        text += (
            f"\n[Part {part} of {len(parts)}. Before you start, call get_briefing again "
            f"with the same arguments and part={part + 1}.]"
        )
    return [text, *briefing.warnings]


def _default_budget(actor: Actor, scope: Scope, task: str) -> int:
    """Find the largest budget, up to the default, at which the JSON-escaped briefing fits in one result."""
    budget = composing.mcp_budget(scope)
    while budget > limits.LEAST_BUDGET:
        trial = composing.compose(actor, scope, budget=budget, task=task, repository=repository.get())
        if (excess := share_of_limit(trial.text)) <= 1:
            break
        budget = max(int(trial.tokens / excess), limits.LEAST_BUDGET)
    return budget
