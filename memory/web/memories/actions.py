"""The Memory tab's buttons, for one memory or for a selection. Each is one write, which Undo reverses."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from accounts.actor import Actor
from accounts.web.pages import htmx, posted, submit
from memory.common.vocabulary import Importance, Status
from memory.core.access import Need, organization_scope, require
from memory.core.memories import editing, erasing, notes
from memory.core.memories.editing import set_importance
from memory.core.memories.erasing import copies_of
from memory.core.memories.reading import get_memories, get_memory
from memory.core.memories.records import WriteResult
from memory.models import Memory, Scope
from memory.web.confirmations import chosen_copies, confirm_pruning, erasure_question
from memory.web.feedback import approval_costs, counted, done, what_changed, what_was_restored, with_effects
from memory.web.memories.editing import PathsForm, approval_field, memory_here, render_tab_form
from memory.web.scopes import in_scope, scope_url


@require_POST
@in_scope
def archive(request: HttpRequest, actor: Actor, scope: Scope, ref: str) -> HttpResponse:
    memory = memory_here(actor, scope, ref)
    outcome = editing.archive(actor, [memory])
    if not outcome.memories:
        return done(request, scope, f"“{memory.title}” is already {memory.status}.")
    return done(request, scope, f"Archived “{memory.title}”. Agents no longer get it.", outcome.batch)


@require_POST
@in_scope
def restore(request: HttpRequest, actor: Actor, scope: Scope, ref: str) -> HttpResponse:
    memory = memory_here(actor, scope, ref)
    outcome = editing.restore(actor, [memory])
    if not outcome.memories:
        return done(request, scope, f"“{memory.title}” is already active.")
    return done(request, scope, what_was_restored(outcome), outcome.undoable)


@require_POST
@in_scope
def delete(request: HttpRequest, actor: Actor, scope: Scope, ref: str) -> HttpResponse:
    memory = memory_here(actor, scope, ref)
    outcome = editing.delete(actor, [memory])
    if memory.status == Status.TRASHED:
        return done(request, scope, f"“{memory.title}” is already in the trash.")
    whose = "the" if memory.scope_id == scope.pk else "the organization’s"
    return done(request, scope, f"Moved “{memory.title}” to {whose} trash.", outcome.batch)


@require_POST
@in_scope
def clear(request: HttpRequest, actor: Actor, scope: Scope, only_learned: bool = False) -> HttpResponse:
    outcome = editing.clear(actor, scope, only_learned=only_learned)
    if not (count := len(outcome.memories)):
        return done(request, scope, "There was nothing to clear.")
    cleared = counted(count, "note", "notes") if only_learned else counted(count)
    return done(request, scope, f"Moved {cleared} to the trash.", outcome.batch)


@in_scope
def erase(request: HttpRequest, actor: Actor, scope: Scope, ref: str) -> HttpResponse:
    memory = get_memory(actor, scope, ref)
    copies = copies_of(actor, memory)
    if question := erasure_question(request, actor, copies):
        status = 409 if question["outdated"] else 200
        return render_tab_form(request, actor, scope, "erase", status, memory=memory, **question)
    ticked, about_copies = chosen_copies(request, copies)
    erasing.erase(actor, [memory], ticked)
    # Leave the title out: without htmx this message is stored in a cookie, which would keep erased text.
    text = f"The memory and its earlier versions are erased.{about_copies}"
    if f"/memories/{ref[:8].lower()}" in (htmx(request).current_url or "").lower():
        # The request came from the erased memory's own page, which no longer exists.
        messages.success(request, text)
        return HttpResponseClientRedirect(scope_url(scope, "list"))
    return done(request, scope, text)


@in_scope
def approve(request: HttpRequest, actor: Actor, scope: Scope, ref: str) -> HttpResponse:
    note = get_memory(actor, scope, ref)
    require(actor, scope, Need.REVIEW)

    def save(importance: str) -> HttpResponse:
        outcome = notes.approve(actor, [note], importance)
        text = with_effects(f"Approved “{note.title}” at {importance} importance.", outcome)
        return done(request, scope, text, outcome.batch)

    form = Form(posted(request), auto_id=f"approve-{note.id.hex}-%s")
    form.fields["importance"] = approval_field(actor, [note])
    return submit(form, save) or render_tab_form(request, actor, scope, "approve", form=form, memory=note)


def _selected(request: HttpRequest, actor: Actor, scope: Scope) -> list[Memory]:
    # One field may hold many ids, because Django limits the number of fields in a request.
    return get_memories(actor, scope, " ".join(request.POST.getlist("ids")).split())


def _report(request: HttpRequest, scope: Scope, outcome: WriteResult, text: str) -> HttpResponse:
    return done(request, scope, what_changed(outcome, text), outcome.undoable)


@require_POST
@in_scope
def archive_selected(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    outcome = editing.archive(actor, _selected(request, actor, scope))
    return _report(request, scope, outcome, "Archived {}.")


@require_POST
@in_scope
def restore_selected(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    restoring = partial(editing.restore, actor, _selected(request, actor, scope))
    if question := confirm_pruning(request, actor, scope, restoring(dry_run=True), "Restore", ["ids"]):
        return question
    outcome = restoring()
    return done(request, scope, what_was_restored(outcome), outcome.undoable)


@require_POST
@in_scope
def delete_selected(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    selected = _selected(request, actor, scope)
    return _report(request, scope, editing.delete(actor, selected), "Moved {} to the trash.")


@require_POST
@in_scope
def move_selected(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    moved = partial(editing.move, actor, _selected(request, actor, scope), organization_scope(actor))
    question = confirm_pruning(request, actor, scope, moved(dry_run=True), "Move", ["ids"])
    return question or _report(request, scope, moved(), "Moved {} to the organization.")


@require_POST
@in_scope
def set_importance_of_selected(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    selected = _selected(request, actor, scope)
    if not (level := request.POST.get("importance")):
        levels = [(each, "") for each in Importance]
        return render_tab_form(
            request,
            actor,
            scope,
            "bulk_importance",
            memories=selected,
            action="Set importance",
            levels=levels,
        )
    outcome = set_importance(actor, selected, level)
    return _report(request, scope, outcome, f"Set {{}} to {level} importance.")


@require_POST
@in_scope
def set_paths_of_selected(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    selected = _selected(request, actor, scope)

    def save(**values: Any) -> HttpResponse:
        return _report(request, scope, editing.set_paths(actor, selected, **values), "Set the paths of {}.")

    differ = any(memory.paths != selected[0].paths for memory in selected)
    data = request.POST if "paths" in request.POST else None
    form = PathsForm(data, initial={} if differ else {"paths": selected[0].paths}, auto_id="bulk-%s")
    # Keep no draft, which would turn up again for another selection.
    form.fields["paths"].widget.attrs |= {"autofocus": True, "data-no-draft": True}
    return submit(form, save) or render_tab_form(
        request, actor, scope, "bulk_paths", form=form, memories=selected, differ=differ
    )


@require_POST
@in_scope
def approve_selected(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    selected = _selected(request, actor, scope)
    if not (level := request.POST.get("importance")):
        levels = list(approval_costs(actor, selected))
        return render_tab_form(
            request, actor, scope, "bulk_importance", memories=selected, action="Approve", levels=levels
        )
    outcome = notes.approve(actor, selected, level)
    return _report(request, scope, outcome, f"Approved {{}} at {level} importance.")
