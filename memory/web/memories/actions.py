"""The Memory tab's buttons, for one memory or for a selection. Each is one write, which Undo reverses."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django_htmx.http import HttpResponseClientRedirect

from accounts.actor import Actor
from accounts.web.pages import htmx, posted, submit
from memory.common.vocabulary import Importance
from memory.core.access import Need, organization_scope, require
from memory.core.memories import editing, erasing, notes
from memory.core.memories.erasing import copies_of
from memory.core.memories.reading import get_memories, get_memory
from memory.core.memories.records import WriteResult
from memory.models import Memory, Scope
from memory.web.confirmations import chosen_copies, confirm_pruning, erasure_question
from memory.web.feedback import approval_costs, counted, toast, what_changed, what_was_restored, with_effects
from memory.web.memories.editing import PathsForm, approval_field, memory_here, render_tab_form
from memory.web.scopes import url_here


def _chosen(request: HttpRequest, actor: Actor, scope: Scope, ref: str = "") -> list[Memory]:
    """The memory that the URL names, or else the memories that the user selected."""
    if ref:
        return [memory_here(actor, scope, ref)]
    # One field may hold many ids, because Django limits the number of fields in a request.
    return get_memories(actor, scope, " ".join(request.POST.getlist("ids")).split())


def _report(request: HttpRequest, outcome: WriteResult, text: str) -> HttpResponse:
    return toast(request, what_changed(outcome, text), outcome.undoable)


def archive(request: HttpRequest, actor: Actor, scope: Scope, ref: str = "") -> HttpResponse:
    outcome = editing.archive(actor, _chosen(request, actor, scope, ref))
    return _report(request, outcome, "Archived {}. Agents no longer get it." if ref else "Archived {}.")


def restore(request: HttpRequest, actor: Actor, scope: Scope, ref: str = "") -> HttpResponse:
    restoring = partial(editing.restore, actor, _chosen(request, actor, scope, ref))
    # Restoring one memory is like adding one: the reply names what it pruned. A selection asks first.
    if not ref and (question := confirm_pruning(request, restoring(dry_run=True), "Restore")):
        return question
    outcome = restoring()
    return toast(request, what_was_restored(outcome), outcome.undoable)


def delete(request: HttpRequest, actor: Actor, scope: Scope, ref: str = "") -> HttpResponse:
    chosen = _chosen(request, actor, scope, ref)
    trash = "the trash" if any(memory.scope == scope for memory in chosen) else "the organization’s trash"
    return _report(request, editing.delete(actor, chosen), f"Moved {{}} to {trash}.")


def clear(request: HttpRequest, actor: Actor, scope: Scope, only_learned: bool = False) -> HttpResponse:
    outcome = editing.clear(actor, scope, only_learned=only_learned)
    if not (count := len(outcome.memories)):
        return toast(request, "There was nothing to clear.")
    cleared = counted(count, "note", "notes") if only_learned else counted(count)
    return toast(request, f"Moved {cleared} to the trash.", outcome.batch)


def erase(request: HttpRequest, actor: Actor, scope: Scope, ref: str) -> HttpResponse:
    memory = get_memory(actor, scope, ref)
    copies = copies_of(actor, memory)
    if question := erasure_question(request, actor, copies):
        status = 409 if question["outdated"] else 200
        return render_tab_form(request, "erase", status, memory=memory, **question)
    ticked, about_copies = chosen_copies(request, copies)
    erasing.erase(actor, [memory], ticked)
    # Leave the title out: without htmx this message is stored in a cookie, which would keep erased text.
    text = f"The memory and its earlier versions are erased.{about_copies}"
    if f"/memories/{ref[:8].lower()}" in (htmx(request).current_url or "").lower():
        # The request came from the erased memory's own page, which no longer exists.
        messages.success(request, text)
        return HttpResponseClientRedirect(url_here(request, "list"))
    return toast(request, text)


def approve(request: HttpRequest, actor: Actor, scope: Scope, ref: str) -> HttpResponse:
    note = get_memory(actor, scope, ref)
    require(actor, scope, Need.REVIEW)

    def save(importance: str) -> HttpResponse:
        outcome = notes.approve(actor, [note], importance)
        text = with_effects(f"Approved “{note.title}” at {importance} importance.", outcome)
        return toast(request, text, outcome.batch)

    form = Form(posted(request), auto_id=f"approve-{note.id.hex}-%s")
    form.fields["importance"] = approval_field(actor, [note])
    return submit(form, save) or render_tab_form(request, "approve", form=form, memory=note)


def move_selected(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    moved = partial(editing.move, actor, _chosen(request, actor, scope), organization_scope(actor))
    question = confirm_pruning(request, moved(dry_run=True), "Move")
    return question or _report(request, moved(), "Moved {} to the organization.")


def set_importance_of_selected(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    selected = _chosen(request, actor, scope)
    if not (level := request.POST.get("importance")):
        levels = [(each, "") for each in Importance]
        return render_tab_form(
            request, "bulk_importance", memories=selected, action="Set importance", levels=levels
        )
    outcome = editing.edit_all(actor, selected, importance=level)
    return _report(request, outcome, f"Set {{}} to {level} importance.")


def set_paths_of_selected(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    selected = _chosen(request, actor, scope)

    def save(**values: Any) -> HttpResponse:
        return _report(request, editing.edit_all(actor, selected, **values), "Set the paths of {}.")

    differ = any(memory.paths != selected[0].paths for memory in selected)
    data = request.POST if "paths" in request.POST else None
    form = PathsForm(data, initial={} if differ else {"paths": selected[0].paths}, auto_id="bulk-%s")
    # Keep no draft, which would turn up again for another selection.
    form.fields["paths"].widget.attrs |= {"autofocus": True, "data-no-draft": True}
    return submit(form, save) or render_tab_form(
        request, "bulk_paths", form=form, memories=selected, differ=differ
    )


def approve_selected(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    selected = _chosen(request, actor, scope)
    if not (level := request.POST.get("importance")):
        levels = list(approval_costs(actor, selected))
        return render_tab_form(request, "bulk_importance", memories=selected, action="Approve", levels=levels)
    outcome = notes.approve(actor, selected, level)
    return _report(request, outcome, f"Approved {{}} at {level} importance.")
