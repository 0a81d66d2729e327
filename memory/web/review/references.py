"""How a page names an item: its project, if it has one, and its key."""

from collections import defaultdict
from collections.abc import Sequence

from accounts.actor import Actor
from memory.common.refusals import Invalid
from memory.core.access import organization_scope, project_scope
from memory.core.review.evidence import Case
from memory.core.review.queue import Queued, find_items


def reference_to(case: Case) -> str:
    return f"{case.scope.project.short_id if case.scope.project else ''}:{case.item.key}"


def referred_to(actor: Actor, references: Sequence[str]) -> list[Queued]:
    if not references:
        raise Invalid("Select at least one item.")
    keys = defaultdict(list)
    for reference in references:
        project, _, key = reference.rpartition(":")
        keys[project].append(key)
    queued = []
    for project, own in keys.items():
        scope = project_scope(actor, project) if project else organization_scope(actor)
        queued += find_items(actor, scope, own)
    return queued
