"""The organization's first page: its projects, and the facts that several of them hold."""

from dataclasses import replace

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST, require_safe

from accounts.actor import Actor
from accounts.models import Project
from accounts.projects import visible_projects
from memory.core.access import Need, allows, project_scopes
from memory.core.memories import shared_facts
from memory.core.memories.usage import usage_by_project
from memory.core.review.tally import organization_tally
from memory.models import Scope
from memory.web.feedback import with_effects
from memory.web.memories.pruning import ask_first
from memory.web.scopes import in_scope, render_in
from memory.web.undo import done

PAGE_SIZE = 25


@require_safe
@in_scope
def projects(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    page = _page(request, actor)
    context = {
        "tab": "projects",
        "page": page,
        "standings": usage_by_project(actor, project_scopes(actor, list(page))),
        "facts": shared_facts.shared_facts(actor),
        "may_share": allows(actor, scope, Need.WRITE),
    }
    return render_in(request, actor, scope, "memory/overview.html", context)


@require_safe
@in_scope
def waiting(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    """Fetched after the page, because the first count takes each project's index."""
    scopes = project_scopes(actor, list(_page(request, actor)))
    by_scope = organization_tally(actor).by_scope
    counts = [(each, by_scope[each.pk]) for each in scopes]
    return render_in(request, actor, scope, "memory/overview.html#waiting", {"counts": counts})


@require_POST
@in_scope
def share(request: HttpRequest, actor: Actor, scope: Scope, fact: str) -> HttpResponse:
    if question := ask_first(request, actor, scope, shared_facts.share(actor, fact, dry_run=True), "Move"):
        return question
    outcome = shared_facts.share(actor, fact)
    title, count = outcome.memory.title, len(outcome.superseded)
    lead = f"The organization already has “{title}”" if outcome.duplicate else f"Moved “{title}” to {scope}"
    text = f"{lead}. Archived {count:,} {'copy' if count == 1 else 'copies'} as superseded."
    return done(request, scope, with_effects(text, replace(outcome, superseded=[])), outcome.batch)


def _page(request: HttpRequest, actor: Actor) -> "Page[Project]":
    return Paginator(visible_projects(actor), PAGE_SIZE).get_page(request.GET.get("page"))
