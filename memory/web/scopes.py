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
    """Calls `view(request, actor, scope, **kwargs)` for the URL's project, or else its organization.

    If a project's view would change the organization's memories, the reply is a question instead.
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
            return _ask(request, actor, scope, _every_project_question(request, refusal))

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
    """Pages extend `frame`, which has the tabs of the project or of the organization."""
    frame = "organization_base.html" if scope.is_organization else "memory/project_base.html"
    place = {"actor": actor, "scope": scope, "project": scope.project, "frame": frame}
    return render(request, template, {**place, **context}, status=status or status_of(context.get("form")))


# The field that `memory/every_project.html#notice` adds to a form, and that says the person was told.
AGREED = "every_project"


def within_project(request: HttpRequest, actor: Actor) -> Actor:
    """The core refuses this actor any change to the organization's memories that was not agreed to."""
    return replace(actor, means_one_project=AGREED not in request.POST)


def _every_project_question(request: HttpRequest, refusal: ReachesEveryProject) -> dict[str, Any]:
    """What the question shows, and the posted values that its answer has to bring back."""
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
    text = request.GET.get(name)
    if not text:
        return None
    if not text.isdecimal() or len(text) > _MOST_DIGITS or int(text) < 1:
        raise Invalid(f"In the address, {name} must be a whole number from 1.", field=name)
    return int(text)
