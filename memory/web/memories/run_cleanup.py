"""Archiving the notes of one key or run, and the page that shows where they went."""

from dataclasses import replace

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST, require_safe

from accounts.actor import Actor
from memory.core.memories.notes import archive_notes, find_notes
from memory.core.runs import runs
from memory.models import Scope
from memory.web.feedback import counted
from memory.web.memories.listing import Selection, View
from memory.web.scopes import in_scope, render_in, scope_url
from memory.web.undo import done


def _selection(request: HttpRequest) -> Selection:
    return replace(Selection.of(request.GET), view=View.AUTO)


@require_POST
@in_scope
def archive(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    outcome = archive_notes(actor, scope, **_selection(request).filters)
    if not outcome.memories:
        return done(request, scope, "No active note matches, so nothing was archived.")
    notes = counted(len(outcome.memories), "note", "notes")
    return done(request, scope, f"Archived {notes}, which agents no longer get.", outcome.batch)


@require_safe
@in_scope
def where_sent(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    selection = _selection(request)
    page = max(1, int(selection.page)) if selection.page.isdecimal() and len(selection.page) < 7 else 1
    notes_found = find_notes(actor, scope, **selection.filters)
    sent = runs.deliveries_of(actor, scope, notes_found, page)
    context = {
        "tab": "memory",
        "selection": selection,
        "sent": sent,
        "page_size": runs.RECEIPTS_A_PAGE,
        "notes_url": selection.url(scope_url(scope, "list"), archived="1", page="1"),
        "newer_url": page > 1 and selection.url(request.path, page=str(page - 1)),
        "older_url": sent.has_older and selection.url(request.path, page=str(page + 1)),
    }
    return render_in(request, actor, scope, "memory/tab/sent.html", context)
