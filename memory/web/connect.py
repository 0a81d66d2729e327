"""The Connect tab: a key, a client's set-up, and word of the first request."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from accounts import keys
from accounts.actor import Actor
from accounts.web.links import absolute_url
from accounts.web.pages import htmx, posted, submit
from memory.formats.clients import commands
from memory.formats.clients.catalog import CLIENTS, PROMPTS_NOTICE, Target
from memory.models import Scope
from memory.web.scopes import in_scope, render_in

TEMPLATE = "memory/connect.html"
LABELS = {name: client.label for name, client in CLIENTS.items()} | {"curl": "curl"}


class KeyNameForm(forms.Form):
    name = forms.CharField(
        label="Key name",
        required=False,
        help_text="Shown as the author of the agent’s notes. Left empty, it is the client’s name.",
    )


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@in_scope
def page(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    asked = request.POST.get("client") or request.GET.get("client", "")
    chosen = asked if asked in LABELS else next(iter(LABELS))
    form = KeyNameForm(posted(request))
    context = {"tab": "connect", "labels": LABELS, "form": form, **_set_up(request, scope, chosen)}
    template = TEMPLATE
    if htmx(request):
        # Choosing another client leaves the key on the page, since it cannot be shown again.
        template += "#key" if form.is_bound else "#set-up"

    def create(name: str) -> HttpResponse:
        key, token = keys.create_key(actor, name=name or LABELS[chosen], project=scope.project)
        made = {"key": key, "token": token, "export": commands.export_key(token)}
        return render_in(request, actor, scope, template, context | made)

    return submit(form, create) or render_in(
        request, actor, scope, template, context, 400 if form.errors else 200
    )


@never_cache
@require_safe
@in_scope
def status(request: HttpRequest, actor: Actor, scope: Scope, key_id: UUID) -> HttpResponse:
    """No content until there is news. The news replaces the element that polls, which ends the polling."""
    key = keys.get_key(actor, key_id)
    if not (key.last_used_at or key.revoked_at):
        return HttpResponse(status=204)
    return render_in(request, actor, scope, f"{TEMPLATE}#news", {"key": key})


def _set_up(request: HttpRequest, scope: Scope, chosen: str) -> dict[str, Any]:
    assert scope.project, "only projects have this tab"
    target = Target(absolute_url(request, "/").rstrip("/"), scope.project.short_id)
    client = CLIENTS.get(chosen)
    if client is None:
        return {"chosen": chosen, "command": commands.curl_briefing(target)}
    return {
        "chosen": chosen,
        "client": client,
        "prompts_notice": PROMPTS_NOTICE,
        "command": commands.connect(client, target),
        "files": {file.path: file.merge("") for file in client.files(target)},
    }
