"""The reply to a write, with its Undo, and the view that the Undo button calls."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.html import format_html
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from accounts.actor import Actor
from accounts.web.pages import htmx
from memory.common.vocabulary import ArchiveReason
from memory.core.undo import Undone, undo
from memory.models import Scope
from memory.web.feedback import naming
from memory.web.scopes import in_scope, scope_url


def done(
    request: HttpRequest,
    scope: Scope,
    text: str,
    batch: UUID | None = None,
    *,
    template: str = "parts/status.html",
    **context: Any,
) -> HttpResponse:
    """A toast, with Undo if there is a `batch`. Without htmx, a redirect to the Memory tab.

    The reply fires `memory-changed` on the body, so that whatever shows memories can load itself again.
    Another `template` has to include `parts/status.html`.
    """
    if not htmx(request):
        messages.success(request, text)
        return redirect(scope_url(scope, "list"))
    undo_url = scope_url(scope, "undo", batch=batch) if batch else ""
    response = render(request, template, {"scope": scope, "text": text, "undo_url": undo_url, **context})
    return trigger_client_event(response, "memory-changed", {"target": "body"})


def offer_undo(request: HttpRequest, scope: Scope, text: str, batch: UUID) -> None:
    """A message with Undo, for the page that a redirect leads to."""
    button = '<button type="button" class="button button-small" hx-post="{}" hx-swap="none">Undo</button>'
    messages.success(request, format_html("{} " + button, text, scope_url(scope, "undo", batch=batch)))


@require_POST
@in_scope
def undo_batch(request: HttpRequest, actor: Actor, scope: Scope, batch: str) -> HttpResponse:
    return done(request, scope, what_was_undone(undo(actor, batch)))


def what_was_undone(undone: Undone) -> str:
    sentences = ["Undone." if undone.reversed else "Nothing was undone."]
    for expired, why in ((False, "for lack of room or as a repeat"), (True, "having expired")):
        if titles := [
            m.title for m in undone.archived if (m.archive_reason == ArchiveReason.EXPIRED) == expired
        ]:
            sentences.append(f"{naming(titles)} came back archived, {why}.")
    if undone.spared:
        sentences.append(f"Left alone, having changed since: {naming(undone.spared)}.")
    return " ".join(sentences)
