"""The Connect page, the client package, and the getting-started checklist that a new project shows."""

from typing import Any

from django import forms
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts import keys
from accounts.actor import Actor
from accounts.web.pages import htmx, posted, render_page, server_url, submit
from memory.common.client_package import wheel_url
from memory.core.first_steps import first_steps
from memory.core.runs import runs
from memory.formats.clients.catalog import CLIENTS, PROMPTS_NOTICE, Target
from memory.models import Run, Scope
from memory.wire import client_wheel

TEMPLATE = "memory/connect.html"
MOST_LISTED = 20
_DEFAULT_KEY_NAME = "CI"


class KeyNameForm(forms.Form):
    name = forms.CharField(
        label="Key name",
        required=False,
        help_text=f"Shown as the author of the agent’s notes. Left empty, it is “{_DEFAULT_KEY_NAME}”.",
    )


@never_cache
def show(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    assert scope.project, "only projects have this page"
    target = Target(server_url(request), scope.project.short_id)
    form = KeyNameForm(posted(request))
    context: dict[str, Any] = {
        "tab": "connect",
        "form": form,
        "wheel_url": wheel_url(target.address),
        "command": target.connect_command(),
        "next_steps": {client.label: client.next_step.split("`") for client in CLIENTS.values()},
        "prompts_notice": PROMPTS_NOTICE,
        "mcp_url": f"{target.address}/mcp",
        "curl": target.curl_command(),
        **_connected(actor, scope),
    }
    template = f"{TEMPLATE}#key" if htmx(request) and form.is_bound else TEMPLATE

    def create(name: str) -> HttpResponse:
        key, token = keys.create_key(actor, name=name or _DEFAULT_KEY_NAME, project=scope.project)
        return render_page(
            request, template, key=key, token=token, export=target.export_command(token), **context
        )

    return submit(form, create) or render_page(request, template, **context)


@never_cache
def status(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    """Polled by the Connect page. Replies 204 if no agent has run since the page was last updated."""
    if request.GET.get("shown") == _stamp(runs.list_runs(actor, scope).first()):
        return HttpResponse(status=204)
    return render_page(request, f"{TEMPLATE}#connected", **_connected(actor, scope))


@login_not_required
@never_cache
@require_safe
def client_package(request: HttpRequest, name: str = "") -> HttpResponse:
    if name not in client_wheel.VERSIONS_BY_NAME:
        return redirect("memory:client-wheel", client_wheel.FILE_NAME)
    wheel = client_wheel.build(client_wheel.VERSIONS_BY_NAME[name])
    return HttpResponse(wheel, content_type="application/zip")


def _connected(actor: Actor, scope: Scope) -> dict[str, Any]:
    last_runs = list(runs.last_of_each_client(actor, scope)[: MOST_LISTED + 1])
    return {
        "connected": [(_label(run), run) for run in last_runs[:MOST_LISTED]],
        "has_more": len(last_runs) > MOST_LISTED,
        "shown": _stamp(last_runs[0] if last_runs else None),
    }


def _label(run: Run) -> str:
    return CLIENTS[run.client].label if run.client in CLIENTS else run.client or run.key.name


def _stamp(run: Run | None) -> str:
    """The time of the latest run. The page sends it back when it polls, to say what it already shows."""
    return run.active_at.isoformat() if run else ""


@never_cache
def first_steps_status(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    """Polled by the checklist. Replies 204 if no step has changed, so no link is replaced mid-click."""
    steps = first_steps(actor, scope)
    if steps is None or request.GET.get("shown") == ",".join(map(str, steps.done)):
        return HttpResponse(status=204)
    return render_page(request, "memory/first_steps.html#steps", steps=steps)
