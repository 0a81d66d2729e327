"""What every dashboard page shares: finding the project or organization in its URL, and rendering."""

from collections.abc import Mapping
from dataclasses import replace
from functools import wraps
from typing import Any

from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django_htmx.http import reswap, retarget

from accounts.actor import Actor
from accounts.web.pages import View, WriteForm, htmx, in_organization
from memory.common.refusals import Invalid
from memory.common.vocabulary import Status
from memory.core.access import organization_scope, project_scope
from memory.core.changes import ReachesEveryProject
from memory.models import Event, Scope


def in_scope(view: View) -> View:
    """Call `view(request, actor, scope, **kwargs)` with the URL's project, or else its organization.

    If a project's view would change an organization memory, the user is asked to confirm first.
    """

    @in_organization
    @wraps(view)
    def wrapped(request: HttpRequest, actor: Actor, project: str = "", **kwargs: Any) -> HttpResponseBase:
        scope = project_scope(actor, project) if project else organization_scope(actor)
        if project:
            actor = within_project(request, actor)
        try:
            return view(request, actor, scope, **kwargs)
        except ReachesEveryProject as refusal:
            return _confirm_every_project(request, actor, scope, _every_project_question(request, refusal))

    return wrapped


def _confirm_every_project(
    request: HttpRequest, actor: Actor, scope: Scope, question: Mapping[str, Any]
) -> HttpResponse:
    """Show the confirmation as a dialog if htmx sent the request, and otherwise as a full page."""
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


def status_of(form: BaseForm | None) -> int:
    """The HTTP status for a page that shows this form: 200, unless what was sent in it was refused."""
    return form.status if isinstance(form, WriteForm) else 400 if form and form.errors else 200


def render_in(
    request: HttpRequest,
    actor: Actor,
    scope: Scope,
    template: str,
    context: Mapping[str, Any],
    status: int = 0,
) -> HttpResponse:
    """Render a page. Its template extends `base_template`, which has the project's or organization's tabs."""
    base_template = "organization_base.html" if scope.is_organization else "memory/project_base.html"
    shared = {"actor": actor, "scope": scope, "project": scope.project, "base_template": base_template}
    return render(request, template, {**shared, **context}, status=status or status_of(context.get("form")))


# A form has this field once it has warned the user that the change affects every project.
AGREED = "every_project"


def within_project(request: HttpRequest, actor: Actor) -> Actor:
    """Restrict the actor, so that the core refuses to change organization memories until the user agrees."""
    return replace(actor, means_one_project=AGREED not in request.POST)


def _every_project_question(request: HttpRequest, refusal: ReachesEveryProject) -> dict[str, Any]:
    """The context for the "this affects every project" dialog, with the posted values to send again."""
    changes = [(_verb(event), memory) for memory, event in refusal.changes.items()]
    verbs = {verb for verb, _ in changes}
    names = [name for name in request.POST if name != "csrfmiddlewaretoken"]
    return {
        "changes": changes,
        "verb": verbs.pop() if len(verbs) == 1 else "Change",
        "carried": [(name, value) for name in names for value in request.POST.getlist(name)],
    }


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
