"""What the Memory tab does to a memory without changing its text."""

from typing import Any

from django.contrib import messages
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.utils.text import get_text_list
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from accounts.actor import Actor
from accounts.web.pages import htmx, posted, submit
from memory.core.access import Need, require
from memory.core.memories import archiving, erasing, notes, trash
from memory.core.memories.reading import get_memory
from memory.models import Scope
from memory.rules.vocabulary import Status
from memory.web.feedback import counted, what_was_restored, with_effects
from memory.web.memories.forms import approval_field, render_tab_form
from memory.web.memories.pruning import digest
from memory.web.scopes import in_scope, scope_url
from memory.web.undo import done


@require_POST
@in_scope
def archive(request: HttpRequest, actor: Actor, scope: Scope, ref: str) -> HttpResponse:
    memory = get_memory(actor, scope, ref, inherited=True)
    outcome = archiving.archive(actor, [memory])
    if not outcome.memories:
        return done(request, scope, f"“{memory.title}” is already {memory.status}.")
    return done(request, scope, f"Archived “{memory.title}”. Agents no longer get it.", outcome.batch)


@require_POST
@in_scope
def restore(request: HttpRequest, actor: Actor, scope: Scope, ref: str) -> HttpResponse:
    memory = get_memory(actor, scope, ref, inherited=True)
    outcome = archiving.restore(actor, [memory])
    if not outcome.memories:
        return done(request, scope, f"“{memory.title}” is already active.")
    return done(request, scope, what_was_restored(outcome), outcome.undoable)


@require_POST
@in_scope
def delete(request: HttpRequest, actor: Actor, scope: Scope, ref: str) -> HttpResponse:
    memory = get_memory(actor, scope, ref, inherited=True)
    outcome = trash.delete(actor, [memory])
    if memory.status == Status.TRASHED:
        return done(request, scope, f"“{memory.title}” is already in the trash.")
    whose = "the" if memory.scope_id == scope.pk else "the organization’s"
    return done(request, scope, f"Moved “{memory.title}” to {whose} trash.", outcome.batch)


@require_POST
@in_scope
def clear(request: HttpRequest, actor: Actor, scope: Scope, only_learned: bool = False) -> HttpResponse:
    outcome = trash.clear(actor, scope, only_learned=only_learned)
    if not (count := len(outcome.memories)):
        return done(request, scope, "There was nothing to clear.")
    cleared = counted(count, "note", "notes") if only_learned else counted(count)
    return done(request, scope, f"Moved {cleared} to the trash.", outcome.batch)


@in_scope
def erase(request: HttpRequest, actor: Actor, scope: Scope, ref: str) -> HttpResponse:
    memory = get_memory(actor, scope, ref)
    require(actor, scope, Need.ADMINISTER)
    copies = erasing.copies_of(actor, memory)
    listed, agreed = digest([*copies.memories, *copies.findings, *copies.flags]), request.POST.get("copies")
    outdated = agreed not in (None, listed)
    if request.method != "POST" or outdated:
        for file in copies.files:
            file.scope.organization = actor.organization
        files = [(file, scope_url(file.scope, "file", path=file.path)) for file in copies.files]
        context: dict[str, Any] = {"copies": copies, "files": files, "listed": listed, "outdated": outdated}
        return render_tab_form(
            request, actor, scope, "erase", 409 if outdated else 200, memory=memory, **context
        )
    gone = erasing.erase(actor, [memory], with_copies=agreed is not None)
    # No title: without htmx the message is stored in a cookie, where erased text must not live on.
    text = "The memory and its earlier versions are erased."
    if gone:
        text += f" Erased with it: {_tally(gone)}."
    if left := erasing.Copies(files=copies.files) if agreed else copies:
        text += f" Its text is still in {_tally(left)}."
    if f"/memories/{ref[:8].lower()}" in (htmx(request).current_url or "").lower():
        # The page that asked is gone with it.
        messages.success(request, text)
        return HttpResponseClientRedirect(scope_url(scope, "list"))
    return done(request, scope, text)


def _tally(copies: erasing.Copies) -> str:
    kinds = [
        (len(copies.memories), "other memory", "other memories"),
        (len(copies.findings), "finding", "findings"),
        (len(copies.flags), "flag", "flags"),
        (len(copies.files), "file", "files"),
    ]
    return get_text_list([counted(*kind) for kind in kinds if kind[0]], "and")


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
    return submit(form, save) or render_tab_form(
        request, actor, scope, "approve", 400 if form.errors else 200, form=form, memory=note
    )
