"""What the Memory tab's bar does to the selected memories. Each action is one batch: all of them, or none."""

from collections.abc import Iterable, Sequence
from functools import partial

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from accounts.actor import Actor
from memory.common.vocabulary import Importance
from memory.core.access import organization_scope
from memory.core.memories import archiving, moving, notes, trash
from memory.core.memories.editing import set_importance
from memory.core.memories.outcomes import Outcome
from memory.core.memories.reading import get_memories
from memory.models import Memory, Scope
from memory.web.feedback import approval_costs, what_changed, what_was_restored
from memory.web.memories.forms import render_tab_form
from memory.web.memories.pruning import ask_first
from memory.web.scopes import in_scope
from memory.web.undo import done


def _selected(request: HttpRequest, actor: Actor, scope: Scope) -> list[Memory]:
    return get_memories(actor, scope, request.POST.getlist("ids"))


def _report(request: HttpRequest, scope: Scope, outcome: Outcome, text: str) -> HttpResponse:
    return done(request, scope, what_changed(outcome, text), outcome.undoable)


@require_POST
@in_scope
def archive(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    outcome = archiving.archive(actor, _selected(request, actor, scope))
    return _report(request, scope, outcome, "Archived {}.")


@require_POST
@in_scope
def restore(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    restoring = partial(archiving.restore, actor, _selected(request, actor, scope))
    if question := ask_first(request, actor, scope, restoring(dry_run=True), "Restore", ["ids"]):
        return question
    outcome = restoring()
    return done(request, scope, what_was_restored(outcome), outcome.undoable)


@require_POST
@in_scope
def delete(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    selected = _selected(request, actor, scope)
    return _report(request, scope, trash.delete(actor, selected), "Moved {} to the trash.")


@require_POST
@in_scope
def move(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    moved = partial(moving.move, actor, _selected(request, actor, scope), organization_scope(actor))
    question = ask_first(request, actor, scope, moved(dry_run=True), "Move", ["ids"])
    return question or _report(request, scope, moved(), "Moved {} to the organization.")


@require_POST
@in_scope
def importance(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    selected = _selected(request, actor, scope)
    if not (level := request.POST.get("importance")):
        return _ask(request, actor, scope, selected, "Set importance", [(level, "") for level in Importance])
    outcome = set_importance(actor, selected, level)
    return _report(request, scope, outcome, f"Set {{}} to {level} importance.")


@require_POST
@in_scope
def approve(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    selected = _selected(request, actor, scope)
    if not (level := request.POST.get("importance")):
        return _ask(request, actor, scope, selected, "Approve", approval_costs(actor, selected))
    outcome = notes.approve(actor, selected, level)
    return _report(request, scope, outcome, f"Approved {{}} at {level} importance.")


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
