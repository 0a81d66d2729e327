"""The Insights page, for a project and for the organization."""

from django.http import HttpRequest, HttpResponse

from accounts.actor import Actor
from accounts.web.pages import render_page
from memory.core.runs.insights import MOST_SENT, insights
from memory.models import Scope
from memory.web.scopes import scope_url


def show(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    found = insights(actor, scope)
    return render_page(
        request,
        "memory/insights.html",
        tab="insights",
        insights=found,
        total=found.total,
        never_sent=found.never_sent[:MOST_SENT],
        # Runs are listed by project, so the organization's figures lead to its table of projects.
        runs_url=scope_url(scope, "runs") if scope.project else "",
        # Each chart is scaled to its largest value.
        most_runs=max(use.runs for use in found.days.values()),
        most_people=max(use.people for use in found.days.values()),
        most_tokens=max(found.total.tokens_per_hook_run, found.total.covering_tokens_per_run),
    )
