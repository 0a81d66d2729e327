"""What the Memory tab's bar does to the selected memories. Each action is one batch: all of them, or none."""

from collections.abc import Iterable, Sequence

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from accounts.actor import Actor
from memory.core.access import organization_scope
from memory.core.memories import archiving, moving, notes, trash
from memory.core.memories.editing import set_importance
from memory.core.memories.outcomes import Outcome
from memory.core.memories.reading import get_memories
from memory.models import Memory, Scope
from memory.rules.vocabulary import Importance, Status
from memory.web.feedback import approval_costs, counted, with_effects
from memory.web.memories.forms import render_tab_form
from memory.web.scopes import in_scope
from memory.web.undo import done


def _selected(request: HttpRequest, actor: Actor, scope: Scope) -> list[Memory]:
    return get_memories(actor, scope, request.POST.getlist("ids"))


def _report(request: HttpRequest, scope: Scope, outcome: Outcome, changed: int, text: str) -> HttpResponse:
    """`text` has a {} for the number of memories."""
    if not changed:
        return done(request, scope, "Nothing changed: the selection was that way already.")
    return done(request, scope, with_effects(text.format(counted(changed)), outcome), outcome.batch)


@require_POST
@in_scope
def archive(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    outcome = archiving.archive(actor, _selected(request, actor, scope))
    return _report(request, scope, outcome, len(outcome.memories), "Archived {}.")


@require_POST
@in_scope
def restore(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    outcome = archiving.restore(actor, _selected(request, actor, scope))
    return _report(request, scope, outcome, len(outcome.memories), "Restored {}.")


@require_POST
@in_scope
def delete(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    selected = _selected(request, actor, scope)
    changed = sum(memory.status != Status.TRASHED for memory in selected)
    return _report(request, scope, trash.delete(actor, selected), changed, "Moved {} to the trash.")


@require_POST
@in_scope
def move(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    outcome = moving.move(actor, _selected(request, actor, scope), organization_scope(actor))
    return _report(request, scope, outcome, len(outcome.memories), "Moved {} to the organization.")


@require_POST
@in_scope
def importance(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    selected = _selected(request, actor, scope)
    if not (level := request.POST.get("importance")):
        return _ask(request, actor, scope, selected, "Set importance", [(level, "") for level in Importance])
    outcome = set_importance(actor, selected, level)
    changed = sum(memory.importance != level for memory in selected)
    return _report(request, scope, outcome, changed, f"Set {{}} to {level} importance.")


@require_POST
@in_scope
def approve(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    selected = _selected(request, actor, scope)
    if not (level := request.POST.get("importance")):
        return _ask(request, actor, scope, selected, "Approve", approval_costs(actor, selected))
    outcome = notes.approve(actor, selected, level)
    return _report(request, scope, outcome, len(selected), f"Approved {{}} at {level} importance.")


def _ask(
    request: HttpRequest,
    actor: Actor,
    scope: Scope,
    memories: Sequence[Memory],
    action: str,
    levels: Iterable[tuple[Importance, str]],
) -> HttpResponse:
    return render_tab_form(
        request, actor, scope, "bulk_importance", memories=memories, action=action, levels=list(levels)
    )
