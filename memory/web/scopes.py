"""How a page gets its scope."""

from collections.abc import Mapping
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django_htmx.http import reswap, retarget

from accounts.actor import Actor
from accounts.web.pages import View, htmx, in_organization
from memory.core.access import organization_scope, project_scope
from memory.core.changes import ReachesEveryProject
from memory.models import Scope
from memory.web import every_project


def in_scope(view: View) -> View:
    """Calls `view(request, actor, scope, **kwargs)` for the URL's project, or else its organization.

    If a project's view would change the organization's memories, the reply is a question instead.
    """

    @in_organization
    @wraps(view)
    def wrapped(request: HttpRequest, actor: Actor, project: str = "", **kwargs: Any) -> HttpResponseBase:
        scope = project_scope(actor, project) if project else organization_scope(actor)
        if project:
            actor = every_project.within_project(request, actor)
        try:
            return view(request, actor, scope, **kwargs)
        except ReachesEveryProject as refusal:
            return _ask(request, actor, scope, every_project.question(request, refusal))

    return wrapped


def _ask(request: HttpRequest, actor: Actor, scope: Scope, question: Mapping[str, Any]) -> HttpResponse:
    """A dialog over the page for htmx, and otherwise a page of its own."""
    if not htmx(request):
        return render_in(request, actor, scope, "memory/every_project.html", question)
    dialog = render_in(request, actor, scope, "memory/every_project.html#dialog", question)
    return retarget(reswap(dialog, "beforeend"), "body")


def scope_url(scope: Scope, name: str, **kwargs: Any) -> str:
    """The address of the page `memory:<name>` in this scope."""
    kwargs["org"] = scope.organization.short_id
    if scope.project:
        kwargs["project"] = scope.project.short_id
    return reverse(f"memory:{name}", kwargs=kwargs)


def render_in(
    request: HttpRequest,
    actor: Actor,
    scope: Scope,
    template: str,
    context: Mapping[str, Any],
    status: int = 200,
) -> HttpResponse:
    """Pages extend `frame`, which has the tabs of the project or of the organization."""
    frame = "organization_base.html" if scope.is_organization else "memory/project_base.html"
    place = {"actor": actor, "scope": scope, "project": scope.project, "frame": frame}
    return render(request, template, {**place, **context}, status=status)
