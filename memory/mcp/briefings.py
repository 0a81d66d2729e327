from typing import Annotated

from accounts.actor import Actor
from accounts.rights import Right
from memory.core.briefings import composing, receipts
from memory.mcp.arguments import Run
from memory.mcp.paging import overflow
from memory.mcp.tools import Effect, Tools
from memory.models import Scope
from memory.rules import limits
from memory.wire.values import stated

tools = Tools()

Task = Annotated[
    str,
    stated(
        f"What you are about to do, in a sentence or two (up to {limits.QUERY_CHARS:,} characters).",
        maxLength=limits.QUERY_CHARS,
    ),
]
Budget = Annotated[
    int,
    stated(
        f"The most tokens to return, estimated as {limits.BYTES_PER_TOKEN} bytes each; at least "
        f"{limits.LEAST_BUDGET}. Best left out: it is then {limits.MCP_BUDGET:,} or the project's lower "
        "setting, and some clients cut anything longer.",
        minimum=limits.LEAST_BUDGET,
        maximum=limits.MOST_BUDGET,
    ),
]


@tools.add(Right.READ, Effect.READS)
def get_briefing(
    actor: Actor, scope: Scope, task: Task = "", budget: Budget | None = None, run: Run = ""
) -> list[str]:
    """Call this first, unless you have the briefing. Returns what the team wants you to know, as
    Markdown: what the project is, standing instructions, saved facts (memories) and earlier agents' notes.
    If not everything fits, its last section says what was left out and how to get it."""
    budget = _default_budget(actor, scope, task) if budget is None else budget
    briefing = receipts.serve_briefing(actor, scope, budget=budget, task=task, run=run)
    return [briefing.text, *briefing.warnings]


def _default_budget(actor: Actor, scope: Scope, task: str) -> int:
    """Lowered if escaping would overfill the result. Cutting the text instead would falsify its receipt."""
    budget = composing.budgets(scope)["MCP"]
    while budget > limits.LEAST_BUDGET:
        trial = composing.compose(actor, scope, budget=budget, task=task)
        if (excess := overflow(trial.text)) <= 1:
            break
        budget = max(int(trial.tokens / excess), limits.LEAST_BUDGET)
    return budget
