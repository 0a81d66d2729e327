"""One memory's pages. They replace Django's, which save by themselves, in a transaction, and log the text."""

from functools import partial

from django.contrib import messages
from django.contrib.admin import ModelAdmin
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.shortcuts import redirect

from accounts.web.pages import posted, submit
from memory.admin.access import actor_of
from memory.admin.actions import DELETED
from memory.admin.feedback import report, tell
from memory.admin.forms import AddForm
from memory.admin.pages import list_url, page
from memory.common.vocabulary import Source, Status
from memory.core.access import by_id
from memory.core.memories import editing, trash
from memory.core.memories.reading import list_revisions
from memory.core.undo import undo
from memory.models import Memory
from memory.web.feedback import what_was_added
from memory.web.memories.forms import EditForm
from memory.web.undo import what_was_undone

Admin = ModelAdmin[Memory]

REVISIONS_A_PAGE = 25


def add(admin: Admin, request: HttpRequest) -> HttpResponse:
    form = AddForm(actor_of(request), posted(request))
    if outcome := submit(form, form.write):
        tell(request, outcome, what_was_added(outcome))
        return redirect(list_url(admin, request))
    return page(admin, request, "form", status=form.status, title="Add memory", form=form)


def change(admin: Admin, request: HttpRequest, object_id: str) -> HttpResponse:
    memory = _memory(admin, request, object_id)
    if request.method != "POST" and (memory.source == Source.LEARNED or memory.status == Status.TRASHED):
        return page(admin, request, "form", title=memory.title, memory=memory)
    form = EditForm(posted(request), memory)
    if outcome := submit(form, partial(editing.edit_memory, actor_of(request), memory)):
        report(request, outcome, "Saved {}.")
        return redirect(list_url(admin, request))
    return page(admin, request, "form", status=form.status, title="Edit memory", form=form, memory=memory)


def delete(admin: Admin, request: HttpRequest, object_id: str) -> HttpResponse:
    memory = _memory(admin, request, object_id)
    if request.method != "POST":
        return page(admin, request, "delete", title="Delete memory", memory=memory)
    report(request, trash.delete(actor_of(request), [memory]), DELETED)
    return redirect(list_url(admin, request))


def history(admin: Admin, request: HttpRequest, object_id: str) -> HttpResponse:
    memory = _memory(admin, request, object_id)
    pages = Paginator(list_revisions(actor_of(request), memory), REVISIONS_A_PAGE)
    revisions = pages.get_page(request.GET.get("p"))
    return page(admin, request, "revisions", title="Revisions", memory=memory, revisions=revisions)


def undo_batch(admin: Admin, request: HttpRequest, batch: str) -> HttpResponse:
    if request.method != "POST":
        return HttpResponseNotAllowed(["POST"])
    messages.success(request, what_was_undone(undo(actor_of(request), batch)))
    return redirect(list_url(admin, request))


def _memory(admin: Admin, request: HttpRequest, object_id: str) -> Memory:
    return by_id(admin.get_queryset(request), object_id, "memory")
