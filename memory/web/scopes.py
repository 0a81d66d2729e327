"""What every dashboard page shares: finding the project or organization that its URL names."""

from dataclasses import replace
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import URLPattern, reverse
from django_htmx.http import reswap, retarget

from accounts.actor import Actor
from accounts.web.pages import View, htmx, organization_page, render_page, shared_context
from memory.common.refusals import Invalid
from memory.common.vocabulary import Status
from memory.core.access import organization_scope, project_scope
from memory.core.changes import ReachesEveryProject
from memory.models import Event, Scope


def page(methods: list[str], route: str, view: View, name: str = "", **kwargs: Any) -> URLPattern:
    """Like Django's `path`, for a page of a project or an organization.

    It calls `view(request, actor, scope, **kwargs)`. If a project's view would change a memory of the
    organization, the user is asked to confirm first.
    """

    @wraps(view)
    def with_scope(
        request: HttpRequest, actor: Actor, project: str = "", **arguments: Any
    ) -> HttpResponseBase:
        scope = project_scope(actor, project) if project else organization_scope(actor)
        show_in(request, scope)
        try:
            return view(request, within_project(request, actor) if project else actor, scope, **arguments)
        except ReachesEveryProject as refusal:
            return _confirm_every_project(request, refusal)

    return organization_page(methods, route, with_scope, name, **kwargs)


def show_in(request: HttpRequest, scope: Scope) -> None:
    """Set the scope that the reply shows. A page extends `base_template`, which has the scope's tabs."""
    base_template = "memory/project_base.html" if scope.project else "organization_base.html"
    shared_context(request).update(scope=scope, project=scope.project, base_template=base_template)


def url_here(request: HttpRequest, name: str, **kwargs: Any) -> str:
    """The address of the page `memory:<name>` in the project or organization of this request."""
    return scope_url(shared_context(request)["scope"], name, **kwargs)


def scope_url(scope: Scope, name: str, **kwargs: Any) -> str:
    """The address of the page `memory:<name>` in this scope."""
    kwargs["org"] = scope.organization.short_id
    if scope.project:
        kwargs["project"] = scope.project.short_id
    return reverse(f"memory:{name}", kwargs=kwargs)


def within_project(request: HttpRequest, actor: Actor) -> Actor:
    """Restrict the actor, so that the core refuses to change organization memories until the user agrees."""
    # A form has this field once it has warned the user that the change affects every project.
    return replace(actor, means_one_project="every_project" not in request.POST)


def fields_to_resend(request: HttpRequest) -> list[tuple[str, str]]:
    """The posted fields, which a confirmation form holds as hidden inputs so that it repeats the request."""
    names = [name for name in request.POST if name != "csrfmiddlewaretoken"]
    return [(name, value) for name in names for value in request.POST.getlist(name)]


def _confirm_every_project(request: HttpRequest, refusal: ReachesEveryProject) -> HttpResponse:
    """Ask whether to change every project: in a dialog if htmx sent the request, and otherwise on a page."""
    changes = [(_verb(event), memory) for memory, event in refusal.changes.items()]
    verbs = {verb for verb, _ in changes}
    response = render_page(
        request,
        "memory/every_project.html#dialog" if htmx(request) else "memory/every_project.html",
        changes=changes,
        verb=verbs.pop() if len(verbs) == 1 else "Change",
        hidden_fields=fields_to_resend(request),
    )
    return retarget(reswap(response, "beforeend"), "body")


def _verb(event: Event) -> str:
    before, after = event.before or {}, event.after
    if after is None:
        return "Erase"
    if after["scope"] != before["scope"]:
        return "Remove"
    if after["status"] == before["status"]:
        return "Change"
    if after["status"] == Status.TRASHED:
        return "Delete"
    return "Archive" if before["status"] == Status.ACTIVE else "Restore"


_MOST_DIGITS = 9


def number_in(request: HttpRequest, name: str) -> int | None:
    """Read a positive whole number from the query string, or None if the parameter is absent."""
    text = request.GET.get(name)
    if not text:
        return None
    if not text.isdecimal() or len(text) > _MOST_DIGITS or int(text) < 1:
        raise Invalid(f"In the address, {name} must be a whole number from 1.", field=name)
    return int(text)
