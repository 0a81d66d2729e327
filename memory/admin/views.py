"""One memory's pages. They replace Django's, which save by themselves, in a transaction, and log the text."""

from django.contrib.admin import ModelAdmin
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.web.pages import posted
from memory.admin.access import actor_of
from memory.admin.actions import DELETED
from memory.admin.feedback import report
from memory.admin.forms import AddForm, EditForm, MemoryForm
from memory.admin.pages import list_url, page
from memory.core.access import by_id
from memory.core.memories import trash
from memory.core.memories.reading import list_revisions
from memory.models import Memory
from memory.rules.vocabulary import Source, Status

Admin = ModelAdmin[Memory]

REVISIONS_A_PAGE = 25


def add(admin: Admin, request: HttpRequest) -> HttpResponse:
    form = AddForm(actor_of(request), posted(request))
    return _submit(admin, request, form, "Added {}.", title="Add memory")


def change(admin: Admin, request: HttpRequest, object_id: str) -> HttpResponse:
    memory = _memory(admin, request, object_id)
    if request.method != "POST" and (memory.source == Source.LEARNED or memory.status == Status.TRASHED):
        return page(admin, request, "form", title=memory.title, memory=memory)
    form = EditForm(actor_of(request), posted(request), memory)
    return _submit(admin, request, form, "Saved {}.", title="Edit memory", memory=memory)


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


def _memory(admin: Admin, request: HttpRequest, object_id: str) -> Memory:
    return by_id(admin.get_queryset(request), object_id, "memory")


def _submit(
    admin: Admin, request: HttpRequest, form: MemoryForm, done: str, title: str, memory: Memory | None = None
) -> HttpResponse:
    if outcome := form.submit():
        report(request, outcome, done)
        return redirect(list_url(admin, request))
    status = form.refusal.status if form.refusal else 400 if form.errors else 200
    return page(admin, request, "form", status=status, title=title, form=form, memory=memory)
