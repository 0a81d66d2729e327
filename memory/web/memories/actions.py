"""What the Memory tab does to a memory without changing its text."""

from django.contrib import messages
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from accounts.actor import Actor
from accounts.web.pages import htmx, posted, submit
from memory.common.vocabulary import Status
from memory.core.access import Need, require
from memory.core.memories import archiving, erasing, notes, trash
from memory.core.memories.copies import copies_of
from memory.core.memories.reading import get_memory
from memory.models import Scope
from memory.web.erasing import answer, unanswered
from memory.web.feedback import counted, what_was_restored, with_effects
from memory.web.memories.forms import approval_field, render_tab_form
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
    copies = copies_of(actor, memory)
    if question := unanswered(request, actor, copies):
        status = 409 if question["outdated"] else 200
        return render_tab_form(request, actor, scope, "erase", status, memory=memory, **question)
    ticked, about_copies = answer(request, copies)
    erasing.erase(actor, [memory], ticked)
    # No title: without htmx the message is stored in a cookie, where erased text must not live on.
    text = f"The memory and its earlier versions are erased.{about_copies}"
    if f"/memories/{ref[:8].lower()}" in (htmx(request).current_url or "").lower():
        # The page that asked is gone with it.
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
    return submit(form, save) or render_tab_form(
        request, actor, scope, "approve", 400 if form.errors else 200, form=form, memory=note
    )
