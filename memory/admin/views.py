"""The admin's pages for one memory, and the helpers that they share with the bulk actions.

They replace Django's own pages, which would save without the core and copy the text into the admin log.
"""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.admin import ModelAdmin
from django.contrib.admin.templatetags.admin_urls import add_preserved_filters
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.shortcuts import redirect
from django.urls import reverse

from accounts.actor import Actor
from accounts.projects import visible_projects
from accounts.web.pages import WriteForm, posted, render_page, submit
from memory.admin.site import actor_of
from memory.common.vocabulary import Source, Status
from memory.core.access import by_id, organization_scope, project_scope
from memory.core.memories import editing
from memory.core.memories.reading import list_revisions
from memory.core.memories.records import WriteResult
from memory.core.review import decisions
from memory.core.undo import undo
from memory.models import Memory, Revision
from memory.web.feedback import what_changed, what_was_added, what_was_undone
from memory.web.memories.editing import EditForm, MemoryForm

Admin = ModelAdmin[Memory]


def list_url(admin: Admin, request: HttpRequest) -> str:
    """The URL of the memory list, with the search and filters that the user came from."""
    context: dict[str, Any] = {"opts": admin.opts, "preserved_filters": admin.get_preserved_filters(request)}
    return add_preserved_filters(context, reverse("admin:memory_memory_changelist"))


def page(admin: Admin, request: HttpRequest, name: str, **context: Any) -> HttpResponse:
    """Render one of the admin's own pages. If it shows a form, the form decides the HTTP status."""
    context = admin.admin_site.each_context(request) | context
    context |= {"opts": admin.opts, "list_url": list_url(admin, request)}
    context["preserved_filters"] = admin.get_preserved_filters(request)
    return render_page(request, f"admin/memory/{name}.html", **context)


def report(request: HttpRequest, outcome: WriteResult, done: str) -> None:
    """Show what a write changed. `done` is a sentence with `{}` in place of the memories' names."""
    show_message(request, outcome, what_changed(outcome, done))


def show_message(request: HttpRequest, outcome: WriteResult, text: str) -> None:
    level = messages.SUCCESS if outcome.undoable else messages.WARNING
    # The template adds an Undo button to a message whose tag is a batch id.
    messages.add_message(request, level, text, extra_tags=str(outcome.undoable or ""))
    for warning in outcome.warnings:
        messages.warning(request, warning)


class AddForm(MemoryForm):
    def __init__(self, actor: Actor, data: Any) -> None:
        super().__init__(data)
        self.actor = actor
        # The choices are UUIDs, so a form left open cannot write to another organization after a switch.
        places = [(str(project.pk), project.name) for project in visible_projects(actor)]
        places.append((str(actor.organization.pk), f"{actor.organization} (every project)"))
        self.fields["scope"] = forms.ChoiceField(choices=places)
        self.order_fields(["scope"])

    def write(self, **values: Any) -> WriteResult:
        place = values.pop("scope")
        whole = place == str(self.actor.organization.pk)
        scope = organization_scope(self.actor) if whole else project_scope(self.actor, place)
        return editing.create_memory(self.actor, scope, **values)


class MergeForm(WriteForm):
    def __init__(self, actor: Actor, data: Any, chosen: list[Memory]) -> None:
        super().__init__(data)
        self.actor, self.chosen = actor, chosen
        # The version of each memory that the page showed.
        shown = re.findall(r"(\w{32}):([0-9]{1,9})", self.data.get("versions", ""))
        self.versions = {memory_id: int(version) for memory_id, version in shown}
        self.fields["kept"] = forms.ChoiceField(
            choices=[(memory.pk.hex, memory.title) for memory in chosen],
            error_messages=dict.fromkeys(["required", "invalid_choice"], "Choose one of these to keep."),
        )

    def merge(self, kept: str, *, dry_run: bool = False) -> WriteResult:
        kept_first = sorted(self.chosen, key=lambda memory: memory.pk.hex != kept)
        return decisions.merge(self.actor, kept_first, versions=self.versions, dry_run=dry_run)

    def texts(self) -> Iterator[tuple[Memory, Revision | None]]:
        """Each memory, and the version of it that the page showed if it has been edited since."""
        for memory in self.chosen:
            shown = self.versions.get(memory.pk.hex, memory.version)
            yield memory, list_revisions(self.actor, memory).filter(version=shown).first()


REVISIONS_A_PAGE = 25


def add(admin: Admin, request: HttpRequest) -> HttpResponse:
    form = AddForm(actor_of(request), posted(request))
    if outcome := submit(form, form.write):
        show_message(request, outcome, what_was_added(outcome))
        return redirect(list_url(admin, request))
    return page(admin, request, "form", title="Add memory", form=form)


def change(admin: Admin, request: HttpRequest, object_id: str) -> HttpResponse:
    memory = _memory(admin, request, object_id)
    if request.method != "POST" and (memory.source == Source.LEARNED or memory.status == Status.TRASHED):
        return page(admin, request, "form", title=memory.title, memory=memory)
    form = EditForm(posted(request), memory)
    if outcome := submit(form, partial(editing.edit_memory, actor_of(request), memory)):
        report(request, outcome, "Saved {}.")
        return redirect(list_url(admin, request))
    return page(admin, request, "form", title="Edit memory", form=form, memory=memory)


def delete(admin: Admin, request: HttpRequest, object_id: str) -> HttpResponse:
    memory = _memory(admin, request, object_id)
    if request.method != "POST":
        return page(admin, request, "delete", title="Delete memory", memory=memory)
    report(request, editing.delete(actor_of(request), [memory]), "Moved {} to the trash.")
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
