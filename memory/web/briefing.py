"""The Briefing tab: what an agent gets, and where its budget goes."""

import shlex
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from accounts.actor import Actor
from accounts.refusals import Invalid
from accounts.web.doors import add_refusal, page_or_body
from accounts.web.links import absolute_url
from memory.core import briefings, receipts
from memory.models import Scope
from memory.rules import limits
from memory.rules.briefing import spending
from memory.rules.text import tokens
from memory.web.doors import in_scope, render_in

RECENT_RUNS = 5


class BudgetForm(forms.Form):
    budget = forms.IntegerField(label="Budget in tokens", required=False)


@require_safe
@in_scope
def show(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    form = BudgetForm({"budget": request.GET.get("budget") or scope.briefing_budget})
    context = {
        "tab": "briefing",
        "form": form,
        "bytes_per_token": limits.BYTES_PER_TOKEN,
        "budgets": briefings.budgets(scope),
        "recent": receipts.list_receipts(actor, scope)[:RECENT_RUNS],
    }
    if form.is_valid():
        try:
            context |= _describe(request, actor, scope, form.cleaned_data["budget"])
        except Invalid as refusal:
            add_refusal(form, refusal)
    template = page_or_body(request, "memory/briefing.html")
    return render_in(request, actor, scope, template, context, 400 if form.errors else 200)


def _describe(request: HttpRequest, actor: Actor, scope: Scope, budget: int | None) -> dict[str, Any]:
    briefing = briefings.compose(actor, scope, budget=budget)
    plan = briefing.plan
    assert scope.project, "compose refuses the organization's scope"
    path = f"/api/v1/projects/{scope.project.short_id}/briefing?format=markdown"
    if plan.budget != scope.briefing_budget:
        path += f"&budget={plan.budget}"
    return {
        "briefing": briefing,
        "plan": plan,
        "spending": [(part, tokens(size)) for part, size in spending(plan)],
        "cut_files": [excerpt for excerpt in plan.documents if excerpt.is_cut],
        "unlisted": plan.omitted_count - len(plan.omitted),
        "warnings": briefings.budget_warnings(actor, scope),
        "shell_url": shlex.quote(absolute_url(request, path)),
    }
