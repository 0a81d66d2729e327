"""Would the agent see this? A briefing with a verdict on each memory and note. It leaves no receipt."""

from collections.abc import Sequence
from dataclasses import dataclass

from accounts.actor import Actor
from memory.common.limits import SHORT_ID_CHARS
from memory.common.vocabulary import Status
from memory.core.access import with_inherited
from memory.core.briefing import composing
from memory.core.briefing.explaining import Outcome, Verdict, verdicts, withheld_verdicts
from memory.core.briefing.material import Material
from memory.core.briefing.packing import pack
from memory.core.briefing.rendering import render
from memory.core.recall.seen import read_seen
from memory.core.recall.serving import Recall, compose_recall
from memory.core.runs.replay import references, seen_in
from memory.core.search.literal import matching
from memory.core.snapshot.entry import Entry
from memory.models import Memory, Scope


@dataclass(frozen=True)
class Explanation:
    briefing: composing.Briefing
    material: Material
    # Those that the query finds.
    verdicts: Sequence[Verdict]
    # The bytes of all the entries sent.
    spent: int


def explain(
    actor: Actor,
    scope: Scope,
    *,
    budget: int | None = None,
    task: str = "",
    query: str = "",
    recall: bool = False,
) -> Explanation:
    """The text and the verdicts come from one reading, so a write in between cannot set them at odds."""
    everything, withheld = composing.gather(actor, scope, task=task)
    material = composing.without_what_comes_elsewhere(everything, recall, ())
    scoped = {entry: Outcome.RECALL for entry in everything.entries if recall and entry.paths}
    plan = pack(material, composing.clean_budget(scope, budget))
    scopes = with_inherited(actor, scope)
    found = verdicts(material, plan) + withheld_verdicts(scoped) + withheld_verdicts(withheld)
    return Explanation(
        briefing=composing.Briefing(plan, render(plan), len(withheld)),
        material=material,
        verdicts=_matching(found, scopes, query) if query else found,
        spent=sum(verdict.size for verdict in found if verdict.outcome is Outcome.SENT),
    )


def preview_recall(
    actor: Actor, scope: Scope, *, prompt: str, paths: Sequence[str]
) -> tuple[Recall, list[Entry]]:
    """The first recall of a hook's run, and what it passes over because the briefing had it."""
    plan = composing.hook_briefing(actor, scope).plan
    seen = read_seen(seen_in(references(plan)))
    recall, unbriefed = (
        compose_recall(actor, scope, prompt=prompt, paths=paths, seen=had) for had in (seen, {})
    )
    return recall, [entry for entry in plan.entries if entry.id in unbriefed.included]


def _matching(found: Sequence[Verdict], scopes: Sequence[Scope], query: str) -> list[Verdict]:
    """By words, as the Memory tab's filter finds them, or by the id that a briefing prints."""
    active = Memory.objects.filter(scope__in=scopes, status=Status.ACTIVE).order_by()
    ids = set(map(str, matching(active, query).values_list("pk", flat=True)))
    may_be_id = len(query) >= SHORT_ID_CHARS
    start = query.lower()
    return [each for each in found if each.entry.id in ids or (may_be_id and each.entry.id.startswith(start))]
